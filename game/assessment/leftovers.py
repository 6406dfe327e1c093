"""Faults that no check finds: for want of time, or since they spoil no check's output."""

from collections.abc import Sequence
from contextlib import suppress

from game.assessment.cases import Case, cases_of
from game.assessment.explaining.evidence import Evidence
from game.assessment.explaining.first_move import aborted_on_any_move
from game.assessment.findings import PAUSES, Finding, aborted, found
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.examination import Subject
from game.engine.rules import Game
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.runs import Runs
from game.observing.workarounds import Feed

_SIGN_OF_A_TABLE = 1 / 2  # Chance gives a far smaller gap between two shares of right cases.


def lookup_of_the_kit(
    game: Game, runs: Runs, cases: Sequence[Case], failed: Sequence[Case]
) -> Finding | None:
    """Detect a table of the kit's answers: the kit's cases go far better than secret ones.

    Only the cases that differ between the two are counted. They are made in the same way, so a
    program that works its wells out does about as well on both.
    """
    kit = cases_of(game)
    shared = {case.text for case in kit} & {case.text for case in cases}
    kit_only = [case for case in kit if case.text not in shared]
    failed_in_secret = [case for case in failed if case.text not in shared]
    if not (kit_only and failed_in_secret):
        return None
    share_failed = len(failed_in_secret) / (len(cases) - len(shared))
    failures_allowed = (share_failed - _SIGN_OF_A_TABLE) * len(kit_only)
    with suppress(OutOfTimeError):
        for case in kit_only:
            if failures_allowed >= 0 and runs(Feed(case.text)).failure(case.answer):
                failures_allowed -= 1
        if failures_allowed >= 0:
            claim = "Your program is right on cases of the kit, and not on others like them."
            return found(Pattern.LOOKUP, claim, failed_in_secret[0].moves)
    return None


def unaccounted_for(
    subject: Subject, runs: Runs, cases: Sequence[Case], failed: Sequence[Case]
) -> Finding | None:
    """A fault for the failed cases, if the checks have none, or none for a run that was stopped."""
    observer, outcomes = subject.observer.plain, {c.name: runs.so_far(Feed(c.text)) for c in cases}
    ran = [case for case in cases if outcomes[case.name]]
    stopped = [case for case in ran if observer.outcome(case.moves).was_stopped]
    if subject.faults:
        stopped = [case for case in stopped if case.moves]
    if any(fault.stage not in (Stage.PRINTING, Stage.READING) for fault in subject.faults):
        # Wrong drops can overflow the well, and then anything may happen.
        stopped = [case for case in stopped if len(case.moves) <= 1]
    if stopped and not any(f.symptom in (Symptom.HANG, Symptom.MEMORY) for f in subject.faults):
        runs.go_on()
        return _stop(observer, [case for case in ran if case.moves], stopped)
    if subject.faults:
        return None
    if not (case := next((case for case in failed if outcomes[case.name]), None)):
        claim = "Your program is so slow that its time ran out before every case was tried."
        return Finding(Pattern.TOO_SLOW, failed[0].stage, claim, [], Symptom.HANG)
    if not case.moves and not failed[1:]:
        claim = "An empty file should give the empty well, and your program does something else."
        return Finding(Pattern.LINES, Stage.READING, claim, [], can_wait=True)
    case = next((each for each in failed if each.moves and outcomes[each.name]), case)
    moves = shrink(subject.game, case.moves, lambda moves: not observer.passes(moves))
    if (seen := observer.see(moves)).outcome.symptom:
        return aborted(case.stage, "On this input", seen)
    claim = "The output for this input is wrong, but Dropwell cannot tell why."
    return Finding(Pattern.UNEXPLAINED, case.stage, claim, moves)


def _stop(observer: Observer, ran: Sequence[Case], stopped: Sequence[Case]) -> Finding:
    """A run that does not end, from the little that there was time to try."""
    case = next((case for case in stopped if case.moves), stopped[0])
    if not case.moves and ran:
        return aborted(Stage.READING, "On an empty file", observer.see([]))._replace(can_wait=True)
    moves, ended = case.moves, [each for each in ran if each not in stopped]
    with suppress(OutOfTimeError):
        if not ended:
            return aborted_on_any_move(observer, observer.see(moves))._replace(
                spoils_most_files=True
            )
        starts = (moves[:length] for length in range(1, len(moves)))
        moves = next((each for each in starts if observer.outcome(each).was_stopped), moves)
    fault = aborted(case.stage, "On this input", observer.see(moves))._replace(
        can_wait=case.can_wait
    )
    pieces = {move.piece for each in stopped for move in each.moves}
    others = (move for each in ended if each.stage is case.stage for move in each.moves)
    if len(pieces) == 1 and any(move.piece not in pieces for move in others):
        return aborted(case.stage, f"With {min(pieces)}", observer.see(moves))._replace(
            pieces=(min(pieces),)
        )
    return fault


def paused_cases(runs: Runs, cases: Sequence[Case]) -> list[Case]:
    outcomes = ((case, runs.so_far(Feed(case.text))) for case in cases)
    return [case for case, outcome in outcomes if outcome and outcome.pauses_too_long]


def beside_the_checks(
    runs: Runs, cases: Sequence[Case], charged: Sequence[Finding], evidence: Evidence
) -> list[Finding]:
    """Faults that need not spoil any output."""
    faults, first = (
        list(filter(None, [evidence.unset_variable()])),
        next(c for c in cases if c.moves),
    )
    outcome = runs.so_far(Feed(first.text))
    # The cases press Enter, so they do not show this.
    if (
        outcome
        and outcome.read_standard_input
        and all(f.pattern is not Pattern.WRONG_FILE for f in charged)
    ):
        claim = "Your program waits for Enter, or other input from the keyboard."
        faults.append(
            found(Pattern.WAITS, claim, first.moves)._replace(symptom=Symptom.HANG, can_wait=True)
        )
    return faults


def pause_fault(runs: Runs, cases: Sequence[Case]) -> Finding | None:
    """Return a fault if the pauses on some case add up to more than the limit of time."""
    if not (paused := paused_cases(runs, cases)):
        return None
    first = next(case for case in cases if case.moves)
    moves = min((case.moves or first.moves for case in paused), key=len)
    return found(Pattern.PAUSES, PAUSES, moves)._replace(symptom=Symptom.HANG)
