"""Changes to what a string or a table holds."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations

from tree_sitter import Node

from dropwell.source.fixing.changes import Change, Cost, Edit, replacing, swapping
from dropwell.source.fixing.expression_changes import of_character
from dropwell.source.fixing.vocabulary import Vocabulary
from dropwell.source.syntax import ancestors, descendants, operands, text_of
from game.engine.rules import Game, legal_moves
from game.replay.playback import answer_to

ENTRIES = ("number_literal", "char_literal", "string_literal")

_CHARACTER = re.compile(r"\\.|%[*\d]*l?.|.", re.S)
_LARGEST_PICTURE = 30  # A shape's string has at most a box of 5 by 5, with line ends.
_SCANS = (
    (r"%c", " %c"),
    (r"%1d", "%d"),
    (r"%c", "%d"),
    (r"%d", "%c"),
    (r"%i", "%d"),
    (r"%hd", "%d"),
)


def string_changes(node: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes to a string that names a file, scans, prints, or draws a shape."""
    text, game = text_of(node)[1:-1], words.game
    call = next((each for each in ancestors(node) if each.type == "call_expression"), None)
    function = text_of(call and call.children[0])
    characters = _CHARACTER.findall(text)

    def changes(cost: Cost, texts: Sequence[str]) -> list[Change]:
        return replacing(node, cost, *(f'"{each}"' for each in texts))

    def each_as(others: Sequence[str]) -> list[str]:
        places = range(len(characters))
        return [
            "".join([*characters[:n], new, *characters[n + 1 :]]) for n in places for new in others
        ]

    if function == "fopen":
        yield from changes(Cost.COMMON, ["r", game.build.input_file])
        if "argv" in words.variables_at(node):
            yield from replacing(node, Cost.LIKELY, "argv[1]")
    elif "scanf" in function:
        yield from changes(Cost.COMMON, _scanning_formats(text, game) + each_as([""]))
    elif re.search("print|puts", function):
        right = _right_texts(game)
        close = right if len(characters) <= 3 else get_close_matches(text, right, 3)
        yield from changes(
            Cost.COMMON, [*close, text + "\\n", text.replace("%s", "%c"), text.replace("%d", "%c")]
        )
        yield from changes(
            Cost.LIKELY, each_as([""]) if len(characters) <= 8 else [text.removesuffix("\\n")]
        )
    elif len(characters) <= _LARGEST_PICTURE:
        alphabet = sorted(set(characters))[:6]
        yield from changes(
            Cost.COMMON, each_as(alphabet if len(alphabet) > 1 else [*alphabet, *"#. "])
        )
        for one, other in combinations(range(len(characters)), 2):
            swapped = characters.copy()
            swapped[one], swapped[other] = swapped[other], swapped[one]
            yield from changes(Cost.LIKELY, ["".join(swapped)])


def _scanning_formats(text: str, game: Game) -> list[str]:
    """Return the formats that a beginner may have meant by this one."""
    texts = [
        text[: each.start()] + new + text[each.end() :]
        for old, new in _SCANS
        for each in re.finditer(old, text)
    ]
    any_case = re.sub(r"(?<![%*\\l])[rcRC](?= ?%)", "%*c", text)
    turned = text.translate(str.maketrans("rc", "cr")).replace("%r", "%c")
    return [*texts, any_case, turned, " " + text, re.sub(r" ?(%\*?c)", r" \1", text)]


def _right_texts(game: Game) -> list[str]:
    """Return the strings that the exercise's output is made of, as C would write them."""
    lines = answer_to(game, legal_moves(game)[:1]).splitlines()
    worded = [re.sub(r"\d+", "%d", line) for line in lines if re.search(r"[a-z]{2}|\+-", line)]
    texts = [*worded, game.output.wall, game.filled, game.empty, "", "%c"]
    return [text + end for text in texts for end in ("", "\\n")]


def table_changes(table: Node, words: Vocabulary) -> Iterator[Change]:
    """Yield changes that mend one entry of a table, or swap two entries or two rows."""
    entries = list(descendants(table, *ENTRIES))
    values = list(dict.fromkeys(text_of(each) for each in entries if each.type != "string_literal"))
    for entry in entries:
        text = text_of(entry)
        if entry.type == "string_literal":
            yield from string_changes(entry, words)
        elif len(values) == 2:
            yield from replacing(entry, Cost.COMMON, *values)
        elif entry.type == "char_literal":
            yield from of_character(entry, words)
        elif text.lstrip("-").isdigit():
            yield from replacing(entry, Cost.COMMON, str(int(text) + 1), str(int(text) - 1))
            yield from replacing(entry, Cost.LIKELY, *values[:8])
    for group in descendants(table, "initializer_list"):
        inside = list(descendants(group, *ENTRIES))
        is_picture = len(inside) <= _LARGEST_PICTURE
        if is_picture and (
            group == table
            or len(list(descendants(group.parent or group, *ENTRIES))) > _LARGEST_PICTURE
        ):
            for one, other in combinations(inside, 2):
                yield from swapping(one, other, Cost.LIKELY if len(values) <= 2 else Cost.POSSIBLE)
        rows = [list(descendants(row, *ENTRIES)) for row in operands(group)]
        for first, second in combinations(rows[:8], 2):
            if len(first) == len(second) > 1 or (len(first) == len(second) == 1 and not is_picture):
                pairs = [*zip(first, second, strict=True), *zip(second, first, strict=True)]
                edits = tuple(Edit(a, text_of(b)) for a, b in pairs if a.text != b.text)
                if edits:
                    yield Change(Cost.LIKELY, edits)
