"""The `check` and `cases` commands."""

import json
from argparse import Namespace
from pathlib import Path

from dropwell.cli import json_reports
from dropwell.cli.files import BAD_INPUT, GOOD, WRONG, chosen_game, load_game, reading, report
from dropwell.rendering.text import review_text
from dropwell.writing import write_whole
from game import limits
from game.assessment.cases import case_files, cases_of
from game.assessment.known.budget import Budget
from game.assessment.review import review_output
from game.errors import InputError
from game.formats.decoding import read_text
from game.replay.runs import play_text
from game.wording import counted, printable

_DROPS_SEARCHED = 4_000_000


def check(options: Namespace) -> int:
    """Compare an output with the right one, and print the verdict."""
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
        review = review_output(run.game, run.moves, output, Budget(_DROPS_SEARCHED))
    if options.json:
        print(json.dumps(json_reports.review_json(review), indent=2))
    else:
        print(review_text(review), end="")
    return GOOD if review.verdict.matches else WRONG


def cases(options: Namespace) -> int:
    """Write the test cases into a folder, unless that would overwrite a different file."""
    game, folder = chosen_game(options.game), Path(options.out)
    chosen = cases_of(game, options.seed)
    files = dict(case_files(chosen))
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        if path.exists() and path.read_bytes() != content:
            raise InputError(
                f"{printable(str(path))} exists and differs, so nothing was written. "
                "Choose an empty folder."
            )
    for name, content in files.items():
        write_whole(folder / name, content)
    print(f"Wrote {counted(len(chosen), 'case')} for {game.name} to {printable(options.out)}")
    return GOOD
