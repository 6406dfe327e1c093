"""A lecture as one page, so that it stays in full screen from the first press to the last."""

from typing import Any

from flask import Blueprint, Response, abort, current_app, url_for

from dropwell.web.player import batches
from dropwell.web.player import pages as player
from dropwell.web.player.timelines import AlgorithmTimeline, Outline, RunTimeline, Timeline
from dropwell.web.positions import Position
from game.builtin import EXERCISES
from game.diagnosis.known.catalogue import mistakes_in
from game.diagnosis.known.matcher import Explanation, first_difference
from game.replay.frames import settled_board
from game.replay.links import make_link
from game.teaching.lectures import Slide, frame_of, lecture

blueprint = Blueprint("lectures", __name__, url_prefix="/lectures/<slug>")
blueprint.add_app_template_global(settled_board)


@blueprint.get("")
def show(slug: str) -> str:
    timeline = LectureTimeline(slug)
    return player.render_page(timeline, *timeline.asked_position())


@blueprint.get("/frames")
def frames(slug: str) -> Response:
    return batches.answer(lambda: LectureTimeline(slug))


@blueprint.app_template_global()
def slides_of(slug: str) -> list[Slide]:
    return lecture(slug, current_app.config["ALGORITHM"])


class LectureTimeline(Timeline):
    """Each slide is a step."""

    page, partial = "views/lecture.html", "partials/slide.html"

    def __init__(self, slug: str) -> None:
        if slug not in EXERCISES:
            abort(404, "There is no lecture on that game.")
        self.slides, self.options = slides_of(slug), {}
        self.path, self.length = url_for("lectures.show", slug=slug), len(self.slides) - 1

    def outline(self, step: int) -> Outline:
        return Outline(1, [])

    def context(self, step: int, tick: int) -> dict[str, Any]:
        slide, shown = self.slides[step], Position(self.path, step, 0)
        own = {"scene": slide.scene, "shown": shown, "address": shown.query(), "manner": "present"}
        return _view_of(slide) | own | {"view": "lecture", "last_step": self.length}

    def asked_position(self) -> tuple[int, int]:
        return self.asked_step(), 0


def _view_of(slide: Slide) -> dict[str, Any]:
    scene, run, step, tick = slide
    link = make_link(run)
    if scene.view == "algorithm":
        return AlgorithmTimeline(run, link).context(step, tick)
    context = RunTimeline(run, link, "present").context(step, tick if scene.view == "watch" else 1)
    if scene.view == "mistake":
        mistake = next(each for each in mistakes_in(run.game) if each.id == scene.mistake)
        first = first_difference(run.game, run.moves, Explanation(((mistake, mistake.forms[0]),)))
        return context | {"mistake": mistake, "first_wrong": first}
    frame = frame_of(slide)
    return context | {"board": frame.board, "frame": frame}
