"""The `grade` command."""

import json
import signal
from argparse import Namespace
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from shutil import which

from dropwell.cli import json_reports, text_reports
from dropwell.cli.files import GOOD, WRONG, chosen_game, load_game
from dropwell.cli.progress import progress_bar
from dropwell.programs.archives import entries_at, read_contents
from dropwell.programs.choosing import choose_source
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grading import Grade, Settings, grade_command, grade_source
from dropwell.programs.running import locate
from dropwell.programs.sources import Source, read_source
from dropwell.writing import write_whole
from game.builtin import catalogue
from game.engine.rules import Game
from game.errors import InputError
from game.wording import quoted

_USUAL_RUNS = 120  # the bar is half full by then, and never quite full


def grade_program(options: Namespace) -> int:
    if not 0 < options.timeout <= 3_600:
        raise InputError("--timeout must be more than 0 and at most 3600 seconds.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    grade = _grade(options)
    if options.report:
        from dropwell.rendering.offline import report_of

        _write_report(Path(options.report), report_of(grade))
    if options.json or options.gradescope:
        print(json.dumps(json_reports.grade_json(grade), indent=2))
    else:
        print(text_reports.grade_text(grade), end="")
    return GOOD if grade.is_right else WRONG


def _grade(options: Namespace) -> Grade:
    words = options.program
    games = [load_game(options.game)] if options.game else catalogue().recognised
    source, doubts = _choice(Path(words[0]), games) if len(words) == 1 else (None, [])
    game = chosen_game(options.game, source and source.game_among(games))
    with progress_bar("Trying the program") as show:
        runs = count(_USUAL_RUNS)
        settings = Settings(
            game, options.seed, options.timeout, on_run=lambda: show(1 - _USUAL_RUNS / next(runs))
        )
        if source:
            return grade_source(settings, source, find_compiler(options.cc)).noting(doubts)
        return grade_command(settings, locate(game, words))


def _choice(path: Path, games: Sequence[Game]) -> tuple[Source | None, list[str]]:
    """No source, if the path is a command."""
    if path.suffix.lower() == ".c":
        return read_source(path), []
    if path.suffix.lower() in (".zip", ".rar", ".7z") or (path.is_dir() and not which(path)):
        path.stat()  # a missing one is not a damaged one
        return choose_source(read_contents(entries_at(path)), games)
    return None, []


def _write_report(path: Path, page: bytes) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"the report's name must end in `.html`, and {quoted(path.name)} does not."
        )
    write_whole(path, page)
