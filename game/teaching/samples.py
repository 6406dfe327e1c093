"""The handout's sample: short, and with each thing in it that a program can get wrong."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from game.builtin import built_in_game
from game.engine import squares
from game.engine.rules import Game, Move, make_move
from game.engine.searching import Searcher
from game.replay.playback import last_well, play_moves
from game.replay.runs import play_text

_T_BLOCKS_OWN = "0 1\n5 1\n0 2\n6 3\n1 4\n4 4\n"  # These come from that exercise's handout.
_LONGEST_FILLING = 8
_ATTEMPTS, _ENDINGS = 4, 60
_SPELLINGS = 3  # So many moves are written in another way.
_WHOLE_CIRCLES = 3  # With these, the count has two digits.


@lru_cache(8)
def sample_moves(game: Game) -> list[Move]:
    if game.text == built_in_game("t-blocks").text:
        return play_text(_T_BLOCKS_OWN, game).moves
    searcher = Searcher(game, 0)
    start = _filling(searcher)
    endings = (_with_every_piece(searcher, start, n % 2 == 1) for n in range(_ENDINGS))
    moves = max(endings, key=lambda each: _merit(game, each))
    return _respelt(game, moves) if game.notation.counts_turns else moves


def has_overhang(game: Game, moves: Sequence[Move]) -> bool:
    """Return whether the last well has an empty square under a filled one."""
    well = last_well(game, moves)
    return squares.shadow(game.grid, well) != well


def _filling(searcher: Searcher) -> list[Move]:
    """Return moves that fill two rows at once if that is quick, or else one."""
    for rows, longest in (([0, 1], _LONGEST_FILLING - 2), ([0], _LONGEST_FILLING), ([1], 99)):
        found = filter(None, (searcher.filling(rows) for _ in range(_ATTEMPTS)))
        if (moves := min(found, key=len, default=None)) and len(moves) <= longest:
            return moves
    return []


def _with_every_piece(searcher: Searcher, start: Sequence[Move], clears_last: bool) -> list[Move]:
    """Add each piece that is missing, or two more moves if none is.

    A clear at the very end shows that the rows above move down whole, and at once.
    """
    game = searcher.game
    moves, ending = (list(start[:-1]), start[-1:]) if clears_last else (list(start), [])
    kept_free = {column for move in ending for column in move.columns}
    missing = [piece for piece in game.pieces if all(move.piece != piece for move in start)]
    for piece in missing + searcher.random.choices(list(game.pieces), k=max(0, 2 - len(missing))):
        well = last_well(game, moves)
        choices = [move for move in searcher.every_move if move.piece == piece]
        choices = [move for move in choices if kept_free.isdisjoint(move.columns)]
        searcher.random.shuffle(choices)
        moves += islice((move for move in choices if searcher.after(well, move, not ending)), 1)
    return [*moves, *ending] or searcher.every_move[:1]


def _merit(game: Game, moves: Sequence[Move]) -> tuple[int, ...]:
    drops = list(play_moves(game, moves))
    # A piece that looks the same when it is turned cannot show which way it turns.
    telling = sum(move.rotation % 2 and len(set(game.pieces[move.piece])) > 2 for move in moves)
    pieces = {move.piece for move in moves}
    rotations = {move.rotation for move in moves}
    shown = has_overhang(game, moves), any(drop.row for drop in drops), len(drops[-1].cleared)
    return len(pieces), *shown, len(rotations), telling


def _respelt(game: Game, moves: Sequence[Move]) -> list[Move]:
    """Respell a few moves: with a large count, in lower case, and with a tab and several spaces."""
    moves = list(moves)
    order = sorted(range(len(moves)), key=lambda n: (len(set(game.pieces[moves[n].piece])), n))
    large, lower, spaced = (order[::-1] * _SPELLINGS)[:_SPELLINGS]
    # Of the counts that land alike, one whose first digit alone does not.
    piece, turns, column, *_ = moves[large]
    circle = len(game.pieces[piece])
    counts = range(turns + _WHOLE_CIRCLES * circle, 100, circle)
    count = next((n for n in counts if n > 9 and n // 10 % circle != turns), counts[0])
    moves[large] = make_move(game, piece, count, column)
    moves[lower] = moves[lower]._replace(text=moves[lower].text.lower())
    text = moves[spaced].text.upper() if spaced != lower else moves[spaced].text
    moves[spaced] = moves[spaced]._replace(text=text.replace(" ", "\t", 1).replace(" ", "   "))
    return moves
