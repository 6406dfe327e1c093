/* The first index is the column, and a piece is its bottom and top in each column. */
#include <stdbool.h>
#include <stdio.h>

static const int low[4][3] = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 0, 1}};
static const int high[4][3] = {{1, 2, 1}, {3, 2, 0}, {2, 3, 0}, {2, 2, 2}};

int main(void)
{
    bool taken[8][8] = {{false}};
    int level[8] = {0}, p, r;
    FILE *f = fopen("tetris1.txt", "r");

    while (fscanf(f, "%d%d", &p, &r) == 2) {
        int wide = (r == 2 || r == 3) ? 2 : 3, base = 0;
        for (int i = 0; i < wide; i++)
            if (level[p + i] - low[r - 1][i] > base)
                base = level[p + i] - low[r - 1][i];
        for (int i = 0; i < wide; i++) {
            for (int y = low[r - 1][i]; y < high[r - 1][i]; y++)
                taken[p + i][base + y] = true;
            level[p + i] = base + high[r - 1][i];
        }
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (int y = 7; y >= 0; y--) {
            for (int x = 0; x < 8; x++)
                putchar(taken[x][y] ? 'X' : '.');
            putchar('\n');
        }
        putchar('\n');
    }
    return 0;
}
