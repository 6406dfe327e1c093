"""A lecture as one page, so that it stays in full screen from the first press to the last."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from flask import Blueprint, Response, abort, current_app, url_for

from dropwell.web.fields import whole_number
from dropwell.web.loading import class_game, counts_from_top, file_stem
from dropwell.web.player import batches, offline
from dropwell.web.player import pages as player
from dropwell.web.player.timelines import AlgorithmTimeline, Outline, RunTimeline, Timeline
from dropwell.web.positions import Position
from game.assessment.known.catalogue import mistakes_in
from game.assessment.known.examples import smallest_example
from game.assessment.known.matcher import Explanation, first_difference
from game.builtin import EXERCISES, game_named
from game.engine.rules import Game
from game.replay.frames import landing_position, settled_board
from game.replay.links import make_link
from game.teaching import lectures
from game.teaching.lectures import Scene, Slide
from game.teaching.samples import sample_moves

_COMMON_MISTAKES = ("anticlockwise", "sinks", "skips-shifted-row", "tunnels", "bounding-box")
_MISTAKES_SHOWN = 3

blueprint = Blueprint("lectures", __name__, url_prefix="/lectures/<slug>")
for name in (settled_board, sample_moves, file_stem):
    blueprint.add_app_template_global(name)


@blueprint.get("")
def show(slug: str) -> str:
    timeline = LectureTimeline(slug)
    return player.render_page(timeline, *timeline.asked_position())


@blueprint.get("/frames")
def frames(slug: str) -> Response:
    return batches.answer(lambda: LectureTimeline(slug))


@blueprint.get("/offline.html")
def as_one_file(slug: str) -> Response:
    return offline.as_one_file(LectureTimeline(slug), "lecture", f"{slug}-lecture.html")


class LectureTimeline(Timeline):
    """The frames of a lecture. Each slide is a step with a single frame."""

    page, partial = "views/lecture.html", "partials/slide.html"

    def __init__(self, slug: str) -> None:
        own = class_game()
        key = own.name_or_text if own and slug == file_stem(own) else ""
        if not (key or slug in EXERCISES):
            abort(404, "There is no lecture on that game.")
        self.slug = slug
        self.slides = _slides(key or slug, current_app.config["ALGORITHM"])
        self.path, self.length = url_for("lectures.show", slug=slug), len(self.slides) - 1
        self.options = {} if counts_from_top() else {"rows": "bottom"}

    def outline(self, step: int) -> Outline:
        return Outline(1, [])

    def context(self, step: int, tick: int) -> dict[str, Any]:
        slide, shown = self.slides[step], Position(self.path, step, 0, counts_from_top())
        slide = slide._replace(run=slide.run.counted(counts_from_top()))
        address = shown.query(rows=self.options.get("rows"))
        own = {"scene": slide.scene, "shown": shown, "address": address, "manner": "present"}
        return _view_of(slide) | own | {"view": "lecture", "last_step": self.length}

    def asked_position(self) -> tuple[int, int]:
        return min(whole_number("step"), self.length), 0  # A link may be to a longer lecture.


@lru_cache(8)
def _slides(game_name: str, with_algorithm: bool) -> list[Slide]:
    """Return a lecture's slides. `game_name` is a built-in game's name, or a game file's text."""
    game = game_named(game_name)
    scenes = lectures.written_scenes(game) or [
        *lectures.scenes_for(game),
        *islice(_mistake_scenes(game), _MISTAKES_SHOWN),
    ]
    return lectures.slides_of(game, [s for s in scenes if with_algorithm or s.view != "algorithm"])


def _mistake_scenes(game: Game) -> Iterator[Scene]:
    mistakes = {each.id: each for each in mistakes_in(game)}
    if not game.turns_its_pieces:
        mistakes.pop("anticlockwise", None)
    for mistake in (mistakes[name] for name in _COMMON_MISTAKES if name in mistakes):
        if moves := smallest_example(game, mistake.forms[0]):
            lines = [move.text for move in moves]
            yield Scene("A common mistake", "mistake", lines, mistake=mistake.id)


def _view_of(slide: Slide) -> dict[str, Any]:
    """Return the values that a slide's template needs.

    `place` is where Watch shows the same frame.
    """
    scene, run, step, tick = slide
    link = make_link(run)
    if scene.view == "algorithm":
        listing = lectures.lines_that_matter(scene, run.game, run.counts_from_top)
        context = AlgorithmTimeline(run, link).context(step, tick)
        if scene.about == "stack":
            context["board"] = lectures.without_empty_rows(context["board"], slide)
        return context | {"listing": listing}
    timeline = RunTimeline(run, link, "present")
    if scene.view == "mistake":
        mistake = next(each for each in mistakes_in(run.game) if each.id == scene.mistake)
        first = first_difference(run.game, run.moves, Explanation(((mistake, mistake.forms[0]),)))
        context = timeline.context(*landing_position(run, first.drop if first else 1))
        return context | {"mistake": mistake, "first_wrong": first}
    frame = lectures.frame_of(slide)
    return timeline.context(frame.step, frame.tick) | {"board": frame.board, "frame": frame}
