"""A game's handout, and the zip that students get it in."""

from typing import Any

from dropwell.programs.compiler import LENIENT_FLAGS
from dropwell.programs.program import USUAL_SECONDS
from dropwell.rendering.drawing import run_of
from dropwell.rendering.offline import render, render_text
from dropwell.zips import zipped
from game.assessment.cases import case_files, cases_of
from game.assessment.progress import MOST_STOPPED_STEPS
from game.engine.rules import Game
from game.formats.outputs import header_line
from game.replay.frames import settled_board
from game.teaching.samples import sample_moves

_GAP = 6  # So many characters stand between the two outputs that selfcheck shows.


def handout_of(game: Game, from_top: bool = True) -> dict[str, Any]:
    """Return the values that the handout's template needs."""
    sample = run_of(game, sample_moves(game)).counted(from_top)
    well = settled_board(sample, len(sample.drops))
    return {"game": game, "sample": sample, "well": well, "seconds": USUAL_SECONDS}


def source_name(game: Game) -> str:
    return game.build.source_file or "program.c"


def starter(game: Game) -> bytes:
    return render_text("kit/starter.c", game=game)


def _c_string(text: str) -> str:
    """Write a C string with every byte in octal, so that no character can end it."""
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'


def kit(game: Game, notes: str = "") -> bytes:
    handout, cases = handout_of(game), cases_of(game)
    sample, source_file = handout["sample"], source_name(game)
    header = header_line(sample.moves[0]) if game.output.every_drop else ""
    checker = render_text(
        "kit/selfcheck.c",
        game=game,
        source_file=source_file,
        flags="".join(f"{flag} " for flag in game.build.gcc_flags),
        seconds=USUAL_SECONDS,
        cases=cases,
        mild_flags=" ".join(LENIENT_FLAGS),
        most_stopped_steps=MOST_STOPPED_STEPS,
        c_string=_c_string,
        lines_shown=game.grid.height + 2,
        column=max(len(header), len("Expected"), game.grid.width + 2) + _GAP,
    )
    files = {
        "handout.html": render("handout.html", **handout, notes=notes, source_file=source_file),
        "sample.in": sample.text.encode(),
        "sample.ans": "".join(sample.output()).encode(),
        source_file: starter(game),
        "selfcheck.c": checker,
    }
    return zipped([*files.items(), *((f"cases/{name}", text) for name, text in case_files(cases))])
