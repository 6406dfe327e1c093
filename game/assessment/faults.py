"""A fault as the checks see it, before its cause is known and it becomes a finding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.steps import Step
from game.checking.format_faults import FormatFault
from game.engine.rules import Game, Move, rotation_of
from game.engine.shapes import Shape
from game.observing.landings import Landing
from game.observing.observer import Observation, Symptom
from game.wording import listed, numbered


class Drawn(NamedTuple):
    """A piece with a wrong shape: as the program makes it, and as it should be."""

    piece: str
    rotation: int
    theirs: Shape | None  # It is None if nothing landed.
    right: Shape


@dataclass(frozen=True)
class Fault:
    """Something that the program was seen to do, and an input on which it does it."""

    pattern: Pattern
    stage: Stage
    claim: str  # It has none of the student's own words, so that a class can be shown it.
    moves: Sequence[Move]
    symptom: Symptom = Symptom.WRONG
    quote: str = ""  # This further sentence has words that the student wrote.
    step: Step = Step.FINISH  # This step's cases led to it.
    when: str = ""  # This says what sets off a crash or an endless run: "On an empty file".
    pieces: tuple[str, ...] = ()  # It is empty if the fault is not about particular pieces.
    rotations: tuple[int, ...] = ()
    drawn: tuple[Drawn, ...] = ()
    format_faults: tuple[FormatFault, ...] = ()
    details: tuple[str, ...] = ()  # These tell what else was seen, such as a sanitizer's report.
    line: int | None = None  # It shows on this line of the source.
    hit: tuple[Move, ...] = ()  # All these moves were seen to go wrong in this way.
    is_idle: bool = False  # A part of the work has no effect, whether or not there is code for it.
    spoils_most_files: bool = False
    # It can wait until the rest works, as letter case and debugging lines can.
    can_wait: bool = False
    # If its cause is at another stage, it first looked like a fault of this one.
    seen_at: Stage | None = None


def drawn(game: Game, landing: Landing) -> Drawn:
    move = landing.move
    return Drawn(move.piece, rotation_of(game, move), landing.shape, move.shape)


def found(pattern: Pattern, claim: str, moves: Sequence[Move], quote: str = "") -> Fault:
    """Make a fault at its pattern's own stage."""
    assert pattern.stage
    return Fault(pattern, pattern.stage, claim, moves, quote=quote)


def idle(pattern: Pattern, claim: str, moves: Sequence[Move], quote: str = "") -> Fault:
    """Make a fault for work with no effect. The claim must hold with or without code for it."""
    return replace(found(pattern, claim, moves, quote), is_idle=True)


def aborted(stage: Stage, when: str, seen: Observation) -> Fault:
    """Make a fault for a crash or an endless run. `when` says what sets it off."""
    symptom, cause = seen.outcome.symptom, seen.outcome.cause
    assert symptom
    patterns = {Symptom.HANG: Pattern.HANG, Symptom.MEMORY: Pattern.ENDLESS_MEMORY}
    pattern = Pattern.LIMIT if seen.outcome.met_a_limit else patterns.get(symptom, Pattern.CRASH)
    return Fault(pattern, stage, f"{when}, your program {cause}.", seen.moves, symptom, when=when)


def too_many_pauses(moves: Sequence[Move]) -> Fault:
    claim = "Your program pauses for so long that its time runs out."
    return replace(found(Pattern.PAUSES, claim, moves), symptom=Symptom.HANG)


class Scope(NamedTuple):
    """The pieces and rotations that a fault is about."""

    hit: tuple[Move, ...]
    pieces: tuple[str, ...]  # It is empty if the fault is about pieces in general.
    rotations: tuple[int, ...]  # It is empty if the fault is about all that were tried.
    words: str  # These suit the middle of a sentence: "every piece", "G at r1 and r3".

    @property
    def capitalised(self) -> str:
        """Return the words for the start of a sentence."""
        return self.words[0].upper() + self.words[1:]

    def given_to(self, fault: Fault) -> Fault:
        return replace(fault, hit=self.hit, pieces=self.pieces, rotations=self.rotations)


def scope_of(game: Game, wrong: Iterable[Move], tried: Iterable[Move]) -> Scope:
    """Work out which pieces and rotations are `wrong`, among those that were `tried`."""
    hit = tuple(wrong)
    wrong_turns = {(move.piece, rotation_of(game, move)) for move in hit}
    tried_turns = {(move.piece, rotation_of(game, move)) for move in tried} | wrong_turns
    pieces = sorted({piece for piece, _ in wrong_turns})
    rotations = sorted({rotation for _, rotation in wrong_turns})
    if {rotation for piece, rotation in tried_turns if piece in pieces} <= set(rotations):
        named_rotations = []
    else:
        named_rotations = rotations

    covered = {each for each in tried_turns if each[0] in pieces and each[1] in rotations}
    if covered == wrong_turns:
        words = _in_words(game, pieces, named_rotations)
    else:
        words = "more than one piece"

    # A piece that looks the same in every rotation cannot show a fault in turning.
    spared = {
        piece
        for piece, _ in tried_turns
        if piece not in pieces and len(set(game.pieces[piece])) > 1
    }
    is_general = len(game.pieces) == 1 or (2 * len(pieces) > len(game.pieces) and not spared)
    return Scope(hit, () if is_general else tuple(pieces), tuple(named_rotations), words)


def _in_words(game: Game, pieces: Sequence[str], rotations: Sequence[int]) -> str:
    if len(pieces) == 1:
        words = pieces[0]
    elif len(pieces) == len(game.pieces):
        words = "every piece"
    else:
        words = f"each of {listed(pieces)}"
    if not rotations:
        return words
    if game.notation.counts_turns:
        return f"{words} at {listed(f'r{turns}' for turns in rotations)}"
    return f"{words} in {numbered('rotation', rotations)}"
