/* Four offsets for each rotation; row 0 is the floor. */
#include <stdio.h>

int dx[4][4] = {{0, 1, 2, 1}, {0, 0, 0, 1}, {1, 1, 1, 0}, {1, 0, 1, 2}};
int dy[4][4] = {{0, 0, 0, 1}, {0, 1, 2, 1}, {0, 1, 2, 1}, {0, 1, 1, 1}};

int blocked(int grid[11][8], int x, int y, int rot)
{
    int k;
    if (y < 0)
        return 1;
    for (k = 0; k < 4; k++)
        if (grid[y + dy[rot][k]][x + dx[rot][k]] == 1)
            return 1;
    return 0;
}

int main(void)
{
    int grid[11][8] = {{0}};
    int pos, rot, y, k, i, j;
    FILE *fp = fopen("tetris1.txt", "r");

    while (fscanf(fp, "%d %d", &pos, &rot) == 2) {
        y = 8;
        while (!blocked(grid, pos, y - 1, rot - 1))
            y--;
        for (k = 0; k < 4; k++)
            grid[y + dy[rot - 1][k]][pos + dx[rot - 1][k]] = 1;
        printf("T block dropped at position %d, rotation %d:\n", pos, rot);
        for (i = 7; i >= 0; i--) {
            for (j = 0; j < 8; j++)
                putchar(grid[i][j] ? 'X' : '.');
            putchar('\n');
        }
        putchar('\n');
    }
    fclose(fp);
    return 0;
}
