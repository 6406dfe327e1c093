"""Findings, on programs that are Python functions."""

import pytest

from game.assessment.patterns import Pattern
from game.assessment.steps import Step
from game.observing.observer import Outcome, Symptom
from tests.game.stand_ins import StandIn, assessed, with_faults


@pytest.mark.parametrize(
    ("fault", "stage", "words"),
    [
        ("upside down", "printing", "printed upside down"),
        ("reads the keyboard", "reading", "You read standard input"),
        ("no final newline", "printing", "ends in 0 newlines"),
        ("skips line 1", "reading", "The first line is not played."),
        (
            "no lower case",
            "reading",
            "in lower case, your program crashes",
        ),
        ("G lacks a square", "shape", "G has 1 square missing."),
        ("anticlockwise", "rotation", "r1 and r3 is turned anticlockwise."),
        ("columns from 1", "position", "Every piece lands 1 column too far left."),
        ("one square stops it", "falling", "sinks into the square under"),
        ("no clearing", "clearing", "Full rows do not clear yet."),
        ("one row at a time", "clearing", "only 1 of them goes"),
        ("holds 100 lines", "reading", "right for 100 lines"),
    ],
)
def test_a_fault_is_one_finding_with_an_input_that_fails(fault, stage, words):
    assessment = assessed(with_faults(fault))
    (finding,) = assessment.findings
    assert (finding.stage, words in finding.summary) == (stage, True), finding.summary
    assert not assessment.observer.passes(finding.moves)


def test_a_turn_that_stays_for_the_next_move():
    def lines(self, feed):
        self.turned = dict.fromkeys(self.game.pieces, 0)
        return feed.text.splitlines()

    def shape(self, name, turns):
        self.turned[name] += turns
        return StandIn.shape(self, name, self.turned[name])

    (finding,) = assessed(StandIn(lines=lines, shape=shape)).findings
    assert finding.pattern is Pattern.TURN_LINGERS


def test_every_letter_giving_one_piece_is_a_fault_of_reading():
    program = StandIn(shape=lambda self, name, turns: StandIn.shape(self, "N", turns))
    assert [each.pattern for each in assessed(program).findings] == [Pattern.SAME_PIECE]
    assert assessed(program).score["shape"].share == 0


@pytest.mark.parametrize(
    ("letters", "swaps"),
    [
        ("BDGHNM", "M has the shape of N and N has the shape of M"),
        ("BDGHHH", "M has the shape of H and N has the shape of H"),
        ("DGBHMN", "B has the shape of D, D has the shape of G and G has the shape of B"),
    ],
)
def test_letters_that_pick_other_pieces_are_one_finding(letters, swaps):
    others = dict(zip("BDGHMN", letters, strict=True))
    program = StandIn(shape=lambda self, name, turns: StandIn.shape(self, others[name], turns))
    summaries = [each.summary for each in assessed(program).findings]
    assert summaries == [f"Pieces are mixed up: {swaps}."]


@pytest.mark.parametrize(("turns", "stage"), [(0, "shape"), (3, "rotation")])
def test_a_typo_in_one_rotation_is_found_at_the_stage_that_loses_the_mark(turns, stage):
    def shape(self, name, its_turns):
        squares = StandIn.shape(self, name, its_turns)
        return squares - {max(squares)} if (name, its_turns % 4) == ("M", turns) else squares

    program = StandIn(shape=shape)
    stages = assessed(program).score
    assert [each.stage for each in assessed(program).findings] == [stage]
    assert [name for name, each in stages.items() if each.share < 1] == [stage]


def test_a_column_that_is_never_used():
    program = StandIn(place=lambda self, piece, column: StandIn.place(self, piece, 0))
    summary = assessed(program).findings[0].summary
    assert summary == "Pieces do not go to their columns yet."
    assert assessed(program).score["position"].share == 0


@pytest.mark.parametrize("shift", [-1, 2])
def test_a_piece_that_is_tested_in_one_place_and_put_in_another_is_not_blamed_on_its_fall(shift):
    def fall(self, well, piece):
        return {(x + shift, y) for x, y in StandIn.fall(self, well, piece)}

    diagnosis = assessed(StandIn(fall=fall))
    assert [each.stage for each in diagnosis.findings] == ["position"]
    assert diagnosis.stages["falling"] == "not reached"


def test_a_wrong_fall_is_still_seen_in_a_program_that_shifts_its_pieces():
    findings = assessed(with_faults("columns from 1", "one square stops it")).findings
    assert [each.stage for each in findings] == ["position", "falling"]


def test_squares_that_linger_are_not_blamed_on_the_fall_too():
    def lines(self, feed):
        self.box = frozenset()
        return feed.text.splitlines()

    def shape(self, name, turns):
        self.box |= StandIn.shape(self, name, turns)
        return self.box

    findings = assessed(StandIn(lines=lines, shape=shape)).findings
    assert [each.pattern for each in findings] == [Pattern.SQUARES_LINGER]


def test_later_faults_are_seen_through_earlier_ones():
    faults = ("upside down", "reads the keyboard", "columns from 1", "no clearing")
    findings = assessed(with_faults(*faults)).findings
    assert [each.stage for each in findings] == ["printing", "reading", "position", "clearing"]


def test_clearing_is_reached_in_spite_of_a_faulty_fall():
    findings = assessed(with_faults("one square stops it", "one row at a time")).findings
    assert [each.stage for each in findings] == ["falling", "clearing"]


def test_a_stage_whose_needs_are_not_met_is_not_reached():
    stages = assessed(StandIn(shape=lambda *_: None)).stages
    assert [*stages.values()] == ["passed", "failed", *["not reached"] * 5]


@pytest.mark.parametrize(
    ("written", "claims"),
    [
        (
            "GMN",
            ["B, D and H do not show in your well yet.", "Pieces do not turn yet."],
        ),
        ("N", ["B, D, G, H and M do not show in your well yet."]),
    ],
)
def test_only_the_pieces_that_are_not_written_yet_never_land(written, claims):
    def shape(self, name, _):
        return StandIn.shape(self, name, 0) if name in written else None

    assert [each.claim for each in assessed(StandIn(shape=shape)).findings] == claims


def test_a_line_that_is_played_as_another_piece_is_not_said_to_be_left_out():
    def read(self, line):
        name, turns, column = StandIn.read(self, line)
        return name if line[0].islower() else "N", turns, column

    (finding,) = assessed(StandIn(read=read)).findings
    assert finding.claim == "Only lines in lower case work."


def test_what_can_wait_comes_last():
    findings = assessed(with_faults("no lower case", "no clearing", "anticlockwise")).findings
    assert [each.stage for each in findings] == ["rotation", "clearing", "reading"]


def test_every_piece_is_not_said_while_one_is_right():
    def shape(self, name, turns):
        return StandIn.shape(self, name, turns if name == "D" else -turns)

    def place(self, piece, column):
        is_n = piece == StandIn.shape(self, "N", 0)
        return StandIn.place(self, piece, column if is_n else column - 1)

    (turned,), (shifted,) = (
        assessed(p).findings for p in (StandIn(shape=shape), StandIn(place=place))
    )
    assert turned.claim == "Each of B, G, H and M at r1 and r3 is turned anticlockwise."
    assert shifted.claim == "Each of B, D, G, H and M lands 1 column too far left."


def test_the_next_step_alone_is_examined_unless_more_is_asked_for():
    program = with_faults("one square stops it", "no clearing")
    first, whole = assessed(program, through=Step.PRINT), assessed(program)
    assert [each.step for each in first.counts] == ["print", "place", "fall"]
    assert [each.stage for each in first.findings] == ["falling"]
    assert whole.findings[0].summary == first.findings[0].summary
    assert assessed(program, through=Step.CLEAR).findings[-1].step == "clear"


@pytest.mark.parametrize(
    ("never_ends", "stage", "words"),
    [
        (lambda text: True, "reading", "even an empty one"),
        (lambda text: bool(text), "falling", "any one piece"),
        (lambda text: not text, "reading", "On an empty file"),
        (lambda text: "N" in text, "shape", "With N"),
        (lambda text: " r1 " in text, "rotation", "does not end"),
        (lambda text: text[:1].islower(), "reading", "in lower case"),
    ],
)
def test_only_a_few_runs_that_never_end_are_waited_for(never_ends, stage, words):
    waits = []

    class Endless(StandIn):
        def __call__(self, feed):
            if not never_ends(feed.text):
                return super().__call__(feed)
            waits.append(feed)
            return Outcome(b"", symptom=Symptom.HANG, cause="does not end", was_stopped=True)

    (finding,) = assessed(Endless()).findings
    assert (finding.stage, finding.symptom, words in finding.summary) == (stage, "hang", True)
    assert len(waits) <= 6


def test_a_fault_that_only_the_empty_file_shows():
    program = StandIn(lines=lambda self, feed: feed.text.splitlines() or ["N r0 c0"])
    (finding,) = assessed(program).findings
    assert (finding.stage, "With no moves" in finding.summary) == ("reading", True)
