"""What is found in a program, as plain data for the terminal, the page and the marks."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from game.assessment.faults import Drawn, Fault
from game.assessment.known.matcher import Explanation
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.steps import Step, task_of
from game.checking.format_faults import FormatFault
from game.checking.pairs import Comparison
from game.engine.rules import Game, Move
from game.formats.movefile import as_written
from game.observing.observer import Symptom
from game.wording import listed

_BEYOND_A_SMALL_CHANGE = (Pattern.DOES_NOT_BUILD, Pattern.PAUSES, Pattern.TOO_SLOW, Pattern.LOOKUP)


class Finding(NamedTuple):
    """A fault with its cause and its hint, as a student is told it. It is never changed."""

    pattern: Pattern
    stage: Stage
    step: Step
    symptom: Symptom
    claim: str
    quote: str
    hint: str
    moves: Sequence[Move]
    pieces: tuple[str, ...]
    rotations: tuple[int, ...]
    drawn: tuple[Drawn, ...]
    format_faults: tuple[FormatFault, ...]
    details: tuple[str, ...]
    line: int | None
    not_written: bool
    can_wait: bool
    hides: tuple[Stage, ...]  # the stages that it keeps from being fully tried
    wells: Comparison | None  # the program's own, on its input
    explanations: Sequence[Explanation]  # Several are a tie.

    @property
    def can_be_searched(self) -> bool:
        """Return whether a small change could fix it, and be seen to."""
        return self.pattern not in _BEYOND_A_SMALL_CHANGE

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


def finding_of(
    game: Game,
    fault: Fault,
    hides: Iterable[Stage] = (),
    wells: Comparison | None = None,
    explanations: Sequence[Explanation] = (),
) -> Finding:
    """Make the finding for a fault. The hint for idle work is its step's task."""
    return Finding(
        fault.pattern,
        fault.stage,
        fault.step,
        fault.symptom,
        fault.claim,
        fault.quote,
        task_of(game, fault.step) if fault.is_idle else fault.pattern.hint_for(game),
        fault.moves,
        fault.pieces,
        fault.rotations,
        fault.drawn,
        fault.format_faults,
        fault.details,
        fault.line,
        fault.is_idle,
        fault.can_wait,
        tuple(hides),
        wells,
        explanations,
    )


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Sort findings so that the one to fix first comes first."""

    def place(finding: Finding) -> tuple[int, ...]:
        does_no_harm = finding.pattern is Pattern.MEMORY
        # A fault of memory can be behind anything else that its step shows.
        is_an_effect = finding.symptom is not Symptom.MEMORY
        stage = list(Stage).index(finding.stage)
        return finding.step.order, does_no_harm, finding.can_wait, is_an_effect, stage

    return sorted(findings, key=place)


class Fix(NamedTuple):
    """What a search for one small change has found."""

    lines: tuple[int, ...] = ()  # the likeliest first
    passes_everything: bool = False
    obstacle: str = ""  # why the search was not made, or not finished
    after: Stage | None = None  # that of another fault, which had to be mended first
    only_in: str = ""  # the one file that was searched, if the program has several

    @property
    def sentence(self) -> str:
        if self.obstacle:
            return self.obstacle
        if not self.lines and self.only_in:
            return (
                f"Only `{self.only_in}` was searched, and no single small change there fixes this. "
                "The fault may be in one of your other files."
            )
        if not self.lines:
            return (
                "Dropwell found no single small change that fixes this. It may take a larger one, "
                "or there may be two faults. Step through the input to see where it goes wrong."
            )
        others = f" So is one on line {listed(self.lines[1:], 'or')}." if self.lines[1:] else ""
        rest = " Every case then passes." if self.passes_everything else ""
        rest += f" The fault in {self.after} has to be fixed as well." if self.after else ""
        return f"A small change on line {self.lines[0]} is enough to fix this.{others}{rest}"
