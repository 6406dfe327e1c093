"""Which variables a loop is meant to count with."""

from collections.abc import Iterator

from tree_sitter import Node

from dropwell.source.syntax import (
    ancestors,
    declared_name,
    descendants,
    names_in,
    operands,
    text_of,
)

_SETTINGS = ("assignment_expression", "update_expression", "init_declarator")


def counters_of(loop: Node) -> tuple[str, ...]:
    """Return the names of a loop's counters.

    They are the variables in its test that it sets, or else the only one there, or else the one
    last set to a number. A bound, such as `n` in `i < n`, rightly stays the same.
    """
    test = loop.child_by_field_name("condition")
    # A test with a string in it reads the file.
    if not test or any(descendants(test, "string_literal")):
        return ()
    functions = {text_of(call.children[0]) for call in descendants(test, "call_expression")}
    tested = [name for name in names_in(test) if name not in functions]
    if own := {name for name, _ in _settings_in(loop)} & set(tested):
        return tuple(name for name in tested if name in own)
    if len(tested) == 1:
        return (tested[0],)
    function = next((each for each in ancestors(loop) if each.type == "function_definition"), loop)
    started = [
        name
        for name, setting in _settings_in(function)
        if name in tested and setting.end_byte <= loop.start_byte
        if not names_in(operands(setting)[-1])
    ]
    return tuple(started[-1:])


def _settings_in(node: Node) -> Iterator[tuple[str, Node]]:
    for each in descendants(node, *_SETTINGS):
        target = operands(each)[0]
        yield declared_name(target) if each.type == "init_declarator" else text_of(target), each
