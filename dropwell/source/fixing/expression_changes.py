"""Changes within an expression: a bound, a constant, an operator, an index or a variable."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from dropwell.source.fixing.changes import Change, Cost, Edit, edited, replacing, swapping
from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.syntax import ancestors, descendants, operands, operator_of, part, text_of
from dropwell.source.types import TypeKind

# Each operator, with those that are commonly meant instead, and those that may be.
_OPERATORS = {
    "<": ("<=", "> >= == !="), "<=": ("<", ">= > =="), ">": (">=", "< <= == !="),
    ">=": (">", "<= < =="), "==": ("!=", ">= <= < >"), "!=": ("==", "< >"),
    "+": ("-", "*"), "-": ("+", ""), "*": ("", "+ /"), "/": ("%", "*"), "%": ("/", ""),
    "&&": ("||", ""), "||": ("&&", ""), "&": ("&&", "|"), "|": ("||", "&"),
    "<<": (">>", ""), ">>": ("<<", ""), "++": ("--", ""), "--": ("++", ""),
    "+=": ("-=", "="), "-=": ("+=", "="), "=": ("", "+= -= |= &="), "|=": ("", "= &="),
    "%=": ("/=", ""), "/=": ("%=", ""),
}  # fmt: skip
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_READERS = ("scanf", "fscanf", "sscanf")
_TWINS = {
    "toupper": "tolower",
    "tolower": "toupper",
    "max": "min",
    "min": "max",
    "puts": "printf",
    "printf": "puts",
}


def expression_changes(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield the changes to one node of an expression, but not to the nodes inside it."""
    if operator := node.child_by_field_name("operator"):
        yield from _of_operator(node, operator)
    if node.type == "number_literal" and text_of(node).lstrip("-").isdigit():
        yield from _of_number(node, words)
    elif node.type == "char_literal":
        yield from of_character(node, words)
    elif node.type == "identifier":
        yield from _of_name(node, words)
    elif node.type == "field_identifier":
        yield from replacing(node, Cost.LIKELY, *words.fields[:8])
    elif node.type == "subscript_expression" and part(node, "argument").type == node.type:
        yield from swapping(part(part(node, "argument"), "index"), part(node, "index"), Cost.COMMON)
    elif node.type == "call_expression":
        yield from _of_call(node, words)
    if _is_value(node, words):
        yield from _of_value(node, words)


def condition_changes(condition: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that turn a test round, or add a missing part to it."""
    text = text_of(condition)
    yield from replacing(condition, Cost.LIKELY, f"!({text})")
    for assignment in descendants(condition, "assignment_expression"):
        yield from replacing(part(assignment, "operator"), Cost.COMMON, "==")
    if condition.type == "call_expression" and text_of(part(condition, "function")) in _READERS:
        yield from replacing(condition, Cost.COMMON, f"{text} == {len(re.findall('%[^*]', text))}")

    parts = _joined(condition)
    joiners = [operator_of(condition)] if len(parts) > 1 else ["&&", "||"]
    siblings = [each for test in parts for each in near_copies(test)]
    indexes = (part(each, "index") for each in descendants(condition, "subscript_expression"))
    bounds = [
        f"{index} {bound}"
        for index in dict.fromkeys(map(text_of, indexes))
        for bound in (">= 0", "< 0", f"< {words.game.grid.height}", f">= {words.game.grid.height}")
    ]
    for cost, tests in (
        (Cost.POSSIBLE, [*siblings, *tests_for(condition, words)]),
        (Cost.RARE, bounds),
    ):
        yield from replacing(
            condition,
            cost,
            *(f"({test}) {joiner} ({text})" for test in tests for joiner in joiners),
        )


def tests_for(place: Node, words: Vocabulary) -> list[str]:
    """Return the tests that the program makes elsewhere, and that could be made here."""
    conditions = (
        operands(part(each, "condition"))[0] for each in descendants(words.root, "if_statement")
    )
    tests = (test for each in conditions for test in _joined(each) if "[" in text_of(test))
    return list(dict.fromkeys(text_of(test) for test in tests if words.is_usable_at(test, place)))[
        :8
    ]


def near_copies(code: Node) -> Iterator[str]:
    """Yield the code with one or two of its indexes or arguments moved by one or two."""
    places = [part(each, "index") for each in descendants(code, "subscript_expression")]
    places += [each for call in descendants(code, "argument_list") for each in operands(call)]
    places = [
        each
        for each in places
        if not any(descendants(each, "subscript_expression", "string_literal"))
    ]
    if not 0 < len(places) <= 3:
        return
    for index, first in enumerate(places):
        for step in ("+ 1", "- 1", "+ 2", "- 2"):
            edit = Edit(first, f"{text_of(first)} {step}")
            yield edited(code, [edit])
            for second in places[index + 1 :]:
                for other in ("+ 1", "- 1"):
                    yield edited(code, [edit, Edit(second, f"{text_of(second)} {other}")])


def of_character(node: Node, words: Vocabulary) -> list[Change]:
    game, text = words.game, text_of(node)
    usual = [f"'{mark}'" for mark in (game.filled, game.empty, game.output.wall or "0", "\\n")]
    return replacing(
        node, Cost.COMMON, *usual, text.swapcase() if len(text) == 3 else text
    ) + replacing(
        node,
        Cost.LIKELY,
        "'0'",
        "0",
        *words.characters[:16],
        *(f"'{name}'" for name in game.pieces),
    )


def _joined(condition: Node) -> list[Node]:
    """Return the tests that `&&` and `||` join."""
    if operator_of(condition) not in ("&&", "||"):
        return [condition]
    return [test for side in operands(condition) for test in _joined(side)]


def _of_operator(node: Node, operator: Node) -> Iterator[Change]:
    """Yield changes that swap an operator, leave it out, or swap its two sides."""
    word, sides = text_of(operator), operands(node)
    if node.type in ("unary_expression", "pointer_expression"):
        if word in "!-":
            yield from replacing(node, Cost.COMMON, text_of(sides[0]))
        return
    common, possible = _OPERATORS.get(word, ("", ""))
    yield from replacing(operator, Cost.COMMON, *common.split())
    yield from replacing(operator, Cost.LIKELY, *possible.split())
    if node.type == "binary_expression":
        left, right = map(text_of, sides)
        if word == "==" and node.parent and node.parent.type == "expression_statement":
            yield from replacing(operator, Cost.COMMON, "=")
        if word not in _COMPARISONS:
            yield from replacing(node, Cost.COMMON if right == "1" else Cost.LIKELY, left)
            yield from replacing(node, Cost.LIKELY, right)
        if sides[1].type == "binary_expression" and word in "+-":  # Brackets may be missing.
            first, second = map(text_of, operands(sides[1]))
            yield from replacing(
                node, Cost.LIKELY, f"({left} {word} {first}) {operator_of(sides[1])} {second}"
            )
    if word in ("-", "%", "/") or (word == "=" and sides[1].type == sides[0].type):
        yield from swapping(sides[0], sides[1], Cost.LIKELY)
    # Perhaps only a larger or a smaller value should be assigned.
    if word == "=" and sides[1].type == "identifier":
        left, right = map(text_of, sides)
        yield from replacing(
            sides[1],
            Cost.POSSIBLE,
            *(f"({right} {sign} {left} ? {right} : {left})" for sign in "<>"),
        )


def _of_number(node: Node, words: Vocabulary) -> Iterator[Change]:
    number, grid = int(text_of(node)), words.game.grid
    yield from replacing(node, Cost.COMMON, f"({number + 1})", f"({number - 1})")
    sizes = (grid.width, grid.height, grid.width - 1, grid.height - 1)
    others = dict.fromkeys((0, 1, 4, number + 2, number - 2, -number, -words.game.headroom, *sizes))
    yield from replacing(node, Cost.LIKELY, *(f"({n})" for n in others if abs(n - number) > 1))
    yield from replacing(node, Cost.POSSIBLE, *words.numbers_at(node), *words.constants[:8])


def _of_name(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that put another variable or constant in a name's place."""
    name, variables = text_of(node), words.variables_at(node)
    if name in words.constants:
        yield from replacing(node, Cost.COMMON, *words.constants[:12])
        yield from replacing(node, Cost.POSSIBLE, *words.numbers_at(node), "0")
    elif name in variables and variables[name].kind is TypeKind.NUMBER:
        statement = next(
            each for each in ancestors(node) if each.type.endswith(("_statement", "declaration"))
        )
        near = set(map(text_of, descendants(statement, "identifier")))
        for other in words.numbers_at(node):
            yield from replacing(
                node,
                Cost.LIKELY if other in near or len(other) == len(name) else Cost.POSSIBLE,
                other,
            )
        if _is_value(node, words):
            grid = words.game.grid
            yield from replacing(
                node, Cost.POSSIBLE, *words.constants[:6], "0", str(grid.height - 1)
            )
    elif name in variables:
        yield from replacing(
            node, Cost.LIKELY, *(n for n in variables if variables[n] == variables[name])
        )


def _of_call(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that call a similar function, swap two arguments, or add a missing `&`."""
    function, arguments = part(node, "function"), operands(part(node, "arguments"))
    name = text_of(function)
    if name in _TWINS and (name not in ("min", "max") or _TWINS[name] in text_of(words.root)):
        yield from replacing(function, Cost.LIKELY, _TWINS[name])
    for one, other in pairwise(arguments):
        if "string_literal" not in (one.type, other.type):
            yield from swapping(one, other, Cost.COMMON)
    for one, other in zip(arguments, arguments[2:], strict=False):
        if one.type == other.type:
            yield from swapping(one, other, Cost.LIKELY)
    if name in _READERS:
        for argument in arguments:
            if text_of(argument) in words.numbers_at(node):
                yield from replacing(argument, Cost.COMMON, f"&{text_of(argument)}")


def _is_value(node: Node, words: Vocabulary) -> bool:
    """Return whether a node is a whole number that is read, and not just part of a sum."""
    parent = node.parent
    if not parent or operator_of(parent) in ("&", "++", "--", ".", "->", "&&", "||", "!"):
        return False
    if (
        parent.type
        in ("assignment_expression", "init_declarator", "subscript_expression", "call_expression")
        and parent.named_children[0] == node
    ):
        return False
    if node.type == "identifier":
        return text_of(node) in (*words.numbers_at(node), *words.constants)
    is_number = node.type in ("subscript_expression", "field_expression", "call_expression")
    return parent.type != "expression_statement" and (
        is_number or operator_of(node) in ("+", "-", "%")
    )


def _of_value(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that add to a value, count it from the other end, or reduce it."""
    text, game, parent = text_of(node), words.game, node.parent
    assert parent
    if operator_of(parent) not in ("+", "-"):
        yield from replacing(node, Cost.LIKELY, f"({text} + 1)", f"({text} - 1)")
        if parent.type == "subscript_expression":
            ends = (game.headroom - 1, 2, game.grid.height - 1)
            numbers = words.numbers_at(node)
            yield from replacing(node, Cost.POSSIBLE, *(f"{end} - ({text})" for end in ends))
            yield from replacing(node, Cost.RARE, *(f"{name} - 1 - ({text})" for name in numbers))
        if parent.type != "binary_expression":
            names = [*words.numbers_at(node), *words.constants[:4]]
            yield from replacing(
                node, Cost.RARE, *(f"({text} {sign} {name})" for name in names for sign in "+-")
            )
    if node.type != "binary_expression":
        yield from replacing(node, Cost.POSSIBLE, f"-{text}")
    if game.notation.counts_turns:
        upper = (
            f"({text} >= 'a' ? {text} - 32 : {text})" if node.type != "call_expression" else text
        )
        yield from replacing(
            node, Cost.POSSIBLE, f"({text}) % 4" if operator_of(node) else f"({text} % 4)", upper
        )
