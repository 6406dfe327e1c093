/* Rows from calloc inside a struct, reached by pointer arithmetic. */
#include <stdio.h>
#include <stdlib.h>

struct well { int size; int **rows; };
struct point { int y, x; };
static const struct point tee[4][4] = {
    {{0, 0}, {0, 1}, {0, 2}, {-1, 1}}, {{0, 0}, {-1, 0}, {-2, 0}, {-1, 1}},
    {{0, 1}, {-1, 1}, {-2, 1}, {-1, 0}}, {{0, 1}, {-1, 0}, {-1, 1}, {-1, 2}}};

static int landing(struct well w, const struct point *t, int p)
{
    for (int y = 0; y < w.size; y++)
        for (const struct point *s = t; s < t + 4; s++)
            if (y + s->y >= 0 && *(*(w.rows + y + s->y) + p + s->x))
                return y - 1;
    return w.size - 1;
}

int main(void)
{
    struct well w = {8, malloc(8 * sizeof(int *))};
    FILE *f = fopen("tetris1.txt", "r");
    int p, r;

    for (int y = 0; y < w.size; y++)
        w.rows[y] = calloc(w.size, sizeof(int));
    while (fscanf(f, "%d%d", &p, &r) == 2) {
        int y = landing(w, tee[r - 1], p);
        for (int k = 0; k < 4; k++)
            *(w.rows[y + tee[r - 1][k].y] + p + tee[r - 1][k].x) = 1;
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (y = 0; y < w.size; y++) {
            for (int x = 0; x < w.size; x++)
                putchar(w.rows[y][x] ? 'X' : '.');
            putchar('\n');
        }
        putchar('\n');
    }
    return 0;
}
