/* A table of the four rotations, which fall one row at a time; row 0 is the top. */
#include <stdio.h>

#define SIZE 8

int block[4][3][3] = {
    {{0, 0, 0}, {0, 1, 0}, {1, 1, 1}},
    {{1, 0, 0}, {1, 1, 0}, {1, 0, 0}},
    {{0, 1, 0}, {1, 1, 0}, {0, 1, 0}},
    {{0, 0, 0}, {1, 1, 1}, {0, 1, 0}}};

int can_fall(int well[SIZE][SIZE], int kind, int top, int left) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            int row = top + i + 1;
            if (!block[kind][i][j] || row < 0)
                continue;
            if (row >= SIZE || well[row][left + j])
                return 0;
        }
    return 1;
}

void print(int well[SIZE][SIZE]) {
    for (int r = 0; r < SIZE; r++) {
        for (int c = 0; c < SIZE; c++)
            printf("%c", well[r][c] ? 'X' : '.');
        printf("\n");
    }
    printf("\n");
}

int main(void) {
    int well[SIZE][SIZE] = {{0}};
    int position, rotation;
    FILE *input = fopen("tetris1.txt", "r");
    while (fscanf(input, "%d%d", &position, &rotation) != EOF) {
        int kind = rotation - 1;
        int top = -3;
        while (can_fall(well, kind, top, position))
            top++;
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                if (block[kind][a][b])
                    well[top + a][position + b] = 1;
        printf("T block dropped at position %d, rotation %d:\n", position, rotation);
        print(well);
    }
    return 0;
}
