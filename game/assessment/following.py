"""Following through: judging what one fault hides on a copy that is rid of it."""

from game.assessment.conclusions import Assessment
from game.assessment.findings import Finding, in_order
from game.assessment.patterns import Pattern
from game.assessment.score import Kept
from game.assessment.stages.results import Judgement
from game.wording import listed


def fault_in_the_way(assessment: Assessment) -> Finding | None:
    """The one that hides the most stages. No small change stands in for unwritten code."""

    def hidden_by(finding: Finding) -> int:
        return sum(assessment.score[stage].is_hidden for stage in finding.hides)

    unwritten = {
        stage for (stage, _), each in assessment.results.items() if each is Judgement.NOT_WRITTEN
    }
    written = [
        each
        for each in assessment.findings
        if each.stage not in unwritten and each.pattern is not Pattern.PAUSES and hidden_by(each)
    ]
    return max(written, key=hidden_by, default=None)


def followed_through(assessment: Assessment, fault: Finding, copy: Assessment) -> Assessment:
    """The fault's own stage earns nothing, and the others what they earn in the copy."""
    said = (
        f"For the mark, {listed(fault.hides)} were tried on a copy with this one fault mended, "
        f"and {fault.stage} earns nothing."
    )
    if len(fault.hides) == 1:
        said = said.replace(" were ", " was ")
    own = {(each.stage, each.pattern): each for each in assessment.findings if each is not fault}
    findings = [fault._replace(details=(*fault.details, said))]
    for each in copy.findings:
        if (each.stage, each.pattern) in own:
            findings.append(own[each.stage, each.pattern])
        elif copy.score[each.stage].kept is not Kept.ALL:  # the change may have brought any other
            note = f"To see this, Dropwell had to mend the fault in {fault.stage}."
            findings.append(each._replace(details=(*each.details, note)))
    score = copy.score | {fault.stage: assessment.score[fault.stage]._replace(kept=Kept.NOTHING)}
    return assessment._replace(findings=in_order(findings), score=score)
