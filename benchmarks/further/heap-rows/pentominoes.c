/* Rows from malloc, the floor first; pieces are points that are moved back to the corner. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int px[5], py[5];

static void load(const char *digits)
{
    int k;
    for (k = 0; k < 5; k++) {
        px[k] = digits[3 * k] - '0';
        py[k] = digits[3 * k + 1] - '0';
    }
}

static void choose(char name)
{
    switch (name) {
    case 'B': case 'b':
        load("10 01 11 12 22");
        break;
    case 'D': case 'd':
        load("00 10 11 12 13");
        break;
    case 'G': case 'g':
        load("00 01 11 02 12");
        break;
    case 'H': case 'h':
        load("00 01 11 12 13");
        break;
    case 'M': case 'm':
        load("00 10 11 21 22");
        break;
    default:
        load("10 01 11 21 12");
    }
}

static void quarter(void)
{
    int k, old, lowest = 0;
    for (k = 0; k < 5; k++) {
        old = px[k];
        px[k] = py[k];
        py[k] = -old;
        if (py[k] < lowest)
            lowest = py[k];
    }
    for (k = 0; k < 5; k++)
        py[k] -= lowest;
}

static int is_free(char **pit, int x, int y)
{
    int k;
    for (k = 0; k < 5; k++)
        if (pit[y + py[k]][x + px[k]] != ' ')
            return 0;
    return 1;
}

int main(int argc, char *argv[])
{
    char **pit = malloc(16 * sizeof(char *));
    char name[16], rot[16], col[16];
    FILE *f = argc == 2 ? fopen(argv[1], "r") : NULL;
    int x, y, k, n;

    if (!f)
        return 1;
    for (y = 0; y < 16; y++) {
        pit[y] = malloc(11);
        strcpy(pit[y], "          ");
    }
    while (fscanf(f, "%15s %15s %15s", name, rot, col) == 3) {
        choose(name[0]);
        n = atoi(rot + 1) % 4;
        x = atoi(col + 1);
        while (n-- > 0)
            quarter();
        y = 12;
        while (y > 0 && is_free(pit, x, y - 1))
            y--;
        for (k = 0; k < 5; k++)
            pit[y + py[k]][x + px[k]] = '#';
        y = 0;
        while (y < 15) {
            if (strchr(pit[y], ' ') == NULL) {
                for (k = y; k < 15; k++)
                    strcpy(pit[k], pit[k + 1]);
            } else {
                y++;
            }
        }
    }
    for (y = 11; y >= 0; y--)
        printf("|%s|\n", pit[y]);
    puts("+----------+");
    return 0;
}
