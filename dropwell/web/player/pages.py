"""The pages that step through a timeline."""

from flask import abort, current_app, render_template

from dropwell.web.player.timelines import AlgorithmTimeline, RunTimeline, Timeline
from game.errors import InputError
from game.replay.runs import Run
from game.wording import quoted


def timeline_of(run: Run, link: str, view: str) -> Timeline:
    if view == "algorithm":
        if not current_app.config["ALGORITHM"]:
            abort(404, "The algorithm view is switched off on this Dropwell.")
        return AlgorithmTimeline(run, link)
    if view not in ("", "present", "embed"):
        raise InputError(f"The view {quoted(view)} has no frames.")
    return RunTimeline(run, link, view)


def show(run: Run, link: str, view: str) -> str:
    timeline = timeline_of(run, link, view)
    return render_page(timeline, *timeline.asked_position())


def render_page(timeline: Timeline, step: int, tick: int = 0) -> str:
    return render_template(timeline.page, timeline=timeline, **timeline.context(step, tick))
