"""How often a fault that nobody chose gets a specific finding, and whether any finding is false."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks import mutants, slips
from benchmarks.claims import is_true
from benchmarks.figures import Figure
from benchmarks.mutants import Mutant
from benchmarks.witness import Witness
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import Grade
from dropwell.programs.program import Settings
from dropwell.programs.sources import read_source
from dropwell.source.grading import grade_program
from game import expected_output
from game.assessment.findings import Finding
from game.assessment.known.catalogue import mistakes_in
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.builtin import EXERCISES, built_in_game
from game.engine.searching import Searcher
from game.formats.movefile import as_written

MUTANTS = 400
_SECONDS = 1
_RANDOM_GAMES = 150
_WITH_SWITCHES = Path(__file__).parent.parent / "tests" / "programs"
_KNOWN_MISTAKES = [
    (slug, mistake.id) for slug in EXERCISES for mistake in mistakes_in(built_in_game(slug))
]


class Trial(NamedTuple):
    label: str
    fails: bool  # a case, for a reason other than not building
    findings: list[Finding]
    false: list[str]
    unchecked: int  # findings that another fault hides from `claims`
    slips_through: bool  # it has no finding, and is wrong on a random game

    @property
    def is_specific(self) -> bool:
        return any(finding.pattern is not Pattern.UNEXPLAINED for finding in self.findings)


def measure() -> Iterator[Figure]:
    with ProcessPoolExecutor() as pool:
        trials = list(pool.map(_try_mutant, range(MUTANTS)))
        placed = list(pool.map(is_placed, slips.SLIPS))
        named = list(pool.map(_is_named, _KNOWN_MISTAKES))
    failing = [trial for trial in trials if trial.fails]
    specific, false = sum(t.is_specific for t in failing), sum(len(t.false) for t in trials)
    yield Figure(
        f"Failing mutants with a specific finding, out of {MUTANTS} sampled",
        f"{specific / len(failing):.1%} ({specific} of {len(failing)})",
        "at least 95%",
        specific >= 0.95 * len(failing),
    )
    passing = [trial for trial in trials if not trial.findings]
    missed = sum(trial.slips_through for trial in passing)
    measure = f"Mutants with no finding that are wrong on one of {_RANDOM_GAMES} random games"
    yield Figure(measure, f"{missed} of {len(passing)}", "none", not missed)
    total = sum(len(trial.findings) for trial in trials)
    unchecked = sum(trial.unchecked for trial in trials)
    result = f"{false} of {total - unchecked}; {unchecked} more cannot be checked"
    yield Figure("Their findings whose claim a second run refutes", result, "none", not false)
    blamed = sum(bool(try_out(mutants.program(path)).findings) for path in mutants.RIGHT_PROGRAMS)
    yield Figure(
        "Right programs with a finding",
        f"{blamed} of {len(mutants.RIGHT_PROGRAMS)}",
        "none",
        not blamed,
    )
    yield Figure(
        "Model-written slips with just one finding, at the right stage and piece",
        f"{sum(placed)} of {len(placed)}",
        "9 in 10",
        sum(placed) >= 0.9 * len(placed),
    )
    measure = "Programs with a known mistake that are given its name alone"
    yield Figure(measure, f"{sum(named)} of {len(named)}", "all", all(named))


def _is_named(game_and_mistake: tuple[str, str]) -> bool:
    slug, mistake = game_and_mistake
    game = built_in_game(slug)
    code = f"#define {mistake.upper().replace('-', '_')}\n".encode()
    source = read_source(_WITH_SWITCHES / game.build.source_file)
    mutant = Mutant(mistake, source._replace(code=code + source.code), game)
    return graded(mutant).mistake_ids == [mistake]


def graded(mutant: Mutant) -> Grade:
    """Grade a mutant with warnings allowed, so that every one that can run is scored."""
    game = mutant.game._replace(build=mutant.game.build._replace(gcc_flags=("-w",)))
    return grade_program(Settings(game, seconds=_SECONDS), mutant.source, find_compiler())


def try_out(mutant: Mutant) -> Trial:
    grade = graded(mutant)
    findings = [finding for finding in grade.findings if finding.stage is not Stage.BUILDING]
    fails = grade.passed < len(grade.failures) and findings == grade.findings
    with tempfile.TemporaryDirectory() as folder:
        witness = Witness(mutant, Path(folder))
        truths = {finding.summary: is_true(witness, finding) for finding in findings}
        slips_through = not grade.findings and not all(
            _plays(witness, n) for n in range(_RANDOM_GAMES)
        )
    false = [summary for summary, truth in truths.items() if truth is False]
    findings = [replace(each, explanations=()) for each in findings]  # which cannot be pickled
    return Trial(
        mutant.label, fails, findings, false, [*truths.values()].count(None), slips_through
    )


def _plays(witness: Witness, number: int) -> bool:
    """Return whether the program is right on a game that is none of the test cases.

    Every third game clears rows.
    """
    searcher = Searcher(witness.game, 10**6 + number)
    text = as_written(searcher.at_random(5 + number % 60) if number % 3 else searcher.long_game(30))
    return witness.run(text.splitlines()).output == expected_output(text, witness.game.slug)


def is_placed(slip: slips.Slip) -> bool:
    trial = try_out(slip.mutant())
    seen = [(finding.stage, "".join(finding.pieces)) for finding in trial.findings]
    return seen == [(slip.stage, slip.pieces)] and not trial.false


def _try_mutant(number: int) -> Trial:
    return try_out(mutants.sample(MUTANTS, seed=1)[number])
