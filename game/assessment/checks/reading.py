"""The checks of reading: the file, each of its lines, their spellings, and long files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle

from game.assessment import probes
from game.assessment.cases import cases_of
from game.assessment.checks.candidate import Candidate, Check, Loss, wrong
from game.assessment.order import Stage
from game.assessment.repertoire import Repertoire, long_game
from game.engine.rules import Game, Move, rotation_of
from game.engine.searching import Searcher
from game.observing.lines import times_played
from game.observing.samples import sample_of, three_lines, tidied
from game.observing.workarounds import NO_WORKAROUND, Misreading
from game.wording import as_clause

_TURN_COUNTS = {
    "of 4": range(4, 5),
    "from 5 to 9": range(5, 10),
    "from 10 to 99": range(10, 100),
    "from 100 to 9,999": range(100, 10_000),
    "of 10,000 or more": range(10_000, 2**31),
}
_OF_LINES = (Misreading.EXTRA_LINE, Misreading.SKIPPED_LINE)
_SHORT_FILE = 30  # lines; a fault that shows in fewer does not come from the file's length


def checks(game: Game, seed: int) -> Iterator[Check]:
    """Each belongs to one piece, in turn, so that a piece that never lands costs its share."""
    runs = {
        f"plays the {word} line once": partial(_line, n)
        for n, word in enumerate(("first", "second", "last"))
    }
    files: dict[str, list[Sequence[Move]]] = {}
    for probe in probes.spellings(Searcher(game, seed)):
        files.setdefault(probe.name.replace("-", " "), []).append(probe.moves or [])
    large = [move for moves in files.pop("large turn counts", []) for move in moves]
    for name, counts in _TURN_COUNTS.items():
        if lines := [[move] for move in large if move.rotation in counts]:
            runs[f"reads turn counts {name}"] = partial(_spelling, lines)
    runs |= {f"reads {name}": partial(_spelling, each) for name, each in files.items()}
    for case in cases_of(game, seed):
        if case.stage is Stage.READING and len(case.moves) > _SHORT_FILE:
            runs[f"plays a file of {len(case.moves):,} lines"] = partial(_long_file, case.moves)

    for move in sample_of(game):
        yield Check(Stage.READING, f"reads `{move.text}` from the file", partial(_one_line, move))
    for (name, run), piece in zip(runs.items(), cycle(game.pieces)):
        yield Check(Stage.READING, name, partial(_share_of, piece, run))


def _share_of(piece: str, run: partial[Loss | None], candidate: Candidate) -> Loss | None:
    loss = candidate.missing(piece)
    if loss and not candidate.obstacle:
        return loss._replace(reason=f"{loss.reason}, which costs its share of reading")
    return loss or run(candidate)


def _one_line(move: Move, candidate: Candidate) -> Loss | None:
    workaround = candidate.observer.workaround
    if workaround.misreading and workaround.misreading not in _OF_LINES:
        return Loss(as_clause(workaround.claim), [move])
    return candidate.missing(move.piece)


def _line(index: int, candidate: Candidate) -> Loss | None:
    observer, three = candidate.observer, three_lines(candidate.game, candidate.trusted)
    is_worked_around = observer.workaround.misreading in _OF_LINES
    unaided = replace(observer, workaround=NO_WORKAROUND) if is_worked_around else observer
    plays = times_played(unaided, three) if three else (1, 1, 1)
    if plays[index] != 1:
        return Loss("it is played twice" if plays[index] else "it is not played", three)
    if is_worked_around and plays == (1, 1, 1) and index == len(plays) - 1:
        return Loss(as_clause(observer.workaround.claim), sample_of(candidate.game)[:1])
    return None


def _spelling(files: Sequence[Sequence[Move]], candidate: Candidate) -> Loss | None:
    """Each file must give the well that the program itself gives for its tidy spelling."""
    game, observer = candidate.game, candidate.observer
    for moves in files:
        moves = [
            move for move in moves if (move.piece, rotation_of(game, move)) in candidate.shapes
        ]
        tidy = observer.see(tidied(game, moves))
        if moves and tidy.well is not None and (seen := observer.see(moves)).well != tidy.well:
            return wrong(seen, "the well is not the one that the plain spelling gives")
    return None


def _long_file(usual: Sequence[Move], candidate: Candidate) -> Loss | None:
    """Lost if the program stops or crashes late in the file. Wrong drops are charged elsewhere."""
    observer, moves = candidate.observer, usual
    if not candidate.lands_right(usual):
        moves = long_game(
            Repertoire(candidate.game, tuple(candidate.trusted)), len(usual), candidate.seed
        )
    if (
        len(moves) <= _SHORT_FILE
        or not observer.is_right(moves[:_SHORT_FILE])
        or observer.is_right(moves)
    ):
        return None
    moves = moves[: observer.first_wrong_drop(moves)]
    seen, (before, _) = observer.see(moves), observer.right_before_and_after(moves)
    if seen.well in (before, None):
        return wrong(seen, f"line {len(moves):,} is not played")
    return None
