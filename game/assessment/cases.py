"""The scored test cases. They depend only on the game and the seed, and each has one stage."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from game.assessment import probes
from game.assessment.order import Stage, scored_as, stages_of
from game.builtin import BUILT_IN, built_in_game, catalogue
from game.engine.rules import Game, Move
from game.engine.searching import Searcher
from game.formats.movefile import as_written, open_moves
from game.replay.playback import answer_to, wells_after

_MAKING = Lock()
SAVED = Path(__file__).with_name("usual_cases.json")


class Case(NamedTuple):
    name: str
    stage: Stage
    moves: Sequence[Move]
    text: str
    answer: str


def cases_of(game: Game, seed: int = 0) -> list[Case]:
    """The cases for this game and seed. They are made once, however many threads ask."""
    with _MAKING:
        return _remembered(game, seed)


@lru_cache(8)
def _remembered(game: Game, seed: int) -> list[Case]:
    """Those for seed 0 are read from a file, since the search takes longer than grading does."""
    slug = next((slug for slug in BUILT_IN if built_in_game(slug).text == game.text), "")
    saved = json.loads(SAVED.read_bytes()).get(slug) if not seed else None
    if not saved:
        return make_cases(game, seed)
    return [
        _case(game, name, Stage(name.split("-")[1]), _moves_in(game, text))
        for name, text in saved.items()
    ]


def _moves_in(game: Game, text: str) -> list[Move]:
    entries = open_moves(text.split("\n"), game, catalogue()).entries
    return [entry for _, entry in entries if isinstance(entry, Move)]


def _case(game: Game, name: str, stage: Stage, moves: Sequence[Move]) -> Case:
    return Case(name, stage, moves, as_written(moves), answer_to(game, moves))


def make_cases(game: Game, seed: int = 0) -> list[Case]:
    """Smallest first, and numbered so that they sort that way."""
    searcher, stages = Searcher(game, seed), stages_of(game)
    by_text: dict[str, Case] = {}
    for stage, name, moves in probes.for_cases(searcher):
        if moves:
            moves = _ending_in_view(searcher, moves)
            stage = scored_as(stage, stages)
            case = _case(game, f"{stage}-{name}", stage, moves)
            by_text.setdefault(case.text, case)

    cases = sorted(by_text.values(), key=lambda case: (len(case.moves), len(case.text)))
    seen: Counter[str] = Counter()
    for index, case in enumerate(cases):
        seen[case.name] += 1
        repeat = f"-{seen[case.name]}" if seen[case.name] > 1 else ""
        cases[index] = case._replace(
            name=f"{index + 1:0{len(str(len(cases)))}}-{case.name}{repeat}"
        )
    return cases


def _ending_in_view(searcher: Searcher, moves: Sequence[Move]) -> Sequence[Move]:
    """Adds a move if the last well is empty, or a program that drops nothing would pass."""
    if wells_after(searcher.game, moves)[-1]:
        return moves
    return [*moves, *[move for move in searcher.every_move if searcher.after(0, move)][:1]]


def case_files(cases: Iterable[Case]) -> Iterator[tuple[str, bytes]]:
    for case in cases:
        yield f"{case.name}.in", case.text.encode()
        yield f"{case.name}.ans", case.answer.encode()
