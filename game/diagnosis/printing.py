"""A program's format, apart from its boards."""

from collections.abc import Iterable, Iterator, Sequence

from game.checking.format_faults import FormatFault
from game.checking.verdict import wrong_ending
from game.diagnosis.findings import Finding, found
from game.diagnosis.observing import Observer, as_read
from game.diagnosis.patterns import Pattern
from game.diagnosis.shrinking import shrink
from game.engine.rules import Move
from game.formats.movefile import as_written
from game.replay.playback import answer_to
from game.wording import visible

_KINDS_TOLD = 3


def format_finding(
    faults: Sequence[FormatFault], moves: Sequence[Move], boards_are_right: bool
) -> Finding:
    firsts = list({fault.kind: fault for fault in reversed(faults)}.values())[::-1][:_KINDS_TOLD]
    firsts.sort(key=lambda fault: fault.line)
    kinds = " ".join(fault.kind for fault in firsts)
    finding = found(Pattern.FORMAT, f"{kinds}{' The boards are right.' * boards_are_right}", moves)
    return finding._replace(details=tuple(line for fault in firsts for line in _shown(fault)))


def examine_format(
    observer: Observer, sample: Sequence[Move], others: Iterable[Sequence[Move]]
) -> Finding | None:
    """A message that comes only with a wrong board belongs to that fault, not to the format."""
    singles = [_faults(observer, [move]) for move in sample]
    is_as_shown = not observer.view.summary  # nothing in the picture was moved or taken on trust
    is_right = is_as_shown and all(observer.is_right([move]) for move in sample)
    for move, faults in zip(sample, singles, strict=True):
        if usual := [
            f for f in faults if all(f.kind in {g.kind for g in each} for each in singles)
        ]:
            return format_finding(usual, [move], is_right)

    def shows(moves: Sequence[Move]) -> bool:
        return observer.is_right(moves) and bool(_faults(observer, moves))

    if failing := next(filter(shows, others), None):
        moves = shrink(observer.game, failing, shows)
        return format_finding(_faults(observer, moves), moves, is_as_shown)
    return None


def _faults(observer: Observer, moves: Sequence[Move]) -> list[FormatFault]:
    feed = observer.feed(as_written(moves))
    outcome, printout = observer.run(feed), observer.printout(moves, feed)
    has_other_wells = observer.game.output.every_drop and len(printout.wells) > len(moves)
    if outcome.symptom or not printout.wells or has_other_wells:
        return []
    faults = [fault for fault in printout.faults if not fault.is_of_count]
    output = outcome.output.decode(errors="replace")
    answer = answer_to(observer.game, as_read(observer.game, moves))
    if "\r" in output:
        faults.append(FormatFault("Lines must end in `\\n` alone, without `\\r`.", 1))
    elif not faults and output[len(output.rstrip("\n")) :] != answer[len(answer.rstrip("\n")) :]:
        faults.append(FormatFault(wrong_ending(output, answer), output.count("\n")))
    return faults


def _shown(fault: FormatFault) -> Iterator[str]:
    for label, text in (("should be", fault.expected), ("is", fault.actual)):
        if text is not None:
            yield f"Line {fault.line} of the output {label} `{visible(text[:100])}`"
