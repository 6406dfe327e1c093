"""Finding the known mistakes that give exactly the wells that a program printed."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from game.assessment.known.budget import Budget
from game.assessment.known.catalogue import Form, Mistake, mistakes_in
from game.assessment.known.simulator import AtEdge, Behaviour, EdgeReachedError, replay, would_print
from game.assessment.stage import Stage
from game.checking.pairs import Pair
from game.engine import squares
from game.engine.rules import Game, Move
from game.engine.well import EMPTY_WELL
from game.observing.observer import Observation
from game.replay.playback import right_wells, wells_after

# With a second mistake or an edge to choose freely, fewer pieces than this match by chance.
_PIECES_BEYOND_CHANCE = 3
# These searches take longest and find least: a long run that goes wrong twice ends in a jumble.
_MOST_MOVES_FOR_PAIRS_AT_EDGES = 40
COST_OF_A_REPLAY = 20  # Starting a replay takes as long as so many drops.


class Explanation(NamedTuple):
    """Known mistakes, each in one of its forms."""

    parts: tuple[tuple[Mistake, Form], ...]
    at_edge: AtEdge | None = None  # This had to be assumed.

    @property
    def mistakes(self) -> list[Mistake]:
        return [mistake for mistake, _ in self.parts]

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(mistake.id for mistake in self.mistakes)

    @property
    def behaviour(self) -> Behaviour:
        return Behaviour(**{name: rule for _, form in self.parts for name, rule in form.items()})


def explain(
    game: Game,
    observations: Sequence[Observation],
    budget: Budget,
    stages: Collection[Stage] = tuple(Stage),
    most: int = 2,
) -> list[Explanation]:
    """Return the explanations with the fewest mistakes that agree with every observation.

    An explanation has up to `most` mistakes, all from these `stages`. If several are returned, they
    are a tie.
    """
    wrong = [each for each in observations if list(each.wells) != right_wells(game, each.moves)]
    if not wrong:
        return []
    wrong.sort(key=lambda each: len(each.moves))  # Short files rule out most candidates soonest.
    seen = sum(squares.count(well) for each in observations for well in each.wells[-1:])
    piece_size = max(len(shapes[0].squares) for shapes in game.pieces.values())
    is_telling = seen >= _PIECES_BEYOND_CHANCE * piece_size
    is_short = len(wrong[-1].moves) <= _MOST_MOVES_FOR_PAIRS_AT_EDGES

    for size in range(1, most + 1 if is_telling else 2):
        candidates = list(_combinations(game, stages, size))
        # The first round assumes nothing, and leaves for the second those that reach an edge.
        while candidates:
            found: dict[tuple[str, ...], Explanation] = {}
            undecided = []
            for each in candidates:
                agrees = _agrees(game, each, wrong, budget)
                if agrees and _agrees(game, each, observations, budget):
                    found.setdefault(each.ids, each)
                elif agrees is None and is_telling and (size == 1 or is_short):
                    undecided += [each._replace(at_edge=at_edge) for at_edge in AtEdge]
            if found or budget.is_spent:
                return list(found.values())
            candidates = undecided
    return []


def _combinations(game: Game, stages: Collection[Stage], size: int) -> Iterator[Explanation]:
    """Yield every choice of that many mistakes in which no two change the same rule."""
    mistakes = [mistake for mistake in mistakes_in(game) if mistake.pattern.stage in stages]
    for parts in combinations([(each, form) for each in mistakes for form in each.forms], size):
        rules = [name for _, form in parts for name in form]
        if len(set(rules)) == len(rules):
            yield Explanation(parts)


def _agrees(
    game: Game, explanation: Explanation, observations: Sequence[Observation], budget: Budget
) -> bool | None:
    """Return whether an explanation agrees with the observations in which no piece leaves the well.

    Return None if there are no such observations.
    """
    behaviour, agrees = explanation.behaviour, None
    for moves, wells, _ in observations:
        try:
            agrees = budget.allows(len(moves) + COST_OF_A_REPLAY) and would_print(
                game, moves, behaviour, wells, explanation.at_edge
            )
        except EdgeReachedError:
            continue
        if not agrees:
            break
    return agrees


def first_difference(game: Game, moves: Sequence[Move], explanation: Explanation) -> Pair | None:
    """Return the first drop after which a program with these mistakes has a wrong well."""
    wrong = dict(replay(game, moves, explanation.behaviour, explanation.at_edge))
    well = EMPTY_WELL
    for number, right in enumerate(wells_after(game, moves), 1):
        well = wrong.get(number, well)
        if well != right:
            return Pair(number, right, well)
    return None


def coverage(game: Game, moves: Sequence[Move], budget: Budget) -> Iterator[tuple[Mistake, bool]]:
    """Yield each mistake, and whether these moves catch it in all of its forms."""
    wells = right_wells(game, moves)
    for mistake in mistakes_in(game):
        if not budget.allows(len(moves) * len(mistake.forms)):
            return
        behaviours = (Behaviour(**form) for form in mistake.forms)
        is_missed = any(would_print(game, moves, each, wells, AtEdge.CUT) for each in behaviours)
        yield mistake, not is_missed
