"""Each probe by itself, and then the pipeline, on programs that are Python functions."""

import pytest

from game.assessment.cases import cases_of
from game.assessment.hints import Pattern
from game.assessment.pipeline import PIPELINE, diagnose
from game.assessment.score import score
from game.assessment.stages import clearing, falling, first_move, pieces, printing, reading
from game.assessment.stages.context import Context
from game.observing.calibration import calibrate
from tests.game.stand_ins import PENTOMINOES, StandIn, with_faults


def context_of(program):
    return Context(calibrate(PENTOMINOES, program), cases_of(PENTOMINOES))


def diagnosis_of(program):
    return diagnose(calibrate(PENTOMINOES, program), cases_of(PENTOMINOES))


@pytest.mark.parametrize("row", PIPELINE, ids=lambda row: row[1].__qualname__)
def test_no_probe_finds_anything_in_a_right_program(row):
    _, probe, needs = row
    context = context_of(StandIn())
    assert all(need(context) for need in needs)
    assert list(probe(context).findings) == []


@pytest.mark.parametrize(
    ("probe", "fault", "stage", "words"),
    [
        (first_move.probe, "upside down", "printing", "printed upside down"),
        (first_move.probe, "reads the keyboard", "reading", "You read standard input"),
        (printing.probe, "no final newline", "printing", "ends in 0 newlines"),
        (reading.probe_lines, "skips line 1", "reading", "The first line is not played."),
        (
            reading.probe_spellings,
            "no lower case",
            "reading",
            "in lower case, your program crashes",
        ),
        (pieces.probe, "G lacks a square", "shape", "G at r0 has 1 square missing."),
        (pieces.probe, "anticlockwise", "rotation", "r1 and r3 is turned anticlockwise."),
        (pieces.probe, "columns from 1", "position", "Every piece lands 1 column too far left."),
        (falling.probe_pairs, "one square stops it", "falling", "sinks into the square under"),
        (falling.probe_piles, "one square stops it", "falling", "sinks into the square under"),
        (clearing.probe_rows, "no clearing", "clearing", "A full row stays"),
        (clearing.probe_rows, "one row at a time", "clearing", "only 1 of them goes"),
        (clearing.probe_long_games, "holds 100 lines", "reading", "right for 100 lines"),
    ],
)
def test_a_probe_finds_its_fault_and_so_does_the_pipeline(probe, fault, stage, words):
    context = context_of(with_faults(fault))
    for findings in (probe(context).findings, diagnosis_of(with_faults(fault)).findings):
        (finding,) = findings
        assert (finding.stage, words in finding.summary) == (stage, True), finding.summary
        assert not context.observer.passes(finding.moves)


def test_a_turn_that_stays_for_the_next_move():
    def lines(self, feed):
        self.turned = dict.fromkeys(self.game.pieces, 0)
        return feed.text.splitlines()

    def shape(self, name, turns):
        self.turned[name] += turns
        return StandIn.shape(self, name, self.turned[name])

    (finding,) = falling.probe_repeats(context_of(StandIn(lines=lines, shape=shape))).findings
    assert finding.pattern is Pattern.TURN_LINGERS


def test_every_letter_giving_one_piece_is_a_fault_of_reading():
    program = StandIn(shape=lambda self, name, turns: StandIn.shape(self, "N", turns))
    assert [each.pattern for each in diagnosis_of(program).findings] == [Pattern.SAME_PIECE]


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
    summaries = [each.summary for each in diagnosis_of(program).findings]
    assert summaries == [f"Pieces are mixed up: {swaps}."]


@pytest.mark.parametrize(("turns", "stage"), [(0, "shape"), (3, "rotation")])
def test_a_typo_in_one_rotation_is_found_at_the_stage_that_loses_the_mark(turns, stage):
    def shape(self, name, its_turns):
        squares = StandIn.shape(self, name, its_turns)
        return squares - {max(squares)} if (name, its_turns % 4) == ("M", turns) else squares

    program = StandIn(shape=shape)
    stages = score(calibrate(PENTOMINOES, program), 0)
    assert [each.stage for each in diagnosis_of(program).findings] == [stage]
    assert [name for name, each in stages.items() if each.lost] == [stage]


def test_a_column_that_is_never_used():
    program = StandIn(place=lambda self, piece, column: StandIn.place(self, piece, 0))
    summary = diagnosis_of(program).findings[0].summary
    assert summary == "Every piece lands in column 0, whatever its move says."


@pytest.mark.parametrize("shift", [-1, 2])
def test_a_piece_that_is_tested_in_one_place_and_put_in_another_is_not_blamed_on_its_fall(shift):
    def fall(self, well, piece):
        return {(x + shift, y) for x, y in StandIn.fall(self, well, piece)}

    diagnosis = diagnosis_of(StandIn(fall=fall))
    assert [each.stage for each in diagnosis.findings] == ["position"]
    assert diagnosis.stages(PENTOMINOES)["falling"] == "not reached"


def test_a_wrong_fall_is_still_seen_in_a_program_that_shifts_its_pieces():
    findings = diagnosis_of(with_faults("columns from 1", "one square stops it")).findings
    assert [each.stage for each in findings] == ["position", "falling"]


def test_squares_that_linger_are_not_blamed_on_the_fall_too():
    def lines(self, feed):
        self.box = frozenset()
        return feed.text.splitlines()

    def shape(self, name, turns):
        self.box |= StandIn.shape(self, name, turns)
        return self.box

    findings = diagnosis_of(StandIn(lines=lines, shape=shape)).findings
    assert [each.pattern for each in findings] == [Pattern.SQUARES_LINGER]


def test_later_faults_are_seen_through_earlier_ones():
    faults = ("upside down", "reads the keyboard", "columns from 1", "no clearing")
    findings = diagnosis_of(with_faults(*faults)).findings
    assert [each.stage for each in findings] == ["printing", "reading", "position", "clearing"]


def test_clearing_is_reached_in_spite_of_a_faulty_fall():
    findings = diagnosis_of(with_faults("one square stops it", "one row at a time")).findings
    assert [each.stage for each in findings] == ["falling", "clearing"]


def test_a_stage_whose_needs_are_not_met_is_not_reached():
    stages = diagnosis_of(StandIn(shape=lambda *_: None)).stages(PENTOMINOES)
    assert [*stages.values()] == ["passed", "failed", *["not reached"] * 5]


@pytest.mark.parametrize(
    ("written", "claims"),
    [
        (
            "GMN",
            ["Each of B, D and H never lands.", "Each of G and M at r1, r2 and r3 lands as r0."],
        ),
        ("N", ["Each of B, D, G, H and M never lands."]),
    ],
)
def test_only_the_pieces_that_are_not_written_yet_never_land(written, claims):
    def shape(self, name, _):
        return StandIn.shape(self, name, 0) if name in written else None

    assert [each.claim for each in diagnosis_of(StandIn(shape=shape)).findings] == claims


def test_a_line_that_is_played_as_another_piece_is_not_said_to_be_left_out():
    def read(self, line):
        name, turns, column = StandIn.read(self, line)
        return name if line[0].islower() else "N", turns, column

    (finding,) = diagnosis_of(StandIn(read=read)).findings
    assert finding.claim == "Only lines in lower case work."
