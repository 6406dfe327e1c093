/* A piece is a struct with its size; the well is in a struct, with four spare rows. */
#include <ctype.h>
#include <stdio.h>

#define ROWS 16
#define COLS 10

typedef struct {
    char letter;
    int h, w;
    char sq[4][5];
} Piece;

typedef struct {
    int cell[ROWS][COLS];
} Board;

static const Piece PIECES[6] = {
    {'B', 3, 3, {".##", "##.", ".#."}},
    {'D', 4, 2, {".#", ".#", ".#", "##"}},
    {'G', 3, 2, {"##", "##", "#."}},
    {'H', 4, 2, {".#", ".#", "##", "#."}},
    {'M', 3, 3, {"..#", ".##", "##."}},
    {'N', 3, 3, {".#.", "###", ".#."}}};

static Piece turn(Piece p)
{
    Piece q = p;
    int i, j;
    q.h = p.w;
    q.w = p.h;
    for (i = 0; i < q.h; i++)
        for (j = 0; j < q.w; j++)
            q.sq[i][j] = p.sq[p.h - 1 - j][i];
    return q;
}

static int collides(const Board *b, const Piece *p, int top, int left)
{
    int i, j;
    if (top + p->h > ROWS)
        return 1;
    for (i = 0; i < p->h; i++)
        for (j = 0; j < p->w; j++)
            if (p->sq[i][j] == '#' && b->cell[top + i][left + j])
                return 1;
    return 0;
}

static void sweep(Board *b)
{
    int i, j, k, full;
    for (i = 0; i < ROWS; i++) {
        full = 1;
        for (j = 0; j < COLS; j++)
            if (!b->cell[i][j])
                full = 0;
        if (full)
            for (k = i; k > 0; k--)
                for (j = 0; j < COLS; j++)
                    b->cell[k][j] = b->cell[k - 1][j];
    }
}

int main(int argc, char **argv)
{
    static Board board;
    Piece p;
    FILE *f;
    char letter;
    int turns, left, top, i, j;

    if (argc < 2 || (f = fopen(argv[1], "r")) == NULL)
        return 1;
    while (fscanf(f, " %c %*c%d %*c%d", &letter, &turns, &left) == 3) {
        letter = toupper(letter);
        p = PIECES[0];
        for (i = 0; i < 6; i++)
            if (PIECES[i].letter == letter)
                p = PIECES[i];
        for (i = 0; i < turns % 4; i++)
            p = turn(p);
        top = 0;
        while (!collides(&board, &p, top + 1, left))
            top++;
        for (i = 0; i < p.h; i++)
            for (j = 0; j < p.w; j++)
                if (p.sq[i][j] == '#')
                    board.cell[top + i][left + j] = 1;
        sweep(&board);
    }
    for (i = 4; i < ROWS; i++) {
        putchar('|');
        for (j = 0; j < COLS; j++)
            putchar(board.cell[i][j] ? '#' : ' ');
        printf("|\n");
    }
    printf("+----------+\n");
    return 0;
}
