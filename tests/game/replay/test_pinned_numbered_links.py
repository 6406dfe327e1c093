"""A link of format 2 that users may have stored. Never edit this."""
# ruff: noqa: E501
# fmt: off

from game.replay.links import open_link

LINK = "2eNoljL0NwjAUBh0oWeKTawvlhwQGoIWWIkphnCfFIrEj-yFgA1ZhDvZgFowo76S740yO_WSdpyjerzXfWbRVvq2quqh3WyVPms0AHgg3PY5Sta3ka3DUwztDCnvYiA1utk8QPSxHGD9eJwejHc6EHOzRrKUq6rxRco9QwOxk1_1e8WLnOc10hAZbHgk-YCDdU0hJqeTh8fcp6IRYflaZWJRPITLxBShJOHk"


def test_a_numbered_link_opens_whole():
    run = open_link(LINK)
    assert (run.name, run.caption) == ("é.txt", "Watch the wall")
    assert [(drop.line, drop.move.text) for drop in run.drops] == [(1503, "D r5 c0"), (1505, "H r1 c6")]
    assert [(problem.line, problem.text) for problem in run.problems] == [(1506, "D r1 c8")]
    assert [(notice.line, notice.text) for notice in run.notices] == [(2, "My title")]
