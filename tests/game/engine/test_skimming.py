from random import Random

import pytest

from game.builtin import BUILT_IN, built_in_game
from game.engine.rules import drop, legal_moves, overflows
from game.engine.searching import Searcher
from game.engine.skimming import skim
from game.formats.gamefile import read_game

NARROW = 'name="Narrow"\nwidth=3\nheight=9\nclears_rows=true\n[pieces]\nI="###"\nL="#.\\n##"\nO="#"'


@pytest.mark.parametrize("game", [*map(built_in_game, BUILT_IN), read_game(NARROW)])
def test_it_agrees_with_single_drops_up_to_the_overflow(game):
    for seed in range(30):
        moves = Searcher(game, seed).long_game(12) + Random(seed).choices(legal_moves(game), k=40)
        well, stop = 0, []
        for number, move in enumerate(moves):
            assert skim(game, enumerate(moves[:number])) == (well, [])
            after = drop(game, well, move)[0]
            if overflows(game, after):
                stop = [(number, move)]
                break
            well = after
        assert skim(game, enumerate(moves)) == (well, stop)


def test_it_passes_over_blank_lines_and_stops_at_anything_else():
    game = built_in_game("pentominoes")
    move = legal_moves(game)[0]
    assert skim(game, enumerate([None, move, "bad", move])) == (move.bits, [(2, "bad")])
