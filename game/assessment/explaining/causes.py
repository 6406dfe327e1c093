"""Putting the cause before the symptom: what the evidence shows, and which fault explains which."""

import re
from collections.abc import Callable, Sequence

from game.assessment.explaining.evidence import BadAccess, Evidence, Facts
from game.assessment.findings import PAUSES, Finding, found
from game.assessment.patterns import Pattern
from game.assessment.stage import PIECE_STAGES, Stage
from game.engine.rules import Game
from game.observing.observer import Symptom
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
_COULD_BE_A_PATH = {Pattern.WRONG_FILE, Pattern.NO_WELL}
_DOUBTFUL = _COULD_BE_A_FALL_OUT_OF_SIGHT | _COULD_BE_A_CLEAR_OR_A_MISPRINT | _COULD_BE_A_PATH


def causes_of(
    game: Game, faults: Sequence[Finding], evidence: Evidence, stray: Finding | None
) -> tuple[list[Finding], list[Finding]]:
    """Return the cause of each fault, and the `stray` access if it is none of those causes."""
    if stray and (facts := evidence.facts(stray)):
        stray = stray._replace(stage=facts.stage or Stage.READING)
    accesses = [_access_in(fault, evidence) for fault in faults]
    pairs = list(zip(faults, accesses, strict=True))
    crash_lines = {
        access.line for fault, access in pairs if access and fault.symptom is Symptom.CRASH
    }
    causes = []
    for seen, access in pairs:
        fault = _at_the_access(seen, access) if access else seen
        is_stray = stray and access and access.line == stray.line and access.line not in crash_lines
        if stray and is_stray and stray.stage is not seen.stage:
            fault = seen if evidence.are_strays_harmless(seen.moves) else fault
        if _is_in_doubt(fault) and (facts := evidence.facts(fault)):
            fault = _where_it_stops(fault, facts)
            fault = next(filter(None, (rule(game, fault, facts) for rule in _CAUSES)), fault)
        causes.append(fault if fault.stage is seen.stage else fault._replace(seen_at=seen.stage))

    for explains in _EXPLAINS:
        for effect in causes[::-1]:
            if cause := next(
                (each for each in causes if each is not effect and explains(each, effect)), None
            ):
                causes = [cause if each is effect else each for each in causes]
    is_apart = stray and all(cause.line != stray.line for cause in causes)
    return causes, [stray] if stray and is_apart else []


def _access_in(fault: Finding, evidence: Evidence) -> BadAccess | None:
    has_no_place = fault.symptom is Symptom.HANG or fault.pattern is Pattern.FORMAT
    is_placed = fault.pattern in (Pattern.UNINITIALISED, Pattern.MEMORY)
    return None if has_no_place or is_placed else evidence.bad_access(fault.moves)


def _at_the_access(fault: Finding, access: BadAccess) -> Finding:
    shows = (
        f"It shows on line {access.line}, which {access.what}. The fault may be on another line."
    )
    fault = fault._replace(line=access.line, details=(shows, *access.remarks, *fault.details))
    is_misread = fault.stage in (Stage.READING, Stage.POSITION, Stage.ROTATION)
    if access.pattern is Pattern.SHORT_BUFFER and (is_misread or fault.symptom is Symptom.CRASH):
        cause = found(access.pattern, f"Line {access.line} {access.what}.", fault.moves)
        return cause._replace(line=access.line, details=access.remarks, symptom=Symptom.MEMORY)
    if fault.pattern is Pattern.CRASH and access.pattern is not Pattern.CRASH:
        claim = re.sub(r" \([^()]*\)\.$", f": line {access.line} {access.what}.", fault.claim)
        return fault._replace(pattern=access.pattern, claim=claim)
    return fault


def _is_in_doubt(fault: Finding) -> bool:
    if fault.pattern in (Pattern.WAITS, Pattern.TOO_SLOW, Pattern.SHORT_BUFFER):
        return False
    return fault.symptom is not Symptom.WRONG or bool(fault.line) or fault.pattern in _DOUBTFUL


def _where_it_stops(fault: Finding, facts: Facts) -> Finding:
    """A crash, an endless loop or a fault of memory, at the stage that the program was at."""
    if fault.symptom is Symptom.WRONG:
        return fault
    if loop := facts.endless_loop:
        pattern = Pattern.ENDLESS_MEMORY if loop.fills_memory else Pattern.HANG
        fault = fault._replace(pattern=pattern, line=loop.line, details=(loop.sentence,))
    # The inputs that set it off tell more than the place where it shows.
    is_open = fault.spoils_most_files or fault.symptom is Symptom.MEMORY or loop
    return fault._replace(stage=facts.stage) if facts.stage and is_open else fault


def _instead(fault: Finding, pattern: Pattern, claim: str) -> Finding:
    return found(pattern, claim, fault.moves)._replace(
        line=fault.line, details=fault.details, symptom=fault.symptom
    )


def _pause(game: Game, fault: Finding, facts: Facts) -> Finding | None:
    """A pause after each well looks like a long game that does not end."""
    if not facts.pause or fault.symptom is not Symptom.HANG:
        return None
    details = (f"It pauses on line {facts.pause}.",)
    return _instead(fault, Pattern.PAUSES, PAUSES)._replace(line=facts.pause, details=details)


def _own_path(game: Game, fault: Finding, facts: Facts) -> Finding | None:
    """`fopen("C:/Users/ada/moves.txt", "r")` looks like a file that is never read."""
    if not (facts.own_path and (fault.stage is Stage.READING or fault.pattern is Pattern.NO_WELL)):
        return None
    claim, name = (
        "The path that you give to `fopen` exists only on your own computer.",
        game.build.input_file,
    )
    return _instead(fault, Pattern.OWN_PATH, claim)._replace(
        quote=f"Open `{name}`, with no folder." if name else "Open `argv[1]`.",
        line=facts.own_path,
        details=(),
        spoils_most_files=True,
    )


def _test_that_writes(game: Game, fault: Finding, facts: Facts) -> Finding | None:
    """`if (well[r][c] = 1)` looks like a wrong shape."""
    if not facts.writing_test or fault.symptom is Symptom.HANG:
        return None
    cause = _instead(
        fault, Pattern.TEST_WRITES, "A test changes the well, where it should only look."
    )
    return (
        cause
        if facts.writing_test == fault.line
        else cause._replace(line=facts.writing_test, details=())
    )


def _wrong_clear(game: Game, fault: Finding, facts: Facts) -> Finding | None:
    """A row that vanishes too soon, or with a gap in it, looks like a wrong fall."""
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


def _out_of_sight(game: Game, fault: Finding, facts: Facts) -> Finding | None:
    """A piece above the well or in its floor looks like a wrong shape, or an unread line."""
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


def _misprint(game: Game, fault: Finding, facts: Facts) -> Finding | None:
    """A right array that is printed wrongly can look like any later fault."""
    if not facts.is_array_right or fault.stage in (Stage.PRINTING, Stage.READING):
        return None
    claim = "The pieces are in the right places in your array, but it is not printed as it is."
    return found(Pattern.PRINTED_WRONGLY, claim, fault.moves)


_CAUSES = (_pause, _own_path, _test_that_writes, _wrong_clear, _out_of_sight, _misprint)
"""The first that fits gives a fault's cause."""


def _unset_variable(cause: Finding, effect: Finding) -> bool:
    """Another fault at its stage is most likely what the 0 in its place does."""
    return cause.pattern is Pattern.UNINITIALISED and cause.stage is effect.stage


def _abort(cause: Finding, effect: Finding) -> bool:
    """What crashes or hangs on some inputs gives wrong wells at its stage on others."""
    is_general = cause.symptom is not Symptom.WRONG and not cause.pieces and not cause.can_wait
    return is_general and effect.symptom is Symptom.WRONG and cause.stage is effect.stage


def _one_bad_index(cause: Finding, effect: Finding) -> bool:
    """What gives a wrong well crashes on the same line elsewhere."""
    is_pair = (cause.symptom, effect.symptom) == (Symptom.WRONG, Symptom.CRASH)
    return is_pair and cause.line is not None and cause.line == effect.line


def _one_line(cause: Finding, effect: Finding) -> bool:
    """A short buffer or a pause spoils several stages' inputs."""
    is_named = cause.pattern in (Pattern.SHORT_BUFFER, Pattern.PAUSES)
    return is_named and (cause.pattern, cause.line) == (effect.pattern, effect.line)


def _same_stage(cause: Finding, effect: Finding) -> bool:
    """What turns out to belong to a stage that has a fault is another view of that one."""
    return (
        effect.seen_at is not None
        and cause.stage is effect.stage
        and effect.symptom is cause.symptom
    )


def _wrong_fall(cause: Finding, effect: Finding) -> bool:
    """Pieces that fall wrongly do so after a clear too."""
    return cause.stage is Stage.FALLING and effect.pattern is Pattern.AFTER_A_CLEAR


_EXPLAINS: tuple[Callable[[Finding, Finding], bool], ...] = (
    _unset_variable, _abort, _one_bad_index, _one_line, _same_stage, _wrong_fall,
)  # fmt: skip
"""In this order, each says whether one fault accounts for another."""
