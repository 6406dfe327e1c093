import base64
import random
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game import InputError
from game.builtin import built_in_game
from game.formats.decoding import decode
from game.formats.gamefile import read_game
from game.replay.links import make_link, open_link
from game.replay.runs import play_text
from tests import naive
from tests.support import DOMINOES, T_SAMPLE, each_case, long_game


def link_holding(payload):
    return "1" + base64.urlsafe_b64encode(zlib.compress(payload)).decode().rstrip("=")


@each_case("[eru]*/[tp]-*.[it][nx]*")
def test_a_link_keeps_the_text_and_its_problems(path):
    run = play_text(decode(path.read_bytes()), name="é.in")
    assert open_link(make_link(run)) == run


@pytest.mark.slow
@settings(max_examples=30)
@given(st.integers(), st.integers(0, 10**200), st.text(max_size=20))
def test_links_round_trip(seed, turns, comment):
    lines = [f"N r{turns} c0", *naive.tidy_game(random.Random(seed), 8)]
    for text in ("\n".join(lines) + "\n", "\n\n".join(lines) + f" # {comment}"):
        run = play_text(text)
        assert open_link(make_link(run)) == run


def test_a_link_carries_a_game_of_ones_own():
    run = play_text("I r0 c0\nI r6 c2\n", read_game(DOMINOES))
    assert open_link(make_link(run)) == run


@pytest.mark.parametrize("bad_line", [None, 1, 750, 1_600])
def test_a_long_untidy_file_keeps_its_line_numbers_and_problems(bad_line):
    noise = random.Random(1)
    lines = [f"{line} # {noise.random()}" for line in long_game(1_600).splitlines()]
    if bad_line:
        lines[bad_line - 1] = "D r1 c9 # " + "".join(noise.choices("abcdefgh", k=4_000))
    text = "# Watch this\nMy title\n" + "".join(line + "\n" * noise.randint(1, 3) for line in lines)
    run = play_text(text)
    link = make_link(run)
    opened = open_link(link)
    assert (link[0], len(link) < 2_000) == ("4" if bad_line else "2", True)
    moves = [
        [line.partition(" #")[0] for line in each.split("\n")[2:]] for each in (text, opened.text)
    ]
    assert "\n".join(moves[0]).strip() == "\n".join(moves[1]).strip()
    assert [drop[1:] for drop in opened.drops] == [drop[1:] for drop in run.drops]
    assert list(map(str, opened.problems)) == list(map(str, run.problems))
    assert bool(opened.problems) == bool(bad_line)
    assert (opened.caption, opened.notices) == ("Watch this", run.notices)
    assert [p.line for p in play_text(opened.text).problems] == [p.line for p in run.problems]
    assert make_link(play_text(text + "# more")) != link


def commented(lines):
    noise = random.Random(1)
    return "".join(f"{line} # {noise.random()}\n" for line in lines)


def without_comments(run):
    return [line.partition(" #")[0] for line in run.text.splitlines()]


def test_a_long_link_carries_every_bad_line():
    lines = long_game(1_200).splitlines()
    spoilt = [line.replace("r", "t") if n % 12 == 5 else line for n, line in enumerate(lines)]
    for given_lines, game in ((spoilt, None), (lines, built_in_game("t-blocks"))):
        opened = open_link(make_link(play_text(commented(given_lines), game)))
        assert (without_comments(opened), opened.missing) == (given_lines, "")


def test_a_spreadsheets_bad_row_keeps_its_header():
    noise, moves = random.Random(1), [line.split() for line in long_game(1_200).splitlines()]
    rows = [f"{column[1:]},{noise.random()},{piece},{turns[1:]}" for piece, turns, column in moves]
    text = "\n".join(["column,note,piece,turns", *rows[:600], f"x{rows[600]}", *rows[601:]])
    opened = open_link(make_link(play_text(text)))
    assert (opened.is_abridged, opened.problems) == (True, play_text(text).problems)
    assert play_text(opened.text.replace("\nx", "\n")).tidy_text == long_game(1_200)


def test_a_link_with_no_room_says_so_and_never_plays_as_if_whole(client):
    noise = random.Random(1)
    link = make_link(play_text("0 1\n" + "".join(f"{noise.random()} 1\n" for _ in range(3_000))))
    opened = open_link(link)
    mended = [line for line in opened.text.splitlines() if "." not in line]
    assert len(link) <= 7_800
    assert [problem.text for problem in play_text("\n".join(mended)).problems] == ["???"]
    for page in ("", "/share"):
        assert "This link has no room for" in client.get(f"/runs/{link}{page}").text


def test_a_long_link_keeps_an_overflow_and_a_line_that_only_the_header_makes_bad():
    noise = random.Random(1)
    padding = "".join(f"# {noise.random()}\n" for _ in range(2_000))
    for moves in ("0 2\n0 2\n0 2\n0 1", "rotation,position\n1,0\n0,1"):
        run = play_text(padding + moves)
        assert open_link(make_link(run)).problems == run.problems != ()


@pytest.mark.parametrize(
    "head",
    [b"", b"[]", b"[0,1,[],[]]", b'[0,"",[[1,2,3]],[]]', b'[0,"",[["a",-1,""]],[]]', b"[" * 99_999,
     b'[0,"",[["a",99999999999,""]],[]]', b'[0,"",[["\\ud800",2,""]],[]]', b'[0,"",{"abc":1},[]]'],
    ids=range(9),
)  # fmt: skip
def test_a_forged_numbered_link_is_refused(head):
    link = link_holding(b"Nt-blocks\0\0" + head + b"\0\0\1\1\0\1\0\0\0")
    with pytest.raises(InputError, match=r"damaged|limit"):
        open_link("2" + link[1:])


def test_huge_turn_counts_are_reduced_only_when_the_link_would_be_too_long():
    noise = random.Random(1)
    moves = map(str.split, long_game(5_000).splitlines())
    text = "".join(f"{p} r{int(r[1]) + 4 * noise.randrange(10**6)} {c}\n" for p, r, c in moves)
    opened = open_link(make_link(play_text(text)))
    assert opened.text == long_game(5_000)
    assert "turn counts" in opened.notices[0].cause


def test_a_cut_or_changed_link_never_opens_as_another_run():
    link = make_link(play_text(T_SAMPLE))
    cut = [link[:length] for length in range(len(link))]
    changed = [link[:at] + "AB"[link[at] == "A"] + link[at + 1 :] for at in range(len(link) - 1)]
    for damaged in cut + changed:
        try:
            assert open_link(damaged).text == T_SAMPLE  # deflate has a few unused bits
        except InputError as error:
            assert "damaged" in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"Tt-blocks\0\0" + b"\n" * 20_000_000, "1 MB"),
        (b"Tt-blocks\0\0" + b"\n" * 2_000_000, "1 MB"),
        (b"Tpentominoes\0\0" + long_game(5_001).encode(), "5,000 moves"),
        (b"Ppentominoes\0\0\xff\xff" + bytes(3 * 65_535), "5,000 moves"),
        (b"Ppentominoes\0\0\0\1\0\0" + b"\xff" * 1_000_000 + b"\0", "damaged"),
        (b"Ppentominoes\0\0\0\1\xff\xff\0", "damaged"),
        (b"Zt-blocks\0\0", "damaged"),
        (b"Twidth = 400\0\0", "`name` is missing"),
    ],
    ids=range(8),
)
def test_a_forged_link_meets_the_same_limits(payload, cause):
    with pytest.raises(InputError, match=cause):
        open_link(link_holding(payload))


@settings(max_examples=500)
@given(
    st.sampled_from([b"Tt-blocks\0\0", b"Ppentominoes\0x\0\0\1", b"P", b""]), st.binary(max_size=9)
)
def test_any_payload_gives_a_run_or_a_message(head, body):
    try:
        run = open_link(link_holding(head + body))
    except InputError as error:
        assert str(error).isprintable()  # noqa: PT017
    else:
        assert open_link(make_link(run)).moves == run.moves


@pytest.mark.parametrize(
    "tail",
    [b'null,[],0,"\\ud800"', b'null,{},1,""', b'null,[1],Infinity,""', b'[[0],[]],[],0,""',
     b'[[0,1],"%s"],[],0,""' % (b"a" * 99_999), b'7,[],0,""'],
    ids=range(6),
)  # fmt: skip
def test_a_forged_link_with_bad_lines_is_refused(tail):
    link = link_holding(b'Wt-blocks\0\0[0,"",[],%s]\0\0\1\1\0\1\0\0\0' % tail)
    with pytest.raises(InputError, match="damaged"):
        open_link("4" + link[1:])
