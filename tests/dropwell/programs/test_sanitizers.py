import sys
from contextlib import closing

import pytest

from dropwell.programs.allowance import Allowance
from dropwell.programs.compiler import find_compiler
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sanitizers import Sanitized
from dropwell.programs.sources import Source
from game.builtin import built_in_game

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]

# It prints its file's first letter, how often it has run, and whether it found Enter pressed.
# A digit is used as an index, and `!` never ends. `write` and `wait` are also the system's names.
PROGRAM = b"""#include <stdio.h>
int runs, wait[3];
void write(int letter) { printf("%c %d %d", letter, ++runs, getchar() == '\\n'); }
int main(int argc, char **argv) {
    FILE *file = fopen(argc > 1 ? argv[1] : "tetris1.txt", "r");
    int letter = fgetc(file);
    while (letter == '!') {}
    write(letter);
    return letter <= '9' ? wait[letter - '0'] : 0;
}
"""


def clean_outputs(texts, game="pentominoes", companions=None, seconds=10):
    compiler, source = find_compiler(), Source("program.c", PROGRAM, {}, companions or {})
    with closing(open_sandbox(Confinement.IF_POSSIBLE, compiler.path)) as sandbox:
        build = Sanitized(sandbox, compiler, built_in_game(game), source, "pattern", Allowance(60))
        return build.clean_outputs(texts, seconds)


@pytest.mark.parametrize("game", ["pentominoes", "t-blocks"])
@pytest.mark.parametrize("companions", [{}, {"other.c": b"int other;"}], ids=["alone", "linked"])
def test_each_forked_run_starts_afresh_with_its_own_file(game, companions):
    outputs = clean_outputs(["a", "b", "2"], game, companions)
    assert outputs == {"a": b"a 1 1", "b": b"b 1 1", "2": b"2 1 1"}


def test_a_bad_index_ends_the_forked_runs():
    assert clean_outputs(["a", "3", "b"]) == {"a": b"a 1 1"}


def test_an_endless_loop_ends_them_and_keeps_the_earlier_ones():
    assert clean_outputs(["a", "!", "b"], seconds=0.5) == {"a": b"a 1 1"}
