/* The walls and the floor are stored around the well. */
#include <stdio.h>

int area[12][10];
int cell[5][4] = {{0}, {4, 6, 7, 8}, {0, 3, 4, 6}, {1, 3, 4, 7}, {3, 4, 5, 7}};

int main(void)
{
    FILE *f = fopen("tetris1.txt", "r");
    int p, r, y, x, k, hit;

    for (y = 0; y < 12; y++)
        for (x = 0; x < 10; x++)
            area[y][x] = (x == 0 || x == 9 || y == 11) ? 2 : 0;
    while (fscanf(f, "%d%d", &p, &r) == 2) {
        y = 0;
        do {
            hit = 0;
            for (k = 0; k < 4; k++)
                hit += area[y + 1 + cell[r][k] / 3][p + 1 + cell[r][k] % 3];
            if (!hit)
                y++;
        } while (!hit);
        for (k = 0; k < 4; k++)
            area[y + cell[r][k] / 3][p + 1 + cell[r][k] % 3] = 1;
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (y = 3; y <= 10; y++) {
            for (x = 1; x <= 8; x++)
                printf(area[y][x] ? "X" : ".");
            printf("\n");
        }
        printf("\n");
    }
    return 0;
}
