"""The class at a glance, and its faults without names for the projector."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from dropwell.marking.folder import Folder
from dropwell.marking.gradebook import Unmatched
from dropwell.marking.results import Fault
from dropwell.marking.rows import Row
from dropwell.marking.rubric import Rubric
from dropwell.rendering.offline import render
from game.diagnosis.findings import Status
from game.engine.rules import Game
from game.scoring.stages import Stage


class Group(NamedTuple):
    example: Fault
    members: list[tuple[Row, Fault]]


def write_overview(
    folder: Folder, game: Game, rows: Sequence[Row], rubric: Rubric, unmatched: Unmatched | None
) -> None:
    groups = _groups(folder, rows)
    tens = Counter(int(row.mark.total // 10) for row in rows)
    overview = render(
        "class.html",
        game=game,
        rows=rows,
        groups=groups,
        unmatched=unmatched,
        median=median(row.mark.total for row in rows),
        spread={
            f"{10 * n}\N{EN DASH}{10 * n + 9}" if n < 10 else "100": tens[n] for n in range(11)
        },
        passing={
            stage: sum(row.stages.get(stage) is Status.PASSED for row in rows)
            for stage in (Stage.BUILDING, *rubric.weights)
        },
    )
    folder.write("index.html", overview)
    folder.write("projector.html", render("projector.html", game=game, groups=groups))


def _groups(folder: Folder, rows: Sequence[Row]) -> list[Group]:
    """Largest first. A program with two faults is in two groups."""
    by_kind: dict[str, dict[str, tuple[Row, Fault]]] = defaultdict(dict)
    for row in rows:
        for fault in row.faults:
            by_kind[fault.kind].setdefault(row.report_name, (row, fault))
    groups = []
    for members in (list(each.values()) for each in by_kind.values()):
        headings = Counter(fault.heading for _, fault in members)
        # The picture is of the commonest form, from a program with little else wrong.
        row, usual = min(
            members, key=lambda each: (-headings[each[1].heading], len(each[0].faults))
        )
        result = folder.recall(row.fingerprint)
        groups.append(Group(result.faults[row.faults.index(usual)] if result else usual, members))
    return sorted(groups, key=lambda group: -len(group.members))
