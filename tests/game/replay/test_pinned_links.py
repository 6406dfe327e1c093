"""Links that were made in format 1. NEVER EDIT THIS FILE: they are in people's slides.

If a test here fails, the change that broke it is wrong. Pin links of a new kind in a new file.
"""
# ruff: noqa: E501
# fmt: off

import pytest

from app import app

# The link, its tidy moves, how its output ends, and words on its page.
PINNED = {
    "packed T blocks": (
        "1eNoLKNFNyslPzi5mKEktKcosNtQrqShhYGBjYOUQk5RhQAIA_QcIKA",
        "0 1\n5 1\n0 2\n6 3\n1 4\n4 4\n",
        "XXXXXXXX\nXXX..XXX\nXX....XX\nXXX..XXX\n\n",
        "tetris1.txt",
    ),
    "packed pentominoes with whole circles": (
        "1eNoLKEjNK8nPzczLTy1mOLwnqTQvXa-kooSBgdko8QwDEExYyM8AAA1eDF0",
        "D r1 c0\nG r1000001 c7\nN r0 c4\n",
        "|     #    |\n|#   ######|\n|#### #  ##|\n+----------+\n",
        "übung.txt",
    ),
    "packed tetrominoes": (
        "1eNoLKEktKcrPzczLTy1mYGBgZhB7wMAIZDAAAGi5BgQ",
        "I r0 c0\nZ r3 c8\nT r2 c4\n",
        "|         #|\n|     #  ##|\n|####### # |\n+----------+\n",
        "Tetrominoes",
    ),
    "as typed, with a title, a comment and a bad line": (
        "1eNoLKUjNK8nPzczLTy1mYAhPTc1WMObiSlFQKDJUSDZQUFZIy0ks4XIBcy24AE98DNM",
        "D r1 c0\n",
        "|          |\n|#         |\n|####      |\n+----------+\n",
        "Week 3\n\nd  r1 c0 # flat\nD r1 c8\n",
    ),
    "tidied": (
        "1eNoLLNFNyslPzi5mYGBgYpAFkgwAM1wDkA",
        "0 1\n5 4\n",
        "........\n.X...XXX\nXXX...X.\n\n",
        "tidied",
    ),
    "turns reduced": (
        "1eNoLKkjNK8nPzczLTy1mYGBgnMHAAABE8gWd",
        "H r3 c2\n",
        "|          |\n|  ###     |\n|    ##    |\n+----------+\n",
        "whole circles",
    ),
    "packed, with its own game": (
        "1eNoti8EKwjAQRIPgZb8ibK62J6-CH9CD91oktlsbjNmQpJb-vd3iwMCbB3ML9kP6orHRT8_9OyMsbijTps4wkXtNZcfek035kXjJ2x6tzwSBiy2Og9wjZydcpb9E4LnEWd5IX0prNSSOCKPzngaxVwT6xLIKVwjQRkc95Q6azbRo6nvYa_Cksa6NoMEOlFKHo5L8AGCUNjk",
        "1 2\n0 1\n",
        "L block dropped at position 0, rotation 1:\n@---\n@---\n@@-@\n-@@@\n\n",
        "L blocks",
    ),
    "as typed, with its own game": (
        "1eNoVjDEKgDAMAJ3zilA_IFRHNxd3NxEpNdiAbSWp-H3rdnfDLclFwhHNlCOnTGrg5aOEmnoIxGcoFS34i5zoLvnV6kUeAlhvJk-6wfwP2tZA0zBKh76rSQb0Fj6fghtP",
        "I r0 c0\nI r5 c3\n",
        "|    |\n|   #|\n|## #|\n+----+\n",
        "i r0 c0",
    ),
    "packed, with a place past 255": (
        "1eNoLyEvMTbVVCs9MSVXiKs9MKcmwNTHgykjNTM8osTXiSs5JTSwqji_KLy-2TUvMKU7lii7ITE1OLY7lcrRVUlbicgKSQIqBgYHJnpERSAEAMIMWOQ",
        "B r3 c39\nA r0 c1\n",
        "|" + " " * 39 + "#|\n| #" + " " * 37 + "#|\n+" + "-" * 40 + "+\n",
        "Wide",
    ),
}
GAME = "1eNoLyEvMTVWwVVByyc_NzMtPLVbiKs9MKckACplwZaRmpmeUAJnGXMk5qYlFxfFF-eXFQH5JUWkqF1d0QWZqcmpxLJcnyABlZSUuBiAAADHcF5M"


@pytest.mark.parametrize(("link", "moves", "ending", "words"), PINNED.values(), ids=PINNED)
def test_a_run_opens_whole(link, moves, ending, words):
    get = app.test_client().get
    assert get(f"/runs/{link}/moves.txt").text == moves
    assert get(f"/runs/{link}/output.txt").text.endswith(ending)
    assert words in get(f"/runs/{link}").text
    for query in ("step=1", "step=0&frame=1", "view=present", "view=predict", "view=embed"):
        assert 'id="board"' in get(f"/runs/{link}?{query}").text


def test_a_game_opens_whole():
    text = 'name = "Dominoes"\nwidth = 4\nheight = 3\nclears_rows = true\n\n[pieces]\nI = "##"\n'
    assert app.test_client().get(f"/games/{GAME}/game.toml").text == text
