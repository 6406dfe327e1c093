"""What is found in a program, as plain data for the terminal, the page and the marks."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from game.assessment.known.matcher import Explanation
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.steps import WorkStep
from game.checking.pairs import Comparison
from game.engine.rules import Game, Move, rotation_of
from game.engine.shapes import Shape
from game.formats.movefile import as_written
from game.observing.landings import Landing
from game.observing.observer import Observation, Symptom
from game.wording import listed, numbered


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_REACHED = "not reached"


PAUSES = "Your program pauses for so long that its time runs out."


class Drawn(NamedTuple):
    """A piece as the program makes it, where that is not as it should be."""

    piece: str
    rotation: int
    theirs: Shape | None  # None if nothing landed
    right: Shape


class Fix(NamedTuple):
    """What a search for one small change has found."""

    lines: tuple[int, ...] = ()  # the likeliest first
    passes_everything: bool = False
    obstacle: str = ""  # why the search was not made, or not finished
    after: Stage | None = None  # that of another fault, which had to be mended first

    @property
    def sentence(self) -> str:
        if self.obstacle:
            return self.obstacle
        if not self.lines:
            return (
                "Dropwell found no single small change that fixes this. It may take a larger one, "
                "or there may be two faults. Step through the input to see where it goes wrong."
            )
        others = f" So is one on line {listed(self.lines[1:], 'or')}." if self.lines[1:] else ""
        rest = " Every case then passes." if self.passes_everything else ""
        rest += f" The fault in {self.after} has to be fixed as well." if self.after else ""
        return f"A small change on line {self.lines[0]} is enough to fix this.{others}{rest}"


class Finding(NamedTuple):
    """Something that the program was seen to do, and an input on which it does it."""

    pattern: Pattern
    stage: Stage
    claim: str  # with none of the student's own words, so that a class can be shown it
    moves: Sequence[Move]
    symptom: Symptom = Symptom.WRONG
    quote: str = ""  # a further sentence, with words that the student wrote
    pieces: tuple[str, ...] = ()  # empty when all are affected
    rotations: tuple[int, ...] = ()
    drawn: tuple[Drawn, ...] = ()
    details: tuple[str, ...] = ()  # further things seen, such as a sanitizer's report
    line: int | None = None  # in the source, where it shows
    hit: tuple[Move, ...] = ()  # every move that was seen to go wrong in this way
    spoils_most_files: bool = False
    can_wait: bool = False  # until the rest works, as letter case and debugging lines can
    seen_at: Stage | None = None  # the stage that it looked like, if its cause is at another
    hides: tuple[Stage, ...] = ()  # the stages that it keeps from being fully tried
    wells: Comparison | None = None  # the program's own, on its input
    explanations: Sequence[Explanation] = ()  # several are a tie
    fix: Fix | None = None  # if one has been searched for
    to_write: WorkStep | None = None  # if its code is not written yet

    @property
    def not_written(self) -> bool:
        return self.to_write is not None

    @property
    def can_be_searched(self) -> bool:
        """Whether a small change could fix it, and be seen to."""
        return bool(self.moves) and not self.not_written and self.pattern is not Pattern.PAUSES

    @property
    def hint(self) -> str:
        return self.to_write.task if self.to_write else self.pattern.hint

    @property
    def due_at(self) -> Stage:
        """The stage at which the order of work comes to it."""
        return (self.to_write and self.to_write.stage) or self.stage

    @property
    def summary(self) -> str:
        return f"{self.claim} {self.quote}".strip()

    @property
    def what_it_hides(self) -> str:
        if not self.hides or self.not_written:
            return ""
        return f"It hides {listed(self.hides)}, which cannot be fully tried until it is fixed."

    @property
    def input(self) -> str:
        return as_written(self.moves)


def drawn(game: Game, landing: Landing) -> Drawn:
    move = landing.move
    return Drawn(move.piece, rotation_of(game, move), landing.shape, move.shape)


def found(pattern: Pattern, claim: str, moves: Sequence[Move], quote: str = "") -> Finding:
    """A finding at its pattern's own stage."""
    assert pattern.stage
    return Finding(pattern, pattern.stage, claim, moves, quote=quote)


def aborted(stage: Stage, when: str, seen: Observation) -> Finding:
    """A crash or an endless run, as a finding. `when` says what sets it off."""
    symptom, cause = seen.outcome.symptom, seen.outcome.cause
    assert symptom
    patterns = {Symptom.HANG: Pattern.HANG, Symptom.MEMORY: Pattern.ENDLESS_MEMORY}
    pattern = patterns.get(symptom, Pattern.CRASH)
    return Finding(pattern, stage, f"{when}, your program {cause}.", seen.moves, symptom)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """In the order of work, so the one to fix first comes first. What does no harm comes last."""
    stages = list(Stage)
    return sorted(
        findings,
        key=lambda f: (f.pattern is Pattern.MEMORY, f.can_wait, stages.index(f.due_at)),
    )


def scoped(game: Game, finding: Finding, wrong: Iterable[Move], tried: Iterable[Move]) -> Finding:
    """The finding with the pieces and rotations that were `wrong`, unless all `tried` were."""
    wrong, tried = list(wrong), list(tried)
    pieces, others = {move.piece for move in wrong}, {move.piece for move in tried}
    spared = {piece for piece in others - pieces if len(set(game.pieces[piece])) > 1}
    is_every_piece = len(game.pieces) == 1 or (2 * len(pieces) > len(game.pieces) and not spared)
    rotations = {rotation_of(game, move) for move in wrong}
    possible = {rotation_of(game, move) for move in tried if move.piece in pieces}
    return finding._replace(
        hit=tuple(wrong),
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
    return f"{pieces} in {numbered('rotation', finding.rotations)}"
