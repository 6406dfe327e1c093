"""The names and constants that a change can use at a place in a source."""

import re
from functools import cache
from itertools import islice

from tree_sitter import Node

from dropwell.source.syntax import ancestors, declared_name, descendants, operands, text_of
from dropwell.source.types import CType, TypeKind, TypeNames
from game.engine.rules import Game

_MOST_NAMES = 14  # Only the nearest variables are tried.


class Vocabulary:
    def __init__(self, game: Game, root: Node) -> None:
        self.game, self.root, self._types = game, root, TypeNames()
        self._types.learn(root)
        self.constants = [
            text_of(each.child_by_field_name("name"))
            for each in descendants(root, "preproc_def", "enumerator")
            if re.fullmatch(r"[^\"{;]+", text_of(each.child_by_field_name("value")) or "0")
        ]
        self.characters = list(dict.fromkeys(map(text_of, descendants(root, "char_literal"))))
        self.fields = list(dict.fromkeys(map(text_of, descendants(root, "field_identifier"))))
        called = {
            "main",
            *(text_of(each.children[0]) for each in descendants(root, "call_expression")),
        }
        self.uncalled = [
            each
            for each in descendants(root, "function_definition")
            if declared_name(each) not in called
        ]
        self.variables_at = cache(self._variables_at)

    def declared(self, declaration: Node) -> list[tuple[str, CType]]:
        return list(self._types.declared(declaration))

    def numbers_at(self, node: Node) -> list[str]:
        variables = self.variables_at(node)
        return [name for name in variables if variables[name].kind is TypeKind.NUMBER][:_MOST_NAMES]

    def is_usable_at(self, code: Node, place: Node) -> bool:
        """Return whether each variable in some code can also be seen from another place."""
        names = set(map(text_of, descendants(code, "identifier"))) & set(self.variables_at(code))
        return names <= set(self.variables_at(place))

    def _variables_at(self, node: Node) -> dict[str, CType]:
        """Return the type of each variable that is in scope at a node, innermost first."""
        found: dict[str, CType] = {}
        for scope in ancestors(node):
            declarations = [each for each in operands(scope) if each.type == "declaration"]
            if scope.type == "function_definition":
                declarations += descendants(scope.children[-2], "parameter_declaration")
            for each in declarations:
                declarators = each.children_by_field_name("declarator")
                earlier = sum(declarator.end_byte <= node.start_byte for declarator in declarators)
                for name, ctype in islice(self._types.declared(each), earlier):
                    if ctype.kind is not TypeKind.FUNCTION:
                        found.setdefault(name, ctype)
        return found
