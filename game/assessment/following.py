"""Following a fault through: judging the stages that it hides, on a copy in which it is mended."""

from game.assessment.conclusions import Assessment
from game.assessment.findings import Finding, in_order
from game.assessment.patterns import Pattern
from game.assessment.score import Kept
from game.wording import listed


def fault_in_the_way(assessment: Assessment) -> Finding | None:
    """Return the finding that hides the most stages, if any hides one."""

    def hidden_by(finding: Finding) -> int:
        return sum(assessment.score[stage].is_hidden for stage in finding.hides)

    findings = [each for each in assessment.findings if each.pattern is not Pattern.PAUSES]
    return max(filter(hidden_by, findings), key=hidden_by, default=None)


def followed_through(assessment: Assessment, fault: Finding, copy: Assessment) -> Assessment:
    """Give the fault's own stage nothing, and the others what they earn in the mended copy."""
    own = {(each.stage, each.pattern): each for each in assessment.findings if each != fault}
    findings = [fault]
    for each in copy.findings:
        if (each.stage, each.pattern) in own:
            findings.append(own[each.stage, each.pattern])
        elif copy.score[each.stage].kept is not Kept.ALL:  # The change may have brought any other.
            findings.append(each)
    first = assessment.findings[0]  # It is the same one that the workbench shows.
    findings = [first, *in_order(each for each in findings if each != first)]
    score = copy.score | {fault.stage: assessment.score[fault.stage]._replace(kept=Kept.NOTHING)}
    return assessment._replace(findings=findings, score=score)


def note_on_following(fault: Finding) -> str:
    verb = "was" if len(fault.hides) == 1 else "were"
    return (
        f"For the mark, {listed(fault.hides)} {verb} tried on a copy with the fault in "
        f"{fault.stage} mended, and {fault.stage} earns nothing."
    )
