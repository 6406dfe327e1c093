"""The filters and names that templates use."""

import base64
import colorsys
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat

from jinja2 import Environment
from markupsafe import Markup, escape

from dropwell.programs.compiler import command_of, is_old_c
from game import limits
from game.assessment.known.examples import smallest_example
from game.assessment.known.matcher import first_difference
from game.assessment.steps import steps_of, task_of
from game.checking.difference_boards import boards_of
from game.checking.pairs import Pair
from game.engine.rules import Game, Move, rotation_name, tidy_line
from game.formats.movefile import as_written
from game.replay.boards import Board, Row, shape_board
from game.replay.runs import Run, play_text
from game.wording import counted, printable, visible

_REMEMBERED_PARTS = 2_048

HUES = [round(215 + 137.5 * colour) % 360 for colour in range(limits.PIECES)]
"""Steps of the golden angle keep any run of colours well apart."""


def with_code(message: object) -> Markup:
    """Escape a message, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(str(message)))))


def marked_lines(text: str, answer: str) -> Markup:
    """Show an output with its spaces and newlines, and mark each line that the answer lacks."""
    right, html = set(answer.split("\n")), Markup()
    *lines, unended = text.replace("\0", "\\0").split("\n")
    for line in lines:
        template = Markup("{}\n" if line in right else "<mark>{}</mark>\n")
        html += template.format(visible(line))
    return html + Markup("<mark>{}</mark>").format(printable(unended)) if unended else html


def hex_colour(colour: int, lightness: float) -> str:
    """Return a piece's colour in hexadecimal, since not all slide programs read hsl() in SVG."""
    channels = colorsys.hls_to_rgb(HUES[colour] / 360, lightness, 0.75)
    return "#" + bytes(round(channel * 255) for channel in channels).hex()


def size_classes(board: Board) -> str:
    """Return the CSS classes that size a board.

    A dense board shows only every fifth number, so that the numbers can be large enough to read.
    """
    rows = len(board.sky) + len(board.well) + len(board.under)
    return f" columns-{board.width} rows-{rows}{' dense' if board.width > 16 or rows > 28 else ''}"


def data_address(text: str) -> str:
    """Return a `data:` address that downloads this text.

    The server keeps neither programs nor their reports, so it could not send them later.
    """
    return f"data:text/plain;base64,{base64.b64encode(text.encode()).decode()}"


def run_of(game: Game, moves: Sequence[Move], name: str = "") -> Run:
    return play_text(as_written(moves), game, name)


def dedented(lines: Sequence[str]) -> list[str]:
    """Return lines of source without the indentation that they share."""
    return textwrap.dedent("\n".join(lines).expandtabs(4)).split("\n")


def board_drawer(jinja: Environment) -> Callable[..., Markup]:
    """Return a function that renders a board as a table, and remembers each row.

    Boards share most rows, and calling a macro for each square would take most of a step's time.
    """

    def remembered(macro: str) -> Callable[..., str]:
        def call(*arguments: object) -> str:
            return str(getattr(jinja.get_template("macros/board.html").module, macro)(*arguments))

        return lru_cache(_REMEMBERED_PARTS)(call)

    opening, square, row_header, footer = map(
        remembered, ("opening", "square", "row_header", "column_numbers")
    )

    @lru_cache(_REMEMBERED_PARTS)
    def table_row(squares: Row, number: int | None, is_current: bool) -> str:
        header = "" if number is None else row_header(number, is_current)
        return f"<tr>{header}{''.join(map(square, squares))}</tr>"

    def board_table(board: Board, label: str, id: str = "", numbers: bool = True) -> Markup:
        """Render a board. Without `numbers` it is only a picture, which its label describes."""
        row_numbers = iter(board.row_numbers) if numbers else repeat(None)
        html = opening(id, size_classes(board), numbers, label)
        for name, rows in (("sky", board.sky), ("well", board.well), ("under", board.under)):
            lines = [
                table_row(tuple(row), number, number in board.rows)
                for row, number in zip(rows, row_numbers, strict=False)
            ]
            if rows:
                html += f'<tbody class="{name}">{"".join(lines)}</tbody>'
        if numbers:
            html += footer(board.width, tuple(board.columns), tuple(board.floor))
        return Markup(f"{html}</table>")

    return board_table


def prepare(jinja: Environment) -> None:
    # By default each template has a ChainMap over the globals, which every include would copy.
    vars(jinja)["make_globals"] = lambda _: jinja.globals
    jinja.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.filters.update(
        with_code=with_code,
        counted=counted,
        data_address=data_address,
        dedented=dedented,
        hex_colour=hex_colour,
        marked_lines=marked_lines,
        size_classes=size_classes,
        visible=visible,
    )
    names = (
        Pair,
        as_written,
        board_drawer(jinja),
        boards_of,
        command_of,
        first_difference,
        is_old_c,
        smallest_example,
        rotation_name,
        run_of,
        shape_board,
        steps_of,
        task_of,
        tidy_line,
    )
    jinja.globals.update({each.__name__: each for each in names}, hues=HUES, limits=limits)
