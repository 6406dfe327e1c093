"""The `grade` command."""

import json
import signal
from argparse import Namespace
from itertools import count
from pathlib import Path

from dropwell.cli import json_reports, text_reports
from dropwell.cli.files import GOOD, WRONG, chosen_game
from dropwell.cli.progress import progress_bar
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grading import Grade, Settings, grade_command, grade_source
from dropwell.programs.running import locate
from dropwell.programs.sources import read_source
from game.builtin import catalogue
from game.errors import InputError

_USUAL_RUNS = 120  # the bar is half full by then, and never quite full


def grade_program(options: Namespace) -> int:
    if not 0 < options.timeout <= 3_600:
        raise InputError("--timeout must be more than 0 and at most 3600 seconds.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    grade = _grade(options)
    if options.json or options.gradescope:
        print(json.dumps(json_reports.grade_json(grade), indent=2))
    else:
        print(text_reports.grade_text(grade), end="")
    return GOOD if grade.is_right else WRONG


def _grade(options: Namespace) -> Grade:
    words = options.program
    is_source = len(words) == 1 and words[0].lower().endswith(".c")
    source = read_source(Path(words[0])) if is_source else None
    game = chosen_game(options.game, source and source.game_among(catalogue().recognised))
    with progress_bar("Trying the program") as show:
        runs = count(_USUAL_RUNS)
        settings = Settings(
            game, options.seed, options.timeout, on_run=lambda: show(1 - _USUAL_RUNS / next(runs))
        )
        if source:
            return grade_source(settings, source, find_compiler(options.cc))
        return grade_command(settings, locate(game, words))
