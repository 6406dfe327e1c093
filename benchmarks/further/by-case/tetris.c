/* A function for each rotation, with the squares written out. */
#include <stdio.h>
#define N 8

char b[N][N];

void up(int p)
{
    int r = 1;
    while (r < N - 1 && b[r + 1][p] == '.' && b[r + 1][p + 1] == '.' && b[r + 1][p + 2] == '.')
        r++;
    b[r][p] = 'X';
    b[r][p + 1] = 'X';
    b[r][p + 2] = 'X';
    b[r - 1][p + 1] = 'X';
}

void right(int p)
{
    int r = 2;
    while (r < N - 1 && b[r + 1][p] == '.' && b[r][p + 1] == '.')
        r++;
    b[r][p] = 'X';
    b[r - 1][p] = 'X';
    b[r - 2][p] = 'X';
    b[r - 1][p + 1] = 'X';
}

void left(int p)
{
    int r = 2;
    while (r < N - 1 && b[r + 1][p + 1] == '.' && b[r][p] == '.')
        r++;
    b[r][p + 1] = 'X';
    b[r - 1][p + 1] = 'X';
    b[r - 2][p + 1] = 'X';
    b[r - 1][p] = 'X';
}

void down(int p)
{
    int r = 1;
    while (r < N - 1 && b[r + 1][p + 1] == '.' && b[r][p] == '.' && b[r][p + 2] == '.')
        r++;
    b[r][p + 1] = 'X';
    b[r - 1][p] = 'X';
    b[r - 1][p + 1] = 'X';
    b[r - 1][p + 2] = 'X';
}

int main(void)
{
    FILE *f;
    int i, j, p, rot;

    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++)
            b[i][j] = '.';
    f = fopen("tetris1.txt", "r");
    while (fscanf(f, "%d %d", &p, &rot) != EOF) {
        switch (rot) {
        case 1:
            up(p);
            break;
        case 2:
            right(p);
            break;
        case 3:
            left(p);
            break;
        case 4:
            down(p);
            break;
        }
        printf("T block dropped at position %d, rotation %d:\n", p, rot);
        for (i = 0; i < N; i++) {
            for (j = 0; j < N; j++)
                printf("%c", b[i][j]);
            printf("\n");
        }
        printf("\n");
    }
    return 0;
}
