"""Each explanation of a compiler's message, with a program that sets it off."""

import os
import shutil
import subprocess
from contextlib import closing

import pytest

from dropwell.programs.compiler import build, find_compiler
from dropwell.programs.compiler_advice import advice_for, every_advice
from dropwell.programs.compiler_messages import messages_in
from dropwell.programs.pasted_code import signs_of_pasting
from dropwell.programs.sandbox.client import Confinement, open_sandbox
from dropwell.programs.sources import Source
from game.builtin import built_in_game
from tests.support import CASES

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
    "conversion": main('printf("%d", 1.5);'),
    "signs": main('int i = getchar(); if (i < sizeof i) puts("");'),
    "no-return": main("f();", 'int f(void) { puts(""); }'),
    "no-brace": main("{"),
    "assignment": main('int a; if (a = getchar()) puts("");'),
    "no-main": "int mian(void) { return 0; }\n",
    "no-function": main("drop();", "void drop(void);"),
    "stray": main("@"),
    "variable-size": main("int n = 2; char row[n]; fgets(row, n, stdin);"),
    "line-numbers": "1 int\n2 main(void)\n3 {\n4 return 0;\n5 }\n",
    "fence": "```c\n" + main(""),
    "odd-space": main("int\N{NO-BREAK SPACE}n;"),
    "odd-sign": main("return 1\N{FULLWIDTH SEMICOLON}"),
    "include": main("", "#include stdlib.h"),
    "directive": main("", "#defin SIZE 5"),
    "semicolon-inside": main("int a[SIZE];", "#define SIZE 5;"),
    "define-with-equals": main("int a[SIZE];", "#define SIZE = 5"),
    "for-semicolons": main("int n; for (n = 1, n < 5, n++) putchar(n);"),
    "array-brackets": main("int[3] a;"),
    "outside-a-function": main("", "void f(void); { }"),
    "nested-function": main("void f(void) { } f();"),
    "extra-semicolon": main("", "void f(void) { };"),
    "struct-semicolon": main("", "struct date { int day; }"),
    "empty-body": main("if (getchar());"),
    "indentation": main("if (getchar())\n  putchar(1);\n  putchar(2);"),
    "lone-else": main("if (getchar()) { } ; else putchar(1);"),
    "dangling-else": main("if (getchar()) if (getchar()) putchar(1); else putchar(2);"),
    "label-declaration": main("switch (getchar()) { case 1: int n = 1; putchar(n); }"),
    "no-bool": main("bool is_full;"),
    "unknown-type": main("string name;"),
    "conflicting-types": main("", "int f(int n); void f(void) { }"),
    "declared-twice": main("int n = 0; int n = 1;"),
    "no-type": main("", "f(int n) { return n; }"),
    "main-type": "void main(void) { }\n",
    "array-size": main("", "void f(int a[][]);"),
    "array-assigned": main("int a[2], b[2]; a = b;"),
    "late-braces": main("int a[2]; a = {1, 2};"),
    "too-many-values": main("", "int a[1] = {1, 2};"),
    "inner-braces": main("", "int a[2][2] = {1, 2, 3, 4};"),
    "bad-size": main("", "int a[-1];"),
    "not-constant": main("", "int a = 1; int b = a;"),
    "comma": main("int n = 1; putchar(a[n, 1]);", "int a[2];"),
    "not-an-array": main("a[1][1] = 2;", "int a[2];"),
    "index-type": main("char c = 1; a[c] = 2;", "int a[2];"),
    "index-outside": main("a[2] = 2;", "int a[2];"),
    "sizeof-parameter": main("", "int f(int a[2]) { return sizeof a; }"),
    "long-character": main("putchar('/n');"),
    "string-compared": main('if (a == "A") putchar(1);', "char a[2];"),
    "pointer-compared": main("if (a == 'A') putchar(1);", "char a[2];"),
    "number-from-pointer": main('putchar("A");'),
    "pointer-from-number": main("puts('A');"),
    "other-pointer": main("f(a);", "int a[2][2]; void f(int **p) { **p = 1; }"),
    "const": main("n = 2;", "const int n = 1;"),
    "local-address": main("", "int *f(void) { int a[2]; return a; }"),
    "arrow": main("p.day = 1;", "struct date { int day; } *p;"),
    "no-member": main("d.year = 1;", "struct date { int day; } d;"),
    "not-a-pointer": main("*n = 1;", "int n;"),
    "incomplete-type": main("p->day = 1;", "struct date *p;"),
    "no-ampersand": main('scanf("%d", n);', "int n;"),
    "extra-ampersand": main('printf("%d", &n);', "int n;"),
    "conversion-count": main('printf("%d %d", 1);'),
    "bad-format": main('printf("100%");'),
    "argument-count": main("putchar();"),
    "not-a-function": main("putchar(2(3));"),
    "other-type": main("putchar(2.0 % 3);"),
    "void-value": main("", "void f(void) { return 1; }"),
    "not-assignable": main("if (getchar() % 2 = 0) putchar(1);"),
    "no-effect": main("n == 0;", "int n;"),
    "chained-comparison": main("if (0 < n < m) putchar(1);", "int n, m;"),
    "brackets": main("if (a || b && c) putchar(1);", "int a, b, c;"),
    "always-true": main("if (n == n) putchar(1);", "int n;"),
    "overflow": main("", "char c = 999;"),
    "division": main("putchar(1 / 0);"),
    "fall-through": main("switch (getchar()) { case 1: putchar(1); case 2: putchar(2); }"),
    "case": main("switch (getchar()) { case 1: case 1: break; }"),
    "outside-a-loop": main("break;"),
    "open-quote": main('puts("a);'),
    "open-comment": main("/* a"),
    "escape": main('puts("\\q");'),
    "bad-number": main("putchar(2n);"),
    "last-comma": main("", "enum { A, };"),
    "newer-c": main("", "int a[2] = {[1] = 1};"),
    "no-final-newline": main("").rstrip(),
    "empty-file": "/* nothing */\n",
    "no-bracket": main("if getchar() putchar(1);"),
    "no-expression": main("putchar(int n);"),
    "gets": main("gets(a);", "char a[2];"),
}


ONLY_IN_CLANG = {"index-outside", "no-final-newline"}


def built(code, compiler="gcc"):
    with closing(open_sandbox(Confinement.NONE)) as sandbox:
        source = Source("a.c", code if isinstance(code, bytes) else code.encode())
        return build(sandbox.run, find_compiler(compiler), built_in_game("pentominoes"), source)


def messages_for(code, compiler, folder):
    """Return what the compiler says under the stricter command, or else what was pasted."""
    (folder / "a.c").write_text(code)
    command = [compiler, *built_in_game("pentominoes").build.gcc_flags, "a.c"]
    said = subprocess.run(
        command, cwd=folder, capture_output=True, env=os.environ | {"LC_ALL": "C"}
    )
    pasted = signs_of_pasting(Source("a.c", code.encode()))
    return pasted or messages_in(said.stderr.decode(errors="replace"), "a.c")


@pytest.mark.parametrize("advice", every_advice(), ids=lambda advice: advice.label)
def test_a_program_sets_off_the_advice(advice, tmp_path):
    if advice.label == "empty-brackets":  # clang says this from version 15 on.
        words = "a function declaration without a prototype is deprecated in all versions of C"
        assert advice_for(words) == advice
        return
    compiler = "clang" if advice.label in ONLY_IN_CLANG else "gcc"
    if not shutil.which(compiler):
        pytest.skip(f"Only {compiler} has this message.")
    messages = messages_for(PROGRAMS[advice.label], compiler, tmp_path)
    assert advice in [each.advice for each in messages[:2]], messages


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pasted-c/t-nbsp", "no-break space"),
        ("pasted-c/t-numbered", "each line starts with its number"),
        ("week/18-no-array-size", "Give an array each of its sizes."),
        ("week/20-assigns-an-array", "`=` cannot copy an array"),
        ("week/11-no-ampersand", "put `&` before"),
    ],
)
def test_the_first_message_names_the_cause(name, words):
    assert words in built((CASES / f"{name}.c").read_bytes()).finding.details[0]


def test_a_message_is_shown_once_with_its_lines():
    (message,) = built(main("a = b;\na = b;\na = b;", "int a[2], b[2];")).messages
    assert message.sentence.endswith("(also on lines 5 and 6).")


def test_look_alikes_in_text_and_comments_are_left_alone():
    code = main('puts("\N{NO-BREAK SPACE}"); /* \N{EM DASH} */ int unused;')
    assert signs_of_pasting(Source("a.c", code.encode())) == []
