"""A link of format 3 that users may have stored. Never edit this."""
# ruff: noqa: E501
# fmt: off

from game.replay.links import open_link

LINK = "3eNoNxzEOgjAUBuAnjl7iT-eGFBCCO6O7Q9OhliY0gdbQR_AIXsVzeA7vot_2XR8-clpCTD7T513yk0nXqu2aWvXqIsXNspvAk8du51lIrQVva_QjUnReYkDIOGMP4z85IXCGS_O2RDgbcfdQ4ISuFLJqVSPFgLWC64UxUhtDdPyeCirqF9GBfsPWKTw"


def test_a_link_keeps_the_moves_after_its_bad_line():
    run = open_link(LINK)
    assert (run.name, run.caption) == ("é.txt", "Watch the wall")
    assert [(drop.line, drop.move.text) for drop in run.drops] == [(1502, "D r5 c0")]
    assert [(problem.line, problem.text) for problem in run.problems] == [(1503, "D r1 c8")]
    assert run.text.split("\n")[1504] == "H r1 c6"
