"""The pseudocode beside the well. It gives the idea, and on purpose is no language."""

from game.engine.rules import Game
from game.teaching.algorithm import Action

Listing = list[tuple[Action | None, str]]


def pseudocode(game: Game, from_top: bool) -> Listing:
    down, up = ("+", "-") if from_top else ("-", "+")
    turning: Listing = [
        (Action.PICK, "  piece ← its picture, in a square box"),
        (None, "  repeat (turns mod 4) times:"),
        (Action.TURN, f"    move each [i][j] to {new_place(from_top)}"),
        (Action.SHIFT, "  shift piece to its leftmost column"),
    ]
    clearing: Listing = [
        (None, "  for each row r, from the floor up:"),
        (Action.COUNT, "    count the filled squares in well[r]"),
        (Action.COPY_DOWN, "    if full: copy each row above down,"),
        (Action.EMPTY_TOP, "             empty the top row,"),
        (Action.AGAIN, "             and look at r again"),
    ]
    looking_up: Listing = [(Action.PICK, "  piece ← the picture for that rotation")]
    return [
        (Action.START, f"well ← {game.grid.height} rows of {game.grid.width} empty squares"),
        (Action.NEXT, "for each line of the file:"),
        (Action.READ, f"  read {', '.join(game.notation.labels).replace('piece', 'name')}"),
        *(turning if game.turns_its_pieces else looking_up),
        (Action.ABOVE, "  row ← just above the well"),
        (None, "  repeat until a test fails:"),
        (Action.LOWER, f"    row ← row {down} 1"),
        (Action.TEST, f"    test each piece[i][j] over\n      {under_square(game)}"),
        (Action.BACK, f"  row ← row {up} 1"),
        (Action.COPY, "  copy piece into well"),
        *(clearing if game.clears_rows else []),
        (Action.PRINT, "  print the well" if game.output.every_drop else "print the well"),
    ]


def new_place(from_top: bool) -> str:
    return "[j][size - 1 - i]" if from_top else "[size - 1 - j][i]"


def under_square(game: Game) -> str:
    return f"well[row + i][{game.notation.column_word} + j]"
