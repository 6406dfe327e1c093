"""One right pentomino program, with its well kept in each of the ways that students keep it."""

import re
from typing import NamedTuple

_PROGRAM = r"""#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
GLOBALS
int main(int argc, char **argv) {
    const char *names = "BDGHMN", *squares[] = {
        "0102101121", "0111213031", "0001101120", "0111202130", "0211122021", "0110111221"};
    int y[5], x[5], turns, left, top, i, r, c, fits, count;
    char name;
    FILE *file = fopen(argv[argc - 1], "r");
    LOCALS
    for (r = 0; r < 12; r++)
        for (c = 0; c < 10; c++)
            AT(r, c) = BLANK;
    while (fscanf(file, " %c %*c%d %*c%d", &name, &turns, &left) == 3) {
        for (i = 0; i < 10; i++)
            (i % 2 ? x : y)[i / 2] = squares[strchr(names, toupper(name)) - names][i] - 48;
        for (turns %= 4; turns > 0; turns--) {
            for (top = i = 0; i < 5; i++)
                top = y[i] > top ? y[i] : top;
            for (i = 0; i < 5; i++)
                c = top - y[i], y[i] = x[i], x[i] = c;
        }
        for (top = -4, fits = 1; fits; top += fits) {
            for (i = 0; i < 5; i++)
                if (top + y[i] == 11 ||
                    (top + y[i] >= -1 && AT(top + y[i] + 1, left + x[i]) != BLANK))
                    fits = 0;
            DRAW
        }
        for (i = 0; i < 5; i++)
            AT(top + y[i], left + x[i]) = MARK;
        for (r = 0; r < 12; r++) {
            for (count = c = 0; c < 10; c++)
                count += AT(r, c) != BLANK;
            for (i = r; count == 10 && i >= 0; i--)
                for (c = 0; c < 10; c++)
                    AT(i, c) = i ? AT(i - 1, c) : BLANK;
        }
    }
    for (r = 0; r < 12; r++) {
        putchar('|');
        for (c = 0; c < 10; c++)
            putchar(AT(r, c) == BLANK ? ' ' : '#');
        puts("|");
    }
    puts("+----------+");
    return 0;
}
"""
_DRAWN = """for (c = 0; c < 2; c++) for (i = 0; i < 5; i++)
                if (top + y[i] >= 0) AT(top + y[i], left + x[i]) = c ? BLANK : '*';"""
_ROWS = "char **a = malloc(12 * sizeof *a); for (r = 0; r < 12; r++) a[r] = malloc(10);"
_WALLS = "char a[14][12]; memset(a, '|', sizeof a);"


class Storage(NamedTuple):
    name: str
    square: str  # with R and C
    own: str = ""  # declarations in `main`
    shared: str = ""
    marks: tuple[str, str] = "' '", "'#'"
    draw: str = ""

    @property
    def code(self):
        code = _PROGRAM.replace("DRAW", self.draw)
        code = code.replace("GLOBALS", self.shared).replace("LOCALS", self.own)
        square = self.square.replace("R", r"(\1)").replace("C", r"(\2)")
        code = re.sub(r"AT\((.*?), (.*?)\)", square, code)
        return code.replace("BLANK", self.marks[0]).replace("MARK", self.marks[1])


STORAGES = {
    "global": Storage("a", "a[R][C]", shared="char a[12][10], well[12][10];"),
    "local int": Storage("a", "a[R][C]", "int a[12][10];", marks=("0", "1")),
    "floor first": Storage("a", "a[11 - R][C]", "int a[12][10];", marks=("-1", "name")),
    "column first": Storage("a", "a[C][11 - R]", "char a[10][12];"),
    "flat": Storage("a", "a[R * 10 + C]", "char a[120];"),
    "flat with walls": Storage("a", "a[R * 12 + C + 1]", "char a[156]; memset(a, 1, 156);"),
    "spare rows": Storage("a", "a[R + 4][C]", "char a[16][10] = {{0}};", marks=("0", "1")),
    "walls": Storage("a", "a[R + 1][C + 1]", _WALLS),
    "far too large": Storage("a", "a[R][C]", shared="char a[100][100];", marks=("'.'", "'X'")),
    "struct": Storage("g.a", "g.a[R][C]", "T g;", "typedef struct { int n; char a[12][10]; } T;"),
    "structs": Storage("a", "a[R][C].on", "struct s a[12][10];", "struct s { short n, on; };"),
    "malloc": Storage("a", "a[R * 10 + C]", "int *a = calloc(120, sizeof(int));", marks=("0", "1")),
    "rows from malloc": Storage("a", "a[R][C]", _ROWS),
    "pointer to rows": Storage("a", "a[R][C]", "char (*a)[10] = malloc(120);"),
    "struct from malloc": Storage(
        "g->a", "g->a[R][C]", "struct s *g = malloc(sizeof *g);", "struct s { char a[12][10]; };"
    ),
    "falling piece drawn": Storage("a", "a[R][C]", "char a[12][10];", draw=_DRAWN),
}
