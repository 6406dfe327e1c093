"""Grading a C source, with all that its recorded runs and small changes to it can add."""

from contextlib import closing

from dropwell.programs.compiler import Compiler
from dropwell.programs.grader import Grade, Settings, grade_source
from dropwell.programs.sources import Source
from dropwell.source.doubt import is_in_doubt


def grade_program(settings: Settings, source: Source, compiler: Compiler) -> Grade:
    with closing(settings.sandboxes(compiler)) as sandboxes:
        grade = grade_source(settings, source, compiler, sandboxes)
        if not any(settings.finds_lines or is_in_doubt(each) for each in grade.findings):
            return grade

        # Most programs need none of this, nor the C parser that it loads.
        from dropwell.source.causes import with_causes
        from dropwell.source.fixing.lines import with_fix_lines
        from dropwell.source.tracing.tracer import Tracer

        source = grade.source or source
        tracer = Tracer(settings.game, sandboxes.first, compiler, source, grade.built)
        grade = with_causes(tracer, grade)
        if not settings.finds_lines:
            return grade
        return with_fix_lines(settings, tracer, sandboxes.second, grade)
