"""What a diagnosis says, as plain data for the terminal, the page and the marks."""

from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from game.diagnosis.patterns import Pattern, Stage
from game.engine.rules import Game, Move
from game.engine.shapes import Shape
from game.formats.movefile import as_written
from game.wording import listed


class Symptom(StrEnum):
    WRONG = "wrong"
    CRASH = "crash"
    MEMORY = "memory"
    HANG = "hang"


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_REACHED = "not reached"


class Drawn(NamedTuple):
    """A piece as the program makes it, where that is not as it should be."""

    piece: str
    rotation: int
    theirs: Shape | None  # None if nothing landed
    right: Shape


class Finding(NamedTuple):
    """Something that the program was seen to do, and an input on which it does it."""

    pattern: Pattern
    stage: Stage
    summary: str
    moves: Sequence[Move]
    symptom: Symptom = Symptom.WRONG
    pieces: tuple[str, ...] = ()  # empty when all are affected
    rotations: tuple[int, ...] = ()
    drawn: tuple[Drawn, ...] = ()
    details: tuple[str, ...] = ()  # further things seen, such as a sanitizer's report
    line: int | None = None  # in the source
    is_on_any_input: bool = False
    names: tuple[tuple[str, ...], ...] = ()  # ids of known mistakes; several groups are a tie

    @property
    def input(self) -> str:
        return as_written(self.moves)


def found(pattern: Pattern, summary: str, moves: Sequence[Move]) -> Finding:
    assert pattern.stage
    return Finding(pattern, pattern.stage, summary, moves)


def stages_of(game: Game) -> list[Stage]:
    """Those that a program for this game has to get through, once it is built."""
    stages = list(Stage)[1:]
    if all(len(set(shapes)) == 1 for shapes in game.pieces.values()):
        stages.remove(Stage.ROTATION)
    return stages if game.clears_rows else stages[:-1]


def rotation_of(game: Game, move: Move) -> int:
    """Without any whole circles."""
    first = game.notation.first_rotation
    return first + (move.rotation - first) % len(game.pieces[move.piece])


def scoped(game: Game, finding: Finding, wrong: Iterable[Move], tried: Iterable[Move]) -> Finding:
    """Says which pieces and rotations are affected, out of those that could have shown it."""
    wrong, tried = list(wrong), list(tried)
    pieces, others = {move.piece for move in wrong}, {move.piece for move in tried}
    spared = {piece for piece in others - pieces if len(set(game.pieces[piece])) > 1}
    is_every_piece = len(game.pieces) == 1 or (len(pieces) > 1 and not spared)
    rotations = {rotation_of(game, move) for move in wrong}
    possible = {rotation_of(game, move) for move in tried if move.piece in pieces}
    return finding._replace(
        pieces=() if is_every_piece else tuple(sorted(pieces)),
        rotations=() if rotations >= possible else tuple(sorted(rotations)),
    )


def subject(game: Game, finding: Finding) -> str:
    """For example "Every piece", "G at r1 and r3" or "T in rotation 2"."""
    everything = "Every piece" if len(game.pieces) > 1 else next(iter(game.pieces))
    pieces = f"Each of {listed(finding.pieces)}" if len(finding.pieces) > 1 else ""
    pieces = pieces or next(iter(finding.pieces), everything)
    if not finding.rotations:
        return pieces
    if game.notation.counts_turns:
        return f"{pieces} at {listed(f'r{turns}' for turns in finding.rotations)}"
    return f"{pieces} in rotation{'s' * (len(finding.rotations) > 1)} {listed(finding.rotations)}"


def scored_as(stage: Stage, stages: Collection[Stage]) -> Stage:
    """A game may lack rotation or clearing. What belongs there counts for a neighbour."""
    stand_ins = {Stage.ROTATION: Stage.SHAPE, Stage.CLEARING: Stage.FALLING}
    return stage if stage in stages else stand_ins.get(stage, stage)
