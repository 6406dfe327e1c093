/* The falling piece is drawn in the well, and rubbed out before each step. */
#include <stdio.h>
#include <string.h>

static char field[11 * 8];
static const int offset[4][4] = {{9, 16, 17, 18}, {0, 8, 9, 16}, {1, 8, 9, 17}, {8, 9, 10, 17}};

static void paint(int at, int r, char ink)
{
    for (int k = 0; k < 4; k++)
        field[at + offset[r - 1][k]] = ink;
}

static int can_fall(int at, int r)
{
    for (int k = 0; k < 4; k++) {
        int below = at + offset[r - 1][k] + 8;
        if (below >= 88 || field[below] == 'X')
            return 0;
    }
    return 1;
}

int main(void)
{
    FILE *f = fopen("tetris1.txt", "r");
    int p, r;

    memset(field, '.', sizeof field);
    while (fscanf(f, "%d%d", &p, &r) == 2) {
        int at = p;
        paint(at, r, 'o');
        while (can_fall(at, r)) {
            paint(at, r, '.');
            at += 8;
            paint(at, r, 'o');
        }
        paint(at, r, 'X');
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (int y = 3; y < 11; y++)
            printf("%.8s\n", field + 8 * y);
        printf("\n");
    }
    return 0;
}
