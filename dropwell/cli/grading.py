"""The `grade` command."""

import json
from argparse import Namespace
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from dropwell.cli import json_reports
from dropwell.cli.confinement import confined_or_agreed
from dropwell.cli.files import GOOD, WRONG, chosen_game, load_game, write_page
from dropwell.cli.progress import progress_bar
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import Grade, grade_command
from dropwell.programs.program import Settings
from dropwell.programs.runner import locate
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sources import Source, UnmarkableError, read_source
from dropwell.rendering.text import grade_text
from dropwell.source.grading import grade_program
from game.assessment.cases import secret_seed
from game.builtin import catalogue
from game.engine.rules import Game
from game.errors import InputError
from game.wording import quoted

_USUAL_RUNS = 150  # The bar is half full by then, and never quite full.
_HOW_TO_GRADE_A_COMMAND = "To grade a command, put `--` before it."


def grade(options: Namespace) -> int:
    """Grade a source or a command, and print the report in the form that was asked for."""
    if not 0 < options.timeout <= 3_600:
        raise InputError("--timeout must be more than 0 and at most 3600 seconds.")
    if options.seed is None:
        options.seed = secret_seed() if options.gradescope else 0
    is_command = options.program == options.after_dashes
    if not is_command and len(options.program) > 1:
        raise InputError(f"`grade` takes one program. {_HOW_TO_GRADE_A_COMMAND}")
    games = [load_game(options.game)] if options.game else catalogue().recognised
    try:
        source, flags = (None, []) if is_command else chosen_source(Path(*options.program), games)
    except (InputError, FileNotFoundError) as error:
        # Only what the student handed in earns a 0. With no results, Gradescope gives no score.
        if options.gradescope and not isinstance(error, UnmarkableError):
            from dropwell.marking.gradescope.results import refusal

            print(json.dumps(refusal(f"The program could not be graded: {error}"), indent=2))
        raise
    if not (source or is_command):
        name = quoted(options.program[0])
        raise InputError(f"{name} is not a `.c` file, a zip or a folder. {_HOW_TO_GRADE_A_COMMAND}")
    game = chosen_game(options.game, source and source.game_among(games))
    if source:
        graded = confined_or_agreed(options, partial(_grade, options, game, source)).noting(flags)
    else:
        graded = _grade(options, game, None, Confinement.NONE)

    if options.report:
        # Jinja is slow to import, and only a page needs it.
        from dropwell.rendering.offline import report_of

        write_page(Path(options.report), report_of(graded))
    if options.gradescope:
        from dropwell.marking.gradescope.results import results_of
        from dropwell.marking.rubric import read_rubric

        print(json.dumps(results_of(graded, read_rubric("", game), options.seed), indent=2))
    elif options.json:
        print(json.dumps(json_reports.grade_json(graded), indent=2))
    else:
        print(grade_text(graded), end="")
    return GOOD if graded.is_right else WRONG


def _grade(
    options: Namespace, game: Game, source: Source | None, confinement: Confinement
) -> Grade:
    """Grade the source, or the command in `options` if there is no source."""
    with progress_bar("Trying the program") as show:
        runs = count(_USUAL_RUNS)
        settings = Settings(
            game,
            options.seed,
            options.timeout,
            confinement=confinement,
            is_marked=options.gradescope,
            finds_lines=options.lines,
            numbers_rows=bool(options.report),
            on_search=show,
            on_run=lambda: show(1 - _USUAL_RUNS / next(runs)),
        )
        if source:
            return grade_program(settings, source, find_compiler(options.cc))
        return grade_command(settings, locate(game, options.program))


def chosen_source(path: Path, games: Sequence[Game]) -> tuple[Source | None, list[str]]:
    """Return the source at a path with notes on it, or None if it is another kind of file."""
    if path.suffix.lower() == ".c":
        return read_source(path), []
    if path.suffix.lower() in (".zip", ".rar", ".7z") or path.is_dir():
        from dropwell.programs.archives import entries_at, read_contents
        from dropwell.programs.submission import choose_source

        path.stat()  # A missing file must not be reported as a damaged one.
        return choose_source(read_contents(entries_at(path)), games)
    return None, []
