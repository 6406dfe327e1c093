"""The `check`, `cases` and `grade` commands."""

import json
import signal
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from dropwell.cli import json_reports, text_reports
from dropwell.cli.files import BAD_INPUT, GOOD, WRONG, load_game, reading, report
from dropwell.programs import compiler, grading
from game import limits
from game.builtin import EXERCISES, built_in_game
from game.diagnosis.cases import case_files, make_cases
from game.diagnosis.explaining import Deadline
from game.diagnosis.review import check
from game.engine.rules import Game
from game.errors import InputError
from game.formats.decoding import read_text
from game.replay.runs import play_text
from game.wording import counted, printable

_SEARCH_SECONDS = 10
_DEFAULT_GAME = "pentominoes"


def check_output(options: Namespace) -> int:
    if options.moves == options.output == "-":
        raise InputError("only one of MOVES and OUTPUT can be standard input.")
    game = load_game(options.game) if options.game else None
    with reading(options.moves) as stream:
        run = play_text(read_text(stream), game, most_moves=limits.UPLOAD_BYTES)
    report(options.moves, run.notices, "note: ")
    if run.problems:
        report(options.moves, run.problems)
        return BAD_INPUT
    with reading(options.output) as stream:
        output = read_text(stream, allow_nul=True)
        review = check(run.game, run.moves, output, Deadline(_SEARCH_SECONDS))
    if options.json:
        print(json.dumps(json_reports.review_json(review), indent=2))
    else:
        print(text_reports.review_text(review), end="")
    return GOOD if review.verdict.matches else WRONG


def write_cases(options: Namespace) -> int:
    game, folder = _game(options), Path(options.out)
    cases = make_cases(game, options.seed)
    files = dict(case_files(cases))
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        if path.exists() and path.read_bytes() != content:
            raise InputError(
                f"{printable(str(path))} exists and differs, so nothing was written. "
                "Choose an empty folder."
            )
    for name, content in files.items():
        (folder / name).write_bytes(content)
    print(f"Wrote {counted(len(cases), 'case')} for {game.name} to {printable(options.out)}")
    return GOOD


def grade_program(options: Namespace) -> int:
    if not 0 < options.timeout <= 3_600:
        raise InputError("--timeout must be more than 0 and at most 3600 seconds.")
    # Being stopped must still end the student's program.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    words = options.program
    source = Path(words[0]) if len(words) == 1 and words[0].lower().endswith(".c") else None
    game = _game(options, source)
    with tempfile.TemporaryDirectory(prefix="dropwell-") as folder:
        if source:
            source.open("rb").close()  # a missing file is bad usage, not a failed build
            command, notes = compiler.build(game, source.absolute(), Path(folder))
        else:
            command, notes = compiler.locate(game, words), []
        grade = _run_cases(game, command, options)._replace(notes=notes)

    if options.json or options.gradescope:
        as_json = json_reports.grade_json if options.json else json_reports.gradescope_json
        print(json.dumps(as_json(grade), indent=2))
    else:
        print(text_reports.grade_text(grade), end="")
    return GOOD if grade.passed == len(grade.results) else WRONG


def _run_cases(game: Game, command: Sequence[str], options: Namespace) -> grading.Grade:
    cases = make_cases(game, options.seed)
    if not command:
        return grading.not_built(cases)
    numbers = count(1)

    def show_progress(result: grading.Result) -> None:
        number = f"{next(numbers):{len(str(len(cases)))}}/{len(cases)}"
        mark = "FAIL" if result.failure else "ok  "
        print(f"{number} {mark} {result.case.name}  {result.failure}".rstrip(), file=sys.stderr)

    return grading.grade(game, cases, command, options.timeout, show_progress)


def _game(options: Namespace, source: Path | None = None) -> Game:
    """With no moves to recognise the game by, go by the source's name or the file that it opens."""
    if options.game:
        return load_game(options.game)
    if source:
        with source.open("rb") as stream:
            code = stream.read(limits.UPLOAD_BYTES)
        for game in map(built_in_game, EXERCISES):
            name, _, input_file = game.build
            if source.name.lower() == name or (input_file and input_file.encode() in code):
                return game
    print(f"dropwell: note: using {_DEFAULT_GAME}; --game picks another.", file=sys.stderr)
    return built_in_game(_DEFAULT_GAME)
