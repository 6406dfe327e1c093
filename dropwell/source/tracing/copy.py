"""A copy of a C source that tells the recorder of each line, variable and array access."""

import re
from collections.abc import Callable, Collection, Iterable
from enum import IntFlag
from itertools import count
from typing import Any, NamedTuple

from tree_sitter import Node

from dropwell.source.syntax import (
    LOOPS,
    ancestors,
    declared_name,
    defined_names,
    descendants,
    has_word,
    is_statement,
    line_of,
    names_in,
    operands,
    operator_of,
    parse,
    part,
    rewritten,
    text_of,
)
from dropwell.source.tracing.counters import counters_of
from dropwell.source.types import CType, TypeKind, TypeNames, measures, pointer_to

_ALLOCATORS = ("malloc", "calloc", "realloc", "free")
_SCANNERS = ("fscanf", "sscanf", "scanf")
_SIMPLE_STATEMENTS = ("expression", "return", "break", "continue", "goto", "switch")
_TEMPORARIES = ("call_expression", "conditional_expression", "compound_literal_expression")
_NEVER_RUN = ("sizeof_expression", "array_declarator", "enumerator_list", "parameter_list")


class Use(IntFlag):
    READ = 1
    WRITE = 2


class Site(NamedTuple):
    """A place where a step begins."""

    line: int
    function: str
    loops: tuple[int, ...]  # These loops are around it in its function, outermost first.
    loop: int | None = None  # If it heads a loop, that starts at this site.
    names: tuple[str, ...] = ()  # These are in its test, or in its statement if it has no test.
    counters: tuple[str, ...] = ()  # Its loop counts with these variables.
    calls: tuple[str, ...] = ()  # These are as written, without those in any statement inside it.

    @property
    def scanner(self) -> str:
        """Return the name of the function with which it reads values, if it calls one."""
        names = (call.partition("(")[0].strip() for call in self.calls)
        return next((name for name in reversed(list(names)) if name in _SCANNERS), "")


class Variable(NamedTuple):
    name: str
    type: CType
    function: str  # It is empty for a global.
    line: int


class Access(NamedTuple):
    """A use of square brackets."""

    array: str  # This is as the student wrote it.
    use: Use
    names: tuple[tuple[str, ...], ...]  # These are the names in each index.


class TracedCopy:
    """A program's source, rewritten to log its steps.

    The log refers to `sites`, `variables` and `accesses` by index. On the `spared` lines, which the
    compiler has refused in an earlier copy, only the steps are recorded.
    """

    def __init__(self, root: Node, headers: Iterable[bytes], spared: Collection[int]) -> None:
        self._spared, self._defined = spared, set(defined_names(root))
        self.sites: list[Site] = []
        self.variables: list[Variable] = []
        self.accesses: list[Access] = []
        self._types, self._numbers = TypeNames(), count()
        self._function = ""
        self._loops: tuple[int, ...] = ()
        for header in reversed(list(headers)):
            self._types.learn(parse(header))
        self._rewriters: dict[str, Callable[[Node], str]] = {
            "function_definition": self._function_definition,
            "compound_statement": self._block,
            "declaration": self._declaration,
            "if_statement": self._if,
            "subscript_expression": self._subscript,
            "pointer_expression": self._dereference,
            "call_expression": self._call,
            **dict.fromkeys(("type_definition", "struct_specifier", "preproc_def"), self._type),
            **dict.fromkeys(LOOPS, self._loop),
            **dict.fromkeys(_NEVER_RUN, text_of),
            **{f"{word}_statement": self._statement for word in _SIMPLE_STATEMENTS},
        }
        self.text = self._rewrite(root)

    def _rewrite(self, node: Node | None) -> str:
        return self._rewriters.get(node.type, self._children)(node) if node else ""

    def _children(self, node: Node, **instead: Callable[[Node], str]) -> str:
        """Rewrite each child of a node, using the function in `instead` for some fields."""
        return rewritten(node, lambda child, field: instead.get(field, self._rewrite)(child))

    def _site(self, node: Node, **of_a_loop: Any) -> int:
        own = [each for each in node.children if not is_statement(each)]
        own = [each for each in own if each.type != "else_clause"]
        calls = (text_of(call) for each in own for call in descendants(each, "call_expression"))
        site = Site(
            line_of(node),
            self._function,
            self._loops,
            names=tuple(name for each in own for name in names_in(each)),
            calls=tuple(calls),
        )
        self.sites.append(site._replace(**of_a_loop))
        return len(self.sites) - 1

    def _begin(self, number: int, is_repeat: bool = False) -> str:
        site = self.sites[number]
        calls_out = any(call.partition("(")[0].strip() not in self._defined for call in site.calls)
        return f"\n#line {site.line}\ndropwell_step({number}, {is_repeat:d}, {calls_out:d})"

    def _step(self, node: Node) -> str:
        return f"{self._begin(self._site(node))};"

    def _test(self, condition: Node | None) -> str:
        return f"(dropwell_test(!!({self._rewrite(condition)})))" if condition else "1"

    def _type(self, node: Node) -> str:
        self._types.learn(node)
        return text_of(node)

    def _function_definition(self, node: Node) -> str:
        """Rewrite a function so that it logs its call, its parameters and its return."""
        declarator = part(node, "declarator")
        if self._function:  # This is a function inside another, which only gcc allows.
            return text_of(node)
        self._function = declared_name(declarator)
        start = (
            "int dropwell_call __attribute__((cleanup(dropwell_leave))) = "
            f"dropwell_enter({self._site(declarator)});"
        )
        if parameters := next(descendants(declarator, "parameter_list"), None):
            for parameter in operands(parameters):
                for name, ctype in self._types.declared(parameter):
                    decayed = pointer_to(ctype.inner) if ctype.kind is TypeKind.ARRAY else ctype
                    start += self._declare(parameter, name, decayed)
        head = (node.text or b"")[: part(node, "body").start_byte - node.start_byte].decode()
        text = self._scoped(f"{_on_line(node)}{head}{{{start}{self._rewrite(part(node, 'body'))}}}")
        self._function = ""
        return text

    def _block(self, node: Node) -> str:
        return self._scoped(self._children(node))

    def _scoped(self, text: str) -> str:
        """Return the text with the end of its variables' scope filled in."""
        return text.replace("DROPWELL_LAST_SITE", str(len(self.sites) - 1))

    def _statement(self, node: Node) -> str:
        is_code = self._function
        return f"{{{self._step(node)}{self._children(node)}}}" if is_code else text_of(node)

    def _if(self, node: Node) -> str:
        return f"{{{self._step(node)}{self._children(node, condition=self._test)}}}"

    def _loop(self, node: Node) -> str:
        """Make a loop log a step at its start, and a repeat before each further test."""
        condition, start = node.child_by_field_name("condition"), len(self.sites)
        head = {"loop": start, "names": names_in(condition), "counters": counters_of(node)}
        self._site(node, **head)
        first = node.child_by_field_name("initializer")
        is_declaration = first and first.type == "declaration"
        setup = self._declared(first) if first and is_declaration else f"{self._rewrite(first)};"
        is_do = node.type == "do_statement"
        again = self._site(part(node, "condition") if is_do else node, **head)
        repeat, test = self._begin(again, is_repeat=True), self._test(condition)
        update = self._rewrite(node.child_by_field_name("update")) or "0"
        self._loops += (start,)
        body = self._rewrite(part(node, "body"))
        self._loops = self._loops[:-1]
        loop = f"do {body} while ({repeat}, {test});"
        if not is_do:
            loop = f"for (; {test}; {repeat}, {update}) {body}"
        return self._scoped(f"{{{self._begin(start)};{setup}{loop}}}")

    def _declaration(self, node: Node) -> str:
        if not self._function:
            number = next(self._numbers)
            start = f"__attribute__((constructor)) static void dropwell_global{number}(void)"
            return f"{_on_line(node)}{text_of(node)}{start} {{{self._declarations(node)}}}"
        is_run = any(descendants(node, "init_declarator")) and not has_word(node, "static")
        return (self._step(node) if is_run else f"{_on_line(node)};") + self._declared(node)

    def _declared(self, node: Node) -> str:
        text = text_of(node) if has_word(node, "static") else self._children(node)
        return text + self._declarations(node)

    def _declarations(self, node: Node) -> str:
        self._types.learn(part(node, "type"))
        if has_word(node, "extern"):
            return ""
        declarators, text = node.children_by_field_name("declarator"), ""
        for declarator, (name, ctype) in zip(declarators, self._types.declared(node), strict=True):
            is_named_once = len(re.findall(rf"\b{re.escape(name)}\b", text_of(node))) == 1
            is_unset = declarator.type != "init_declarator" and is_named_once
            text += self._declare(node, name, ctype, is_unset)
        return text

    def _declare(self, node: Node, name: str, ctype: CType, is_unset: bool = False) -> str:
        if ctype.kind is TypeKind.FUNCTION or not name or line_of(node) in self._spared:
            return ""
        self.variables.append(Variable(name, ctype, self._function, line_of(node)))
        sizes = list(measures(ctype, name))
        lasts = not self._function or has_word(node, "static")
        scope = "0, -1, 0" if lasts else f"{len(self.sites)}, DROPWELL_LAST_SITE, {is_unset:d}"
        return (
            f"{{long dropwell_sizes[] = {{{', '.join(sizes)}}}; dropwell_declare("
            f"{len(self.variables) - 1}, {scope}, &{name}, {len(sizes)}, dropwell_sizes);}}"
        )

    def _call(self, node: Node) -> str:
        name = text_of(part(node, "function"))
        if name in _SCANNERS and name not in self._defined:
            return f"dropwell_scanned({self._children(node)})"
        is_watched = name in _ALLOCATORS and name not in self._defined
        return ("dropwell_" if is_watched else "") + self._children(node)

    def _subscript(self, node: Node) -> str:
        """Rewrite `a[i][j]` so that each index is checked, and the element's use is logged."""
        use = _use_of(node)
        base = node
        indexes: list[str] = []
        names: tuple[tuple[str, ...], ...] = ()
        while base.type == "subscript_expression":
            indexes.insert(0, self._rewrite(part(base, "index")))
            names, base = (names_in(part(base, "index")), *names), part(base, "argument")
        if not use or _is_temporary(base) or line_of(node) in self._spared:
            return self._rewrite(base) + "".join(f"[{index}]" for index in indexes)
        self.accesses.append(Access(" ".join(text_of(base).split()), use, names))
        access, name = len(self.accesses) - 1, f"dropwell_{next(self._numbers)}"
        # By its address, an array keeps its size.
        has_address = base.type in ("identifier", "field_expression")
        text = f"__auto_type {name} = {'&' if has_address else ''}({self._rewrite(base)});"
        text += f"long {name}i[] = {{{', '.join(f'({index})' for index in indexes)}}};"
        element = f"(*{name})" if has_address else name
        for level in range(len(indexes)):
            text += f"DROPWELL_CHECK({access}, {level}, {len(indexes)}, {name}i, {element});"
            element += f"[{name}i[{level}]]"
        return self._touched(text, f"DROPWELL_ELEMENT({element})", use)

    def _dereference(self, node: Node) -> str:
        # The parser takes `(a) * b` for a cast.
        may_be_product = node.parent and node.parent.type == "cast_expression"
        is_plain = operator_of(node) != "*" or may_be_product or line_of(node) in self._spared
        if is_plain or not (use := _use_of(node)):
            return self._children(node)
        return self._touched("", self._rewrite(part(node, "argument")), use)

    def _touched(self, setup: str, address: str, use: Use) -> str:
        name = f"dropwell_{next(self._numbers)}"
        touch = f"DROPWELL_TOUCH({use:d}, {name})"
        return f"(*({{{setup}__auto_type {name} = ({address}); {touch}; {name};}}))"


def _on_line(node: Node) -> str:
    return f"\n#line {line_of(node)}\n"


def _is_temporary(array: Node) -> bool:
    """Return whether an array is gone once its expression ends, as in `piece_of(name).rows`."""
    if array.type == "compound_literal_expression":
        return True
    while array.type == "parenthesized_expression" or operator_of(array) == ".":
        array = operands(array)[0]
        if array.type in _TEMPORARIES:
            return True
    return False


def _use_of(node: Node) -> Use:
    """Return what is done with an element, which is nothing if only its address is taken."""
    for parent in ancestors(node):
        operator = operator_of(parent)
        if parent.type == "assignment_expression" and part(parent, "left") == node:
            return Use.WRITE if operator == "=" else Use.READ | Use.WRITE
        if parent.type == "update_expression":
            return Use.READ | Use.WRITE
        if parent.type == "pointer_expression" and operator == "&":
            return Use(0)
        if parent.type != "parenthesized_expression" and operator != ".":
            break
        node = parent
    return Use.READ
