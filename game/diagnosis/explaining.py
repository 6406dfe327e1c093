"""Naming the mistakes that reproduce a program's boards."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from game.checking.verdict import Difference
from game.diagnosis.behaviour import (
    AtEdge,
    Behaviour,
    EdgeReachedError,
    replay,
    would_print,
)
from game.diagnosis.budget import Budget
from game.diagnosis.mistakes import Form, Mistake, mistakes_in
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL, Well
from game.replay.playback import right_wells, wells_after

# These searches take longest and find least: a long run that goes wrong twice ends in a jumble.
_MOST_MOVES_FOR_PAIRS_AT_EDGES = 40
_COST_OF_A_REPLAY = 20  # in drops, before it has made any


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


def explain(
    game: Game,
    moves: Sequence[Move],
    wells: Sequence[Well],
    budget: Budget,
) -> list[Explanation]:
    """The simplest explanations that give exactly these wells: single mistakes, or else pairs."""
    if not (moves and any(wells)):
        return []  # an empty well has too many causes to name one
    suspects = suspects_in(game)
    pairs = [(a, b) for a, b in combinations(suspects, 2) if not a.form.keys() & b.form.keys()]
    # With a second mistake or an edge to choose freely, a well of few squares matches by chance.
    is_telling = squares.count(wells[-1]) >= 3 * len(moves[0].shape.squares)
    for groups in ([(suspect,) for suspect in suspects], pairs if is_telling else []):
        candidates = list(map(Explanation, groups))
        # The first round assumes nothing, and leaves for the second those that reach an edge.
        while candidates:
            found: dict[tuple[str, ...], Explanation] = {}
            undecided = []
            for candidate in candidates:
                if not budget.allows(len(moves) + _COST_OF_A_REPLAY):
                    return list(found.values())
                try:
                    if would_print(game, moves, candidate.behaviour, wells, candidate.at_edge):
                        found.setdefault(candidate.ids, candidate)
                except EdgeReachedError:
                    is_cheap = groups is not pairs or len(moves) <= _MOST_MOVES_FOR_PAIRS_AT_EDGES
                    if is_telling and is_cheap:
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


def coverage(game: Game, moves: Sequence[Move], budget: Budget) -> Iterator[tuple[Mistake, bool]]:
    """Each mistake, and whether these moves catch it in all of its forms."""
    wells = right_wells(game, moves)
    for mistake in mistakes_in(game):
        if not budget.allows(len(moves) * len(mistake.forms)):
            return
        behaviours = (Behaviour(**form) for form in mistake.forms)
        yield (
            mistake,
            not any(
                would_print(game, moves, behaviour, wells, AtEdge.CUT) for behaviour in behaviours
            ),
        )
