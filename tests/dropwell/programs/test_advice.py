"""Each explanation of a compiler's message, with a program that sets it off."""

from contextlib import closing

import pytest

from dropwell.programs.compiler import build, find_compiler
from dropwell.programs.compiler_advice import ADVICE
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sources import Source
from game.builtin import built_in_game

pytestmark = pytest.mark.slow


def main(body, before=""):
    return f"#include <stdio.h>\n{before}\nint main(void) {{\n{body}\nreturn 0; }}\n"


PROGRAMS = {
    "visual-studio": main('FILE *file; fopen_s(&file, "a", "r");'),
    "windows-header": main("", "#include <conio.h>"),
    "c++": main("", "#include <iostream>"),
    "header-case": main("", "#include <Stdlib.h>"),
    "no-header": main("", '#include "well.h"'),
    "semicolon": main('puts("")'),
    "slash-comment": main("// a comment"),
    "for-declaration": main('for (int i = 0; i < 2; i++) puts("");'),
    "late-declaration": main('puts(""); int a = 1; putchar(a);'),
    "no-prototype": main("putchar(toupper(1));"),
    "undeclared": main("putchar(rwo);"),
    "unused": main("int row;"),
    "unused-parameter": main("f(1);", "void f(int row) {}"),
    "no-value": main("int row; putchar(row);"),
    "conversion": main('printf("%s", 1);'),
    "signs": main('int i = getchar(); if (i < sizeof i) puts("");'),
    "no-return": main("f();", 'int f(void) { puts(""); }'),
    "no-brace": main("{"),
    "assignment": main('int a; if (a = getchar()) puts("");'),
    "no-main": "int mian(void) { return 0; }\n",
    "no-function": main("drop();", "void drop(void);"),
    "stray": main("@"),
    "variable-size": main("int n = 2; char row[n]; fgets(row, n, stdin);"),
}


@pytest.mark.parametrize("label", ADVICE)
def test_a_program_sets_off_the_advice(label):
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        source = Source("a.c", PROGRAMS[label].encode())
        built = build(sandbox.run, find_compiler(), built_in_game("pentominoes"), source)
    assert ADVICE[label].remedy in built.finding.details[0]
