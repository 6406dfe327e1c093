"""A link of format 4. It must open in every later release, so never edit it."""

from game.replay.links import open_link

LINK = (
    "4eNoLL9FNyslPzi5mYIg2NDcxszAwMjAx1VHyzcxLUSjJSFXISE1MSS1S0omO1YmONtIxAFJKefklqUqxsSAxAx2lm"
    "Lyi_JLEksz8PB2QhE5BfnEmiBcDhBU6-fkFxTqmSrEMDMxMd7kZmBi4GYAAAHhcIsM"
)


def test_the_header_the_bad_row_and_the_moves_keep_their_lines():
    run = open_link(LINK)
    lines = {number: line for number, line in enumerate(run.text.split("\n"), 1) if line}
    assert lines == {
        1: "# Mind the header",
        2: "rotation,note,position",
        3: "1,,0",
        4: "x,oops,5",
        1_505: "2,,3",
    }
    assert (run.tidy_text, [problem.line for problem in run.problems]) == ("0 1\n", [4])
