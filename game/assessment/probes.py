"""Inputs that each try one thing. The searcher's moves are the only ones that they use."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from game.assessment.contacts import contacts
from game.assessment.order import Stage
from game.engine.rules import Game, Move, make_move
from game.engine.searching import Searcher
from game.engine.well import stack_height
from game.observing.samples import by_rotation, middle
from game.replay.playback import wells_after
from game.wording import counted

_LONG_GAMES = (150, 1_200)  # past the array sizes that beginners pick
_TURN_COUNTS = (4, 5, 7, 10, 13, 27, 130, 259, 1_002, 65_539, 1_000_001)  # all fit a C int
_MOST_ROWS_AT_ONCE = 4
_SEARCHED_SQUARES = 3_600  # so a small well gets many attempts, and a large one a single one
_MOST_ATTEMPTS = 12
_OUTPUT_BYTES = 500_000  # half of what a program may print
_HEADER_BYTES = 50


class Probe(NamedTuple):
    stage: Stage
    name: str
    moves: Sequence[Move] | None  # None if the game does not allow it, or the search failed


def for_cases(searcher: Searcher) -> Iterator[Probe]:
    for group in (_pieces, spellings, piles, full_rows, long_games):
        yield from group(searcher)


def _pieces(searcher: Searcher) -> Iterator[Probe]:
    """Each rotation of each piece, against the left wall, the right wall and in between."""
    yield Probe(Stage.PRINTING, "one-piece", [middle(by_rotation(searcher.every_move)[0])])
    for piece, its_moves in groupby(searcher.every_move, lambda move: move.piece):
        rotations = by_rotation(list(its_moves))
        between = [searcher.random.choice(moves[1:-1] or moves) for moves in rotations]
        at_walls = [moves[end] for moves in rotations for end in (0, -1)]
        yield Probe(Stage.SHAPE, f"of-{piece}", rotations[0][-1:])
        for moves in searcher.in_view(between):
            yield Probe(Stage.ROTATION, f"of-{piece}", moves)
        for moves in searcher.in_view(at_walls):
            yield Probe(Stage.POSITION, f"of-{piece}-at-both-walls", moves)


def spellings(searcher: Searcher) -> Iterator[Probe]:
    """The ways to write a move that the pentomino handout allows."""
    game, random = searcher.game, searcher.random
    if not game.notation.counts_turns:
        return
    turned = []
    for turns in _TURN_COUNTS:
        fitting = [
            m for m in searcher.every_move if m.rotation == turns % len(game.pieces[m.piece])
        ]
        # A symmetrical piece looks the same however its turns are misread.
        telling = [m for m in fitting if len({*game.pieces[m.piece]}) == len(game.pieces[m.piece])]
        if fitting:
            move = random.choice(telling or fitting)
            turned.append(make_move(game, move.piece, turns, move.column))
    yield from (
        Probe(Stage.READING, "large-turn-counts", moves) for moves in searcher.in_view(turned)
    )

    by_piece = groupby(searcher.every_move, lambda move: move.piece)
    one_of_each = [random.choice(list(moves)) for _, moves in by_piece]
    styles: dict[str, Callable[[str], str]] = {
        "lower-case": str.lower,
        "upper-case": str.upper,
        "mixed-case": lambda text: "".join(random.choice((c.lower(), c.upper())) for c in text),
        "tabs": lambda text: text.replace(" ", "\t"),
        "wide-spaces": lambda text: "".join(
            c + random.choice(("  ", "\t ", "     ")) if c == " " else c for c in text
        ),
    }
    for name, restyle in styles.items():
        restyled = [move._replace(text=restyle(move.text)) for move in one_of_each]
        yield from (Probe(Stage.READING, name, moves) for moves in searcher.in_view(restyled))


def piles(searcher: Searcher) -> Iterator[Probe]:
    grid, pairs = searcher.game.grid, contacts(searcher)
    for wanted in ("overhang", "nested"):
        found = [pair for (_, _, way), pair in pairs.items() if way == wanted]
        yield from (Probe(Stage.FALLING, wanted, pair) for pair in found[:1] + found[-1:])
    for _ in range(3):
        moves = searcher.at_random(grid.width * grid.height)
        if moves and stack_height(grid, wells_after(searcher.game, moves)[-1]) == grid.height:
            yield Probe(Stage.FALLING, "filled-to-the-top", moves)


class Filling(NamedTuple):
    """Rows for the last move of a file to complete."""

    name: str
    rows: Sequence[int]
    has_top_square: bool = False  # in the top row, which a clear must move down too
    gap: int | None = None  # a column to leave empty, so that no row is full

    def find(self, searcher: Searcher, most_attempts: int = _MOST_ATTEMPTS) -> list[Move] | None:
        """Settles for no top square, or for the second row with a gap, if it has to."""
        grid = searcher.game.grid
        attempts = max(1, min(most_attempts, _SEARCHED_SQUARES // (grid.width * grid.height)))
        choices = [(self.rows, self.has_top_square)]
        choices += [(self.rows, False)] * self.has_top_square + [([1], False)] * (
            self.gap is not None
        )
        found = (searcher.filling(*each, self.gap) for each in choices for _ in range(attempts))
        return next(filter(None, found), None)


def fillings(game: Game) -> Iterator[Filling]:
    width, height, verb = (
        game.grid.width,
        game.grid.height,
        "clears" if game.clears_rows else "keeps",
    )
    for gap in (0, width // 2, width - 1) if game.clears_rows else ():
        yield Filling("keeps-a-row-with-one-gap", [0], gap=gap)
    for count in range(1, min(_MOST_ROWS_AT_ONCE, game.headroom) + 1):
        name = f"{verb}-{counted(count, 'full row').replace(' ', '-')}"
        yield Filling(f"{name}-low", range(count))
        yield Filling(f"{name}-high", range(height - 1 - count, height - 1), has_top_square=True)
    yield Filling(f"{verb}-the-top-row", [height - 1])
    yield Filling(f"{verb}-two-rows-apart", [1, 3])


def full_rows(searcher: Searcher) -> Iterator[Probe]:
    return (
        Probe(Stage.CLEARING, each.name, each.find(searcher)) for each in fillings(searcher.game)
    )


def long_lengths(game: Game) -> list[int]:
    # Printing a large well after every drop would pass the limit on a program's output.
    boards_that_fit = _OUTPUT_BYTES // ((game.grid.width + 1) * game.grid.height + _HEADER_BYTES)
    return [min(n, boards_that_fit) if game.output.every_drop else n for n in _LONG_GAMES]


def long_games(searcher: Searcher) -> Iterator[Probe]:
    for moves in map(searcher.long_game, long_lengths(searcher.game)):
        yield Probe(Stage.READING, f"long-game-of-{len(moves)}-moves", moves)
