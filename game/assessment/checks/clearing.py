"""The checks of clearing: one row or several, low or high, and rows that must stay."""

from collections.abc import Iterator, Sequence
from functools import partial

from game.assessment.checks.candidate import Candidate, Check, Loss, wrong
from game.assessment.checks.falling import falls_right
from game.assessment.order import Stage
from game.assessment.probes import Filling, fillings
from game.assessment.repertoire import files_filling, long_game
from game.engine import squares
from game.engine.rules import Game, Move, drop
from game.engine.searching import Searcher
from game.replay.playback import play_moves

_GAME_LENGTH = 20  # moves
_ONE_ROW = [Filling("", [row]) for row in (0, 1, 2)]


def checks(game: Game, seed: int) -> Iterator[Check]:
    searcher = Searcher(game, seed)
    for filling in fillings(game):
        if moves := filling.find(searcher):
            name = filling.name.replace("-", " ")
            name += "" if filling.gap is None else f" in column {filling.gap}"
            yield Check(Stage.CLEARING, name, partial(_check, filling, moves))
    moves = searcher.long_game(_GAME_LENGTH)
    if any(each.cleared for each in play_moves(game, moves)):
        yield Check(Stage.CLEARING, "clears rows as a game goes on", partial(_in_a_game, moves))


def _in_a_game(usual: Sequence[Move], candidate: Candidate) -> Loss | None:
    loss = candidate.missing(usual[-1].piece) or _judged(_ONE_ROW[0], [], candidate)
    if not loss and falls_right(candidate):
        moves = usual
        if not candidate.lands_right(usual):
            moves = long_game(candidate.repertoire, _GAME_LENGTH, candidate.seed)
        if not candidate.observer.is_right(moves):
            return wrong(candidate.observer.see(moves), "the well ends up wrong")
    return loss and loss._replace(moves=loss.moves or usual)


def _check(filling: Filling, usual: Sequence[Move], candidate: Candidate) -> Loss | None:
    if loss := candidate.missing(usual[-1].piece):
        return loss
    if filling.gap is not None and (loss := _judged(_ONE_ROW[0], [], candidate)):
        # Or a program with no clearing at all would earn this.
        reason = "a single full row is not cleared rightly, so keeping a row earns nothing"
        return loss._replace(
            reason=loss.reason if loss.is_untried else reason, moves=loss.moves or usual
        )
    loss = _judged(filling, usual, candidate)
    return loss and loss._replace(moves=loss.moves or usual)


def _judged(filling: Filling, usual: Sequence[Move], candidate: Candidate) -> Loss | None:
    """The first input on which clearing, and no other fault, decides the well."""
    game, observer = candidate.game, candidate.observer
    is_trusted = falls_right(candidate)
    for moves in _inputs(filling, usual, candidate):
        seen = observer.see(moves)
        before, right = observer.right_before_and_after(moves)
        if seen.well == right:
            return None
        landed = drop(game._replace(clears_rows=False), before, moves[-1])[0]
        has_lost_a_row = squares.count(seen.well or 0) < squares.count(before)
        is_about_rows = seen.well == landed or has_lost_a_row or seen.outcome.symptom
        if is_trusted or (is_about_rows and observer.is_right(moves[:-1] or moves)):
            return wrong(
                seen, "a full row stays" if seen.well == landed else "the well ends up wrong"
            )
    if not game.clears_rows and is_trusted:
        return None  # its own shapes fill no row, and there is nothing that it has to do
    return Loss("the program could not be brought to fill a row", [], is_untried=True)


def _inputs(
    filling: Filling, usual: Sequence[Move], candidate: Candidate
) -> Iterator[Sequence[Move]]:
    """The usual input, and then ever easier ones, made of moves that the program can make."""
    if usual and candidate.lands_right(usual) and _is_in_view(usual, candidate):
        yield usual
    count = len(filling.rows) if filling.gap is None else 0
    easier = [Filling("", range(low, low + n)) for n in range(count, 1, -1) for low in (0, 1)]
    for each in (filling, *easier, *_ONE_ROW):
        found = files_filling(candidate.repertoire, each, candidate.seed)
        yield from (moves for moves in found if _is_in_view(moves, candidate))


def _is_in_view(moves: Sequence[Move], candidate: Candidate) -> bool:
    """Whether the picture shows each row that clears, and the top of the pile."""
    grid, hidden = candidate.game.grid, candidate.observer.distortion.hidden
    return all(
        squares.without(squares.whole_row(grid, row), hidden)
        for each in play_moves(candidate.game, moves)
        for row in (*each.cleared, each.row + each.move.shape.height - 1)
    )
