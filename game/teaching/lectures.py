"""A lecture that is ready to give: scenes of the other views, one press after another."""

import tomllib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from game.engine.rules import Game, Move, legal_moves, tidy_line
from game.engine.searching import Searcher
from game.engine.well import Well, full_rows
from game.replay import narration
from game.replay.boards import Board
from game.replay.frames import Frame, clicker_stops, draw, frame_at, landing_position
from game.replay.playback import play_moves
from game.replay.runs import Run, play_text
from game.teaching.algorithm import Action
from game.teaching.pseudocode import Listing, pseudocode
from game.teaching.samples import sample_moves
from game.teaching.tracing import Traced, trace

_WRITTEN = Path(__file__).with_suffix(".toml")
_MOVES_TO_ASK_FROM, _SEEDS_TO_ASK_FROM = 12, 20
_ROWS_ABOVE = 2


class Scene(NamedTuple):
    """One part of a lecture. The head of lectures.toml explains each field."""

    title: str
    view: str
    moves: Sequence[str]
    point: str = ""
    drops: Sequence[int] = (1,)
    lines: Sequence[str] = ()
    last: int = 0
    mistake: str = ""
    about: str = "well"


class Slide(NamedTuple):
    scene: Scene
    run: Run
    step: int
    # This is a frame of Watch, a moment of the algorithm, or 1 for a prediction's answer.
    tick: int


def written_scenes(game: Game) -> list[Scene]:
    """Return the scenes that were written for this game, which only the two exercises have."""
    return [Scene(**each) for each in tomllib.loads(_WRITTEN.read_text("utf-8")).get(game.slug, [])]


def scenes_for(game: Game) -> Iterator[Scene]:
    """Yield the scenes of a lecture on any game, up to the mistakes, with moves from its sample."""
    sample = sample_moves(game)
    drops = list(enumerate(play_moves(game, sample), 1))
    full = [n for n, drop in drops if drop.cleared or full_rows(game.grid, drop.well)][:1]
    stacked = [n for n, drop in drops if drop.row]
    first = game.notation.first_rotation
    once = [move for move in legal_moves(game) if move.rotation == first + 1 and move.column == 1]
    once = [move for move in once if len(set(game.pieces[move.piece])) > 1]
    turned = sorted(once, key=lambda move: -len(set(game.pieces[move.piece])))[:1]
    unturned = [move for move in legal_moves(game) if move.rotation == first][:2][-1:]
    unseen, asked = _questions(game, {drop.well for _, drop in drops})
    models = {
        scene["title"]: scene
        for scenes in tomllib.loads(_WRITTEN.read_text("utf-8")).values()
        for scene in reversed(scenes)
    }

    def like(
        title: str, moves: Sequence[Move], numbers: Sequence[int] = (1,), **own: str
    ) -> list[Scene]:
        lines = [tidy_line(game, move) for move in moves]
        scene = Scene(**{**models[title], "moves": lines, "drops": numbers, **own})
        return [scene] if moves and numbers else []

    when = "after each" if game.output.every_drop else "at the end"
    task = f"Read the moves, drop each piece, and print the well {when}."
    yield from like("The task", sample, [n for n, _ in drops], point=task)
    yield from like("The well is an array", sample[:1])
    yield from like("One drop", unturned)
    if game.turns_its_pieces:
        yield from like("Turning", turned)
    else:
        yield from like("Rotations", turned, point="Store a picture for each, and pick one.")
    yield from like("The collision test", sample, stacked[:1])
    yield from like("Clearing" if game.clears_rows else "No clearing", sample, full)
    yield from like("Your turn", unseen, asked)


def _questions(game: Game, shown: Collection[Well]) -> tuple[Sequence[Move], list[int]]:
    """Find moves, and two of their drops that land on other pieces and make no well yet shown."""
    for seed in range(1, _SEEDS_TO_ASK_FROM):
        moves = Searcher(game, seed).at_random(_MOVES_TO_ASK_FROM)
        drops = enumerate(play_moves(game, moves), 1)
        if asked := [number for number, drop in drops if drop.row and drop.well not in shown][:2]:
            return moves[: asked[-1]], asked
    return [], []


def slides_of(game: Game, scenes: Sequence[Scene]) -> list[Slide]:
    runs = (play_text("\n".join([*scene.moves, ""]), game, scene.title) for scene in scenes)
    return [
        Slide(scene, run, *position)
        for scene, run in zip(scenes, runs, strict=True)
        for position in _positions(scene, run)
    ]


def lines_that_matter(scene: Scene, game: Game, from_top: bool) -> Listing:
    """Return the scene's lines of the pseudocode, with the loops that they are in."""
    listing, names = pseudocode(game, from_top), set(scene.lines)
    if Action.TEST.name in names:
        names.add(Action.LOWER.name)
    is_shown = [bool(line and line.name in names) for line, _ in listing]
    kept = [
        (line, text)
        for (line, text), own, following in zip(
            listing, is_shown, [*is_shown[1:], False], strict=True
        )
        if own or (following and not line)
    ]
    margin = min(len(text) - len(text.lstrip()) for _, text in kept)
    return [(line, "\n".join(each[margin:] for each in text.split("\n"))) for line, text in kept]


def without_empty_rows(board: Board, slide: Slide) -> Board:
    """Return the algorithm's board, from just above all that the slide's drop touches."""
    _, run, step, _ = slide
    drop = run.drops[step]
    rows = max(len(run.stacks[step]), drop.row + drop.move.shape.height) + _ROWS_ABOVE
    if rows > len(board.well):
        return board
    numbers = board.numbers[-rows - len(board.under) :]
    return board._replace(sky=[], well=board.well[-rows:], numbers=numbers)


def frame_of(slide: Slide) -> Frame:
    """Return the frame that a slide shows, to watch or to predict."""
    scene, run, step, tick = slide
    if scene.view == "predict":
        drop = run.drops[step]
        frame = frame_at(run, *landing_position(run, step + 1) if tick else (step, 1))
        question = f"In which row does the lowest square of {drop.move.piece} land?"
        answer = f"Row {run.row_number(drop.row)}. {_reason(run, frame)}{_on_filling(run, step)}"
        return frame._replace(sentence=answer if tick else question)
    frame = frame_at(run, step, tick)
    full = run.rows_filled_by(step) if step and not tick else []
    if full and not run.game.clears_rows:
        marks = {(x, y): "clearing" for y in full for x in range(run.game.grid.width)}
        rows = run.rows_in_words("Row", full)
        sentence = f"{rows} {'are full, and stay' if len(full) > 1 else 'is full, and stays'}."
        return frame._replace(board=draw(run, run.stacks[step], step, marks), sentence=sentence)
    return frame if tick == 1 else frame._replace(sentence=_reason(run, frame))


def _on_filling(run: Run, step: int) -> str:
    """Say which rows the next drop fills, if it fills any."""
    full = run.rows_filled_by(step + 1)
    if not full:
        return ""
    fate = "vanish" if run.game.clears_rows else "stay"
    return f" That fills {run.rows_in_words('row', full)}, which will {fate}."


def _reason(run: Run, frame: Frame) -> str:
    if (frame.step, frame.tick) == landing_position(run, frame.number):
        return f"{narration.stops(run, frame.number, by_line=False)}."
    if frame.tick:
        return "The striped rows are full."
    return "Full rows vanish, and the rows above move down whole."


def _positions(scene: Scene, run: Run) -> Iterator[tuple[int, int]]:
    for step in (drop - 1 for drop in scene.drops):
        if scene.view == "watch":
            yield from ((step, tick) for tick in clicker_stops(run.game, run.drops[step]))
            yield step + 1, 0
        elif scene.view == "algorithm":
            chosen = [
                (step, tick)
                for tick, each in enumerate(trace(run, step))
                if each.moment.line.name in scene.lines and (scene.last or _is_worth_a_slide(each))
            ]
            yield from chosen[-scene.last :]
        else:
            yield from ((step, tick) for tick in range(2 if scene.view == "predict" else 1))


def _is_worth_a_slide(traced: Traced) -> bool:
    """Return whether a lecture shows this moment: a clicker's stop, or a row that is copied."""
    return traced.is_stop or traced.moment.line is Action.COPY_DOWN
