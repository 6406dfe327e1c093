/* An array of an enum, whose size is a variable; the piece falls by recursion. */
#include <stdio.h>

enum square { EMPTY, FULL };
static const char *arms[] = {"", "00011102", "00102011", "01112110", "01101112"};

static int rest(int n, enum square w[n][n], const char *s, int y, int p)
{
    for (int k = 0; k < 8 && y > 0; k += 2)
        if (y - 1 + s[k] - '0' < n && w[y - 1 + s[k] - '0'][p + s[k + 1] - '0'] == FULL)
            return y;
    return y > 0 ? rest(n, w, s, y - 1, p) : 0;
}

int main(void)
{
    int n = 8, p, r;
    enum square w[n][n];
    FILE *f = fopen("tetris1.txt", "r");

    for (int k = 0; k < n * n; k++)
        w[k / n][k % n] = EMPTY;
    while (fscanf(f, "%d%d", &p, &r) == 2) {
        int y = rest(n, w, arms[r], n, p);
        for (int k = 0; k < 8; k += 2)
            w[y + arms[r][k] - '0'][p + arms[r][k + 1] - '0'] = FULL;
        printf("T block dropped at position %d, rotation %d:\n", p, r);
        for (y = n - 1; y >= 0; y--) {
            for (int x = 0; x < n; x++)
                putchar(w[y][x] == FULL ? 'X' : '.');
            puts("");
        }
        puts("");
    }
    return 0;
}
