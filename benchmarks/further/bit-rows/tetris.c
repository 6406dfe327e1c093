/* Each row is the bits of one byte. */
#include <stdio.h>

int main(void)
{
    static const unsigned t[4][3] = {{7, 2, 0}, {1, 3, 1}, {2, 3, 2}, {2, 7, 0}};
    unsigned char row[11] = {0};
    FILE *f = fopen("tetris1.txt", "r");
    int p, r, y, k;

    while (fscanf(f, "%d%d", &p, &r) == 2) {
        const unsigned *s = t[r - 1];
        for (y = 8; y > 0; y--)
            if ((row[y - 1] & s[0] << p) || (row[y] & s[1] << p) || (row[y + 1] & s[2] << p))
                break;
        for (k = 0; k < 3; k++)
            row[y + k] |= s[k] << p;
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (y = 7; y >= 0; y--) {
            for (k = 0; k < 8; k++)
                putchar(row[y] >> k & 1 ? 'X' : '.');
            putchar('\n');
        }
        putchar('\n');
    }
    return 0;
}
