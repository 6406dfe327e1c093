"""What the player steps through: steps, each of which has frames, numbered by ticks."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from flask import request

from dropwell.web.fields import one_of, position, whole_number
from dropwell.web.positions import Position
from game.errors import InputError
from game.replay.frames import clicker_stops, frame_at, timing
from game.replay.runs import Run
from game.teaching.arrays import explain
from game.teaching.pseudocode import pseudocode
from game.teaching.tracing import Traced, at_rest, trace


class Outline(NamedTuple):
    """The frames that one step has."""

    end: int  # Its ticks go from 0 to just below this.
    stops: list[int]  # A clicker stops at these ticks, and at 0.


class Timeline(ABC):
    page: str  # This template draws the whole page.
    partial: str  # This one draws what changes from frame to frame.
    path: str
    length: int  # This is the number of its last step.
    options: dict[str, str]  # Every address in it has these fields, besides the position.

    @abstractmethod
    def outline(self, step: int) -> Outline: ...

    @abstractmethod
    def context(self, step: int, tick: int) -> dict[str, Any]:
        """Return the values that the templates need for one frame."""

    @abstractmethod
    def asked_position(self) -> tuple[int, int]: ...

    def asked_step(self, field: str = "step") -> int:
        if (step := whole_number(field)) > self.length:
            raise InputError(f"There is no step {step}: it can be 0 to {self.length}.")
        return step


class RunTimeline(Timeline):
    """The frames of a run, as Watch, Present and the embedded view show them."""

    partial = "partials/step.html"

    def __init__(self, run: Run, link: str, view: str = "") -> None:
        self.run, self.link, self.view = run, link, view
        self._start = Position.of(link, 0)
        self.path, self.length = self._start.path, len(run.drops)
        self.page = f"views/{view or 'watch'}.html"
        self.options = {"view": view} if view else {}
        self.options |= {"rows": "top"} if run.counts_from_top and view != "algorithm" else {}

    def outline(self, step: int) -> Outline:
        if step == self.length:
            return Outline(1, [])
        game, drop = self.run.game, self.run.drops[step]
        return Outline(timing(game, drop)[1], clicker_stops(game, drop))

    def context(self, step: int, tick: int) -> dict[str, Any]:
        frame, place = frame_at(self.run, step, tick, not self.view), self._start.at(step, tick)
        return {
            **self._at(step, tick, place),
            "manner": self.view,
            "address": place.query(view=self.view),
            "board": frame.board,
            "frame": frame,
        }

    def asked_position(self) -> tuple[int, int]:
        return position(self.run)

    def _at(self, step: int, tick: int, place: Position) -> dict[str, Any]:
        shown = self._start.at(step, tick)
        return {
            "run": self.run,
            "link": self.link,
            "view": self.view,
            "shown": shown,
            "place": place,
        }


class AlgorithmTimeline(RunTimeline):
    """The frames of the Algorithm view, one for each moment of the pseudocode.

    An address names a moment by `at`. Its `frame` still means a frame of Watch.
    """

    partial = "partials/algorithm_step.html"

    def __init__(self, run: Run, link: str) -> None:
        super().__init__(run, link, "algorithm")
        self.rows = one_of("rows", "top", "bottom")
        self.manner = one_of("as", "", "present", "embed")
        given = {"rows": self.rows if self.rows != "top" else "", "as": self.manner}
        self.options |= {name: value for name, value in given.items() if value}
        self._traces: dict[int, list[Traced]] = {}

    def outline(self, step: int) -> Outline:
        moments = self._trace(step)
        return Outline(len(moments), [n for n, each in enumerate(moments) if n and each.is_stop])

    def context(self, step: int, tick: int) -> dict[str, Any]:
        traced = self._trace(step)[tick] if tick else at_rest(self.run, step)
        number = step + bool(tick)
        from_top = self.rows == "top"
        explained = explain(self.run, number, traced, from_top)

        def address(**changes: str) -> str:
            return self._start.at(step).query(at=tick or None, **self.options | changes)

        place = self._start.at(step if traced.tick else number, traced.tick)
        return {
            **self._at(step, tick, place),
            "manner": self.manner,
            "address": address(),
            "address_with": address,
            "board": explained.board,
            "explained": explained,
            "from_top": from_top,
            "number": number,
            "listing": pseudocode(self.run.game, from_top),
        }

    def asked_position(self) -> tuple[int, int]:
        step, frame = position(self.run)
        moments = self._trace(step)
        if "at" not in request.args and frame:
            same = [n for n, each in enumerate(moments) if each.tick == frame]
            return step, next((n for n in same if moments[n].is_stop), same[0])
        if (tick := whole_number("at")) >= len(moments):
            raise InputError(
                f"Step {step} has no line {tick}: `at` can be 0 to {len(moments) - 1}."
            )
        return step, tick

    def _trace(self, step: int) -> list[Traced]:
        if step not in self._traces:
            self._traces[step] = trace(self.run, step)
        return self._traces[step]
