"""One source that holds many changes. A number picks one of them as the program starts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from tree_sitter import Node

from dropwell.source.fixing.changes import Change, Edit, Where, edited
from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.syntax import (
    LOOPS,
    ancestors,
    descendants,
    is_statement,
    operands,
    rewritten,
    text_of,
)
from dropwell.source.types import CType, TypeKind

FIRST_LINE = 100_000  # A compiler's error on this line plus N is in change N.

_IS = "dropwell_change"
_PRELUDE = """extern int dropwell_change; extern long dropwell_fuel; int dropwell_out_of_fuel(void);
#define DROPWELL_ROUND (void)(--dropwell_fuel > 0 || dropwell_out_of_fuel())
#define DROPWELL_FOR(...) for (__VA_ARGS__) if (DROPWELL_ROUND, 0) {} else
"""


class SwitchableSource:
    def __init__(self, words: Vocabulary) -> None:
        self.root = words.root
        # Each entry of a table is kept with its declaration.
        self._entries: dict[Node, tuple[Node, str, CType]] = {}
        for declaration in descendants(self.root, "declaration"):
            declarators = declaration.children_by_field_name("declarator")
            is_static = declaration.parent == self.root or text_of(declaration).startswith("static")
            for each, (name, ctype) in zip(declarators, words.declared(declaration), strict=True):
                value = each.child_by_field_name("value")
                if value and (is_static or ctype.kind in (TypeKind.ARRAY, TypeKind.STRUCT)):
                    for entry, path, its_type in _entries(value, name, ctype):
                        self._entries[entry] = declaration, path, its_type
        self._units: dict[Node, Node | None] = {}

    def can_hold(self, change: Change) -> bool:
        return all(self._unit_of(edit.node) for edit in change.edits)

    def text(self, changes: Mapping[int, Change]) -> str:
        """Return the C source that holds all these changes, each behind a test of its number."""
        choices = defaultdict[tuple[Node, Where], dict[int, list[Edit]]](dict)
        for number, change in changes.items():
            for edit in change.edits:
                if unit := self._unit_of(edit.node):
                    choices[unit, edit.where].setdefault(number, []).append(edit)

        def added(node: Node, where: Where) -> str:
            options = choices.get((node, where), {})
            ifs = (_option(n, f"if ({_IS} == {n}) {{{e[0].text}}}") for n, e in options.items())
            return f"if ({_among(options)}) {{{''.join(ifs)}}}" if options else ""

        def rewrite(node: Node, field: str = "") -> str:
            text, options = rewritten(node, rewrite), choices.get((node, Where.INSTEAD), {})
            if node.type == "declaration" and options:
                return self._patched(node, text, options)
            texts = {number: edited(node, edits) for number, edits in options.items()}
            if not is_statement(node) or node.type in ("case_statement", "labeled_statement"):
                chain = "".join(_option(n, f"{_IS} == {n} ? ({new}) :") for n, new in texts.items())
                return f"({_among(texts)} ? ({chain} 0) : ({text}))" if texts else text
            if texts:
                ifs = (_option(n, f"if ({_IS} == {n}) {{{new}}}") for n, new in texts.items())
                text = f"if ({_among(texts)}) {{{''.join(ifs)}}} else {{{text}}}"
            is_body = field == "body" and node.parent and node.parent.type in LOOPS
            fuel = "DROPWELL_ROUND;" if is_body else ""
            whole = f"{fuel}{added(node, Where.BEFORE)}{text}{added(node, Where.AFTER)}"
            return f"{{{whole}}}" if texts or whole != text else text

        return _PRELUDE + rewrite(self.root)

    def _patched(self, declaration: Node, text: str, options: Mapping[int, list[Edit]]) -> str:
        """Return a table's declaration, and code that overwrites the entries that are edited.

        An initializer cannot choose its entries as the program runs.
        """
        patches = "".join(
            _option(number, f"if ({_IS} == {number}) {{{self._stores(edits)}}}")
            for number, edits in options.items()
        )
        text = re.sub(r"\bconst\b", "", text)
        if any(each.type == "function_definition" for each in ancestors(declaration)):
            return text + patches
        start = f"__attribute__((constructor)) static void dropwell_{declaration.start_byte}(void)"
        return f"{text}{start} {{{patches}}}"

    def _stores(self, edits: list[Edit]) -> str:
        """Return the statements that give each edited entry its new value."""
        stores = ""
        by_entry: defaultdict[Node, list[Edit]] = defaultdict(list)
        for edit in edits:  # An edit may be of only a part of an entry, as in `{row + 1}`.
            around = (edit.node, *ancestors(edit.node))
            by_entry[next(node for node in around if node in self._entries)].append(edit)
        for entry, its_edits in by_entry.items():
            _, path, ctype = self._entries[entry]
            value = edited(entry, its_edits)
            if ctype.kind is TypeKind.ARRAY:
                stores += f"__builtin_strncpy({path}, {value}, sizeof {path});"
            else:
                stores += f"{path} = {value};"
        return stores

    def _unit_of(self, node: Node) -> Node | None:
        """Return the smallest code around a node that can be chosen as the program runs."""
        if node not in self._units:
            parent = node.parent
            if node in self._entries:
                unit: Node | None = self._entries[node][0]
            elif is_statement(node):
                unit = node
            elif not parent or parent.type in ("initializer_list", "declaration", "case_statement"):
                unit = None
            elif parent.type in (*LOOPS, "init_declarator") or (
                parent.type == "parenthesized_expression"
                and parent.parent
                and parent.parent.child_by_field_name("condition") == parent
                and is_statement(parent.parent)
            ):
                is_run = any(each.type == "function_definition" for each in ancestors(node))
                unit = node if is_run else None
            else:
                unit = self._unit_of(parent)
            self._units[node] = unit
        return self._units[node]


def _among(numbers: Collection[int]) -> str:
    """Return a C test of whether one of these changes is switched on.

    It tests ranges, since the changes at one place mostly have consecutive numbers.
    """
    ordered = sorted(numbers)
    starts = [n for n in ordered if n - 1 not in numbers]
    ends = [n for n in ordered if n + 1 not in numbers]
    return " || ".join(f"({_IS} >= {a} && {_IS} <= {b})" for a, b in zip(starts, ends, strict=True))


def _option(number: int, code: str) -> str:
    one_line = re.sub(r"(?m)^\s*#.*", "", code).replace("\n", " ")
    one_line = re.sub(r"\bwhile\s*\(", "while (DROPWELL_ROUND, ", one_line)
    one_line = re.sub(r"\bfor\s*\(", "DROPWELL_FOR(", one_line)
    return f"\n#line {FIRST_LINE + number}\n{one_line}\n#line 1\n"


def _entries(value: Node, path: str, ctype: CType) -> Iterator[tuple[Node, str, CType]]:
    """Yield each entry of an initializer, with the expression for where it is stored."""
    if value.type != "initializer_list":
        is_whole = ctype.kind is not TypeKind.STRUCT and (
            ctype.kind is not TypeKind.ARRAY or value.type == "string_literal"
        )
        if is_whole:
            yield value, path, ctype
    elif ctype.kind is TypeKind.ARRAY and ctype.inner:
        for index, each in enumerate(operands(value)):
            yield from _entries(each, f"{path}[{index}]", ctype.inner)
    else:
        for each, (name, member) in zip(operands(value), ctype.fields, strict=False):
            yield from _entries(each, f"{path}.{name}", member)
