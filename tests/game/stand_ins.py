"""Programs as Python functions: a right one, whose steps a test can replace."""

from game.assessment.assess import assess
from game.assessment.explaining.evidence import Evidence
from game.builtin import built_in_game
from game.observing.observer import Outcome, Symptom
from game.observing.runs import Runs

PENTOMINOES = built_in_game("pentominoes")


class StandIn:
    """Plays a game that prints its last well. Squares are (column, row from the floor)."""

    def __init__(self, game=PENTOMINOES, **steps):
        self.game, self.width, self.height = game, game.grid.width, game.grid.height
        for name, step in steps.items():
            assert hasattr(self, name)
            setattr(self, name, step.__get__(self))

    def __call__(self, feed):
        well = set()
        try:
            for name, turns, column in map(self.read, self.lines(feed)):
                if piece := self.shape(name, turns):
                    well = self.clear(well | self.fall(well, self.place(piece, column)))
        except (IndexError, KeyError, ValueError):
            return Outcome(b"", symptom=Symptom.CRASH, cause="crashes")
        return Outcome(self.show(well).encode())

    def lines(self, feed):
        return feed.text.splitlines()

    def read(self, line):
        name, turns, column = line.upper().split()
        return name, int(turns.lstrip("R")), int(column.lstrip("C"))

    def shape(self, name, turns):
        return self.game.pieces[name][turns % 4].squares

    def place(self, piece, column):
        return {(x + column, y + self.height) for x, y in piece}

    def is_blocked(self, well, piece):
        return any(y < 0 or (x, y) in well for x, y in piece)

    def fall(self, well, piece):
        while not self.is_blocked(well, lower := {(x, y - 1) for x, y in piece}):
            piece = lower
        return piece

    def full_rows(self, well):
        return [y for y in range(self.height) if all((x, y) in well for x in range(self.width))]

    def clear(self, well):
        full = self.full_rows(well)
        return {(x, y - sum(row < y for row in full)) for x, y in well if y not in full}

    def show(self, well):
        rows = (
            "".join(" #"[(x, y) in well] for x in range(self.width)) for y in range(self.height)
        )
        return "".join(f"|{row}|\n" for row in [*rows][::-1]) + f"+{'-' * self.width}+\n"


def _sinking(self, well, piece):
    return min(y for _, y in piece) < 0 or min(piece) in well


def _without_a_square(self, name, turns):
    squares = StandIn.shape(self, name, turns)
    return squares - {max(squares)} if (name, turns % 4) == ("G", 0) else squares


FAULTS = {
    "no final newline": {"show": lambda self, well: StandIn.show(self, well)[:-1]},
    "upside down": {
        "show": lambda self, well: StandIn.show(self, {(x, self.height - 1 - y) for x, y in well})
    },
    "reads the keyboard": {
        "lines": lambda self, feed: feed.text.splitlines() * feed.on_standard_input
    },
    "skips line 1": {"lines": lambda self, feed: feed.text.splitlines()[1:]},
    "holds 100 lines": {"lines": lambda self, feed: feed.text.splitlines()[:100]},
    "no lower case": {
        "read": lambda self, line: StandIn.read(self, line) if line[0].isupper() else [][0]
    },
    "G lacks a square": {"shape": _without_a_square},
    "anticlockwise": {"shape": lambda self, name, turns: StandIn.shape(self, name, -turns)},
    "columns from 1": {"place": lambda self, piece, column: StandIn.place(self, piece, column - 1)},
    "one square stops it": {"is_blocked": _sinking},
    "no clearing": {"clear": lambda self, well: well},
    "one row at a time": {"full_rows": lambda self, well: StandIn.full_rows(self, well)[:1]},
}


def with_faults(*names, game=PENTOMINOES):
    return StandIn(game, **{step: rule for name in names for step, rule in FAULTS[name].items()})


def assessed(program, **options):
    return assess(program.game, 0, Runs(program), Evidence(), **options)
