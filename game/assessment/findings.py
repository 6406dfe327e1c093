"""What is found in a program, as plain data for the terminal, the page and the marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.assessment.faults import Fault
from game.assessment.known.matcher import Explanation
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.steps import task_of
from game.checking.pairs import Comparison
from game.engine.rules import Game
from game.formats.movefile import as_written
from game.observing.observer import Symptom
from game.wording import listed

_BEYOND_A_SMALL_CHANGE = (Pattern.DOES_NOT_BUILD, Pattern.PAUSES, Pattern.TOO_SLOW, Pattern.LOOKUP)


@dataclass(frozen=True, kw_only=True)
class Finding(Fault):
    """A fault as a student is told it: with its cause known, and with a hint."""

    hint: str
    hides: tuple[Stage, ...]  # It keeps these stages from being fully tried.
    wells: Comparison | None  # These are the program's wells on its input, beside the right ones.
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
        if not self.hides or self.is_idle:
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
    hint = task_of(game, fault.step) if fault.is_idle else fault.pattern.hint_for(game)
    return Finding(
        **vars(fault), hint=hint, hides=tuple(hides), wells=wells, explanations=explanations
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

    lines: tuple[int, ...] = ()  # The likeliest comes first.
    passes_everything: bool = False
    obstacle: str = ""  # This says why the search was not made, or not finished.
    after: Stage | None = None  # A fault at this stage had to be mended first.
    only_in: str = ""  # Of the program's several files, only this one was searched.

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
        others = (
            f" So is one on line {listed(self.lines[1:], 'or')}." if len(self.lines) > 1 else ""
        )
        rest = " Every case then passes." if self.passes_everything else ""
        if self.after:
            rest += f" The fault in {self.after} has to be fixed as well."
        return f"A small change on line {self.lines[0]} is enough to fix this.{others}{rest}"
