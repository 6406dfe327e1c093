"""A beginner's program for any game, with only some of its parts written."""

from game.formats.outputs import header_line
from game.observing.samples import sample_of

PARTS = ("prints", "reads", "one piece", "every piece", "falls", "turns", "clears", "any case")


def beginner(game, *parts, at_the_top=False):
    """With "echoes", it prints each move. A piece that does not fall is put on the floor."""
    style, has = game.output, {*parts}
    by_letter, turns = game.notation.counts_turns, game.turns_clockwise
    pieces = list(game.pieces.items())[: None if "every piece" in has else 1]
    rotations = max(len(shapes) for _, shapes in pieces) if "turns" in has and not turns else 1
    table = ",\n".join(
        "    {" + ", ".join(_picture(shape) for shape in shapes[:rotations]) + "}"
        for _, shapes in pieces
    )
    places = has & {"one piece", "every piece"}
    names = "".join(name for name, _ in pieces)

    def part(is_written, code):
        return code if is_written else ""

    printing = part("prints" in has, _PRINTING % (style.wall, game.filled, game.empty, style.wall))
    if style.every_drop:
        move = sample_of(game)[0]
        header = header_line(move).replace(f"position {move.column}", "position %d")
        header = header.replace(f"rotation {move.rotation}", "rotation %d")
        printing = part(
            "prints" in has and "reads" in has, f'printf("{header}\\n", col, turns);\n'
        ) + (printing + part("prints" in has, 'printf("\\n");\n'))
    else:
        printing += part("prints" in has, f'printf("+{"-" * game.grid.width}+\\n");\n')
    is_in_loop = style.every_drop and "reads" in has
    scan = (
        '" %c r%d c%d", &piece, &turns, &col) == 3' if by_letter else '"%d %d", &col, &turns) == 2'
    )
    if "any case" in has:
        scan = scan.replace("r%d c%d", "%*c%d %*c%d")
    pick = f"turns - {game.notation.first_rotation}" if rotations > 1 else "0"
    loop = "".join([
        f"while (fscanf(moves, {scan}) {{\n",
        part("echoes" in has, 'printf("read %d %d\\n", turns, col);\n'),
        part("any case" in has, "if (piece >= 'a') piece -= 32;\n"),
        part(places, _PICKING % (len(names), len(names), pick)),
        part(places and turns and "turns" in has, _TURNING),
        part(places, _FALLING if "falls" in has else f"row = {0 if at_the_top else 'ROWS - h'};\n"),
        part(places, _PLACING),
        part("clears" in has and game.clears_rows, _CLEARING),
        part(is_in_loop, printing),
        "}\n",
    ])  # fmt: skip
    name = f'"{game.build.input_file}"' if game.build.input_file else "argv[argc - 1]"
    return "".join([
        f"#include <stdio.h>\n#define ROWS {game.grid.height}\n#define COLUMNS {game.grid.width}\n",
        "struct shape { int h, w; char rows[8][9]; } cur, old;\n",
        f'char names[] = "{names}", piece = \'{names[0]}\';\n',
        part(places, f"struct shape shapes[{len(names)}][{rotations}] = {{\n{table}\n}};\n"),
        "int well[ROWS][COLUMNS], i, j, k, h, w, row, col, turns, hit;\n",
        f"int main({'void' if game.build.input_file else 'int argc, char *argv[]'})\n{{\n",
        f'FILE *moves = fopen({name}, "r");\nif (moves == NULL) return 1;\n',
        part("reads" in has, loop),
        part(not is_in_loop, printing),
        "fclose(moves);\nreturn 0;\n}\n",
    ])  # fmt: skip


def _picture(shape):
    rows = (
        "".join(".#"[(x, y) in shape.squares] for x in range(shape.width))
        for y in reversed(range(shape.height))
    )
    return f'{{{shape.height}, {shape.width}, {{"' + '", "'.join(rows) + '"}}'


_PRINTING = """for (i = 0; i < ROWS; i++) {
    printf("%%s", "%s");
    for (j = 0; j < COLUMNS; j++)
        if (well[i][j]) putchar('%s');
        else putchar('%s');
    printf("%s\\n");
}
"""
_PICKING = """for (k = 0; k < %d && names[k] != piece; k++) {}
if (k == %d) continue;
cur = shapes[k][%s];
h = cur.h;
w = cur.w;
"""
_TURNING = """for (turns %= 4; turns > 0; turns--) {
    old = cur;
    for (i = 0; i < h; i++)
        for (j = 0; j < w; j++)
            cur.rows[j][h - 1 - i] = old.rows[i][j];
    k = h; h = w; w = k;
}
"""
_FALLING = """for (row = -h, hit = 0; !hit && row + h < ROWS; row += !hit)
    for (i = 0; i < h; i++)
        for (j = 0; j < w && col + j < COLUMNS; j++)
            if (cur.rows[i][j] == '#' && row + i + 1 >= 0 && well[row + i + 1][col + j]) hit = 1;
"""
_PLACING = """for (i = 0; i < h; i++)
    for (j = 0; j < w && col + j < COLUMNS; j++)
        if (cur.rows[i][j] == '#' && row + i >= 0) well[row + i][col + j] = 1;
"""
_CLEARING = """for (row = 0; row < ROWS; row++) {
    for (k = 0; k < COLUMNS && well[row][k]; k++) {}
    if (k == COLUMNS)
        for (i = row; i >= 0; i--)
            for (j = 0; j < COLUMNS; j++)
                well[i][j] = i ? well[i - 1][j] : 0;
}
"""
