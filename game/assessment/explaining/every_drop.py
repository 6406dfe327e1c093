"""What an output with a well after every drop shows, when the program cannot be run."""

from collections.abc import Sequence

from game.assessment.explaining.drop import classify_drop
from game.assessment.explaining.pieces import narrowed, piece_findings
from game.assessment.findings import Finding, drawn, found
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.checking.verdict import Verdict
from game.engine import squares
from game.engine.rules import Game, Move, drop, overflows, rotation_name, rotation_of
from game.engine.well import EMPTY_WELL, Well, landing_row
from game.observing.landings import Landed, Landing
from game.observing.shapes import rotation_seen, sideways


def from_every_drop(verdict: Verdict) -> list[Finding]:
    """Findings on the pieces, and on the first other wrong drop. Each drop is judged from the
    well that the program itself had before it.
    """
    game, moves = verdict.game, verdict.moves
    landings: dict[tuple[str, int], Landing] = {}
    numbers: dict[Move, int] = {}
    others: list[Finding] = []
    befores = [EMPTY_WELL, *verdict.wells]
    for number, (move, before, after) in enumerate(
        zip(moves, befores, verdict.wells, strict=False), 1
    ):
        right, row, _ = drop(game, before, move)
        if overflows(game, right):
            break
        key, new = (move.piece, rotation_of(game, move)), squares.without(after, before)
        landing = (
            Landing.of(game, move, new, row) if after != right else Landing(move, Landed.RIGHT)
        )
        is_known = key in landings and landings[key].kind is not Landed.RIGHT
        if after == right:
            landings.setdefault(key, landing)
        elif _is_the_pieces_fault(game, before, after, landing):
            if key not in landings:
                landings[key], numbers[move] = landing, number
            elif not (is_known or others):
                others.append(_not_always(game, landing, moves[:number]))
        elif not (
            others
            or is_known
            or (numbers and landing.kind is not Landed.FLOATS and key not in landings)
        ):
            others.append(
                _wrong_drop(game, before, after, moves[:number], was_right=key in landings)
            )

    findings = [
        narrowed(game, finding, landings.values())._replace(
            moves=moves[: numbers[finding.moves[0]]]
        )
        for finding in piece_findings(game, list(landings.values()))
    ]
    return findings + others


def _is_the_pieces_fault(game: Game, before: Well, after: Well, landing: Landing) -> bool:
    """Whether the piece is wholly in view, and has come to rest as its wrong shape should."""
    grid, move = game.grid, landing.move
    if squares.without(before, after) or landing.kind in (Landed.FLOATS, Landed.MISSING):
        return False
    on_floor = squares.raised(grid, landing.squares, -landing.row)
    if landing.kind is not Landed.MISSHAPEN:
        return True
    # Fewer squares than it should have may be the right piece, partly inside something.
    for row in range(1 - move.shape.height, grid.height):
        if squares.without(squares.raised(grid, move.bits, row), before) == landing.squares:
            return False
    is_whole = squares.count(landing.squares) >= len(move.shape.squares) or not landing.row
    return is_whole and landing_row(grid, before, on_floor) == landing.row


def _not_always(game: Game, landing: Landing, moves: Sequence[Move]) -> Finding:
    """The finding for a piece that was right at an earlier drop."""
    move, is_turned = landing.move, landing.kind is Landed.TURNED
    if landing.kind is Landed.SHIFTED:
        what = f"lands {sideways(landing.column - move.column)}"
    else:
        what = f"lands as {rotation_seen(game, landing)}" if is_turned else "loses its shape"
    name = f"{move.piece} at {rotation_name(game, rotation_of(game, move))}"
    claim = f"{name} is right at first, but at drop {len(moves)}, `{move.text}`, it {what}."
    finding = found(Pattern.TURN_LINGERS if is_turned else Pattern.AT_SOME_COLUMNS, claim, moves)
    return finding._replace(drawn=() if landing.kind is Landed.SHIFTED else (drawn(game, landing),))


def _wrong_drop(
    game: Game, before: Well, after: Well, moves: Sequence[Move], was_right: bool
) -> Finding:
    move, grid = moves[-1], game.grid
    wrong = classify_drop(game, before, move, after)
    lingers = wrong.pattern in (Pattern.TURN_LINGERS, Pattern.SQUARES_LINGER)
    is_hidden = lingers or wrong.pattern in (Pattern.LANDS_WRONG, Pattern.SHIFTED)
    is_sunk = not before & squares.raised(grid, move.bits, -1) and wrong.pattern is Pattern.TUNNELS
    if (is_hidden and not was_right) or (is_sunk and not landing_row(grid, before, move.bits)):
        claim = f"Drop {len(moves)} is wrong, and this output alone does not show why."
        return Finding(Pattern.UNEXPLAINED, Stage.FALLING, claim, moves)
    return found(*wrong, moves)
