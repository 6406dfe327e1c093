/* Every rotation is written out, as the numbers of its squares in a 4 by 4 box. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define W 10
#define H 12

int table[6][4][5] = {
    {{1, 2, 4, 5, 9}, {1, 4, 5, 6, 10}, {1, 5, 6, 8, 9}, {0, 4, 5, 6, 9}},
    {{1, 5, 9, 12, 13}, {0, 4, 5, 6, 7}, {0, 1, 4, 8, 12}, {0, 1, 2, 3, 7}},
    {{0, 1, 4, 5, 8}, {0, 1, 2, 5, 6}, {1, 4, 5, 8, 9}, {0, 1, 4, 5, 6}},
    {{1, 5, 8, 9, 12}, {0, 1, 5, 6, 7}, {1, 4, 5, 8, 12}, {0, 1, 2, 6, 7}},
    {{2, 5, 6, 8, 9}, {0, 4, 5, 9, 10}, {1, 2, 4, 5, 8}, {0, 1, 5, 6, 10}},
    {{1, 4, 5, 6, 9}, {1, 4, 5, 6, 9}, {1, 4, 5, 6, 9}, {1, 4, 5, 6, 9}}};

int stops(const char *map, const int *s, int row, int col)
{
    int k, y;
    for (k = 0; k < 5; k++) {
        y = row + s[k] / 4 + 1;
        if (y == H)
            return 1;
        if (y >= 0 && map[y * W + col + s[k] % 4] == '#')
            return 1;
    }
    return 0;
}

void compact(char *map)
{
    int from, to = H - 1, x, filled;
    for (from = H - 1; from >= 0; from--) {
        filled = 0;
        for (x = 0; x < W; x++)
            filled += map[from * W + x] == '#';
        if (filled < W) {
            for (x = 0; x < W; x++)
                map[to * W + x] = map[from * W + x];
            to--;
        }
    }
    for (; to >= 0; to--)
        for (x = 0; x < W; x++)
            map[to * W + x] = ' ';
}

int main(int argc, char *argv[])
{
    const char *letters = "BDGHMN";
    char map[W * H], c, skip;
    int turns, col, row, k, *s;
    FILE *f;

    if (argc != 2)
        return 1;
    f = fopen(argv[1], "r");
    memset(map, ' ', W * H);
    while (fscanf(f, " %c %c%d %c%d", &c, &skip, &turns, &skip, &col) == 5) {
        s = table[strchr(letters, toupper(c)) - letters][turns % 4];
        row = -4;
        while (!stops(map, s, row, col))
            row++;
        for (k = 0; k < 5; k++)
            map[(row + s[k] / 4) * W + col + s[k] % 4] = '#';
        compact(map);
    }
    for (row = 0; row < H; row++) {
        printf("|");
        for (col = 0; col < W; col++)
            printf("%c", map[row * W + col]);
        printf("|\n");
    }
    printf("+");
    for (col = 0; col < W; col++)
        printf("-");
    printf("+\n");
    return 0;
}
