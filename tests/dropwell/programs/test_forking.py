import sys
from contextlib import closing

import pytest

from dropwell.programs import grader
from dropwell.programs.allowance import Allowance
from dropwell.programs.compiler import compile_source, find_compiler
from dropwell.programs.forking import forking_library, run_forked
from dropwell.programs.runner import process_for
from dropwell.programs.sandbox.client import Sandbox, open_sandbox
from dropwell.programs.sanitizers import Sanitized
from dropwell.programs.sources import Source, read_source
from dropwell.source.grading import grade_program
from game.builtin import built_in_game
from game.observing.workarounds import Feed
from tests.programs import changed
from tests.support import CONFINEMENT

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]

# It prints its file's first letter and how often it has run. A digit is used as an index, and
# some other letters do more. `write` and `wait` are also the system's names.
PROGRAM = b"""#include <stdio.h>
#include <stdlib.h>
int runs, wait[3];
void write(int letter) { printf("%c %d", letter, ++runs); }
int main(int argc, char **argv) {
    int letter = fgetc(fopen(argc > 1 ? argv[1] : "tetris1.txt", "r"));
    while (letter == 'h') {}
    if (letter == 'c') abort();
    if (letter == 'k') getchar();
    if (letter == 'e') fprintf(stderr, "debugging");
    if (letter == 'l') fprintf(stderr, "%200000s", "");
    if (letter == 's') system("echo from a shell");
    write(letter);
    return letter <= '9' ? wait[letter - '0'] : letter == 'r';
}
"""
GAMES = ["pentominoes", "t-blocks"]


@pytest.fixture
def sandbox():
    with closing(open_sandbox(CONFINEMENT, find_compiler().path)) as sandbox:
        yield sandbox


def forked(sandbox, texts, game="pentominoes", seconds=10):
    compiler = find_compiler()
    program, _ = compile_source(sandbox, compiler, Source("program.c", PROGRAM), ["-w"])
    first = process_for(built_in_game(game), [program], Feed(texts[0]), seconds)
    return run_forked(sandbox.run, first, texts, forking_library(compiler))


def clean_outputs(sandbox, texts, game="pentominoes", companions=None):
    source = Source("program.c", PROGRAM, {}, companions or {})
    game, allowance = built_in_game(game), Allowance(60)
    return Sanitized(sandbox, find_compiler(), game, source, "zero", allowance).clean_outputs(
        texts, 10
    )


@pytest.mark.parametrize("game", GAMES)
def test_each_forked_run_starts_afresh_and_keeps_its_own_output(sandbox, game):
    assert [result[:3] for result in forked(sandbox, "aesb", game)] == [
        (b"a 1", "", 0),
        (b"e 1", "debugging", 0),
        (b"from a shell\ns 1", "", 0),
        (b"b 1", "", 0),
    ]


@pytest.mark.parametrize("letter", "hcr", ids=["hang", "crash", "status"])
def test_a_run_that_does_not_end_properly_ends_them_and_the_earlier_ones_are_kept(sandbox, letter):
    assert [result.output for result in forked(sandbox, f"a{letter}b", seconds=0.5)] == [b"a 1"]


@pytest.mark.parametrize("texts", ["akb", "lalalb"], ids=["keyboard", "errors that are cut"])
def test_runs_that_cannot_be_told_apart_give_nothing(sandbox, texts):
    assert forked(sandbox, texts) == []


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("companions", [{}, {"other.c": b"int other;"}], ids=["alone", "linked"])
def test_a_sanitized_build_forks_its_runs_up_to_a_bad_index(sandbox, game, companions):
    assert clean_outputs(sandbox, "a23b", game, companions) == {"a": b"a 1", "2": b"2 1"}


def marked(path, monkeypatch):
    """The grade of a pentomino program, and how many processes were started for it."""
    started, run = [], Sandbox.run
    with monkeypatch.context() as patch:
        patch.setattr(Sandbox, "run", lambda self, each: started.append(each) or run(self, each))
        settings = grader.Settings(
            built_in_game("pentominoes"), confinement=CONFINEMENT, is_marked=True
        )
        return grade_program(settings, read_source(path), find_compiler()), len(started)


@pytest.mark.parametrize(
    ("old", "new", "is_forked"),
    [
        ("            r++;", "", True),
        ("turns % 4", "turns % 2", True),
        ("r = 11; r >= 0", "r = 12; r >= 0", False),
    ],
    ids=["clearing", "rotation", "stray read"],
)
def test_forking_saves_processes_and_changes_no_grade(tmp_path, monkeypatch, old, new, is_forked):
    path = changed(tmp_path, "boxes", old, new)
    grade, processes = marked(path, monkeypatch)
    monkeypatch.setattr(grader, "forking_library", lambda compiler: b"")
    plain_grade, plain_processes = marked(path, monkeypatch)
    assert grade.findings
    assert grade == plain_grade
    assert processes < plain_processes - 100 if is_forked else processes == plain_processes
