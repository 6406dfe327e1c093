"""The checks that need every stage: random games, and long ones."""

from collections.abc import Iterator
from functools import partial

from game.assessment.inputs.repertoire import long_game
from game.assessment.inputs.saved import Files, Inputs
from game.assessment.stage import Stage
from game.assessment.stages.drops import first_wrong_of
from game.assessment.stages.examination import Examination
from game.assessment.stages.results import HIDDEN, Check, Result
from game.assessment.steps import Step
from game.engine.rules import Game
from game.engine.searching import Searcher

RANDOM_GAMES, RANDOM_GAME_COUNT = "random games", 8
_RANDOM_MOVES = 60  # Those that do not fit are left out.
_SHORT_GAMES, _SHORT_LENGTH = 3, 20
_LONG_LENGTHS = (150, 1_200)  # These are past the array sizes that beginners pick.
_OUTPUT_BYTES = 500_000  # This is half of what a program may print.
_HEADER_BYTES = 50


def checks(inputs: Inputs) -> Iterator[Check]:
    game = inputs.game
    yield Check(
        Stage.FALLING, RANDOM_GAMES, inputs.files(RANDOM_GAMES, _at_random), _games, Step.FINISH
    )
    if game.clears_rows:
        files = inputs.files("short games", partial(_tidy_games, _SHORT_GAMES, _SHORT_LENGTH))
        yield Check(Stage.CLEARING, "as a game goes on", files, _games, Step.FINISH)
    found = (inputs.files(f"game of {n}", partial(_tidy_games, 1, n)) for n in _long_lengths(game))
    for length, files in {len(files[0]): files for files in found if files}.items():
        yield Check(Stage.READING, f"long game of {length} moves", files, _long_game, Step.FINISH)


def check_of_files(files: Files) -> Check:
    """Make a check that plays these files, and finds the first wrong drop."""
    return Check(Stage.FALLING, "other files", files, _games)


def _at_random(searcher: Searcher) -> Files:
    return [searcher.at_random(_RANDOM_MOVES) for _ in range(RANDOM_GAME_COUNT)]


def _tidy_games(count: int, length: int, searcher: Searcher) -> Files:
    return [searcher.ending_in_view(searcher.long_game(length)) for _ in range(count)]


def _long_lengths(game: Game) -> list[int]:
    # Printing a large well after every drop would pass the limit on a program's output.
    boards_that_fit = _OUTPUT_BYTES // ((game.grid.width + 1) * game.grid.height + _HEADER_BYTES)
    return [min(n, boards_that_fit) if game.output.every_drop else n for n in _LONG_LENGTHS]


def _games(exam: Examination, files: Files) -> Result:
    return first_wrong_of(exam, (moves for moves in files if exam.can_play(moves)))


def _long_game(exam: Examination, files: Files) -> Result:
    if exam.fault_at(Stage.FALLING, Stage.CLEARING):
        return HIDDEN
    if exam.can_play(files[0]):
        return first_wrong_of(exam, files)
    length = min(len(files[0]), _LONG_LENGTHS[0])
    return first_wrong_of(exam, filter(None, [long_game(exam.repertoire, length, 0)]))
