"""Grading a C source, with all that its recorded runs and small changes to it can add."""

from dropwell.programs.compiler import Compiler
from dropwell.programs.grader import Grade, examine, grade_of
from dropwell.programs.program import Settings, open_program
from dropwell.programs.sources import Source
from dropwell.source.evidence import RecordedEvidence
from game.assessment.findings import Fix
from game.assessment.following import fault_in_the_way, followed_through, note_on_following
from game.assessment.steps import Step
from game.errors import InputError


def grade_program(settings: Settings, source: Source, compiler: Compiler) -> Grade:
    """Grade a source. For a mark, look past a fault that hides others, and find lines if asked."""
    with open_program(settings, source, compiler) as program:
        if not (examined := examine(program, RecordedEvidence)):
            return grade_of(program, None)
        # Each changed copy of a program that pauses would pause too.
        is_followed = settings.is_marked and not program.allowance.met_the_clock
        fault = fault_in_the_way(examined.assessment) if is_followed else None
        if not (fault or settings.finds_lines):
            return grade_of(program, examined)

        from dropwell.source.fixing.lines import LineFinder  # Most programs do without it.

        finder, notes = LineFinder(examined), []
        if fault and (copy := finder.mended(fault)):
            followed = followed_through(examined.assessment, fault, copy)
            examined, notes = examined._replace(assessment=followed), [note_on_following(fault)]
        grade = grade_of(program, examined).noting(notes)
        # The lines come last, so that the time that they take can change no mark.
        return grade._replace(
            fixes=finder.fixes_for(grade.findings) if settings.finds_lines else ()
        )


def search_for_line(settings: Settings, source: Source, compiler: Compiler, step: Step) -> Fix:
    """Search for a change that removes a step's first finding. Raises InputError if it has none."""
    from dropwell.source.fixing.lines import LineFinder

    with open_program(settings._replace(through=Step.FINISH), source, compiler) as program:
        if examined := examine(program, RecordedEvidence):
            for finding in examined.assessment.findings:
                if finding.step is step and finding.can_be_searched:
                    return LineFinder(examined).fix_for(finding)[0]
    raise InputError("Your program did something else this time, so no search was made.")
