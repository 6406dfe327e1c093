"""The baseline: pentominoes as a competent student would write them in Python."""

import sys

WIDTH, HEIGHT = 10, 12
PICTURES = {
    "B": ".##/##./.#.",
    "D": ".#/.#/.#/##",
    "G": "##/##/#.",
    "H": ".#/.#/##/#.",
    "M": "..#/.##/##.",
    "N": ".#./###/.#.",
}
Squares = list[tuple[int, int]]


def rotations(picture: str) -> list[Squares]:
    rows, found = picture.split("/"), []
    for _ in range(4):
        numbered = enumerate(reversed(rows))
        found.append([(x, y) for y, row in numbered for x, mark in enumerate(row) if mark == "#"])
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    return found


def main(path: str) -> None:
    pieces = {letter: rotations(picture) for letter, picture in PICTURES.items()}
    well = [[False] * WIDTH for _ in range(HEIGHT + 4)]
    with open(path) as file:
        for line in file:
            letter, turns, left = line.upper().split()
            squares, column = pieces[letter][int(turns[1:]) % 4], int(left[1:])
            row = HEIGHT
            while row > 0 and not any(well[row - 1 + y][column + x] for x, y in squares):
                row -= 1
            for x, y in squares:
                well[row + y][column + x] = True
            well = [cells for cells in well if not all(cells)]
            well += [[False] * WIDTH for _ in range(HEIGHT + 4 - len(well))]
    for cells in reversed(well[:HEIGHT]):
        print("|" + "".join("#" if cell else " " for cell in cells) + "|")
    print("+" + "-" * WIDTH + "+")


if __name__ == "__main__":
    main(sys.argv[1])
