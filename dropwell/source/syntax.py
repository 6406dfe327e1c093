"""A C source as tree-sitter's syntax tree."""

import sys
from collections.abc import Callable, Iterator

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from dropwell.source.errors import OUR_FAULT, CannotFollowError

LOOPS = ("for_statement", "while_statement", "do_statement")

_C = Language(tree_sitter_c.language())
_DEEPEST = 1_000  # So many nodes can be inside each other. Each `else if` adds two.
_FRAMES_PER_NODE = 8  # The code that walks a tree is recursive.


def parse(code: bytes) -> Node:
    return Parser(_C).parse(code).root_node


def check_depth(root: Node) -> Node:
    """Make room on the stack to walk the tree, and return it.

    Raise CannotFollowError if it is too deep.
    """
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST * _FRAMES_PER_NODE))
    level = [root]
    for _ in range(_DEEPEST):
        if not (level := [child for node in level for child in node.children]):
            return root
    raise CannotFollowError(
        f"The code on line {line_of(level[0])} is nested more deeply than Dropwell can follow, "
        "as by hundreds of `else if`. That is a limit of Dropwell's."
    )


def why_no_copy(root: Node) -> str:
    """Return a sentence on why a copy that was made from this tree does not build."""
    errors = (node for node in descendants(root) if node.is_error or node.is_missing)
    if error := next(errors, None):
        return f"Dropwell cannot follow the C on line {line_of(error)}. {OUR_FAULT}"
    return f"Dropwell could not build its own copy of this program. {OUR_FAULT}"


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def part(node: Node, name: str) -> Node:
    """Return a node's child that the grammar requires."""
    child = node.child_by_field_name(name)
    assert child
    return child


def operands(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def descendants(node: Node, *types: str) -> Iterator[Node]:
    """Yield the node and all within it in the source's order, or only those of these types."""
    unvisited = [node]
    while unvisited:
        node = unvisited.pop()
        if not types or node.type in types:
            yield node
        unvisited += reversed(node.children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def inner_declarator(node: Node) -> Node | None:
    if node.type in ("parenthesized_declarator", "attributed_declarator"):
        return operands(node)[0]
    return node.child_by_field_name("declarator")


def declared_name(declarator: Node) -> str:
    """Return the name that a declarator declares, such as `well` for `*well[12]`."""
    while inner := inner_declarator(declarator):
        declarator = inner
    return "" if declarator.type.startswith("abstract") else text_of(declarator)


def defined_names(root: Node) -> Iterator[str]:
    """Yield the names of a source's own functions and globals."""
    yield from map(declared_name, descendants(root, "function_definition"))
    for node in descendants(root, "declaration"):
        is_global = node.parent and node.parent.type.startswith(("translation_unit", "preproc"))
        if is_global:
            for each in node.children_by_field_name("declarator"):
                if not (has_word(node, "extern") or any(descendants(each, "function_declarator"))):
                    yield declared_name(each)


def names_in(node: Node | None) -> tuple[str, ...]:
    """Return each identifier in a node, once."""
    return tuple(dict.fromkeys(map(text_of, descendants(node, "identifier")))) if node else ()


def has_word(declaration: Node, *words: str) -> bool:
    """Return whether a declaration has one of these keywords, such as `static`."""
    return any(text_of(child) in words for child in declaration.children)


def operator_of(node: Node) -> str:
    return text_of(node.child_by_field_name("operator"))


def is_statement(node: Node) -> bool:
    return node.type.endswith("_statement")


def rewritten(node: Node, rewrite: Callable[[Node, str], str]) -> str:
    """Return the node's text, with `rewrite` applied to each child and its field's name."""
    code = node.text or b""
    start = node.start_byte
    done = 0
    text = ""
    for index, child in enumerate(node.children):
        text += code[done : child.start_byte - start].decode()
        text += rewrite(child, node.field_name_for_child(index) or "")
        done = child.end_byte - start
    return text + code[done:].decode()
