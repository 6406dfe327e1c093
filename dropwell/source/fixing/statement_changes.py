"""Changes that take a statement out, add one, or move one."""

from collections.abc import Iterator

from tree_sitter import Node

from dropwell.source.fixing.changes import Change, Cost, Edit, Where, replacing
from dropwell.source.fixing.expression_changes import near_copies, tests_for
from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.syntax import (
    LOOPS,
    ancestors,
    declared_name,
    descendants,
    is_statement,
    operands,
    operator_of,
    part,
    text_of,
)
from dropwell.source.types import TypeKind

_LONGEST_MOVED = 400  # A statement with more bytes is not moved.
_FARTHEST_MOVE = 3  # A statement is moved out of at most so many blocks.
_REVERSED = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}


def statement_changes(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield the changes to one statement as a whole."""
    text, parent = text_of(node), node.parent
    if not parent or node.type in ("compound_statement", "case_statement", "labeled_statement"):
        return
    yield from replacing(node, Cost.LIKELY if node.type not in LOOPS else Cost.POSSIBLE, "{}")
    yield from _additions(node, words)
    if len(text) <= _LONGEST_MOVED:
        yield from _moves(node, words)
    if node.type == "break_statement" and _loop_around(node):
        yield from replacing(node, Cost.LIKELY, "continue;")
    elif node.type in ("continue_statement", "return_statement") and _loop_around(node):
        yield from replacing(node, Cost.LIKELY, "break;", "continue;")
    elif node.type == "if_statement":
        yield from _of_if(node)
    elif node.type == "while_statement":
        yield from replacing(node, Cost.POSSIBLE, "if" + text.removeprefix("while"))
    elif node.type == "for_statement":
        yield from _reversed(node)
    elif node.type == "expression_statement" and "[" in text:
        yield from replacing(
            node, Cost.POSSIBLE, *(f"{{if ({test}) {text}}}" for test in tests_for(node, words))
        )
        for value in _assigned_values(node):
            yield from replacing(node, Cost.POSSIBLE, f"{{if ({value}) {text}}}")


def _adding(node: Node, where: Where, cost: Cost, *texts: str) -> list[Change]:
    return [Change(cost, (Edit(node, text, where),)) for text in dict.fromkeys(texts)]


def _additions(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that add a statement which beginners often forget, before or after this one."""
    siblings, numbers = _siblings(node), words.numbers_at(node)
    is_first = node == siblings[0]
    is_last = node == siblings[-1]
    loop, parent = _loop_around(node), node.parent
    assert parent
    if is_last and parent.type == "case_statement":
        yield from _adding(node, Where.AFTER, Cost.COMMON, "break;")
    elif is_last and loop:
        yield from _adding(node, Where.AFTER, Cost.POSSIBLE, "break;", "continue;")
    if is_last and loop:
        counters = [name for name in numbers if name in _header_names(node)]
        steps = (f"{name}{step};" for name in counters for step in ("++", "--"))
        yield from _adding(node, Where.AFTER, Cost.LIKELY, *steps)
    if node.type in LOOPS or is_first:
        inside = node if node.type in LOOPS else parent
        changed = [name for name in numbers if name in _changed_in(inside)]
        yield from _adding(
            node,
            Where.BEFORE,
            Cost.LIKELY,
            *(f"{n} = {v};" for n in changed for v in (0, 1, -words.game.headroom)),
        )
        variables = words.variables_at(node)
        arrays = [name for name in variables if variables[name].kind is TypeKind.ARRAY]
        fillings = (
            f"__builtin_memset({n}, {v}, sizeof {n});"
            for n in arrays
            for v in (0, ord(words.game.empty))
        )
        yield from _adding(node, Where.BEFORE, Cost.POSSIBLE, *fillings)
    if "put" in text_of(node) or "print" in text_of(node):
        wall = words.game.output.wall
        texts = ["\\n", wall, f"{wall}\\n", f"+{'-' * words.game.grid.width}+\\n"]
        for where in (Where.AFTER, Where.BEFORE):
            yield from _adding(
                node, where, Cost.POSSIBLE, *(f'printf("{each}");' for each in texts if each)
            )
    yield from _adding(node, Where.AFTER, Cost.POSSIBLE, *_unused_calls(node, words))
    if node.type == "expression_statement" and any(
        _are_alike(node, each) for each in siblings if each != node
    ):
        yield from _adding(node, Where.AFTER, Cost.POSSIBLE, *near_copies(node))


def _moves(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that move a statement past a neighbour, or out of or into a block."""
    siblings = _siblings(node)
    index = siblings.index(node)
    places = [(each, Where.BEFORE) for each in siblings[:index][-2:]]
    places += [(each, Where.AFTER) for each in siblings[index + 1 :][:2]]
    around = [each for each in ancestors(node) if each.type in (*LOOPS, "if_statement")]
    places += [
        (each, where) for each in around[:_FARTHEST_MOVE] for where in (Where.BEFORE, Where.AFTER)
    ]
    for neighbour in siblings[max(0, index - 1) : index + 3]:
        for _ in range(2):
            if neighbour != node and (inner := _body_of(neighbour)):
                places += [(inner[0], Where.BEFORE), (inner[-1], Where.AFTER)]
                neighbour = inner[0]
    for place, where in places:
        if words.is_usable_at(node, place):
            yield Change(Cost.LIKELY, (Edit(node, "{}"), Edit(place, text_of(node), where)))
    if text_of(node) == ";" and (owner := node.parent) and owner.type in (*LOOPS, "if_statement"):
        following = _siblings(owner)[_siblings(owner).index(owner) + 1 :]
        if following:  # A stray semicolon may have cut the body off.
            yield Change(Cost.COMMON, (Edit(node, text_of(following[0])), Edit(following[0], "{}")))


def _of_if(node: Node) -> Iterator[Change]:
    first, other = part(node, "consequence"), node.child_by_field_name("alternative")
    if len(text_of(node)) > 2 * _LONGEST_MOVED:
        return
    test = text_of(part(node, "condition"))
    if other:
        second = text_of(operands(other)[0])
        yield from replacing(node, Cost.POSSIBLE, f"{{if {test} {text_of(first)} {second}}}")
        yield from replacing(operands(other)[0], Cost.LIKELY, "{}")
    else:
        yield from replacing(node, Cost.LIKELY, f"while {test} {text_of(first)}")


def _reversed(loop: Node) -> Iterator[Change]:
    """Yield changes that make a loop count from its other end."""
    first, test = (loop.child_by_field_name(name) for name in ("initializer", "condition"))
    if not (first and test and operator_of(test) in _REVERSED and "=" in text_of(first)):
        return
    name, bound = map(text_of, operands(test))
    declared, _, start = text_of(first).rstrip(";").partition("=")
    word = operator_of(test)
    last = bound + {"<": " - 1", ">": " + 1"}.get(word, "")
    step = "--" if "<" in word else "++"
    header = f"for ({declared}= {last}; {name} {_REVERSED[word]} {start}; {name}{step})"
    yield from replacing(loop, Cost.LIKELY, f"{header} {text_of(part(loop, 'body'))}")


def _siblings(node: Node) -> list[Node]:
    parent = node.parent
    is_in_block = parent and parent.type in ("compound_statement", "case_statement")
    return list(filter(is_statement, operands(parent))) if parent and is_in_block else [node]


def _body_of(node: Node) -> list[Node]:
    body = node.child_by_field_name("body") or node.child_by_field_name("consequence")
    if not body or node.type == "switch_statement":
        return []
    return (
        list(filter(is_statement, operands(body))) if body.type == "compound_statement" else [body]
    )


def _loop_around(node: Node) -> Node | None:
    return next((each for each in ancestors(node) if each.type in LOOPS), None)


def _header_names(node: Node) -> set[str]:
    """Return the names in the tests of the loops around a node."""
    tests = (
        each.child_by_field_name("condition") for each in ancestors(node) if each.type in LOOPS
    )
    return {text_of(name) for test in tests if test for name in descendants(test, "identifier")}


def _changed_in(node: Node) -> set[str]:
    changes = descendants(node, "assignment_expression", "update_expression")
    return {text_of(operands(each)[0]) for each in changes}


def _assigned_values(node: Node) -> list[str]:
    values = (part(each, "right") for each in descendants(node, "assignment_expression"))
    return [text_of(each) for each in values if each.type == "subscript_expression"]


def _are_alike(one: Node, other: Node) -> bool:
    """Return whether two statements start with the same array or function."""
    first, second = (next(descendants(each, "identifier"), None) for each in (one, other))
    return one.type == other.type and text_of(first) == text_of(second) != "printf"


def _unused_calls(node: Node, words: Vocabulary) -> Iterator[str]:
    """Yield a call of each function that nothing calls, with variables named as its parameters."""
    variables = words.variables_at(node)
    for function in words.uncalled:
        declarator = part(function, "declarator")
        names = [
            declared_name(p)
            for each in descendants(declarator, "parameter_declaration")
            for p in each.children_by_field_name("declarator")
        ]
        choices = (
            [names]
            if set(names) <= set(variables)
            else [[name] for name in variables if len(names) == 1]
        )
        yield from (f"{declared_name(declarator)}({', '.join(each)});" for each in choices)
