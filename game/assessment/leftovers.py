"""The faults that no check finds, because time ran out or because they spoil no check's output."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from game.assessment.cases import Case, cases_of
from game.assessment.explaining.first_move import aborted_on_any_move
from game.assessment.faults import Fault, aborted, found, too_many_pauses
from game.assessment.inputs.shrinking import shrink
from game.assessment.patterns import Pattern
from game.assessment.progress import StepCount
from game.assessment.stage import Stage
from game.assessment.stages.examination import Examination
from game.assessment.steps import Step
from game.engine.rules import Game
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.runs import Runs
from game.observing.samples import sample_of
from game.observing.workarounds import Feed

_SIGN_OF_A_TABLE = 1 / 2  # Chance gives a far smaller gap between two shares of right cases.


def lookup_of_the_kit(
    game: Game, runs: Runs, cases: Sequence[Case], failed: Sequence[Case]
) -> Fault | None:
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
    runs.allow_stops(1)
    with suppress(OutOfTimeError):
        for case in kit_only:
            if failures_allowed >= 0 and runs(Feed(case.text)).failure(case.answer):
                failures_allowed -= 1
        if failures_allowed >= 0:
            claim = "Your program is right on cases of the kit, and not on others like them."
            return found(Pattern.LOOKUP, claim, failed_in_secret[0].moves)
    return None


def unaccounted_for(
    exam: Examination, runs: Runs, cases: Sequence[Case], failed: Sequence[Case]
) -> Fault | None:
    """Return a fault for failed cases that the checks do not explain, or None.

    That is so if the checks found no fault at all, or none for a run that was stopped.
    """
    observer = exam.observer.plain
    outcomes = {c.name: runs.so_far(Feed(c.text)) for c in cases}
    ran = [case for case in cases if outcomes[case.name]]
    stopped = [case for case in ran if observer.outcome(case.moves).was_stopped]
    if exam.faults:
        stopped = [case for case in stopped if case.moves]
    if any(fault.stage not in (Stage.PRINTING, Stage.READING) for fault in exam.faults):
        # Wrong drops can overflow the well, and then anything may happen.
        stopped = [case for case in stopped if len(case.moves) <= 1]
    if stopped and not any(f.symptom in (Symptom.HANG, Symptom.MEMORY) for f in exam.faults):
        runs.allow_stops(1)
        return _stop(observer, [case for case in ran if case.moves], stopped)
    if exam.faults:
        return None
    if not (case := next((case for case in failed if outcomes[case.name]), None)):
        claim = "Your program is so slow that its time ran out before every case was tried."
        return Fault(Pattern.TOO_SLOW, failed[0].stage, claim, [], Symptom.HANG)
    if not case.moves:
        if (seen := observer.see([])).outcome.symptom:
            return aborted(Stage.READING, "On an empty file", seen)
        claim = "An empty file should give the empty well, and your program does something else."
        return found(Pattern.LINES, claim, [], seen.quote)
    moves = shrink(exam.game, case.moves, exam.fails_on)
    if (seen := observer.see(moves)).outcome.symptom:
        return aborted(_stage_of(case), "On this input", seen)
    claim = "The output for this input is wrong, but Dropwell cannot tell why."
    return Fault(Pattern.UNEXPLAINED, case.stage, claim, moves)


def _stage_of(case: Case) -> Stage:
    """Return the stage to blame for a case that crashes or hangs.

    A case of printing that has moves in it most likely goes wrong while it plays them.
    """
    return Stage.FALLING if case.stage is Stage.PRINTING else case.stage


def _stop(observer: Observer, ran: Sequence[Case], stopped: Sequence[Case]) -> Fault:
    """Describe a run that does not end, from the little that there was time to try."""
    case = next((case for case in stopped if case.moves), stopped[0])
    moves = case.moves
    ended = [each for each in ran if each not in stopped]
    with suppress(OutOfTimeError):
        if not ended and observer.outcome(sample_of(observer.game)[:1]).was_stopped:
            fault = aborted_on_any_move(observer, observer.see(moves))
            return replace(fault, spoils_most_files=True)
        if not moves:
            return aborted(Stage.READING, "On an empty file", observer.see(moves))
        starts = (moves[:length] for length in range(1, len(moves)))
        moves = next((each for each in starts if observer.outcome(each).was_stopped), moves)
    fault = replace(
        aborted(_stage_of(case), "On this input", observer.see(moves)),
        can_wait=case.step is Step.FINISH,
    )
    pieces = {move.piece for each in stopped for move in each.moves}
    others = (move for each in ended if each.stage is case.stage for move in each.moves)
    if len(pieces) == 1 and any(move.piece not in pieces for move in others):
        return replace(
            aborted(case.stage, f"With {min(pieces)}", observer.see(moves)), pieces=(min(pieces),)
        )
    return fault


def paused_cases(runs: Runs, cases: Sequence[Case]) -> list[Case]:
    outcomes = ((case, runs.so_far(Feed(case.text))) for case in cases)
    return [case for case, outcome in outcomes if outcome and outcome.pauses_too_long]


def pause_fault(runs: Runs, count: StepCount) -> Fault | None:
    """Return a fault if the pauses on one of a step's cases add up to more than the time limit."""
    if not (paused := paused_cases(runs, count.wrong)):
        return None
    shortest = min((case.moves for case in paused), key=len)
    return replace(too_many_pauses(shortest), step=count.step)


def waiting_fault(runs: Runs, cases: Sequence[Case], others: Sequence[Fault]) -> Fault | None:
    """Return a fault if the program waits for the keyboard. The cases press Enter, and pass."""
    first = next(case for case in cases if case.moves)
    outcome = runs.so_far(Feed(first.text))
    if not (outcome and outcome.read_standard_input):
        return None
    if any(fault.pattern is Pattern.WRONG_FILE for fault in others):
        return None
    claim = "Your program waits for Enter, or other input from the keyboard."
    return replace(found(Pattern.WAITS, claim, first.moves), symptom=Symptom.HANG, can_wait=True)
