"""The checks' inputs that have to be searched for. They depend only on the game and the seed."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

from game.builtin import BUILT_IN, built_in_game, catalogue
from game.engine.rules import Game, Move
from game.engine.searching import Searcher
from game.formats.movefile import open_moves

Files = Sequence[Sequence[Move]]

SAVED = Path(__file__).with_name("usual_inputs.json")


class Inputs:
    def __init__(self, game: Game, seed: int, uses_saved: bool = True) -> None:
        """Prepare a seed's inputs.

        Seed 0's are read from a file, since the search is slower than grading.
        """
        self.game, self._seed = game, seed
        self.found: dict[str, Files] = {}
        slug = next((slug for slug in BUILT_IN if built_in_game(slug).text == game.text), "")
        if uses_saved and not seed:
            for name, texts in json.loads(SAVED.read_bytes()).get(slug, {}).items():
                self.found[name] = [self._moves_in(text) for text in texts]

    def files(
        self, name: str, search: Callable[[Searcher], Iterable[Sequence[Move] | None]]
    ) -> Files:
        """Return the files that a search finds, which are none if the game does not allow them."""
        if name not in self.found:
            self.found[name] = list(filter(None, search(self._searcher)))
        return self.found[name]

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self.game, self._seed)

    def _moves_in(self, text: str) -> list[Move]:
        entries = open_moves(text.split("\n"), self.game, catalogue()).entries
        return [entry for _, entry in entries if isinstance(entry, Move)]
