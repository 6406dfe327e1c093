/* Pieces as lists of points; row 0 of the well is its floor, and moves are read first. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define W 10
#define H 12

struct point { int x, y; };
struct move { char letter; long turns; int column; };

static struct move moves[5000];

static void make_piece(char letter, struct point *p) {
    static const struct point table[6][5] = {
        {{1, 2}, {2, 2}, {0, 1}, {1, 1}, {1, 0}},
        {{1, 3}, {1, 2}, {1, 1}, {0, 0}, {1, 0}},
        {{0, 2}, {1, 2}, {0, 1}, {1, 1}, {0, 0}},
        {{1, 3}, {1, 2}, {0, 1}, {1, 1}, {0, 0}},
        {{2, 2}, {1, 1}, {2, 1}, {0, 0}, {1, 0}},
        {{1, 2}, {0, 1}, {1, 1}, {2, 1}, {1, 0}}};
    int index = 0, i;
    switch (letter) {
    case 'B': case 'b': index = 0; break;
    case 'D': case 'd': index = 1; break;
    case 'G': case 'g': index = 2; break;
    case 'H': case 'h': index = 3; break;
    case 'M': case 'm': index = 4; break;
    case 'N': case 'n': index = 5; break;
    }
    for (i = 0; i < 5; i++)
        p[i] = table[index][i];
}

static void turn(struct point *p) {
    int i, old, low = 99;
    for (i = 0; i < 5; i++) {
        old = p[i].x;
        p[i].x = p[i].y;
        p[i].y = -old;
        if (p[i].y < low)
            low = p[i].y;
    }
    for (i = 0; i < 5; i++)
        p[i].y -= low;
}

static int collides(int grid[][W], const struct point *p, int x, int y) {
    int i, hit = 0;
    if (y < 0)
        return 1;
    for (i = 0; i < 5; i++)
        if (y + p[i].y < H && grid[y + p[i].y][x + p[i].x])
            hit = 1;
    return hit;
}

static void land(int grid[][W], const struct point *p, int x) {
    int y = H, i;
    while (!collides(grid, p, x, y - 1))
        y--;
    for (i = 0; i < 5; i++)
        if (y + p[i].y < H)
            grid[y + p[i].y][x + p[i].x] = 1;
}

static void remove_full(int grid[][W]) {
    int from, to = 0, x, full;
    for (from = 0; from < H; from++) {
        full = 1;
        for (x = 0; x < W; x++)
            if (!grid[from][x])
                full = 0;
        if (!full) {
            for (x = 0; x < W; x++)
                grid[to][x] = grid[from][x];
            to++;
        }
    }
    for (; to < H; to++)
        memset(grid[to], 0, sizeof grid[to]);
}

static void show(int grid[][W]) {
    int y, x;
    for (y = H - 1; y >= 0; y--) {
        putchar('|');
        for (x = 0; x < W; x++)
            putchar(grid[y][x] ? '#' : ' ');
        puts("|");
    }
    puts("+----------+");
}

static int read_moves(FILE *file) {
    char line[200], a[40], b[40], c[40];
    int n = 0;
    while (fgets(line, sizeof line, file) != NULL) {
        if (sscanf(line, "%s %s %s", a, b, c) != 3)
            continue;
        moves[n].letter = a[0];
        moves[n].turns = atol(b + 1);
        moves[n].column = atoi(c + 1);
        n++;
    }
    return n;
}

int main(int argc, char **argv) {
    int grid[H][W] = {{0}};
    struct point p[5];
    int count, m, t;
    FILE *file = fopen(argv[argc - 1], "r");
    if (!file)
        return 1;
    count = read_moves(file);
    for (m = 0; m < count; m++) {
        make_piece(moves[m].letter, p);
        for (t = moves[m].turns % 4; t > 0; t--)
            turn(p);
        land(grid, p, moves[m].column);
        remove_full(grid);
    }
    show(grid);
    return 0;
}
