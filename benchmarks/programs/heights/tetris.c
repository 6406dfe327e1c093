/* One branch for each rotation, with the height of every column kept beside the well. */
#include <stdio.h>

char board[8][8];
int height[8];

int max(int a, int b) {
    return a > b ? a : b;
}

void put(int y, int x) {
    board[y][x] = 'X';
    height[x] = max(height[x], y + 1);
}

int main(void) {
    FILE *f = fopen("tetris1.txt", "r");
    int pos, rot, y, i, j;
    for (i = 0; i < 8; i++)
        for (j = 0; j < 8; j++)
            board[i][j] = '.';
    while (fscanf(f, "%d %d", &pos, &rot) == 2) {
        if (rot == 1) {
            y = max(height[pos], max(height[pos + 1], height[pos + 2]));
            put(y, pos);
            put(y, pos + 1);
            put(y, pos + 2);
            put(y + 1, pos + 1);
        } else if (rot == 2) {
            y = max(height[pos], height[pos + 1] - 1);
            put(y, pos);
            put(y + 1, pos);
            put(y + 2, pos);
            put(y + 1, pos + 1);
        } else if (rot == 3) {
            y = max(height[pos] - 1, height[pos + 1]);
            put(y + 1, pos);
            put(y, pos + 1);
            put(y + 1, pos + 1);
            put(y + 2, pos + 1);
        } else {
            y = max(height[pos + 1], max(height[pos], height[pos + 2]) - 1);
            put(y, pos + 1);
            put(y + 1, pos);
            put(y + 1, pos + 1);
            put(y + 1, pos + 2);
        }
        printf("T block dropped at position %d, rotation %d:\n", pos, rot);
        for (i = 7; i >= 0; i--) {
            for (j = 0; j < 8; j++)
                putchar(board[i][j]);
            putchar('\n');
        }
        putchar('\n');
    }
    return 0;
}
