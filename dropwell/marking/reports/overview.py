"""The class at a glance, and its faults without names for the projector."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from dropwell.marking.folder import Folder
from dropwell.marking.records import BriefFinding
from dropwell.marking.reports.feedback import Scheme
from dropwell.marking.rows import Row
from dropwell.marking.working import points
from dropwell.rendering.offline import render


class Group(NamedTuple):
    example: BriefFinding
    members: list[tuple[Row, BriefFinding]]

    @property
    def heading(self) -> str:
        """Return a heading that is true of every member.

        The example's own heading may be about another piece or row than some members' are.
        """
        own = self.example.heading
        is_shared = all(finding.heading == own for _, finding in self.members)
        return own if is_shared else f"For example: {own}"


def write_overview(
    folder: Folder,
    scheme: Scheme,
    rows: Sequence[Row],
    notes: Sequence[str],
    to_import: Sequence[str],
) -> None:
    """Write the lecturer's page of the whole class, and the page for the projector."""
    game, rubric = scheme.game, scheme.rubric
    groups = _groups(folder, rows)
    totals = [row.total for row in rows if row.total is not None]
    tens = Counter(min(int(total // 10), 10) for total in totals)
    overview = render(
        "class.html",
        game=game,
        rows=rows,
        rubric=rubric,
        groups=groups,
        notes=[*notes, " ".join(to_import)] if to_import else notes,
        scheme=scheme,
        points=points,
        median=median(totals or [0]),
        spread={
            f"{10 * n}\N{EN DASH}{10 * n + 9}" if n < 10 else "100": tens[n] for n in range(11)
        },
        passing={
            stage: sum(row.mark.by_stage[stage] == weight for row in rows)
            for stage, weight in rubric.weights.items()
            if weight
        },
    )
    folder.write("index.html", overview)
    folder.write("projector.html", render("projector.html", game=game, groups=groups))


def _groups(folder: Folder, rows: Sequence[Row]) -> list[Group]:
    """Group the students by finding, with the largest group first.

    A program with two findings is in two groups.
    """
    by_kind: dict[str, dict[str, tuple[Row, BriefFinding]]] = defaultdict(dict)
    for row in rows:
        for finding in row.findings:
            by_kind[finding.kind].setdefault(row.report_name, (row, finding))
    groups = []
    for members in (list(each.values()) for each in by_kind.values()):
        headings = Counter(finding.heading for _, finding in members)
        # The picture is of the commonest form, from a program with little else wrong.
        row, usual = min(
            members, key=lambda each: (-headings[each[1].heading], len(each[0].findings))
        )
        record = folder.recall(row.tried.fingerprint)
        groups.append(
            Group(record.findings[row.findings.index(usual)] if record else usual, members)
        )
    return sorted(groups, key=lambda group: -len(group.members))
