"""The types of a program's variables. The source gives their form, and the compiler their sizes."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from dropwell.source.syntax import declared_name, descendants, inner_declarator, operands, text_of

# What `__builtin_classify_type` gives for whole numbers, and for the others.
_WHOLE_CLASSES, _REAL_CLASS = (1, 2, 3, 4), 8
_WHOLE_CODES, _REAL_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}, {4: "f", 8: "d"}


class TypeKind(Enum):
    NUMBER = auto()
    ARRAY = auto()
    POINTER = auto()
    STRUCT = auto()
    FUNCTION = auto()
    OPAQUE = auto()  # `void`, a union and `FILE` are not looked into.


class CType(NamedTuple):
    kind: TypeKind
    inner: "CType | None" = None  # This is an array's element, or what a pointer points to.
    fields: tuple[tuple[str, "CType"], ...] = ()
    is_unsigned: bool = False
    # The rest is known only once it has been measured.
    size: int = 0
    offset: int = 0  # It starts here in its struct.
    code: str = ""  # The `struct` module reads a number or a pointer by this.


_NUMBER, _OPAQUE = CType(TypeKind.NUMBER), CType(TypeKind.OPAQUE)


class TypeNames:
    """The typedefs, structs and macros that have been met so far."""

    def __init__(self) -> None:
        self._types: dict[str, CType] = {}

    def learn(self, node: Node) -> None:
        """Take note of the types and macros that a header or a declaration defines."""
        for each in descendants(node, "type_definition", "struct_specifier", "preproc_def"):
            name = text_of(each.child_by_field_name("name"))
            if each.type == "type_definition":
                self._types |= dict(self.declared(each))
            elif each.type == "preproc_def":
                value = text_of(each.child_by_field_name("value")).strip()
                self._types[name] = self._types.get(value, _NUMBER)
            elif each.child_by_field_name("body"):
                self._types[f"struct {name}"] = self._specified(each)

    def declared(self, declaration: Node) -> Iterator[tuple[str, CType]]:
        """Yield the name and type of each declarator."""
        base = self._specified(declaration.child_by_field_name("type"))
        for declarator in declaration.children_by_field_name("declarator"):
            ctype, node = base, declarator
            while inner := inner_declarator(node):
                if node.type == "pointer_declarator":
                    ctype = pointer_to(ctype)
                elif node.type == "array_declarator":
                    ctype = CType(TypeKind.ARRAY, ctype)
                elif node.type == "function_declarator":
                    ctype = CType(TypeKind.FUNCTION)
                node = inner
            yield declared_name(declarator), ctype

    def _specified(self, node: Node | None) -> CType:
        text = text_of(node)
        if not node or node.type == "union_specifier" or text == "void":
            return _OPAQUE
        if node.type == "type_identifier":
            return self._types.get(text, _OPAQUE)
        if node.type != "struct_specifier":
            return CType(
                TypeKind.NUMBER, is_unsigned=text.startswith(("unsigned", "uint", "size_t"))
            )
        if not (body := node.child_by_field_name("body")):
            return self._types.get(f"struct {text_of(node.child_by_field_name('name'))}", _OPAQUE)
        members = [
            each
            for each in operands(body)
            if each.type == "field_declaration" and "[]" not in text_of(each)
            if not any(descendants(each, "bitfield_clause"))
        ]
        return CType(
            TypeKind.STRUCT, fields=tuple(f for each in members for f in self.declared(each))
        )


def pointer_to(target: CType | None) -> CType:
    is_known = target and target.kind not in (TypeKind.OPAQUE, TypeKind.FUNCTION)
    return CType(TypeKind.POINTER, target if is_known else None)


def measures(ctype: CType, name: str) -> Iterator[str]:
    """Yield C expressions for the numbers that `measured` needs."""
    yield f"sizeof({name})"
    if ctype.kind is TypeKind.NUMBER:
        yield f"__builtin_classify_type({name})"
    if ctype.inner:
        yield from measures(ctype.inner, f"{name}[0]")
    for field, member in ctype.fields:
        yield f"__builtin_offsetof(__typeof__({name}), {field})"
        yield from measures(member, f"{name}.{field}")


def measured(ctype: CType, numbers: Iterator[int], offset: int = 0) -> CType:
    """Return the type with its sizes, which are taken from the values of `measures`."""
    kind, size, code = ctype.kind, next(numbers), ""
    if kind is TypeKind.POINTER:
        code = _WHOLE_CODES[size].upper()
    elif kind is TypeKind.NUMBER:
        sort = next(numbers)
        if sort in _WHOLE_CLASSES:
            code = _WHOLE_CODES.get(size, "")
            if ctype.is_unsigned:
                code = code.upper()
        elif sort == _REAL_CLASS:
            code = _REAL_CODES.get(size, "")
        if not code:
            kind = TypeKind.OPAQUE
    inner = ctype.inner and measured(ctype.inner, numbers)
    fields = tuple((name, measured(each, numbers, next(numbers))) for name, each in ctype.fields)
    return CType(kind, inner, fields, ctype.is_unsigned, size, offset, code)
