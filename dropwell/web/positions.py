"""A position in a run, and the address of every view and page at that position."""

from typing import Any, NamedTuple
from urllib.parse import quote_plus

from flask import render_template, url_for

from dropwell.web.fields import position
from dropwell.web.loading import counts_from_top
from game.errors import InputError
from game.replay.runs import Run


class Position(NamedTuple):
    path: str  # This is the run's own address.
    step: int
    tick: int
    from_top: bool  # Otherwise its rows are counted from the floor.

    @classmethod
    def of(cls, link: str, step: int, tick: int = 0) -> "Position":
        return cls(url_for("runs.show", link=link), step, tick, counts_from_top())

    def at(self, step: int, tick: int = 0) -> "Position":
        return Position(self.path, step, tick, self.from_top)

    @property
    def drop(self) -> int:
        """Return the number of the drop on show."""
        return self.step + bool(self.tick)

    def query(self, **more: object) -> str:
        """Return the query string of this position.

        It keeps the way that rows are counted now, if that is not the view's usual way.
        """
        query = f"?step={self.step}"
        if self.from_top != (more.get("view") == "algorithm"):
            more.setdefault("rows", "top" if self.from_top else "bottom")
        for name, value in {"frame": self.tick or None, **more}.items():
            if value not in (None, ""):
                query += f"&{name}={quote_plus(str(value))}"
        return query

    def view(self, view: str = "", **more: object) -> str:
        return self.path + self.query(view=view, **more)

    def page(self, page: str, **more: object) -> str:
        return f"{self.path}/{page}{self.query(**more)}"


def position_in(run: Run, link: str) -> Position:
    """Return the position that the request names, or the run's start if it has no such position.

    A page that shows no frame still hands the position on to those that do.
    """
    try:
        return Position.of(link, *position(run))
    except InputError:
        return Position.of(link, 0)


def render_for_run(template: str, run: Run, link: str, **context: Any) -> str:
    return render_template(template, run=run, link=link, place=position_in(run, link), **context)
