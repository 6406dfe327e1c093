"""The step at which the program's well first goes wrong, and one true sentence about it."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from dropwell.source.tracing.board import OwnWell
from dropwell.source.tracing.steps import Step, deciding_test
from game.engine.rules import Drop, Game
from game.engine.shapes import Place
from game.engine.well import to_places
from game.wording import counted, numbered

Squares = frozenset[Place]


class WrongClear(Enum):
    EARLY_CLEAR = auto()  # A row is cleared before the whole piece is in the well.
    FALSE_CLEAR = auto()  # A row is cleared although none is full.


class WrongStep(NamedTuple):
    step: int
    sentence: str
    test: int | None = None  # The test at this step decided it.
    kind: WrongClear | None = None  # The output alone does not show these kinds.


class WellHistory:
    """Compares the program's own array with the right drops."""

    def __init__(
        self, game: Game, well: OwnWell, steps: Sequence[Step], drops: Sequence[Drop]
    ) -> None:
        self._game, self._well, self._steps, self._drops = game, well, steps, drops
        self._filled = cache(well.filled)

    def first_wrong(self, rounds: Sequence[range], is_finished: bool) -> WrongStep | None:
        """Return the first step that makes the well wrong.

        `is_finished` says whether the last round came to its end.
        """
        before: Squares = frozenset()
        for number, (steps, drop) in enumerate(zip(rounds, self._drops, strict=False), 1):
            if not is_finished and steps.stop == len(self._steps):
                return None
            landed = before | set(drop.places)
            right = frozenset(to_places(self._game.grid, drop.well))
            # Some programs clear rows only when the next piece comes.
            until = rounds[number].stop if len(rounds) > number else len(self._steps)
            end, later = self._inside(steps[-1]), map(self._inside, range(steps.stop, until))
            if end != right and not (end == landed and right in later):
                return self._wrong_drop(steps, drop, before, landed, right)
            before = right
        if len(rounds) > len(self._drops) and (extra := self._changes(rounds[len(self._drops)])):
            moves = counted(len(self._drops), "move")
            what = f"changes the well again, but the file has only {moves}"
            test = deciding_test(self._steps, rounds[len(self._drops)].start)
            return self._at(extra[0], what)._replace(test=test)
        return None

    def advice_on(self, place: Place, steps: range, drop: Drop) -> str:
        """Say where a square that is put outside the array belongs, if that is clear."""
        new = self._all(steps[-1]) - self._all(steps.start - 1) | {place}
        shifts = [up for up in (-1, 1, -2, 2) if new <= _moved(drop.places, 0, up)]
        return (
            f" It should be in row {self._well.row_number(place[1] - shifts[0])}." if shifts else ""
        )

    def _wrong_drop(
        self, steps: range, drop: Drop, before: Squares, landed: Squares, right: Squares
    ) -> WrongStep:
        """Return the step at which a drop goes wrong.

        The squares are those that should be filled `before` the drop, once the piece has `landed`,
        and in the `right` well at its end.
        """
        if dirt := self._inside(steps.start - 1) - before:
            what = "is filled before the drop begins, but it should be empty"
            return WrongStep(steps.start - 1, f"{self._name(min(dirt))} {what}.")
        erasures = [step for step in self._changes(steps) if before - self._inside(step)]
        whole = [step for step in self._changes(steps) if self._inside(step) == landed]
        after = [step for step in self._changes(steps) if whole and step > whole[-1]]
        # A piece that is drawn as it falls may pass through the right place.
        moves_on = after and self._share_a_loop(whole[-1], after[0], steps)
        if whole and (drop.cleared or (after and not moves_on)):
            return self._wrong_clear(steps, drop, after, landed, right)

        peak = erasures[0] - 1 if erasures else steps[-1]
        new = self._all(peak) - self._all(steps.start - 1)
        if extra := new - landed:
            return self._misplaced(range(steps.start, peak + 1), drop, new, extra)
        if erasures:
            lost = self._name(min(before - self._inside(erasures[0])))
            is_full = any(
                all((x, y) in self._inside(peak) for x in range(self._well.width))
                for y in drop.cleared
            )
            if is_full:
                what = f"starts to clear a row at {lost}, before the whole piece is in the well"
                return self._at(erasures[0], what)._replace(kind=WrongClear.EARLY_CLEAR)
            return self._at(erasures[0], f"empties {lost}, but that square should stay filled")
        missing = min(landed - self._inside(steps[-1]))
        for step in self._changes(steps):
            if missing in self._inside(step - 1) - self._inside(step):
                return self._at(step, f"empties {self._name(missing)}, where the piece should stay")
        last = max(self._changes(steps), default=steps[-1])
        what = f"Nothing is put in {self._name(missing)}, where the piece should have a square."
        return WrongStep(last, what, deciding_test(self._steps, last))

    def _misplaced(self, steps: range, drop: Drop, new: Squares, extra: Squares) -> WrongStep:
        """Return the step that first fills one of the `extra` squares, and say where it belongs."""
        fills = {
            place: step
            for step in self._changes(steps)
            for place in self._all(step) - self._all(step - 1)
        }
        step, place = min((fills.get(each, self._last_write(each, steps)), each) for each in extra)
        what, old = f"puts a square in {self._name(place)}", self._all(steps.start - 1)
        height, width = self._well.height, self._well.width
        shifts = [(0, up) for up in sorted(range(-height, height + 1), key=abs)]
        for right, up in shifts + [(right, 0) for right in sorted(range(-width, width), key=abs)]:
            piece = _moved(drop.places, right, up)
            if new == {each for each in piece - old if self._well.square(each) is not None}:
                row = self._well.row_number(place[1] - up)
                column = place[0] - right + self._well.column_numbers[self._well.left]
                where = f"column {column}" if right else f"row {row}"
                wrong = self._at(step, f"{what}. It should be in {where}")
                # The test that stops the fall decides a row, but never a column.
                test = None if right else deciding_test(self._steps, step, steps.start)
                return wrong._replace(test=test)
        wrong = self._at(step, f"{what}, where this piece should have none")
        is_guarded = wrong.test is not None and self._share_a_loop(wrong.test, step, steps)
        return wrong if is_guarded else wrong._replace(test=None)

    def _wrong_clear(
        self, steps: range, drop: Drop, changes: Sequence[int], landed: Squares, right: Squares
    ) -> WrongStep:
        """Return the wrong step of a drop whose piece has landed rightly.

        `changes` are the steps that write to the well afterwards.
        """
        end = self._inside(steps[-1])
        if not changes:
            rows = numbered("Row", sorted(map(self._well.row_number, drop.cleared)))
            verb = "are full, and stay" if len(drop.cleared) > 1 else "is full, and stays"
            landing = max(self._changes(steps))
            looks = [
                step
                for step in range(landing, steps.stop)
                if any(
                    self._well.place(each)[1] == drop.cleared[0] for each in self._steps[step].reads
                )
            ]
            step = looks[-1] if looks else steps[-1]
            sentence = f"{rows} {verb} in the well to the end of this drop."
            return WrongStep(step, sentence, deciding_test(self._steps, step))
        if not drop.cleared:
            place = min(self._inside(changes[0]) ^ landed)
            verb = "empties" if place in landed else "fills"
            why = "the piece has landed"
            if self._game.clears_rows:
                why += ", and no row is full"
            wrong = self._at(changes[0], f"{verb} {self._name(place)}, although {why}")
            is_a_clear = any(landed - self._inside(step) for step in changes) and not (
                self._has_placed(steps, changes[0])
            )
            return wrong._replace(kind=WrongClear.FALSE_CLEAR if is_a_clear else None)
        tail = range(changes[0], steps.stop)
        step, place = min((self._last_write(each, tail), each) for each in end ^ right)
        is_now, should = ("filled", "empty") if place in end else ("empty", "filled")
        what = f"{self._name(place)} {is_now}, but after the clear it should be {should}"
        if step == tail.stop:
            sentence = f"This drop leaves {what}."
            return WrongStep(changes[-1], sentence, deciding_test(self._steps, changes[-1]))
        return self._at(step, f"leaves {what}")

    def _has_placed(self, steps: range, step: int) -> bool:
        """Return whether a step's line has also put a square of the piece in."""
        lines = {self._steps[each].line for each in self._changes(range(steps.start, step))}
        return self._steps[step].line in lines

    def _share_a_loop(self, one: int, other: int, steps: range) -> bool:
        """Return whether both steps are in one loop that began during the drop."""
        loops = set(self._steps[one].loops) & set(self._steps[other].loops)
        return any(loop.start >= steps.start for loop in loops)

    def _at(self, step: int, what: str) -> WrongStep:
        test = deciding_test(self._steps, step)
        return WrongStep(step, f"Line {self._steps[step].line} {what}.", test)

    def _last_write(self, place: Place, steps: range) -> int:
        """Return the last step that writes a square, or else the step after these."""
        square = self._well.square(place)
        writing = (step for step in reversed(steps) if square in self._steps[step].writes)
        return next(writing, steps.stop)

    def _changes(self, steps: range) -> list[int]:
        """Return those of these steps that fill or empty a square."""
        return [
            step
            for step in steps
            if self._steps[step].writes or self._steps[step].stray
            if self._all(step) != self._all(step - 1)
        ]

    def _all(self, step: int) -> Squares:
        return self._filled(self._steps[max(step, 0)].picture)

    def _inside(self, step: int) -> Squares:
        return frozenset(filter(self._well.is_inside, self._all(step)))

    def _name(self, place: Place) -> str:
        return f"`{self._well.square_names[self._well.square(place) or 0]}`"


def _moved(squares: Iterable[Place], right: int, up: int) -> Squares:
    return frozenset((x + right, y + up) for x, y in squares)
