"""Test cases for a game: a file for each known mistake, and coverage for the unknown ones."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from game.diagnosis.explaining import suspects_in
from game.diagnosis.exposing import Exposer
from game.diagnosis.searching import Searcher
from game.engine.rules import Game, Move, make_move
from game.engine.well import stack_height
from game.formats.movefile import as_written
from game.formats.outputs import print_drops
from game.replay.playback import play_moves, wells_after
from game.wording import counted

_LONG_GAMES = (150, 1_200)  # past the array sizes that beginners pick
_TURN_COUNTS = (4, 5, 7, 10, 13, 27, 130, 259, 1_002, 65_539, 1_000_001)  # all fit a C int
_MOST_ROWS_AT_ONCE = 4
_SEARCHED_SQUARES = 3_600  # so a small well gets many attempts, and a large one a single one

Named = tuple[str, Sequence[Move] | None]


class Case(NamedTuple):
    name: str
    moves: Sequence[Move]
    text: str
    answer: str

    @classmethod
    def of(cls, game: Game, name: str, moves: Sequence[Move]) -> "Case":
        answer = "".join(print_drops(game, play_moves(game, moves)))
        return cls(name, moves, as_written(moves), answer)


def make_cases(game: Game, seed: int = 0) -> list[Case]:
    """Smallest first, and numbered so that they sort that way."""
    searcher = Searcher(game, seed)
    groups = (_every_rotation, _reading, _full_rows, _full_wells, _long_games, _known_mistakes)
    by_text: dict[str, Case] = {}
    for group in groups:
        for name, moves in group(searcher):
            if moves:
                case = Case.of(game, name, moves)
                by_text.setdefault(case.text, case)

    cases = sorted(by_text.values(), key=lambda case: (len(case.moves), len(case.text)))
    seen: Counter[str] = Counter()
    for index, case in enumerate(cases):
        seen[case.name] += 1
        repeat = f"-{seen[case.name]}" if seen[case.name] > 1 else ""
        cases[index] = case._replace(
            name=f"{index + 1:0{len(str(len(cases)))}}-{case.name}{repeat}"
        )
    return cases


def case_files(cases: Iterable[Case]) -> Iterator[tuple[str, bytes]]:
    for case in cases:
        yield f"{case.name}.in", case.text.encode()
        yield f"{case.name}.ans", case.answer.encode()


def zip_cases(cases: Iterable[Case]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in case_files(cases):
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that a seed gives the same zip
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _known_mistakes(searcher: Searcher) -> Iterator[Named]:
    exposer = Exposer(searcher.game, searcher.random.getrandbits(32))
    for suspect in suspects_in(searcher.game):
        yield f"catches-{suspect.mistake.id}", exposer.smallest_file(suspect)


def _every_rotation(searcher: Searcher) -> Iterator[Named]:
    """Each rotation of each piece, against the left wall, the right wall and in between."""
    for piece, its_moves in groupby(searcher.every_move, lambda move: move.piece):
        rotations = [list(same) for _, same in groupby(its_moves, lambda move: move.rotation)]
        between = [searcher.random.choice(moves[1:-1] or moves) for moves in rotations]
        at_walls = [moves[end] for moves in rotations for end in (0, -1)]
        yield from ((f"rotations-of-{piece}", moves) for moves in searcher.in_view(between))
        yield from ((f"{piece}-at-both-walls", moves) for moves in searcher.in_view(at_walls))


def _reading(searcher: Searcher) -> Iterator[Named]:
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
    yield from (("large-turn-counts", moves) for moves in searcher.in_view(turned))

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
        yield from ((name, moves) for moves in searcher.in_view(restyled))


def _full_rows(searcher: Searcher) -> Iterator[Named]:
    game, height = searcher.game, searcher.game.grid.height
    attempts = range(max(1, min(30, _SEARCHED_SQUARES // (game.grid.width * height))))

    def filling(rows: Sequence[int], reach_top: bool = False) -> list[Move] | None:
        return next(filter(None, (searcher.filling(rows, reach_top) for _ in attempts)), None)

    verb = "clears" if game.clears_rows else "keeps"
    for count in range(1, min(_MOST_ROWS_AT_ONCE, game.headroom) + 1):
        name = f"{verb}-{counted(count, 'full row').replace(' ', '-')}"
        # Just below the top row and with a square in it, which a clear must move down too.
        high = range(height - 1 - count, height - 1)
        yield f"{name}-low", filling(range(count))
        yield f"{name}-high", filling(high, reach_top=True) or filling(high)
    yield f"{verb}-the-top-row", filling([height - 1])
    yield f"{verb}-two-rows-apart", filling([1, 3])


def _full_wells(searcher: Searcher) -> Iterator[Named]:
    grid = searcher.game.grid
    for _ in range(3):
        moves = searcher.at_random(grid.width * grid.height)
        if stack_height(grid, wells_after(searcher.game, moves)[-1]) == grid.height:
            yield "filled-to-the-top", moves


def _long_games(searcher: Searcher) -> Iterator[Named]:
    game = searcher.game
    for length in _LONG_GAMES:
        # Printing a large well after every drop would pass the limit on a program's output.
        boards_that_fit = 500_000 // (game.grid.stride * game.grid.height + 50)
        moves = searcher.long_game(
            min(length, boards_that_fit) if game.output.every_drop else length
        )
        yield f"long-game-of-{len(moves)}-moves", moves
