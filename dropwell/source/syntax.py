"""A C source as tree-sitter's syntax tree."""

from collections.abc import Callable, Iterator

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from dropwell.programs.sources import Source
from game.errors import InputError

LOOPS = ("for_statement", "while_statement", "do_statement")

_C = Language(tree_sitter_c.language())
_DEEPEST = 200  # nodes inside each other; the code that walks a tree is recursive


class UnparsableError(InputError):
    """The parser cannot follow a source, although the compiler may."""


def parse(code: bytes) -> Node:
    return Parser(_C).parse(code).root_node


def parse_source(source: Source) -> Node:
    """The tree of the source's text in UTF-8. Raises UnparsableError."""
    root = parse("\n".join(source.lines).encode() + b"\n")
    unvisited = [(root, 0)]
    while unvisited:
        node, depth = unvisited.pop()
        if node.is_error or node.is_missing or depth > _DEEPEST:
            raise UnparsableError(
                f"Dropwell cannot follow the C on line {line_of(node)}. "
                "A macro that stands for part of a statement can cause this."
            )
        unvisited += [(child, depth + 1) for child in reversed(node.children)]
    return root


def text_of(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def part(node: Node, name: str) -> Node:
    """A child that the grammar requires."""
    child = node.child_by_field_name(name)
    assert child
    return child


def operands(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def descendants(node: Node, *types: str) -> Iterator[Node]:
    """The node and all that is in it, in the order of the source; or only those of some types."""
    unvisited = [node]
    while unvisited:
        node = unvisited.pop()
        if not types or node.type in types:
            yield node
        unvisited += reversed(node.children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def inner_declarator(node: Node) -> Node | None:
    if node.type in ("parenthesized_declarator", "attributed_declarator"):
        return operands(node)[0]
    return node.child_by_field_name("declarator")


def declared_name(declarator: Node) -> str:
    """For example `well` for `*well[12]`."""
    while inner := inner_declarator(declarator):
        declarator = inner
    return "" if declarator.type.startswith("abstract") else text_of(declarator)


def has_word(declaration: Node, *words: str) -> bool:
    """Whether it is `static`, say."""
    return any(text_of(child) in words for child in declaration.children)


def operator_of(node: Node) -> str:
    return text_of(node.child_by_field_name("operator"))


def is_statement(node: Node) -> bool:
    return node.type.endswith("_statement")


def rewritten(node: Node, rewrite: Callable[[Node, str], str]) -> str:
    """The node's text, with what `rewrite` makes of each child and the name of its field."""
    code, start, done, text = node.text or b"", node.start_byte, 0, ""
    for index, child in enumerate(node.children):
        text += code[done : child.start_byte - start].decode()
        text += rewrite(child, node.field_name_for_child(index) or "")
        done = child.end_byte - start
    return text + code[done:].decode()
