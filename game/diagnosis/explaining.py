"""Naming the mistakes that reproduce a program's boards."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, filterfalse
from typing import NamedTuple

from game.checking.verdict import Difference
from game.diagnosis.behaviour import (
    AtEdge,
    Behaviour,
    EdgeReachedError,
    replay,
    would_print,
)
from game.diagnosis.mistakes import Form, Mistake, mistakes_in
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, Well
from game.replay.playback import right_wells, wells_after

# These searches take longest and find least: a long run that goes wrong twice ends in a jumble.
_MOST_MOVES_FOR_PAIRS_AT_EDGES = 40


class Deadline:
    """Bounds a search. `cut_short` tells afterwards whether the search had to give up."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self.cut_short = False

    def has_passed(self) -> bool:
        self.cut_short = time.monotonic() >= self._end
        return self.cut_short


class Suspect(NamedTuple):
    """One form of one mistake."""

    mistake: Mistake
    form: Form


class Explanation(NamedTuple):
    suspects: tuple[Suspect, ...]
    at_edge: AtEdge | None = None  # what had to be assumed, if anything

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(suspect.mistake.id for suspect in self.suspects)

    @property
    def behaviour(self) -> Behaviour:
        stages = {stage: rule for _, form in self.suspects for stage, rule in form.items()}
        return Behaviour(**stages)


def suspects_in(game: Game) -> list[Suspect]:
    return [Suspect(mistake, form) for mistake in mistakes_in(game) for form in mistake.forms]


def diagnose(
    game: Game,
    moves: Sequence[Move],
    wells: Sequence[Well],
    deadline: Deadline,
    is_refuted: Callable[[Explanation], bool] = lambda explanation: False,
) -> list[Explanation]:
    """The simplest explanations that give exactly these wells: single mistakes, or else pairs."""
    suspects = suspects_in(game)
    pairs = [(a, b) for a, b in combinations(suspects, 2) if not a.form.keys() & b.form.keys()]
    for groups in ([(suspect,) for suspect in suspects], pairs):
        candidates = list(filterfalse(is_refuted, map(Explanation, groups)))
        # The first round assumes nothing, and leaves for the second those that reach an edge.
        while candidates:
            found: dict[tuple[str, ...], Explanation] = {}
            undecided = []
            for candidate in candidates:
                if deadline.has_passed():
                    return list(found.values())
                try:
                    if would_print(game, moves, candidate.behaviour, wells, candidate.at_edge):
                        found.setdefault(candidate.ids, candidate)
                except EdgeReachedError:
                    if groups is not pairs or len(moves) <= _MOST_MOVES_FOR_PAIRS_AT_EDGES:
                        undecided += [candidate._replace(at_edge=at_edge) for at_edge in AtEdge]
            if found:
                return list(found.values())
            candidates = undecided
    return []


def first_bite(game: Game, moves: Sequence[Move], explanation: Explanation) -> Difference | None:
    """The first drop after which the program's well is wrong."""
    wrong = dict(replay(game, moves, explanation.behaviour, explanation.at_edge))
    well = EMPTY_WELL
    for number, right in enumerate(wells_after(game, moves), 1):
        well = wrong.get(number, well)
        if well != right:
            return Difference(number, right, well)
    return None


def coverage(
    game: Game, moves: Sequence[Move], deadline: Deadline
) -> Iterator[tuple[Mistake, bool]]:
    """Each mistake, and whether these moves catch it in all of its forms."""
    wells = right_wells(game, moves)
    for mistake in mistakes_in(game):
        if deadline.has_passed():
            return
        books = (Behaviour(**form) for form in mistake.forms)
        yield mistake, not any(would_print(game, moves, book, wells, AtEdge.CUT) for book in books)
