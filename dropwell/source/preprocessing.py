"""A source as the compiler reads it, with everything still on the student's own line.

The compiler's preprocessor does the work. A macro that is to stay, such as `EOF`, is hidden from it
behind a prefix, and the `#include` and `#define` lines stay too.
"""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from dropwell.programs.compiler import BUILD_SECONDS, SOURCE_NAME
from dropwell.programs.program import Program
from dropwell.programs.sandbox.client import Process
from dropwell.programs.sources import Source
from dropwell.source.errors import OUR_FAULT, CannotFollowError
from dropwell.source.syntax import check_depth, parse

MOST_CHARACTERS = 250_000  # Each takes about 400 bytes while the program is copied.
_HIDDEN = "dropwell_hidden_"
_LITERAL = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_REST_OF_LINE = rf"(?:{_LITERAL}|/\*.*?\*/|\\\n|[^\n])*+"
_TOKEN = re.compile(
    rf"{_LITERAL}|/\*.*?\*/|//[^\n]*"
    rf"|^[ \t]*#[ \t]*(?:define[ \t]+(?P<macro>\w+)(?P<body>{_REST_OF_LINE})|{_REST_OF_LINE})"
    r"|(?P<name>\b[A-Za-z]\w*)|(?P<mark>[{};])",
    re.M | re.S | re.A,
)
_LINE_MARKER = re.compile(r'# (\d+) "(.*)"[ \d]*')
_STATEMENT_WORD = re.compile(r"\b(if|else|for|while|do|switch|case|break|continue|return|goto)\b")
# Old C takes a missing type for `int`: `main() {`, or `static count = 0;`.
_TYPELESS_FUNCTION = re.compile(r"\s*(static\s+)?(?=(?!static_assert)[A-Za-z]\w*\s*\(\s*[^\s*(])")
_TYPELESS_VARIABLE = re.compile(r"\s*(static|register|auto|extern|const)\s+(?=\w+\s*[=;,\[])")


def syntax_tree(program: Program, keeps_expressions: bool = False) -> Node:
    """Preprocess and parse a program, or raise CannotFollowError.

    With `keeps_expressions`, macros such as `ROWS` and `MAX(a, b)` stay as they are written, unless
    the parser needs them expanded. The tree may still have errors, which do no harm if a copy that
    is made from it builds.
    """
    text = _as_latin_1(program.source)
    headers = [code.decode("latin-1") for code in program.source.headers.values()]
    macros = [each for code in (text, *headers) for each in _TOKEN.finditer(code) if each["macro"]]
    own = {each["macro"] for each in macros}
    trees = []
    needed = {each["macro"] for each in macros if not _is_an_expression(each["body"])}
    quotes_or_joins = any("#" in re.sub(_LITERAL, "", each["body"]) for each in macros)
    choices = [needed, own] if keeps_expressions and not quotes_or_joins else [own]
    for prepared in (*(_hiding_all_but(names, text) for names in choices), text):
        trees.append(parse("".join(_with_every_type(_preprocessed(program, prepared))).encode()))
        if not trees[-1].has_error:
            return check_depth(trees[-1])
    return check_depth(trees[0])


def _as_latin_1(source: Source) -> str:
    """Return a source with one character for each byte, so that its strings print what they did."""
    code = source.text.encode() if source.is_utf_16 else source.code
    return re.sub(r"\r\n?", "\n", code.removeprefix(b"\xef\xbb\xbf").decode("latin-1"))


def _is_an_expression(body: str) -> bool:
    body = re.sub(r"^\([^)]*\)", "", body)  # The macro's parameters are no part of its body.
    return not (_STATEMENT_WORD.search(body) or parse(f"int x = ({body}\n);".encode()).has_error)


def _hiding_all_but(macros: Collection[str], text: str) -> str:
    def hide(token: re.Match[str]) -> str:
        if token["macro"] in macros:
            return f"#define {token['macro']}{_TOKEN.sub(hide, token['body'])}"
        return _HIDDEN + token[0] if token["name"] and token[0] not in macros else token[0]

    return _TOKEN.sub(hide, text)


def _preprocessed(program: Program, text: str) -> str:
    command = [program.compiler.path, "-E", "-dD", "-dI", SOURCE_NAME, "-o", "expanded"]
    files = {**program.source.headers, SOURCE_NAME: text.encode("latin-1")}
    flags = program.built.quiet_flags
    result = program.execute(Process([*command, *flags], files, BUILD_SECONDS, writes=["expanded"]))
    lines, number, file = [""] * (text.count("\n") + 1), 0, ""
    for line in result.written[0].decode("latin-1").split("\n"):
        if marker := _LINE_MARKER.fullmatch(line):
            number, file = int(marker[1]), marker[2]
            continue
        if file == SOURCE_NAME and 0 < number <= len(lines):
            lines[number - 1] += f" {line.strip()}" if lines[number - 1] else line
        number += 1
    if result.status or not any(lines):
        raise CannotFollowError(f"Dropwell could not expand this program's macros. {OUR_FAULT}")
    length = sum(map(len, lines)) + sum(map(len, program.source.headers.values()))
    if length > MOST_CHARACTERS:
        raise CannotFollowError(
            f"With its macros expanded, this program is longer than the limit of "
            f"{MOST_CHARACTERS:,} characters."
        )
    expanded = re.sub(_LITERAL, _escaped, "\n".join(lines).replace(_HIDDEN, ""))
    return expanded.encode("latin-1").decode(errors="replace") + "\n"


def _escaped(literal: re.Match[str]) -> str:
    return "".join(each if each.isascii() else f"\\{ord(each):o}" for each in literal[0])


def _with_every_type(text: str) -> Iterator[str]:
    """Yield the text in parts, with the `int` put in wherever old C lets one leave it out."""
    starts, depth, done = [(0, 0)], 0, 0
    for token in _TOKEN.finditer(text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token["mark"] or token[0].lstrip().startswith("#"):
            starts.append((token.end(), depth))
    for start, depth in starts:
        typeless = _TYPELESS_VARIABLE.match(text, start)
        if not typeless and depth == 0:
            typeless = _TYPELESS_FUNCTION.match(text, start)
        if typeless:
            yield text[done : typeless.end()] + "int "
            done = typeless.end()
    yield text[done:]
