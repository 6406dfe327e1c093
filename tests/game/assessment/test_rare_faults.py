"""Faults that none of the collected programs has, each in a stand-in of its own."""

import pytest

from game.builtin import built_in_game
from game.observing.observer import Outcome
from tests.game.stand_ins import StandIn, assessed

PENTOMINOES = built_in_game("pentominoes")


def leaves_a_trail(self, well, piece):
    landed = StandIn.fall(self, well, piece)
    return {(x, above) for x, y in landed for above in range(y, self.height)}


def stays_at_the_top(self, well, piece):
    top = max(y for _, y in piece)
    return {(x, y - top + self.height - 1) for x, y in piece}


def floats_at_the_left_wall(self, well, piece):
    rise = 1 if min(piece)[0] == 0 else 0
    return {(x, y + rise) for x, y in StandIn.fall(self, well, piece)}


def leaves_column_0_behind(self, well):
    full = self.full_rows(well)
    unmoved = {(x, y) for x, y in well if x == 0 and y not in full}
    return {(x, y) for x, y in StandIn.clear(self, well) if x} | unmoved


def splits_only_at_spaces(self, line):
    return StandIn.read(self, line.replace("\t", "?"))


def mirrors_h(self, name, turns):
    squares = StandIn.shape(self, name, turns)
    return {(y, x) for x, y in squares} if name == "H" else squares


def has_a_piece_at_the_start(self, feed):
    return feed.text.splitlines() or ["G r0 c0"]


def ends_lines_as_windows_does(self, well):
    return StandIn.show(self, well).replace("\n", "\r\n")


def is_full_after_any_move(self, well):
    everywhere = {(x, y) for x in range(self.width) for y in range(self.height)}
    return StandIn.show(self, everywhere if well else well)


@pytest.mark.parametrize(
    ("part", "rule", "stage", "words"),
    [
        ("fall", leaves_a_trail, "falling", "leaves a trail of squares"),
        ("fall", stays_at_the_top, "falling", "Pieces do not go down to the floor yet."),
        ("fall", floats_at_the_left_wall, "falling", "but not against the left wall"),
        ("clear", leaves_column_0_behind, "clearing", "column 0 does not move down"),
        ("read", splits_only_at_spaces, "reading", "On a line with tabs"),
        ("shape", mirrors_h, "shape", "H is a mirror image"),
        ("lines", has_a_piece_at_the_start, "reading", "With no moves the well should be empty"),
        ("show", ends_lines_as_windows_does, "printing", "without `\\r`"),
        ("show", is_full_after_any_move, "printing", "Your well is full after one move."),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_rare_fault_is_told_first_at_its_stage(part, rule, stage, words):
    first = assessed(StandIn(PENTOMINOES, **{part: rule})).findings[0]
    assert (first.stage, words in first.summary) == (stage, True), first.summary


class WaitsForEnter(StandIn):
    def __call__(self, feed):
        return super().__call__(feed)._replace(read_standard_input=True)


class GivesUp(StandIn):
    def __call__(self, feed):
        return Outcome(b"", status=1) if feed.text else super().__call__(feed)


class AsksTheKeyboard(StandIn):
    def __call__(self, feed):
        return Outcome(b"Moves?\n", read_file=False, read_standard_input=True)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (WaitsForEnter, "waits for Enter"),
        (GivesUp, "ends without printing a well"),
        (AsksTheKeyboard, "You read standard input (the keyboard), not the file."),
    ],
)
def test_a_run_that_goes_wrong_around_its_wells(program, words):
    (finding,) = assessed(program(PENTOMINOES)).findings
    assert words in finding.summary
