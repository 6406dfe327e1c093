/* The piece is tried in a copy of the well, which is then copied back. */
#include <stdio.h>
#include <string.h>

char settled[8][8], trial[8][8];
int spots[4][8] = {{0, 1, 1, 0, 1, 1, 1, 2}, {0, 0, 1, 0, 2, 0, 1, 1},
                   {0, 1, 1, 1, 2, 1, 1, 0}, {0, 0, 0, 1, 0, 2, 1, 1}};

int attempt(int top, int p, int r)
{
    memcpy(trial, settled, sizeof trial);
    for (int k = 0; k < 8; k += 2) {
        int y = top + spots[r - 1][k], x = p + spots[r - 1][k + 1];
        if (y > 7 || (y >= 0 && trial[y][x] == 'X'))
            return 0;
        if (y >= 0)
            trial[y][x] = 'X';
    }
    return 1;
}

int main(void)
{
    FILE *f = fopen("tetris1.txt", "r");
    int p, r;

    memset(settled, '.', sizeof settled);
    while (fscanf(f, "%d%d", &p, &r) == 2) {
        int top = -3;
        while (attempt(top + 1, p, r))
            top++;
        attempt(top, p, r);
        memcpy(settled, trial, sizeof settled);
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (int y = 0; y < 8; y++) {
            fwrite(settled[y], 1, 8, stdout);
            printf("\n");
        }
        printf("\n");
    }
    return 0;
}
