"""What a compiler's common messages mean. The tests have a program that sets off each one."""

import re

# A label, with what the message holds and the advice. The first that matches counts.
ADVICE = {
    "visual-studio": (
        r"\b(fopen|f?scanf|sscanf|f?printf|sprintf|strcpy|strcat|gets)_s\b|errno_t",
        "Functions that end in `_s` are Visual Studio's. Leave the `_s` out: write "
        '`file = fopen(name, "r")`, and give `fscanf` no size after a `%c` or `%s`.',
    ),
    "windows-header": (
        r"(?i)\b(conio|windows|stdafx|pch|dos)\.h|\b_?(getch|clrscr|kbhit)\b",
        "This is only on Windows, and the exercise needs none of it. Take it out, with any "
        "`getch()` or `clrscr()`.",
    ),
    "c++": (
        r"\b(iostream|fstream|cstdio|cstdlib|cstring|vector|stdc\+\+\.h)'?:? (No such|file not)"
        r"|'(using|namespace|cout|cin|class)'|before '&' token",
        "This is C++, and the exercise is in C. Use `<stdio.h>`, `printf` and `fscanf`.",
    ),
    "header-case": (
        r"\b\w*[A-Z]\w*\.[hH]'?:? (No such|file not)|\.H'?:? (No such|file not)",
        "Here, capitals count in a header's name. C's own are all in small letters: `<stdio.h>`.",
    ),
    "no-header": (
        r"No such file|file not found",
        "No header of that name is beside the source. Capitals count in its name.",
    ),
    "semicolon": (
        r"expected .*';'",
        "A semicolon is probably missing, on this line or the one before.",
    ),
    "slash-comment": (
        r"C\+\+ style|// comments|before '/' token",
        "Old C has no `//` comments: write `/* … */`.",
    ),
    "for-declaration": (
        r"initial declarations|declaration in for",
        "Declare the variable at the top of its block.",
    ),
    "late-declaration": (
        r"mix(ed|ing) declarations",
        "Old C wants declarations before the statements of a block.",
    ),
    "no-prototype": (
        r"implicit declaration|undeclared \w* ?function",
        "It needs an `#include`, or a prototype.",
    ),
    "undeclared": (
        r"undeclared",
        "The name is misspelt, or is not declared where this line can see it.",
    ),
    "unused": (r"unused (variable|function)|but not used", "Use it, or take it out."),
    "unused-parameter": (
        r"unused parameter",
        "Use the parameter: for example, check `argc` before you read `argv[1]`.",
    ),
    "no-value": (r"uninitiali[sz]ed", "Give the variable a value before you read it."),
    "conversion": (
        r"format '.*' expects|format specifies",
        "A `%` conversion does not match its argument.",
    ),
    "signs": (
        r"different sign",
        "One side is `int` and the other unsigned, as `strlen` and `sizeof` are.",
    ),
    "no-return": (
        r"control reaches end|does not return a value",
        "The function needs a `return` at its end.",
    ),
    "no-brace": (r"at end of input|expected '}'", "A closing brace is missing somewhere above."),
    "assignment": (
        r"assignment (used as truth|as a condition)",
        "`=` assigns. To compare, write `==`.",
    ),
    "no-main": (r"undefined reference to .main", "There is no `main` function."),
    "no-function": (
        r"undefined reference",
        "The function is declared but never written, or its name is misspelt.",
    ),
    "stray": (r"stray '", "There is a character that C does not allow, such as a curly quote."),
    "variable-size": (
        r"variable length array",
        "Old C needs a constant for an array's size: use `#define`.",
    ),
}


def label_of(message: str) -> str:
    return next((label for label, (sign, _) in ADVICE.items() if re.search(sign, message)), "")
