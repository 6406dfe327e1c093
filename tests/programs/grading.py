"""Grading and tracing in the test's own process. A program is graded once for all its tests."""

from functools import cache

from dropwell.cli.json_reports import grade_json
from dropwell.programs.compiler import find_compiler
from dropwell.programs.program import Settings
from dropwell.programs.sources import Source, read_source
from dropwell.source.grading import grade_program
from dropwell.source.tracing.tracer import trace
from game.builtin import built_in_game, catalogue
from game.replay.runs import play_text
from tests.programs import changed_code
from tests.support import CONFINEMENT, TIME_LIMIT, TWO_ROWS


def graded(source, seconds=TIME_LIMIT, flags=("-w",), game=None, **settings):
    """With `flags=None`, it is built with the game's own."""
    game = game or source.game_among(catalogue().recognised) or built_in_game("pentominoes")
    return _graded(source.name, source.code, game, seconds, flags, **settings)


@cache
def _graded(name, code, game, seconds, flags, **settings):
    build = game.build._replace(gcc_flags=flags or game.build.gcc_flags, source_file="")
    settings = Settings(
        game._replace(build=build), seconds=seconds, confinement=CONFINEMENT, **settings
    )
    return grade_program(settings, Source(name, code), find_compiler())


def report_on(path):
    """Return what `grade --json` prints for this file."""
    return grade_json(graded(read_source(path), flags=None))


def first_fix(source, **settings):
    grade = graded(source, finds_lines=True, **settings)
    return grade.fix_of(grade.findings[0])


def fixes_in(source, **settings):
    grade = graded(source, finds_lines=True, **settings)
    return [grade.fix_of(finding) for finding in grade.findings]


def slipped(style, *changes):
    name, code = changed_code(style, *changes)
    return Source(name, code.encode())


def traced(code, moves=TWO_ROWS):
    run, code = play_text(moves), code if isinstance(code, bytes) else code.encode()
    settings = Settings(run.game, confinement=CONFINEMENT)
    return trace(settings, Source("a.c", code), find_compiler(), run.moves)
