"""A second simulator, square by square, written from the rules. It shares nothing with `game`."""

from typing import NamedTuple


class Rules(NamedTuple):
    width: int
    height: int
    clears_rows: bool
    pieces: dict


T_BLOCKS = Rules(8, 8, False, {1: ".#./###", 2: "#./##/#.", 3: ".#/##/.#", 4: "###/.#."})
PENTOMINOES = Rules(
    10,
    12,
    True,
    {
        "B": ".##/##./.#.",
        "D": ".#/.#/.#/##",
        "G": "##/##/#.",
        "H": ".#/.#/##/#.",
        "M": "..#/.##/##.",
        "N": ".#./###/.#.",
    },
)


def read_move(rules, line):
    """Return a tidy line's picture, as rows from the top, and its column."""
    fields = line.upper().split()
    if len(fields) == 2:
        return rules.pieces[int(fields[1])].split("/"), int(fields[0])
    picture = rules.pieces[fields[0]].split("/")
    for _ in range(int(fields[1][1:]) % 4):
        picture = ["".join(column) for column in zip(*reversed(picture), strict=True)]
    return picture, int(fields[2][1:])


def drop(rules, well, line):
    """Return the well after a move, as rows from the top, or None if the move is not allowed."""
    picture, column = read_move(rules, line)
    if column + len(picture[0]) > rules.width:
        return None
    rows = [["."] * rules.width for _ in picture] + [list(row) for row in well]
    squares = [
        (y, column + x)
        for y, row in enumerate(picture)
        for x, mark in enumerate(row)
        if mark == "#"
    ]
    while all(y + 1 < len(rows) and rows[y + 1][x] == "." for y, x in squares):
        squares = [(y + 1, x) for y, x in squares]
    for y, x in squares:
        rows[y][x] = "#"
    if rules.clears_rows:
        rows = [["."] * rules.width for _ in well] + [row for row in rows if "." in row]
    if any("#" in row for row in rows[: -rules.height]):
        return None
    return ["".join(row) for row in rows[-rules.height :]]


def wells(rules, lines):
    """Return the well after 0, 1, 2... drops, up to the first move that is not allowed."""
    found = [["." * rules.width] * rules.height]
    for line in lines:
        well = drop(rules, found[-1], line)
        if well is None:
            break
        found.append(well)
    return found


def output(lines):
    if len(lines[0].split()) == 3:
        rows = wells(PENTOMINOES, lines)[-1]
        return "".join(f"|{row.replace('.', ' ')}|\n" for row in rows) + "+----------+\n"
    text = ""
    for line, rows in zip(lines, wells(T_BLOCKS, lines)[1:], strict=False):
        text += "T block dropped at position {}, rotation {}:\n".format(*line.split())
        text += "".join(row.replace("#", "X") + "\n" for row in rows) + "\n"
    return text


def tidy_game(random, length, rules=PENTOMINOES):
    """Up to `length` legal moves that keep the stack low, and so clear rows."""

    def untidiness(well):
        columns = ["".join(column).lstrip(".") for column in zip(*well, strict=True)]
        return sum(len(column) ** 2 + 25 * column.count(".") for column in columns)

    lines, well = [], wells(rules, [])[0]
    while len(lines) < length:
        choices = [
            f"{piece} r{turns} c{column}"
            for piece in random.sample(list(rules.pieces), 3)
            for turns in range(4)
            for column in range(rules.width)
        ]
        results = [(after, line) for line in choices if (after := drop(rules, well, line))]
        if not results:
            break
        well, line = min(results, key=lambda result: untidiness(result[0]))
        lines.append(line)
    return lines
