"""What is kept of one program's grading, so that it need not be run again."""

import hashlib
import json
from typing import NamedTuple

from dropwell.marking.rubric import Standing
from dropwell.programs.compiler import find_compiler
from dropwell.programs.grader import Grade, Settings, grade_source
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sources import Source
from dropwell.rendering.files import release
from dropwell.rendering.offline import render_part
from dropwell.rendering.text import grade_text
from game.builtin import game_named
from game.checking.pairs import Comparison
from game.diagnosis.findings import Finding, Status
from game.diagnosis.hints import Pattern
from game.scoring.stages import Stage


class Task(NamedTuple):
    source: Source
    game_text: str
    seed: int
    confinement: Confinement

    @property
    def fingerprint(self) -> str:
        """Of everything that the record depends on."""
        return hashlib.sha256(repr((self, find_compiler(), release())).encode()).hexdigest()[:32]


class BriefFinding(NamedTuple):
    kind: str  # the same for programs that go wrong in the same way
    stage: str
    summary: str
    heading: str  # the summary without any of the student's own words
    hint: str
    picture: str  # HTML


class Record(NamedTuple):
    standing: Standing
    findings: list[BriefFinding]
    report: str  # HTML
    text: str

    def to_json(self) -> bytes:
        return json.dumps(self).encode()

    @classmethod
    def from_json(cls, content: bytes) -> "Record":
        (stages, *flags), findings, report, text = json.loads(content)
        stages = {Stage(stage): Status(status) for stage, status in stages.items()}
        return cls(
            Standing(stages, *flags), [BriefFinding(*each) for each in findings], report, text
        )


def record_of(task: Task) -> Record:
    settings = Settings(game_named(task.game_text), task.seed, confinement=task.confinement)
    grade = grade_source(settings, task.source, find_compiler())
    findings = [
        _brief(grade, *pair) for pair in zip(grade.findings, grade.comparisons, strict=True)
    ]
    report = render_part("partials/report.html", grade=grade)
    return Record(Standing.of(grade), findings, report, grade_text(grade))


def _brief(grade: Grade, finding: Finding, comparison: Comparison | None) -> BriefFinding:
    is_told_by_words = finding.pattern in (Pattern.DOES_NOT_BUILD, Pattern.FORMAT)
    detail = finding.claim if is_told_by_words else [each.ids for each in finding.explanations]
    kind = f"{finding.stage} {finding.pattern.name} {detail}"
    pair = comparison and comparison.first_wrong
    picture = (
        render_part("offline/fault.html", game=grade.game, moves=finding.moves, pair=pair)
        if pair
        else ""
    )
    return BriefFinding(
        kind, finding.stage, finding.summary, finding.claim, finding.pattern.hint, picture
    )
