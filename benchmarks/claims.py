"""Whether what a finding says is true: its sentence, its stage and its pieces."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations

from benchmarks.witness import SANITIZED, Squares, Witness, moved, shape_of, without_rows
from game import expected_output
from game.assessment.findings import Finding
from game.engine.rules import legal_moves


class UnreadableError(Exception):
    """The claim is about a well that is not printed in the exercise's form."""


class LastDrop:
    """The last drop of a finding's input, as the program makes it and as it should be."""

    def __init__(self, witness: Witness, finding: Finding) -> None:
        self.witness, self.lines = witness, finding.input.splitlines()
        self.run = witness.run(self.lines)
        self.piece = witness.piece(self.lines[-1])[1]
        self.before, self.right = map(witness.right_well, (self.lines[:-1], self.lines))
        self.landing = witness.landing(self.before, self.lines[-1])
        self.landed = self.before | self.landing
        self.full = witness.full_rows(self.landed)

    @property
    def after(self) -> Squares:
        if (well := self.witness.well(self.lines)) is None:
            raise UnreadableError
        return well

    @property
    def new(self) -> Squares:
        return self.after - self.before

    def shifts(self, right: int, up: int) -> bool:
        """Return whether the piece lands that far from its right place."""
        width, height = self.witness.width, self.witness.height
        piece = {
            (x, y) for x, y in moved(self.landing, right, up) if 0 <= x < width and 0 <= y < height
        }
        landed = self.before | piece
        return self.after in (landed, without_rows(landed, self.witness.full_rows(landed)))

    def rises(self) -> list[int]:
        return [up for up in range(-self.witness.height, self.witness.height) if self.shifts(0, up)]

    def plays(self, choose: Callable[[list[str]], list[str]]) -> bool:
        return (self.witness.well(self.lines) or set()) == self.witness.right_well(
            choose(self.lines)
        )

    def has_a_memory_fault(self) -> bool:
        # What a bad index does depends on the layout of memory, so a sanitizer has the last word.
        return (self.run.status or 0) < 0 or bool(self.witness.run(self.lines, SANITIZED).status)

    def depends_on_memory(self) -> bool:
        fillings = (f"-ftrivial-auto-var-init={name}" for name in ("zero", "pattern"))
        return len({self.witness.run(self.lines, [*SANITIZED, each]) for each in fillings}) == 2

    def has_another_form(self) -> bool:
        game = self.witness.game
        right = expected_output("\n".join(self.lines), game.slug)
        return self.run.output.replace(game.filled, game.empty) != right.replace(
            game.filled, game.empty
        )

    def flipped(self, across: int, up: int) -> Squares:
        return shape_of(frozenset((across * x, up * y) for x, y in self.piece))

    def turns(self) -> Iterator[Squares]:
        piece = self.piece
        for _ in range(4):
            yield (piece := shape_of(frozenset((y, -x) for x, y in piece)))

    def loses_rows(self, rows: list[int]) -> bool:
        """Return whether some of these rows, and nothing else, have been taken out or emptied."""
        choices = (each for size in range(1, 5) for each in combinations(rows, size))
        return any(
            self.after
            in (without_rows(self.landed, each), {(x, y) for x, y in self.landed if y not in each})
            for each in choices
        )


_ANY = "printing reading shape rotation position falling clearing"
_PIECE = "shape rotation position"
_Test = Callable[[LastDrop, re.Match[str]], object]

# A sentence, the stages at which it can be said, and what must be true. The first match counts.
_CLAIMS: list[tuple[str, str, _Test]] = [
    ("does not end|prints more than", _ANY, lambda d, _: d.run.status is None),
    ("crashes|only by luck", _ANY, lambda d, _: d.has_a_memory_fault()),
    ("never given a value", _ANY, lambda d, _: d.depends_on_memory()),
    ("path that you give", "reading", lambda d, _: re.search(rb'fopen.*[/\\]', d.witness.code)),
    ("A test changes the well", "falling",
     lambda d, _: re.search(rb"(if|while).*\] = ", d.witness.code)),
    ("goes outside an array|past the end of a string", _ANY, lambda d, _: d.has_a_memory_fault()),
    ("right shape, but (stops|sinks)", "falling", lambda d, _: any(d.rises())),
    ("lands rightly, but then", "clearing", lambda d, _: not d.full and d.landed - d.after),
    ("cleared before the whole", "clearing", lambda d, _: d.full and d.after != d.right),
    ("waits for Enter", "reading", lambda d, _: b"getchar" in d.witness.code),
    ("cannot tell why|does not print the wells", _ANY, lambda d, _: True),  # it claims no more
    ("printed as the number 0", "printing", lambda d, _: "\0" in d.run.output),
    (r"^A (row|board) has (\d+|a zero)", "printing", lambda d, _: d.has_another_form()),
    (r"^(The (floor|blank|output ends|characters|rows)|A (header|line has)|Each row|There (are|is)"
     r" (\d|spaces|a |stray))|only \d of the ", "printing", lambda d, _: d.has_another_form()),
    ("form of a well|without printing|print a well yet", "printing reading",
     lambda d, _: d.witness.well(d.lines) is None),
    ("upside down", "printing",
     lambda d, _: d.after == {(x, d.witness.height - 1 - y) for x, y in d.right}),
    ("in a mirror", "printing",
     lambda d, _: d.after == {(d.witness.width - 1 - x, y) for x, y in d.right}),
    ("on its side", "printing", lambda d, _: shape_of(d.after) in [*d.turns(), d.flipped(1, -1)]),
    ("printed as empty|is full after", "printing",
     lambda d, _: len(d.after) >= d.witness.width * (d.witness.height - 1)),
    (r"shows (\d+) squares? that no", "printing", lambda d, m: len(d.after - d.right) == int(m[1])),
    ("printed before its piece", "printing", lambda d, _: d.after == d.before),
    ("stays empty|never reads|wrong file|standard input|only line never|as an argument",
     "reading", lambda d, _: not d.witness.well(d.lines)),
    ("does not read the moves|No piece shows", "reading",
     lambda d, _: (d.witness.well(d.lines) or None)
     == (d.witness.well([legal_moves(d.witness.game)[0].text]) or None)),
    ("to their columns", "position", lambda d, _: d.new != d.landing),
    ("same well whatever", "reading",
     lambda d, _: d.after == d.witness.well([legal_moves(d.witness.game)[0].text])),
    ("one line puts two pieces", "reading", lambda d, _: len(d.after) == 2 * len(d.piece)),
    ("last line is played twice", "reading",
     lambda d, _: d.plays(lambda lines: lines + lines[-1:])),
    ("last line is not", "reading", lambda d, _: d.plays(lambda lines: lines[:-1])),
    ("first line is not", "reading", lambda d, _: d.plays(lambda lines: lines[1:])),
    ("only the first line", "reading", lambda d, _: d.plays(lambda lines: lines[:1])),
    ("Only the last line", "reading", lambda d, _: d.plays(lambda lines: lines[-1:])),
    ("every other line", "reading",
     lambda d, _: d.plays(lambda lines: lines[::2]) or d.plays(lambda lines: lines[1::2])),
    ("^A line .* (?:unlike|land as) `(.*)`", "reading",
     lambda d, m: d.witness.well(d.lines) != d.witness.well([*d.lines[:-1], m[1]])),
    ("^You read the|^Only lines", "reading", lambda d, _: d.after != d.right),
    ("^Long files", "reading", lambda d, _: d.witness.well(d.lines[:-1]) == d.before),
    ("^After a row has cleared", "clearing",
     lambda d, _: len(d.before) < len(d.piece) * len(d.lines[:-1]) and d.after != d.right),
    ("^A drop that fills a row", "clearing", lambda d, _: d.full and d.after != d.right),
    ("not show|is left out", f"{_PIECE} falling",
     lambda d, _: not d.witness.well(d.lines) or d.after == d.before),
    ("has one square", _PIECE,
     lambda d, _: len(d.new) == len(d.piece) and shape_of(d.new) != shape_of(d.piece)),
    (r"(\d+) columns? too far (left|right)", _PIECE,
     lambda d, m: d.shifts(int(m[1]) * (1 if m[2] == "right" else -1), 0)),
    (r"lands in column (\d+)", _PIECE, lambda d, m: min(x for x, _ in d.new) == int(m[1])),
    ("flipped from top", _PIECE, lambda d, _: shape_of(d.new) == d.flipped(1, -1)),
    ("mirrored from left", _PIECE, lambda d, _: shape_of(d.new) == d.flipped(-1, 1)),
    (r"(\d+) squares? (missing|too many)", _PIECE,
     lambda d, m: len(d.new) - len(d.piece) == int(m[1]) * (-1 if m[2] == "missing" else 1)),
    ("is turned|lands as|do not turn", "rotation",
     lambda d, _: shape_of(d.piece) != shape_of(d.new) in d.turns()),
    ("another shape|mirror image|the shape of|the same piece|keep its shape|has too many",
     f"reading {_PIECE} falling",
     lambda d, _: shape_of(d.new) != shape_of(d.piece)),
    (r"stops (\d+) rows? (above|too high)", "falling", lambda d, m: d.shifts(0, int(m[1]))),
    ("above the floor|stays at the top|do not go down", "falling",
     lambda d, _: max(d.rises(), default=0) > 0),
    ("sunk through|sinks into|passes through|do not rest", "falling",
     lambda d, _: min(d.rises(), default=0) < 0),
    ("leaves a trail", "falling", lambda d, _: len(d.new) > 2 * len(d.piece)),
    ("wipes out|are gone after", "falling", lambda d, _: d.before - d.after),
    ("full row stays|do not clear", "clearing", lambda d, _: d.full and d.after == d.landed),
    ("full at once|full row vanishes|is emptied", "clearing", lambda d, _: d.loses_rows(d.full)),
    ("^A row (with|vanishes)", "clearing",
     lambda d, _: d.loses_rows(sorted({y for _, y in d.landed} - {*d.full}))),
    ("^When a row clears, squares below", "clearing",
     lambda d, _: d.full and min(y for _, y in d.after ^ d.right) < d.full[0]),
    ("^When a row clears", "clearing",
     lambda d, _: d.full and min(y for _, y in d.after ^ d.right) >= d.full[0]),
]  # fmt: skip


def is_true(witness: Witness, finding: Finding) -> bool | None:
    """Return whether a finding's claim holds for the program's real output.

    Return None if another fault is in the way, or if the output does not show it.
    """
    if "in your array" in finding.claim or any("work around" in each for each in finding.details):
        return None
    if not finding.moves:
        return witness.run([]) != (expected_output("", witness.game.slug), 0)
    drop = LastDrop(witness, finding)
    is_right = drop.run == (expected_output(finding.input, witness.game.slug), 0)
    for sentence, stages, test in _CLAIMS:
        if said := re.search(sentence, finding.summary):
            try:
                is_shown = not is_right or finding.symptom != "wrong"
                holds = is_shown and test(drop, said) and _has_true_pieces(drop, finding)
            except UnreadableError:
                return None
            return finding.stage in stages and bool(holds)
    return False


def _has_true_pieces(drop: LastDrop, finding: Finding) -> bool:
    """Return whether the pieces that a finding names really go wrong.

    A piece that looks the same when it is turned may be spared.
    """
    witness, pieces = drop.witness, drop.witness.game.pieces
    if finding.pieces and witness.piece(drop.lines[-1])[0] not in finding.pieces:
        return False
    if finding.stage not in _PIECE or len(drop.lines) > 1 or finding.symptom != "wrong":
        return True
    named = finding.pieces or [name for name, shapes in pieces.items() if len({*shapes}) > 1]
    moves = [
        move
        for move in legal_moves(witness.game)
        if move.rotation in (finding.rotations or [move.rotation])
    ]
    return all(
        any(witness.well([m.text]) != witness.piece(m.text)[1] for m in moves if m.piece == name)
        for name in named
    )
