/* Pieces in 4 by 4 boxes that are turned in place; row 0 of the well is its top. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

char well[12][10];
int piece[4][4];

const char names[] = "BDGHMN";
const int shapes[6][4][4] = {
    {{0, 1, 1, 0}, {1, 1, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}},
    {{0, 1, 0, 0}, {0, 1, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}},
    {{1, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}},
    {{0, 1, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 0, 0}},
    {{0, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 0, 0}, {0, 0, 0, 0}},
    {{0, 1, 0, 0}, {1, 1, 1, 0}, {0, 1, 0, 0}, {0, 0, 0, 0}}};

void pick(char name) {
    int n;
    for (n = 0; n < 6; n++)
        if (names[n] == name)
            memcpy(piece, shapes[n], sizeof piece);
}

void rotate(void) {
    int turned[4][4], i, j;
    for (i = 0; i < 4; i++)
        for (j = 0; j < 4; j++)
            turned[j][3 - i] = piece[i][j];
    memcpy(piece, turned, sizeof piece);
}

int margin(void) {
    int i, j;
    for (j = 0; j < 4; j++)
        for (i = 0; i < 4; i++)
            if (piece[i][j])
                return j;
    return 0;
}

int fits(int row, int col) {
    int i, j;
    for (i = 0; i < 4; i++)
        for (j = 0; j < 4; j++)
            if (piece[i][j]) {
                if (row + i >= 12)
                    return 0;
                if (row + i >= 0 && well[row + i][col + j] == '#')
                    return 0;
            }
    return 1;
}

void drop(int col) {
    int row = -4, i, j;
    while (fits(row + 1, col))
        row++;
    for (i = 0; i < 4; i++)
        for (j = 0; j < 4; j++)
            if (piece[i][j] && row + i >= 0)
                well[row + i][col + j] = '#';
}

void clear_rows(void) {
    int r, c, k, count;
    for (r = 11; r >= 0; r--) {
        count = 0;
        for (c = 0; c < 10; c++)
            if (well[r][c] == '#')
                count++;
        if (count == 10) {
            for (k = r; k > 0; k--)
                for (c = 0; c < 10; c++)
                    well[k][c] = well[k - 1][c];
            for (c = 0; c < 10; c++)
                well[0][c] = ' ';
            r++;
        }
    }
}

void print_well(void) {
    int y, x;
    for (y = 0; y < 12; y++) {
        printf("|");
        for (x = 0; x < 10; x++)
            printf("%c", well[y][x]);
        printf("|\n");
    }
    printf("+----------+\n");
}

int main(int argc, char *argv[]) {
    FILE *in;
    char name, r, c;
    int turns, col, t;
    if (argc != 2)
        return 1;
    in = fopen(argv[1], "r");
    if (in == NULL)
        return 1;
    memset(well, ' ', sizeof well);
    while (fscanf(in, " %c %c%d %c%d", &name, &r, &turns, &c, &col) == 5) {
        pick(toupper(name));
        for (t = 0; t < turns % 4; t++)
            rotate();
        drop(col - margin());
        clear_rows();
    }
    print_well();
    return 0;
}
