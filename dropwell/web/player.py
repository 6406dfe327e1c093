"""The pages that step through a film."""

from flask import abort, current_app, render_template

from dropwell.web.films import AlgorithmFilm, Film, RunFilm
from dropwell.web.responses import wants_fragment
from game.errors import InputError
from game.replay.runs import Run
from game.wording import quoted


def film_of(run: Run, link: str, view: str) -> Film:
    if view == "algorithm":
        if not current_app.config["ALGORITHM"]:
            abort(404, "The algorithm view is switched off on this Dropwell.")
        return AlgorithmFilm(run, link)
    if view not in ("", "present", "embed"):
        raise InputError(f"The view {quoted(view)} has no frames.")
    return RunFilm(run, link, view)


def show(run: Run, link: str, view: str) -> str:
    film = film_of(run, link, view)
    return render_page(film, *film.asked_position())


def render_page(film: Film, step: int, tick: int = 0) -> str:
    template = film.partial if wants_fragment() else film.page
    return render_template(template, film=film, **film.context(step, tick))
