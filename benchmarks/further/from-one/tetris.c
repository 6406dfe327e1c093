/* Rows and columns count from 1, in an array that is far too large. */
#include <stdio.h>

int a[20][20];

int main(void)
{
    FILE *f = fopen("tetris1.txt", "r");
    int p, r, i, j;

    while (fscanf(f, "%d%d", &p, &r) == 2) {
        /* A T is a plus sign around (i, j), less one arm. */
        int north = r != 4, south = r != 1, west = r != 2, east = r != 3;
        j = p + 1 + west;
        for (i = 10; i - south > 1; i--)
            if (a[i - 1 - south][j] || (west && a[i - 1][j - 1]) || (east && a[i - 1][j + 1]))
                break;
        a[i][j] = a[i + north][j] = a[i - south][j] = a[i][j - west] = a[i][j + east] = 1;
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (i = 8; i >= 1; i--) {
            for (j = 1; j <= 8; j++)
                printf("%c", a[i][j] == 1 ? 'X' : '.');
            printf("\n");
        }
        printf("\n");
    }
    return 0;
}
