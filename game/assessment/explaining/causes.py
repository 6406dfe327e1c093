"""Finding the cause of each fault: what the evidence shows, and which fault explains which."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from game.assessment.explaining.evidence import BadAccess, Evidence, Facts
from game.assessment.faults import Fault, found, too_many_pauses
from game.assessment.patterns import Pattern
from game.assessment.stage import PIECE_STAGES, Stage
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.wording import counted

# These are recorded, since the output alone may mislead.
_COULD_BE_A_FALL_OUT_OF_SIGHT = {
    Pattern.NOTHING_PLAYED, Pattern.SHAPE, Pattern.EVERY_SHAPE, Pattern.PIECE_MISSING,
    Pattern.BROKEN_BY_TURN, Pattern.AT_SOME_COLUMNS,
}  # fmt: skip
_COULD_BE_A_CLEAR_OR_A_MISPRINT = {
    Pattern.DIRTY_WELL, Pattern.FLOOR, Pattern.OVERLAPS, Pattern.TUNNELS, Pattern.ERASES,
    Pattern.LANDS_WRONG, Pattern.NEAR_THE_TOP, Pattern.ROWS_MOVE_WRONG,
}  # fmt: skip
_OF_STRINGS = (Pattern.SHORT_BUFFER, Pattern.UNENDED_STRING)
_DOUBTFUL = _COULD_BE_A_FALL_OUT_OF_SIGHT | _COULD_BE_A_CLEAR_OR_A_MISPRINT


def causes_of(observer: Observer, faults: Sequence[Fault], evidence: Evidence) -> list[Fault]:
    """Return the cause of each fault. Several faults may have the same one.

    A fault is never put down to one of a later step, so that its cause does not depend on how many
    steps were examined.
    """
    causes = [_cause_of(observer, fault, faults, evidence) for fault in faults]
    for explains in _EXPLAINS:
        for effect in reversed(causes):
            earlier = (each for each in causes if each.step.order <= effect.step.order)
            cause = next(
                (each for each in earlier if each != effect and explains(each, effect)), None
            )
            if cause:
                causes = [cause if each == effect else each for each in causes]
    return causes


def _cause_of(
    observer: Observer, seen: Fault, faults: Sequence[Fault], evidence: Evidence
) -> Fault:
    """Return what the evidence makes of one fault."""
    cause = _own_path(observer, seen, evidence) or seen
    if cause is seen and needs_evidence(seen):
        if access := _access_in(seen, faults, evidence):
            cause = _at_the_access(seen, access)
        if _is_in_doubt(cause) and (facts := evidence.facts(cause)):
            cause = _where_it_stops(cause, facts)
            cause = next(filter(None, (rule(cause, facts) for rule in _CAUSES)), cause)
    return replace(cause, step=seen.step, seen_at=None if cause.stage is seen.stage else seen.stage)


def misused_string(fault: Fault, evidence: Evidence) -> Fault | None:
    """Return a fault of its own if the program overruns a string on this fault's input.

    The student must be told of it, since stepping through that input would end there.
    """
    is_wrong = fault.symptom is Symptom.WRONG and needs_evidence(fault)
    access = evidence.bad_access(fault.moves) if is_wrong else None
    if not access or access.pattern not in _OF_STRINGS:
        return None
    claim = f"Line {access.line} {access.what}."
    misuse = Fault(access.pattern, Stage.READING, claim, fault.moves, Symptom.MEMORY, access.quote)
    return replace(misuse, step=fault.step, line=access.line, details=access.remarks)


def needs_evidence(fault: Fault) -> bool:
    """Return whether a look inside the program could change what is said of this fault."""
    if fault.is_idle:
        # A piece may be out of sight, and an overrun may spoil the column or the count of moves.
        return fault.pattern in (Pattern.NOTHING_PLAYED, Pattern.SHIFTED, Pattern.LINES)
    return fault.pattern not in (Pattern.ZERO_BYTES, Pattern.WAITS, Pattern.LOOKUP, Pattern.LIMIT)


def _access_in(fault: Fault, faults: Sequence[Fault], evidence: Evidence) -> BadAccess | None:
    """Return the bad access on the fault's input, unless it is seen to change nothing."""
    has_no_place = fault.symptom is Symptom.HANG or fault.pattern is Pattern.FORMAT
    is_placed = fault.pattern in (Pattern.UNINITIALISED, Pattern.MEMORY)
    if has_no_place or is_placed or not (access := evidence.bad_access(fault.moves)):
        return None
    if fault.symptom is not Symptom.WRONG or access.pattern is not Pattern.CRASH:
        return access
    for other in faults:
        is_a_crash = other.symptom is Symptom.CRASH and other.step is fault.step
        if is_a_crash and (crash := evidence.bad_access(other.moves)) and crash.line == access.line:
            return access
    return None if evidence.are_strays_harmless(fault.moves) else access


def _at_the_access(fault: Fault, access: BadAccess) -> Fault:
    """Return the fault with the line of the bad access that happens on its input."""
    is_crash = fault.symptom is Symptom.CRASH
    is_misread = fault.stage in (Stage.READING, Stage.POSITION, Stage.ROTATION)
    if access.pattern is Pattern.SHORT_BUFFER and (is_misread or is_crash):
        cause = found(
            access.pattern, f"Line {access.line} {access.what}.", fault.moves, access.quote
        )
        return replace(cause, line=access.line, details=access.remarks, symptom=Symptom.MEMORY)
    if fault.pattern is Pattern.CRASH:
        return replace(
            fault,
            pattern=access.pattern,
            claim=f"{fault.when}, your program crashes: line {access.line} {access.what}.",
            quote=access.quote,
            line=access.line,
            details=(*access.remarks, *fault.details),
        )
    if access.pattern in _OF_STRINGS:
        return fault  # It is told apart, by `misused_string`.
    seen = f"On this input, line {access.line} {access.what}. {access.quote}".strip()
    return replace(fault, line=access.line, details=(seen, *access.remarks, *fault.details))


def _is_in_doubt(fault: Fault) -> bool:
    if fault.pattern in (Pattern.TOO_SLOW, Pattern.SHORT_BUFFER):
        return False
    return fault.symptom is not Symptom.WRONG or bool(fault.line) or fault.pattern in _DOUBTFUL


def _where_it_stops(fault: Fault, facts: Facts) -> Fault:
    """Move a crash, an endless loop or a fault of memory to the stage that the program was at."""
    if fault.symptom is Symptom.WRONG:
        return fault
    if loop := facts.endless_loop:
        pattern = Pattern.ENDLESS_MEMORY if loop.fills_memory else Pattern.HANG
        fault = replace(fault, pattern=pattern, line=loop.line, details=(loop.sentence,))
    # The inputs that set it off tell more than the place where it shows.
    is_open = fault.spoils_most_files or fault.symptom is Symptom.MEMORY or loop
    return replace(fault, stage=facts.stage) if facts.stage and is_open else fault


def _instead(fault: Fault, pattern: Pattern, claim: str) -> Fault:
    """Return a fault with another pattern and claim, on the same input and line as this one."""
    return replace(
        found(pattern, claim, fault.moves),
        line=fault.line,
        details=fault.details,
        symptom=fault.symptom,
    )


def _pause(fault: Fault, facts: Facts) -> Fault | None:
    """Detect a pause after each well, which looks like a long game that does not end."""
    if not facts.pause or fault.symptom is not Symptom.HANG:
        return None
    details = (f"It pauses on line {facts.pause}.",)
    return replace(too_many_pauses(fault.moves), line=facts.pause, details=details)


def _own_path(observer: Observer, fault: Fault, evidence: Evidence) -> Fault | None:
    """Detect `fopen("C:/Users/ada/moves.txt", "r")`, which looks like a file that is never read."""
    could_be = fault.stage is Stage.READING or fault.pattern is Pattern.NO_WELL
    if not (could_be and (line := evidence.own_path())):
        return None
    with suppress(OutOfTimeError):
        if observer.plain.outcome(fault.moves).read_file:
            return None
    name = observer.game.build.input_file
    claim = "The path that you give to `fopen` exists only on your own computer."
    advice = f"Open `{name}`, with no folder." if name else "Open `argv[1]`."
    cause = found(Pattern.OWN_PATH, claim, fault.moves, advice)
    return replace(cause, symptom=fault.symptom, line=line, spoils_most_files=True)


def _test_that_writes(fault: Fault, facts: Facts) -> Fault | None:
    """Blame a test that writes, such as `if (well[r][c] = 1)`, and not the shape."""
    if not facts.writing_test or fault.symptom is Symptom.HANG:
        return None
    cause = _instead(
        fault, Pattern.TEST_WRITES, "A test changes the well, where it should only look."
    )
    return (
        cause
        if facts.writing_test == fault.line
        else replace(cause, line=facts.writing_test, details=())
    )


def _wrong_clear(fault: Fault, facts: Facts) -> Fault | None:
    """Blame a row that is cleared too soon, or with a gap in it, which looks like a wrong fall."""
    if fault.symptom is Symptom.WRONG and facts.is_cleared_too_soon:
        claim = "A row is cleared before the whole piece is in the well."
        return _instead(fault, Pattern.CLEARS_TOO_SOON, claim)
    if (
        fault.symptom is Symptom.WRONG
        and facts.is_cleared_wrongly
        and fault.stage is not Stage.CLEARING
    ):
        claim = "The piece lands rightly, but then squares move or vanish, although no row is full."
        return _instead(fault, Pattern.CLEARS_TOO_MUCH, claim)
    return None


def _out_of_sight(fault: Fault, facts: Facts) -> Fault | None:
    """Blame a piece that is put above the well or in its floor.

    It looks like a wrong shape, or like a line that is not read.
    """
    is_early = fault.stage in (Stage.PRINTING, Stage.READING, *PIECE_STAGES)
    if not (facts.rise and is_early and fault.symptom is Symptom.WRONG):
        return None
    rows = counted(abs(facts.rise), "row")
    if facts.rise > 0:
        claim = f"A piece has the right shape, but stops {rows} too high, out of sight."
        return _instead(fault, Pattern.NEAR_THE_TOP, claim)
    return _instead(
        fault, Pattern.FLOOR, f"A piece has the right shape, but sinks {rows} through the floor."
    )


def _misprint(fault: Fault, facts: Facts) -> Fault | None:
    """Blame the printing if the array is right, since a misprint can look like any later fault."""
    if not facts.is_array_right or fault.stage in (Stage.PRINTING, Stage.READING):
        return None
    claim = "The pieces are in the right places in your array, but it is not printed as it is."
    return found(Pattern.PRINTED_WRONGLY, claim, fault.moves)


_CAUSES = (_pause, _test_that_writes, _wrong_clear, _out_of_sight, _misprint)
"""The first that fits gives a fault's cause."""


def _unset_variable(cause: Fault, effect: Fault) -> bool:
    """Return whether an unset variable explains another fault at its stage.

    That fault is most likely what the 0 in the variable's place does.
    """
    return cause.pattern is Pattern.UNINITIALISED and cause.stage is effect.stage


def _abort(cause: Fault, effect: Fault) -> bool:
    """Return whether a crash or a hang on most inputs explains a wrong well at its stage."""
    is_of_the_empty_file = not (cause.moves or cause.spoils_most_files)
    is_narrow = cause.pieces or cause.can_wait or cause.pattern is Pattern.MEMORY
    if cause.symptom is Symptom.WRONG or is_narrow or is_of_the_empty_file:
        return False
    return effect.symptom is Symptom.WRONG and cause.stage is effect.stage


def _one_bad_index(cause: Fault, effect: Fault) -> bool:
    """Return whether a wrong well and a crash come from the same line."""
    is_pair = (cause.symptom, effect.symptom) == (Symptom.WRONG, Symptom.CRASH)
    return is_pair and cause.line is not None and cause.line == effect.line


def _one_line(cause: Fault, effect: Fault) -> bool:
    """Return whether a short buffer or a pause explains another fault, at any stage."""
    is_named = cause.pattern in (Pattern.SHORT_BUFFER, Pattern.PAUSES)
    is_overwritten = cause.pattern is Pattern.SHORT_BUFFER and effect.pattern is Pattern.TURN
    is_the_same = (cause.pattern, cause.line) == (effect.pattern, effect.line)
    return is_named and (is_the_same or (is_overwritten and effect.is_idle))


def _same_stage(cause: Fault, effect: Fault) -> bool:
    """Return whether a fault that was moved to another's stage is the same fault again."""
    return (
        effect.seen_at is not None
        and cause.stage is effect.stage
        and effect.symptom is cause.symptom
    )


def _wrong_fall(cause: Fault, effect: Fault) -> bool:
    """Return whether a wrong fall explains a fault that shows after a clear."""
    return cause.stage is Stage.FALLING and effect.pattern is Pattern.AFTER_A_CLEAR


_EXPLAINS: tuple[Callable[[Fault, Fault], bool], ...] = (
    _unset_variable, _abort, _one_bad_index, _one_line, _same_stage, _wrong_fall,
)  # fmt: skip
"""In this order, each says whether one fault accounts for another."""
