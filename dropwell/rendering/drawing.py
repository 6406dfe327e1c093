"""The filters and names that templates use."""

import base64
import colorsys
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from dropwell.programs.compiler import command_of
from dropwell.programs.compiler_messages import in_plain_words
from game import limits
from game.assessment.known.examples import smallest_example
from game.assessment.known.matcher import first_difference
from game.assessment.progress import due_now, what_is_next, what_works
from game.assessment.steps import steps_of
from game.checking.difference_boards import boards_of
from game.engine.rules import Game, Move, rotation_name, tidy_line
from game.formats.movefile import as_written
from game.replay.boards import Board, Square, shape_board
from game.replay.runs import Run, play_text
from game.wording import counted, visible

_REMEMBERED_PARTS = 2_048

HUES = [round(215 + 137.5 * colour) % 360 for colour in range(limits.PIECES)]
"""Steps of the golden angle keep any run of colours well apart."""


def with_code(message: object) -> Markup:
    """Escape a message, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(str(message)))))


def hex_colour(colour: int, lightness: float) -> str:
    """A piece's colour for an SVG file: slide programs do not all read hsl()."""
    channels = colorsys.hls_to_rgb(HUES[colour] / 360, lightness, 0.75)
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


def size_classes(board: Board) -> str:
    """In a dense board only every fifth number is shown, so that it can be large enough to read."""
    rows = len(board.sky) + len(board.well) + len(board.under)
    return f" columns-{board.width} rows-{rows}{' dense' if board.width > 16 or rows > 28 else ''}"


def data_address(text: str) -> str:
    """A download that needs no server, which keeps neither programs nor their reports."""
    return f"data:text/plain;base64,{base64.b64encode(text.encode()).decode()}"


def run_of(game: Game, moves: Sequence[Move], name: str = "") -> Run:
    return play_text(as_written(moves), game, name)


def dedented(lines: Sequence[str]) -> list[str]:
    """Lines of source without the indentation that they share."""
    return textwrap.dedent("\n".join(lines).expandtabs(4)).split("\n")


def board_filters(jinja: Environment) -> dict[str, Callable[..., Markup]]:
    """Calling a macro for each square took most of a step's time, and boards share most squares."""

    def remembered(macro: str) -> Callable[..., str]:
        def call(*arguments: object) -> str:
            return str(getattr(jinja.get_template("macros/board.html").module, macro)(*arguments))

        return lru_cache(_REMEMBERED_PARTS)(call)

    square, row_header, columns = map(remembered, ("square", "row_header", "column_numbers"))

    @lru_cache(_REMEMBERED_PARTS)
    def table_row(squares: tuple[Square, ...], number: int | None, is_current: bool) -> str:
        header = "" if number is None else row_header(number, is_current)
        return f"<tr>{header}{''.join(map(square, squares))}</tr>"

    def bodies(board: Board, is_numbered: bool) -> Markup:
        numbers = iter(board.row_numbers) if is_numbered else repeat(None)
        html = ""
        for name, rows in (("sky", board.sky), ("well", board.well), ("under", board.under)):
            lines = [
                table_row(tuple(row), number, number in board.rows)
                for row, number in zip(rows, numbers, strict=False)
            ]
            html += f'<tbody class="{name}">{"".join(lines)}</tbody>' if rows else ""
        return Markup(html)

    def footer(board: Board) -> Markup:
        return Markup(columns(board.width, tuple(board.columns), tuple(board.floor)))

    return {"bodies": bodies, "footer": footer}


def prepare(jinja: Environment) -> None:
    def board_table(*arguments: object, **options: object) -> Markup:
        """A global, since importing the macro for each frame took a tenth of the frame's time."""
        macros: Any = jinja.get_template("macros/board.html").module
        return Markup(macros.board_table(*arguments, **options))

    jinja.filters.update(board_filters(jinja))
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update(
        with_code=with_code,
        counted=counted,
        data_address=data_address,
        dedented=dedented,
        hex_colour=hex_colour,
        size_classes=size_classes,
        visible=visible,
    )
    names = (
        as_written,
        board_table,
        boards_of,
        command_of,
        due_now,
        first_difference,
        in_plain_words,
        smallest_example,
        rotation_name,
        run_of,
        shape_board,
        steps_of,
        tidy_line,
        what_is_next,
        what_works,
    )
    jinja.globals.update({each.__name__: each for each in names}, hues=HUES, limits=limits)
