"""What is kept of one program's grading, so that it need not be run again."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from dropwell.programs.compiler import Compiler
from dropwell.programs.grader import Grade, several_files
from dropwell.programs.program import Settings
from dropwell.programs.sandbox.client import Confinement
from dropwell.programs.sources import Source
from dropwell.programs.standing import Standing
from dropwell.rendering.drawing import run_of
from dropwell.rendering.files import release
from dropwell.rendering.offline import render_part
from dropwell.rendering.text import grade_text
from dropwell.source.grading import grade_program
from game.assessment.findings import Finding
from game.assessment.patterns import Pattern
from game.assessment.score import Kept, StageScore
from game.assessment.stage import Stage
from game.builtin import game_named
from game.checking.pairs import Pair
from game.observing.observer import Symptom
from game.replay.frames import clicker_stops, frame_at
from game.wording import visible

_DROPS_BEFORE = 3


class Task(NamedTuple):
    source: Source
    game_text: str  # A built-in game has its name here.
    seed: int
    confinement: Confinement
    compiler: Compiler
    finds_lines: bool = False

    @property
    def fingerprint(self) -> str:
        """Return a digest of everything that the record depends on."""
        return hashlib.sha256(repr((self, release())).encode()).hexdigest()[:32]


class BriefFinding(NamedTuple):
    kind: str  # Programs that go wrong in the same way have the same kind.
    stage: str
    summary: str
    heading: str  # This is the summary without any of the student's own words.
    hint: str
    picture: str  # This is HTML.
    could_be_the_games: bool  # A program that is right for another game could have it.
    only_line: int = 0  # One change on this line would pass everything.
    slides: str = ""  # This is HTML.
    messages: Sequence[str] = ()  # These say what the compiler found, or what a line should be.


class Record(NamedTuple):
    standing: Standing
    findings: list[BriefFinding]
    report: str  # This is HTML.
    text: str
    source_lines: list[str]
    flags: list[str]

    @classmethod
    def from_json(cls, data: Any) -> "Record":
        """Rebuild a record from JSON, which has turned each named tuple into a list."""
        (scores, *rest), findings, *texts = data
        score = {
            Stage(stage): StageScore(*counts)._replace(kept=Kept(counts[-1]))
            for stage, counts in scores.items()
        }
        return cls(Standing(score, *rest), [BriefFinding(*each) for each in findings], *texts)


def record_of(task: Task) -> Record:
    """Grade a program, and return all that marking needs to keep of it."""
    game = game_named(task.game_text)
    settings = Settings(
        game, task.seed, confinement=task.confinement, is_marked=True, finds_lines=task.finds_lines
    )
    grade = grade_program(settings, task.source, task.compiler)
    findings = [_brief(grade, finding) for finding in grade.findings]
    report = render_part("partials/report.html", grade=grade, is_marked=True)
    flags = [several_files(grade.source)] if grade.source and grade.source.companions else []
    return Record(
        grade.standing,
        findings,
        report,
        grade_text(grade, every_finding=True),
        task.source.lines,
        flags,
    )


def _brief(grade: Grade, finding: Finding) -> BriefFinding:
    """Return what the class's pages need of a finding, with its pictures already drawn."""
    is_build = finding.pattern is Pattern.DOES_NOT_BUILD
    is_told_by_words = is_build or finding.pattern is Pattern.FORMAT
    detail = finding.claim if is_told_by_words else [each.ids for each in finding.explanations]
    advice = grade.messages[0].advice if is_build and grade.messages else None
    label = advice.label if advice else ""
    kind = f"{finding.stage} {finding.pattern.name} {finding.is_idle} {detail} {label}"
    fix = grade.fix_of(finding)
    line = fix.lines[0] if fix and fix.passes_everything else 0
    is_own = finding.is_idle or finding.can_wait or finding.symptom is Symptom.MEMORY
    brief = BriefFinding(
        kind, finding.stage, finding.summary, finding.claim, finding.hint, "", not is_own, line
    )
    pair = finding.wells and finding.wells.first_wrong
    if not (pair and finding.moves):
        # A compiler's own message, like a line of the program's output, may hold a student's name.
        if advice:
            return brief._replace(messages=[f"The compiler found {advice.found}. {advice.remedy}"])
        right_lines = (
            f"Line {each.line} of the output should be `{visible(each.expected)}`"
            for each in finding.format_faults
            if each.expected is not None
        )
        return brief._replace(messages=list(right_lines)[:1])
    picture = render_part("offline/fault.html", game=grade.game, moves=finding.moves, pair=pair)
    return brief._replace(picture=picture, slides=_slides(grade, finding, pair))


def _slides(grade: Grade, finding: Finding, pair: Pair) -> str:
    """Render the last few right drops, the wrong one as it should go, and then both wells."""
    run, step = run_of(grade.game, finding.moves), pair.drop - 1
    positions = [(each + 1, 0) for each in range(step)][-_DROPS_BEFORE:]
    positions += [(step, tick) for tick in clicker_stops(grade.game, run.drops[step])]
    frames = [frame_at(run, *position, by_line=False) for position in positions]
    return render_part(
        "offline/fault_slides.html", run=run, frames=frames, pair=pair, finding=finding
    )
