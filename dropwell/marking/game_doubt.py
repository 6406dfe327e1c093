"""Noticing that a class is being marked with the wrong game."""

from collections import Counter
from collections.abc import Sequence

from dropwell.marking.history import History
from dropwell.marking.rows import Row
from game.engine.rules import Game

_FEWEST_ALIKE = 3
_FEW_RIGHT = 1 / 10  # Even in a class with another game, some may have copied a program for this.


def doubt_about_the_game(game: Game, rows: Sequence[Row], history: History) -> str:
    """Return a sentence if the game is more likely to be wrong than the class is."""
    programs = [row for row in rows if row.cases]
    lowered = sum(history.is_lowered_by_the_game(row) for row in programs)
    if lowered > len(programs) / 2:
        return f"As {game.name}, most programs get less than under the game that this folder has."

    faults = Counter[tuple[str, str]]()
    for row in programs:
        faults.update({(f.kind, f.heading) for f in row.findings if f.could_be_the_games})
    right = sum(not row.findings for row in programs)
    for (_, heading), alike in faults.most_common(1):
        is_shared = alike >= _FEWEST_ALIKE and alike > len(programs) / 2
        if is_shared and right < _FEW_RIGHT * len(programs):
            return f"As {game.name}, most programs go wrong in the same way: {heading}"
    return ""
