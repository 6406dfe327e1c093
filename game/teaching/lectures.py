"""A lecture that is ready to give: scenes of the other views, one press after another."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from game.builtin import built_in_game
from game.replay import narration
from game.replay.frames import Frame, clicker_stops, frame_at, landing_position
from game.replay.runs import Run, play_text
from game.teaching.tracing import trace


class Scene(NamedTuple):
    """lectures.toml says what these mean."""

    title: str
    view: str
    moves: Sequence[str]
    point: str = ""
    drops: Sequence[int] = (1,)
    lines: Sequence[str] = ()
    last: int = 0
    mistake: str = ""


class Slide(NamedTuple):
    scene: Scene
    run: Run
    step: int
    tick: int  # a frame of Watch, a moment of the algorithm, or 1 for a prediction's answer


@cache
def lecture(slug: str, with_algorithm: bool = True) -> list[Slide]:
    """Empty if the game has none."""
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).get(slug, [])
    slides = []
    for scene in (Scene(**entry) for entry in entries):
        run = play_text("\n".join([*scene.moves, ""]), built_in_game(slug), scene.title)
        if with_algorithm or scene.view != "algorithm":
            slides += [Slide(scene, run, *position) for position in _positions(scene, run)]
    return slides


def frame_of(slide: Slide) -> Frame:
    """To watch or to predict. A lecture counts rows from the top throughout, as its arrays do."""
    scene, run, step, tick = slide
    if scene.view == "predict":
        drop = run.drops[step]
        frame = frame_at(run, *landing_position(run, step + 1) if tick else (step, 1))
        question = f"In which row does the lowest square of {drop.move.piece} land?"
        answer = f"Row {run.game.grid.height - 1 - drop.row}. {_reason(run, frame)}"
        return frame._replace(board=frame.board.from_top(), sentence=answer if tick else question)
    frame = frame_at(run, step, tick)
    sentence = frame.sentence if tick == 1 else _reason(run, frame)
    return frame._replace(board=frame.board.from_top(), sentence=sentence)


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
                if each.moment.line.name in scene.lines and (scene.last or each.is_stop)
            ]
            yield from chosen[-scene.last :]
        else:
            yield from ((step, tick) for tick in range(1 + (scene.view == "predict")))
