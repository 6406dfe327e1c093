"""What a compiler's common messages mean. The tests have a program that sets off each one."""

import re
from typing import NamedTuple


class Advice(NamedTuple):
    found: str  # what the compiler found, with none of the student's words
    sign: str  # a pattern in its message
    remedy: str


# By label. The first that matches counts.
ADVICE = {
    "visual-studio": Advice(
        "a function that only Visual Studio has",
        r"\b(fopen|f?scanf|sscanf|f?printf|sprintf|strcpy|strcat|gets)_s\b|errno_t",
        "Functions that end in `_s` are Visual Studio's. Leave the `_s` out: write "
        '`file = fopen(name, "r")`, and give `fscanf` no size after a `%c` or `%s`.',
    ),
    "windows-header": Advice(
        "a header or function that only Windows has",
        r"(?i)\b(conio|windows|stdafx|pch|dos)\.h|\b_?(getch|clrscr|kbhit)\b",
        "This is only on Windows, and the exercise needs none of it. Take it out, with any "
        "`getch()` or `clrscr()`.",
    ),
    "c++": Advice(
        "C++",
        r"\b(iostream|fstream|cstdio|cstdlib|cstring|vector|stdc\+\+\.h)'?:? (No such|file not)"
        r"|'(using|namespace|cout|cin|class)'|before '&' token",
        "This is C++, and the exercise is in C. Use `<stdio.h>`, `printf` and `fscanf`.",
    ),
    "header-case": Advice(
        "a header that is not there, with capitals in its name",
        r"\b\w*[A-Z]\w*\.[hH]'?:? (No such|file not)|\.H'?:? (No such|file not)",
        "Here, capitals count in a header's name. C's own are all in small letters: `<stdio.h>`.",
    ),
    "no-header": Advice(
        "a header that is not there",
        r"No such file|file not found",
        "No header of that name is beside the source. Capitals count in its name.",
    ),
    "semicolon": Advice(
        "a missing semicolon",
        r"expected .*';'",
        "A semicolon is probably missing, on this line or the one before.",
    ),
    "slash-comment": Advice(
        "a `//` comment",
        r"C\+\+ style|// comments|before '/' token",
        "Old C has no `//` comments: write `/* … */`.",
    ),
    "for-declaration": Advice(
        "a declaration inside `for (…)`",
        r"initial declarations|declaration in for",
        "Declare the variable at the top of its block.",
    ),
    "late-declaration": Advice(
        "a declaration after a statement",
        r"mix(ed|ing) declarations",
        "Old C wants declarations before the statements of a block.",
    ),
    "no-prototype": Advice(
        "a call of a function that is not declared",
        r"implicit declaration|undeclared \w* ?function",
        "It needs an `#include`, or a prototype.",
    ),
    "undeclared": Advice(
        "a name that is not declared",
        r"undeclared",
        "The name is misspelt, or is not declared where this line can see it.",
    ),
    "unused": Advice(
        "an unused variable or function",
        r"unused (variable|function)|but not used",
        "Use it, or take it out.",
    ),
    "unused-parameter": Advice(
        "an unused parameter",
        r"unused parameter",
        "Use the parameter: for example, check `argc` before you read `argv[1]`.",
    ),
    "no-value": Advice(
        "a variable that may have no value",
        r"uninitiali[sz]ed",
        "Give the variable a value before you read it.",
    ),
    "conversion": Advice(
        "a `%` that does not fit its argument",
        r"format '.*' expects|format specifies",
        "A `%` conversion does not match its argument.",
    ),
    "signs": Advice(
        "a signed and an unsigned number together",
        r"different sign",
        "One side is `int` and the other unsigned, as `strlen` and `sizeof` are.",
    ),
    "no-return": Advice(
        "a function that returns no value",
        r"control reaches end|does not return a value",
        "The function needs a `return` at its end.",
    ),
    "no-brace": Advice(
        "a block that never ends",
        r"at end of input|expected '}'",
        "A closing brace is missing somewhere above.",
    ),
    "assignment": Advice(
        "an assignment in a test",
        r"assignment (used as truth|as a condition)",
        "`=` assigns. To compare, write `==`.",
    ),
    "no-main": Advice("no `main`", r"undefined reference to .main", "There is no `main` function."),
    "no-function": Advice(
        "a function that is not there",
        r"undefined reference",
        "The function is declared but never written, or its name is misspelt.",
    ),
    "stray": Advice(
        "a stray character",
        r"stray '",
        "There is a character that C does not allow, such as a curly quote.",
    ),
    "variable-size": Advice(
        "an array whose size is a variable",
        r"variable length array",
        "Old C needs a constant for an array's size: use `#define`.",
    ),
}


def label_of(message: str) -> str:
    return next((label for label, each in ADVICE.items() if re.search(each.sign, message)), "")
