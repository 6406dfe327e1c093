"""The output format of a well: characters, spacing, walls and row numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from game.engine.rules import Game

_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_PAINTED_SPACES = re.compile(r"(\x1b\[(?:[0-9;]*;)?(?:4[1-8]|10[1-7]|7)(?:;[0-9;]*)?m)( +)")
_ROW_NUMBER = re.compile(r"\s*(?:[Rr]ow *)?[0-9]+")
_WORD = re.compile(r"(?=[a-z]*[aeiouy])([a-z])(?!\1)([a-z])(?!\1|\2)[a-z]")
_RULE_MARKS = set("-=_~+\N{BOX DRAWINGS LIGHT HORIZONTAL}\N{BOX DRAWINGS DOUBLE HORIZONTAL}")
_WIDEST_SQUARE = 4
_WIDEST_MARGIN = 8
_SAMPLED_LINES = 40


class PrintedRow(NamedTuple):
    columns: frozenset[int]  # These are filled.
    marks: tuple[str, ...]  # There is one for each square that was printed.


class OutputFormat(NamedTuple):
    wall: str
    is_numbered: bool  # Then a row with no wall starts with a number of any width.
    margin: int  # So many characters come before the first square.
    stride: int  # There are so many characters from one square to the next.
    empty: str
    filled: frozenset[str]

    @classmethod
    def of(cls, game: Game) -> "OutputFormat":
        return cls(game.output.wall, False, 0, 1, game.empty, frozenset(game.filled))

    def read(self, game: Game, line: str) -> PrintedRow | None:
        """Return the row that a line draws, if it draws one."""
        width, marks = game.grid.width, self.marks(game, line)
        if not marks or abs(len(marks) - width) > (width // 2 if self.wall else min(2, width // 3)):
            return None
        squares = marks[:width]
        others = set(squares) - {self.empty, "\0", *self.filled}
        if self.wall:
            is_row = not others or not (set(squares) <= _RULE_MARKS or _WORD.search("".join(marks)))
        else:
            is_row = others <= {*game.pieces, game.filled}
        filled = (x for x, mark in enumerate(squares) if mark not in (self.empty, "\0"))
        return PrintedRow(frozenset(filled), marks) if is_row else None

    def marks(self, game: Game, line: str) -> tuple[str, ...]:
        """Return what a line prints for each square, taking it for a row in this format."""
        if self.wall not in line:
            return ()
        body, is_closed = self.body(line)
        if self.empty.strip() and not (self.wall or self.margin or " " in self.filled):
            body = body.lstrip(" \t")
        body, size = body[self.margin :], game.grid.width * self.stride
        if not is_closed:
            rest = body[size:].rstrip(" \t\0")
            body = body[:size] + ("" if re.fullmatch(r"\W+[0-9]+", rest) else rest)
            if self.empty.isspace() and (self.wall or body.strip()):
                body = body.ljust(size)  # A paste loses the spaces at the end of a line.
        elif self.margin:
            body = body[:size] + body[size:].rstrip()
        if self.stride == 1:
            return tuple(body)
        chunks = (body[start : start + self.stride] for start in range(0, len(body), self.stride))
        marks = [chunk.strip(" \t,|") or " " for chunk in chunks]
        return tuple(marks[:-1] if marks[game.grid.width :] == [" "] else marks)

    def body(self, line: str) -> tuple[str, bool]:
        """Return a line without its walls or number, and whether it had a wall on the right."""
        if self.wall:
            inside = line.partition(self.wall)[2]
            before, wall, after = inside.rpartition(self.wall)
            return (
                (before, True) if wall and not after.strip(" \t\x000123456789") else (inside, False)
            )
        if self.is_numbered:
            number = _ROW_NUMBER.match(line)
            return line[number.end() :] if number else "", False
        return line, False


def uncoloured(line: str) -> str:
    """Remove a line's colours. A space with a colour behind it becomes a filled square."""
    if "\x1b" not in line:
        return line
    return _ESCAPE.sub(
        "", _PAINTED_SPACES.sub(lambda found: "\N{FULL BLOCK}" * len(found[2]), line)
    )


def possible_formats(game: Game, lines: Sequence[str]) -> Iterator[OutputFormat]:
    """Yield every format in which a good many of these lines are rows."""
    pictures = Counter(line for line in lines if line and not _is_sentence(line))
    sample = dict(pictures.most_common(_SAMPLED_LINES))
    starts: Counter[str] = Counter()
    for line, repeats in sample.items():
        starts[line.lstrip(" \t0123456789:")[:1]] += repeats
    walls = {"|", *(mark for mark, _ in starts.most_common(1) if mark)}
    frames = [*((wall, False) for wall in sorted(walls)), ("", False), ("", True)]

    for (wall, is_numbered), stride in product(frames, range(1, _WIDEST_SQUARE + 1)):
        plain = OutputFormat(wall, is_numbered, 0, stride, "", frozenset())
        lengths: Counter[int] = Counter()
        for line, repeats in sample.items():
            lengths[len(plain.body(line)[0])] += repeats
        del lengths[0]
        usual = max([length for length, _ in lengths.most_common(2)], default=0)
        spare = usual - stride * (game.grid.width - 1) - 1
        if spare >= 0 or (usual and stride == 1):
            for margin in range(min(max(spare, 0), _WIDEST_MARGIN) + 1):
                margins = {plain.body(line)[0][:margin] for line in sample}
                # What looks like squares is no margin: such rows are too long.
                if not any(text.strip() and set(text) <= {game.empty} for text in margins):
                    yield from _with_marks(game, plain._replace(margin=margin), sample)


def _is_sentence(line: str) -> bool:
    return "|" not in line and bool(_WORD.search(_ROW_NUMBER.sub("", line)))


def _with_marks(
    game: Game, output_format: OutputFormat, sample: dict[str, int]
) -> Iterator[OutputFormat]:
    """Yield the format with each likely choice of characters for filled and empty squares.

    The empty square is the game's own character, or else the commonest one.
    """
    width = game.grid.width
    used: Counter[str] = Counter()
    rows = {line: output_format.marks(game, line)[:width] for line in sample}
    rows = {line: marks for line, marks in rows.items() if len(marks) > width // 2}
    for line, marks in rows.items():
        for mark in marks:
            used[mark] += sample[line]
    empties = [mark for mark, _ in used.most_common(2) if mark != game.filled][:1]
    for empty in dict.fromkeys([*([game.empty] if game.empty in used else []), *empties]):
        beside = [set(marks) - {empty} for marks in rows.values() if empty in marks]
        if not output_format.wall:  # Without walls, nothing else tells a row from a line of text.
            beside = [marks for marks in beside if len(marks) == 1 or marks <= set(game.pieces)]
        yield output_format._replace(
            empty=empty, filled=frozenset().union(*beside) - ({"|"} - {game.filled})
        )
