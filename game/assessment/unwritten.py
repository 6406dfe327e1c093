"""Telling code that is not written yet from code that is wrong.

A stage is not written if it has no effect at all, and the source has no code left for it: all its
work on arrays is also done on inputs that do not need that stage.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from game.assessment.conclusions import Assessment
from game.assessment.explaining.evidence import Evidence
from game.assessment.findings import Finding, in_order, subject
from game.assessment.patterns import Pattern
from game.assessment.stage import Stage
from game.assessment.stages.alone import first_rotation
from game.assessment.stages.drops import fills_a_row
from game.assessment.stages.results import Judgement
from game.assessment.steps import step_for
from game.checking.pairs import Comparison
from game.engine.rules import Game, Move, legal_moves
from game.engine.well import stack_height
from game.observing.lines import times_played
from game.observing.observer import Observer, OutOfTimeError, Symptom
from game.observing.samples import three_lines
from game.replay.playback import play_moves

Moves = Sequence[Move]

_LONGEST_FILE = 30  # moves
_MOST_OWN_FILES = 8


class Gap(NamedTuple):
    """What a program does not do at all."""

    stage: Stage  # whose step is the one to write
    claim: str
    without_it: Callable[[Moves], Moves]  # makes a file that has no need of it
    would_print: bool = False


def with_unwritten(
    assessment: Assessment, files: Sequence[Moves], evidence: Evidence
) -> Assessment:
    """`files` are the cases' inputs."""
    observer, game = assessment.observer, assessment.observer.game
    idle = {
        stage for (stage, _), each in assessment.results.items() if each is Judgement.NOT_WRITTEN
    }

    def is_absent(gap: Gap) -> bool:
        # A program with few pieces fills a row only on the files that were made for it.
        made = (gap.without_it(seen.moves) for seen in observer.record())
        filling = list(islice((each for each in made if fills_a_row(game, each)), _MOST_OWN_FILES))
        short = [gap.without_it(moves) for moves in files if len(moves) <= _LONGEST_FILE]
        return evidence.has_no_code_left([*short, *filling], gap.would_print)

    def judged(finding: Finding) -> Finding:
        if finding.symptom is not Symptom.WRONG or finding.can_wait or finding.line:
            return finding
        with suppress(OutOfTimeError):
            if (gap := _gap(observer, finding, finding.stage in idle)) and is_absent(gap):
                step = step_for(game, gap.stage)
                if gap.stage is Stage.PRINTING and not game.output.every_drop:
                    finding = finding._replace(moves=(), wells=Comparison((), []))  # an empty well
                return finding._replace(
                    claim=gap.claim, quote="", details=(), drawn=(), to_write=step
                )
        return finding

    return assessment._replace(findings=in_order(map(judged, assessment.findings)))


def _gap(observer: Observer, finding: Finding, is_stage_idle: bool) -> Gap | None:
    game, stage = observer.game, finding.stage
    if stage in (Stage.PRINTING, Stage.READING) and (gap := _opening_gap(observer, finding)):
        return gap
    if finding.pattern in (Pattern.PIECE_MISSING, Pattern.SAME_PIECE):
        hit = {move[:2] for move in finding.hit}
        return Gap(
            Stage.ROTATION if finding.rotations else Stage.SHAPE,
            f"Not in your program yet: {subject(game, finding).removeprefix('Each of ')}."
            if finding.pattern is Pattern.PIECE_MISSING
            else "Every letter still gives the same piece.",
            lambda moves: [move for move in moves if move[:2] not in hit],
        )
    if stage is Stage.POSITION and _ignores_the_column(observer, finding.moves[0]):
        return Gap(stage, "Pieces do not go to their columns yet.", _first_move)
    if finding.pattern is Pattern.FLOOR and _stays_at_the_top(observer, finding.moves[0]):
        return Gap(stage, "Pieces do not fall yet.", _first_move)
    gaps = (
        Gap(Stage.FALLING, "Pieces do not rest on each other yet.", _first_move),
        Gap(Stage.ROTATION, "Pieces do not turn yet.", lambda moves: _unturned(game, moves)),
        Gap(Stage.CLEARING, "Full rows do not clear yet.", lambda moves: _unfilled(game, moves)),
    )
    return next((gap for gap in gaps if gap.stage is stage and is_stage_idle), None)


def _opening_gap(observer: Observer, finding: Finding) -> Gap | None:
    """No well, no piece in it, or only the first one."""
    game, moves = observer.game, finding.moves
    seen = observer.plain.see(moves)
    if seen.outcome.status or seen.outcome.read_standard_input or observer.workaround.misreading:
        return None
    if not seen.wells and seen.outcome.output.count(b"\n") < game.grid.height // 2:
        return Gap(Stage.PRINTING, "Your program does not print a well yet.", list, True)
    if finding.pattern is Pattern.NOTHING_PLAYED and seen.well:
        return Gap(Stage.SHAPE, "Every move still gives the same well.", _first_move)
    if finding.pattern in (Pattern.WRONG_FILE, Pattern.NOTHING_PLAYED) and seen.wells:
        return Gap(Stage.READING, "The moves do not change your well yet.", lambda moves: [])
    if finding.pattern is Pattern.FORMAT and game.output.every_drop and not any(seen.wells):
        claim = "Your program does not print a header and a well for each move yet."
        return Gap(Stage.PRINTING, claim, list) if seen.outcome.read_file is False else None
    three = three_lines(game, legal_moves(game))
    if finding.pattern is Pattern.LINES and three and times_played(observer, three) == (1, 0, 0):
        return Gap(Stage.READING, "Only the first line is played so far.", _first_move)
    return None


def _ignores_the_column(observer: Observer, move: Move) -> bool:
    left, *_, right = [each for each in legal_moves(observer.game) if each[:2] == move[:2]] * 2
    return left != right and observer.see([left]).well == observer.see([right]).well


def _stays_at_the_top(observer: Observer, move: Move) -> bool:
    grid = observer.game.grid
    return stack_height(grid, observer.see([move]).well or 0) == grid.height


def _first_move(moves: Moves) -> Moves:
    return moves[:1]


def _unturned(game: Game, moves: Moves) -> Moves:
    legal = {move[:3]: move for move in legal_moves(game)}
    keys = ((move.piece, first_rotation(game, move.piece), move.column) for move in moves)
    return [legal[key] for key in keys if key in legal]


def _unfilled(game: Game, moves: Moves) -> Moves:
    return [drop.move for drop in takewhile(lambda drop: not drop.cleared, play_moves(game, moves))]
