"""The `grade` command."""

import json
from argparse import Namespace
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from shutil import which

from dropwell.cli import json_reports
from dropwell.cli.files import GOOD, WRONG, chosen_game, load_game, write_page
from dropwell.cli.progress import progress_bar
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import Grade, Settings, grade_command
from dropwell.programs.runner import locate
from dropwell.programs.sandbox.pair import SandboxPair
from dropwell.programs.sources import Source, read_source
from dropwell.rendering.text import grade_text
from dropwell.source.grading import grade_program
from game.builtin import catalogue
from game.engine.rules import Game
from game.errors import InputError

_USUAL_RUNS = 120  # the bar is half full by then, and never quite full


def grade(options: Namespace, sandboxes: SandboxPair | None) -> int:
    graded = (_for_gradescope if options.gradescope else _grade)(options, sandboxes)
    if options.report:
        from dropwell.rendering.offline import report_of  # only a page needs Jinja

        write_page(Path(options.report), report_of(graded))
    if options.json:
        print(json.dumps(json_reports.grade_json(graded), indent=2))
    elif not options.gradescope:
        print(grade_text(graded), end="")
    return GOOD if graded.is_right else WRONG


def _for_gradescope(options: Namespace, sandboxes: SandboxPair | None) -> Grade:
    """Prints a result whatever happens, since Gradescope takes none for its own failure."""
    from dropwell.marking.gradescope import results as gradescope
    from dropwell.marking.rubric import read_rubric

    results = gradescope.refusal("The program could not be graded.")
    try:
        graded = _grade(options, sandboxes)
        results = gradescope.results_of(graded, read_rubric("", graded.game))
    except (InputError, OSError) as error:
        results = gradescope.refusal(f"The program could not be graded: {error}")
        raise
    finally:
        print(json.dumps(results, indent=2))
    return graded


def _grade(options: Namespace, sandboxes: SandboxPair | None) -> Grade:
    if not 0 < options.timeout <= 3_600:
        raise InputError("--timeout must be more than 0 and at most 3600 seconds.")
    words = options.program
    games = [load_game(options.game)] if options.game else catalogue().recognised
    source, flags = chosen_source(Path(words[0]), games) if len(words) == 1 else (None, [])
    game = chosen_game(options.game, source and source.game_among(games))
    with progress_bar("Trying the program") as show:
        runs = count(_USUAL_RUNS)
        settings = Settings(
            game,
            options.seed,
            options.timeout,
            is_marked=options.gradescope,
            finds_lines=options.lines,
            on_search=show,
            on_run=lambda: show(1 - _USUAL_RUNS / next(runs)),
        )
        if source:
            compiler = find_compiler(options.cc)
            return grade_program(settings, source, compiler, sandboxes).noting(flags)
        return grade_command(settings, locate(game, words))


def chosen_source(path: Path, games: Sequence[Game]) -> tuple[Source | None, list[str]]:
    """No source, if the path is a command."""
    if path.suffix.lower() == ".c":
        return read_source(path), []
    if path.suffix.lower() in (".zip", ".rar", ".7z") or (path.is_dir() and not which(str(path))):
        from dropwell.programs.archives import entries_at, read_contents
        from dropwell.programs.submission import choose_source

        path.stat()  # a missing one is not a damaged one
        return choose_source(read_contents(entries_at(path)), games)
    return None, []
