"""Every change that is worth trying on a source."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from tree_sitter import Node

from dropwell.source.fixing.changes import Change, Cost, replacing
from dropwell.source.fixing.data_changes import ENTRIES, string_changes, table_changes
from dropwell.source.fixing.expression_changes import condition_changes, expression_changes
from dropwell.source.fixing.statement_changes import statement_changes
from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.syntax import descendants, is_statement, operands, part, text_of

_MUCH_LARGER = 20  # An array that holds the moves is tried this many times as large.
_SHARE_OF_A_TABLE, _MOST_LISTED_OF_A_TABLE = 1_500, 20_000  # These count the changes to one table.


def changes_in(words: Vocabulary, lines: Collection[int] | None) -> Iterator[Change]:
    """Yield the changes that can be switched on and off in one build.

    `lines` are the lines that the failing run reaches.
    """

    def visit(node: Node, is_in_function: bool) -> Iterator[Change]:
        first, last = node.start_point[0] + 1, node.end_point[0] + 1
        if is_statement(node) and lines is not None and not any(first <= n <= last for n in lines):
            return
        if node.type == "init_declarator":
            value = part(node, "value")
            if value.type == "initializer_list" or (value.type in ENTRIES and not is_in_function):
                yield from _rationed(table_changes(value, words))
            else:
                yield from visit(value, is_in_function)
            return
        if is_in_function:
            yield from _changes_to_code(node, words)
        for child in _parts_that_run(node):
            yield from visit(child, is_in_function or node.type == "function_definition")

    return visit(words.root, False)


def _changes_to_code(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield the changes to one node inside a function, and to its test if it has one."""
    if node.type == "string_literal":
        yield from string_changes(node, words)
    elif is_statement(node):
        yield from statement_changes(node, words)
    else:
        yield from expression_changes(node, words)
    test = node.child_by_field_name("condition")
    if test and node.type != "switch_statement":
        is_in_brackets = test.type == "parenthesized_expression"
        yield from condition_changes(operands(test)[0] if is_in_brackets else test, words)


def _rationed(changes: Iterable[Change]) -> list[Change]:
    """Return a table's changes, with all but the likeliest put behind the changes to the code."""
    ordered = sorted(islice(changes, _MOST_LISTED_OF_A_TABLE), key=lambda change: change.cost)
    later = ordered[_SHARE_OF_A_TABLE : 2 * _SHARE_OF_A_TABLE]
    return ordered[:_SHARE_OF_A_TABLE] + [change._replace(cost=Cost.RARE) for change in later]


def _parts_that_run(node: Node) -> list[Node]:
    if node.type == "function_definition":
        return [part(node, "body")]
    if node.type == "declaration":
        return [each for each in operands(node) if each.type == "init_declarator"]
    if node.type == "case_statement":
        return [each for each in operands(node) if each != node.child_by_field_name("value")]
    is_fixed = node.type in (
        "sizeof_expression",
        "type_descriptor",
        "type_definition",
        "preproc_def",
        "string_literal",
    )
    return [] if is_fixed else operands(node)


def fixed_changes(words: Vocabulary) -> Iterator[Change]:
    """Yield the changes that need a build each: to a macro, an array's size or a label."""
    for node in descendants(words.root, "preproc_def", "case_statement", "array_declarator"):
        value = node.child_by_field_name("size" if node.type == "array_declarator" else "value")
        text = text_of(value)
        if value and (number := re.match(r"\d+\b", text)):
            size, rest = int(number[0]), text[number.end() :]
            others = [size + 1, size - 1] if node.type != "array_declarator" else [size + 1]
            yield from replacing(value, Cost.COMMON, *(f"{each}{rest}" for each in others))
            if node.type != "case_statement":
                grid = words.game.grid
                # The other side of the well may have been meant, or else a far larger size.
                other_side = {grid.width: grid.height, grid.height: grid.width}
                other = other_side.get(size, (size + 100) * _MUCH_LARGER)
                yield from replacing(value, Cost.POSSIBLE, f"{other}{rest}")
        elif value and re.match("'.'", text):
            game = words.game
            missing = [name for name in game.pieces if f"'{name}'" not in words.characters]
            lower = [
                name.lower() for name in game.pieces if f"'{name.lower()}'" not in words.characters
            ]
            marks = (
                [game.filled, game.empty]
                if node.type == "preproc_def"
                else missing + (lower if len(lower) == 1 else [])
            )
            yield from replacing(value, Cost.COMMON, *(f"'{mark}'{text[3:]}" for mark in marks))
