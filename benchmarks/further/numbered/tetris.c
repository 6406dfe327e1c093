/* Each square holds the number of its piece, behind a typedef and a pointer. */
#include <stdio.h>
#include <stdlib.h>

typedef struct { int count; short owner[8][8]; } Game;
static const int mask[] = {0, 0072, 0131, 0232, 0027};

static int has(int r, int y, int x)
{
    return mask[r] >> (3 * (r == 1 || r == 4 ? 1 - y : y) + x) & 1;
}

static int rows(int r) { return r == 2 || r == 3 ? 3 : 2; }

static int clashes(const Game *g, int p, int r, int base)
{
    for (int y = 0; y < rows(r); y++)
        for (int x = 0; x < 3; x++)
            if (has(r, y, x) && base + y < 8 && g->owner[base + y][p + x])
                return 1;
    return 0;
}

int main(void)
{
    Game *g = calloc(1, sizeof *g);
    FILE *f = fopen("tetris1.txt", "r");
    int p, r;

    while (fscanf(f, "%d%d", &p, &r) == 2) {
        int base = 8;
        while (base > 0 && !clashes(g, p, r, base - 1))
            base--;
        g->count++;
        for (int y = 0; y < rows(r); y++)
            for (int x = 0; x < 3; x++)
                if (has(r, y, x))
                    g->owner[base + y][p + x] = g->count;
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (int y = 8; y--; putchar('\n'))
            for (int x = 0; x < 8; x++)
                putchar(".X"[g->owner[y][x] > 0]);
        putchar('\n');
    }
    free(g);
    return 0;
}
