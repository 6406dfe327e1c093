"""How often a fault that nobody chose gets a specific finding, and whether any finding is false."""

import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks import mutants, slips
from benchmarks.figures import Figure
from benchmarks.mutants import Mutant
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import Grade, Settings, grade_source
from game import expected_output
from game.diagnosis.findings import Finding
from game.diagnosis.hints import Pattern
from game.observing.observer import Symptom
from game.scoring.stages import Stage

MUTANTS = 400
_SECONDS = 0.5
_SANITIZED = ("-fsanitize=address,bounds-strict", "-fno-sanitize-recover=all")


class Trial(NamedTuple):
    label: str
    fails: bool  # a case, for a reason other than not building
    findings: list[Finding]
    false: list[str]

    @property
    def is_specific(self) -> bool:
        return any(finding.pattern is not Pattern.UNEXPLAINED for finding in self.findings)


def measure() -> Iterator[Figure]:
    with ProcessPoolExecutor() as pool:
        trials = list(pool.map(_try_mutant, range(MUTANTS)))
        placed = list(pool.map(is_placed, slips.SLIPS))
    failing = [trial for trial in trials if trial.fails]
    specific, false = sum(t.is_specific for t in failing), sum(len(t.false) for t in trials)
    yield Figure(
        f"Failing mutants with a specific finding, out of {MUTANTS} sampled",
        f"{specific / len(failing):.1%} ({specific} of {len(failing)})",
        "at least 95%",
        specific >= 0.95 * len(failing),
    )
    total = sum(len(trial.findings) for trial in trials)
    yield Figure(
        "Their findings that a second run refutes", f"{false} of {total}", "none", not false
    )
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


def graded(mutant: Mutant) -> Grade:
    """Warnings are allowed, so that every mutant that can run is scored."""
    game = mutant.game._replace(build=mutant.game.build._replace(gcc_flags=("-w",)))
    return grade_source(Settings(game, seconds=_SECONDS), mutant.source, find_compiler())


def try_out(mutant: Mutant) -> Trial:
    grade = graded(mutant)
    findings = [finding for finding in grade.findings if finding.stage is not Stage.BUILDING]
    fails = grade.passed < len(grade.failures) and findings == grade.findings
    false = [finding.summary for finding in findings if not _holds(mutant, finding)]
    return Trial(mutant.label, fails, findings, false)


def is_placed(slip: slips.Slip) -> bool:
    trial = try_out(slip.mutant())
    seen = [(finding.stage, "".join(finding.pieces)) for finding in trial.findings]
    return seen == [(slip.stage, slip.pieces)] and not trial.false


def _try_mutant(number: int) -> Trial:
    return try_out(mutants.sample(MUTANTS, seed=1)[number])


def _holds(mutant: Mutant, finding: Finding) -> bool:
    """Builds and runs the program again, with none of the grader's code."""
    right = expected_output(finding.input, mutant.game.slug).encode()
    if finding.pattern is Pattern.UNINITIALISED:
        fillings = (f"-ftrivial-auto-var-init={name}" for name in ("zero", "pattern"))
        return len({_run(mutant, finding.input, [*_SANITIZED, flag]) for flag in fillings}) == 2
    if finding.pattern is Pattern.WAITS:
        return b"getchar" in mutant.source.code
    plain = _run(mutant, finding.input, [])
    if finding.symptom is Symptom.HANG:
        return plain is None
    if finding.symptom is Symptom.WRONG and plain != (right, 0):
        return True
    # What a bad index does depends on the layout of memory, so a sanitizer has the last word.
    sanitized = _run(mutant, finding.input, _SANITIZED)
    return bool(plain and plain[1] < 0) or bool(sanitized and sanitized[1])


def _run(mutant: Mutant, moves: str, flags: Sequence[str]) -> tuple[bytes, int] | None:
    """The output and the status, or None if it does not end."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.c").write_bytes(mutant.source.code)
        Path(folder, "tetris1.txt").write_text(moves)
        subprocess.run(["gcc", "-w", *flags, "a.c"], cwd=folder, check=True)
        script = "ulimit -c 0; ulimit -f 2048; exec ./a.out tetris1.txt >out 2>/dev/null </dev/null"
        try:
            status = subprocess.run(
                ["sh", "-c", script],
                cwd=folder,
                timeout=2 * _SECONDS,
                env={"ASAN_OPTIONS": "detect_leaks=0"},
            ).returncode
        except subprocess.TimeoutExpired:
            return None
        return None if status == -signal.SIGXFSZ else (Path(folder, "out").read_bytes(), status)
