"""A small change to a source, and how far-fetched it is."""

from collections.abc import Iterable
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from tree_sitter import Node

from dropwell.source.syntax import line_of


class Cost(IntEnum):
    """How unlikely it is that a beginner's program needs a change. Cheaper ones are tried first."""

    COMMON = 1
    LIKELY = 2
    POSSIBLE = 3
    RARE = 4


class Where(Enum):
    INSTEAD = auto()
    BEFORE = auto()  # The text goes before the statement.
    AFTER = auto()


class Edit(NamedTuple):
    node: Node
    text: str
    where: Where = Where.INSTEAD


class Change(NamedTuple):
    cost: Cost
    edits: tuple[Edit, ...]

    @property
    def line(self) -> int:
        """Return the line of the change's first edit."""
        node, _, where = self.edits[0]
        return node.end_point[0] + 1 if where is Where.AFTER else line_of(node)


def replacing(node: Node, cost: Cost, *texts: str) -> list[Change]:
    """Return a change that replaces the node with each text that differs from its own."""
    others = (text for text in dict.fromkeys(texts) if text.encode() != node.text)
    return [Change(cost, (Edit(node, text),)) for text in others]


def swapping(one: Node, other: Node, cost: Cost) -> list[Change]:
    if one.text == other.text or one.text is None or other.text is None:
        return []
    return [Change(cost, (Edit(one, other.text.decode()), Edit(other, one.text.decode())))]


def edited(node: Node, edits: Iterable[Edit]) -> str:
    """Return a node's text with these edits made in it."""
    code = node.text or b""
    for target, text, where in sorted(edits, key=lambda edit: -edit.node.start_byte):
        start, end = target.start_byte - node.start_byte, target.end_byte - node.start_byte
        new = text.encode()
        if where is not Where.INSTEAD:
            new = new + code[start:end] if where is Where.BEFORE else code[start:end] + new
            is_in_block = target.parent and target.parent.type in (
                "compound_statement",
                "case_statement",
            )
            if not is_in_block:
                new = b"{" + new + b"}"
        code = code[:start] + new + code[end:]
    return code.decode()
