/* The part that both programs share. They are right unless a mistake's macro is defined. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define ROWS (HEIGHT + 8)

/* Pieces are stored from the top, and the well from the floor. */
typedef struct {
    int width, height;
    char rows[5][6];
} Piece;

char well[ROWS][WIDTH];

Piece turned(Piece piece) {
    Piece after = piece;
    int x, y;
    after.width = piece.height;
    after.height = piece.width;
    for (y = 0; y < after.height; y++)
        for (x = 0; x < after.width; x++)
#ifdef ANTICLOCKWISE
            after.rows[y][x] = piece.rows[x][piece.width - 1 - y];
#else
            after.rows[y][x] = piece.rows[piece.height - 1 - x][y];
#endif
    return after;
}

int has(const Piece *piece, int x, int y) {
#ifdef UPSIDE_DOWN
    return piece->rows[y][x] == '#';
#else
    return piece->rows[piece->height - 1 - y][x] == '#';
#endif
}

int is_inside(int x, int y) {
    return x >= 0 && x < WIDTH && y >= 0 && y < ROWS;
}

int collides(const Piece *piece, int column, int row) {
    int x, y, hit = 0;
    for (y = piece->height - 1; y >= 0; y--)
        for (x = 0; x < piece->width; x++) {
            int blocked = is_inside(column + x, row + y) && well[row + y][column + x];
#if defined BOUNDING_BOX
            hit |= blocked;
#elif defined SINKS
            if (has(piece, x, y)) hit = blocked;
#else
            if (has(piece, x, y)) hit |= blocked;
#endif
        }
    return hit || row < 0;
}

void paint(const Piece *piece, int column, int row, char value) {
    int x, y;
    for (y = 0; y < piece->height; y++)
        for (x = 0; x < piece->width; x++)
            if (has(piece, x, y) && is_inside(column + x, row + y))
                well[row + y][column + x] = value;
}

void remove_row(int row) {
    int x, y;
    for (x = 0; x < WIDTH; x++) {
        int gap = row;
#ifdef FILLS_LOWEST_GAP
        well[row][x] = 0;
        for (gap = 0; well[gap][x]; gap++) continue;
#endif
#ifdef TOP_ROW_STAYS
        for (y = gap; y < HEIGHT - 1; y++) well[y][x] = well[y + 1][x];
#else
        for (y = gap; y < ROWS; y++) well[y][x] = y + 1 < ROWS && well[y + 1][x];
#endif
    }
}

void let_squares_fall(void) {
    int x, y, count;
    for (x = 0; x < WIDTH; x++) {
        for (count = y = 0; y < ROWS; y++) count += well[y][x];
        for (y = 0; y < ROWS; y++) well[y][x] = y < count;
    }
}

#if defined ONE_ROW_ONLY
#define MOST_CLEARED 1
#elif defined TWO_ROWS_ONLY
#define MOST_CLEARED 2
#else
#define MOST_CLEARED ROWS
#endif
#ifdef LOW_ROWS_ONLY
#define SCANNED (HEIGHT - 1)
#else
#define SCANNED ROWS
#endif

void clear_rows(void) {
    int row, cleared = 0;
    for (row = 0; row < SCANNED && cleared < MOST_CLEARED; row++)
        if (!memchr(well[row], 0, WIDTH)) {
            remove_row(row);
            cleared++;
#ifndef SKIPS_SHIFTED_ROW
            row--;
#endif
        }
#ifdef CASCADE
    if (cleared) let_squares_fall();
#endif
}

void drop(const Piece *piece, int column) {
    int row = HEIGHT;
#ifdef COLUMN_FROM_ONE
    column--;
#endif
#ifdef REFUSES_RIGHT_WALL
    if (column + piece->width >= WIDTH) return;
#endif
#ifdef TUNNELS
    for (row = 0; collides(piece, column, row); row++) continue;
#else
    while (!collides(piece, column, row - 1)) paint(piece, column, --row, 0);
#endif
#ifdef REFUSES_TOP_ROW
    if (row + piece->height >= HEIGHT) return;
#endif
    paint(piece, column, row, 1);
}

void print_rows(const char *wall, char filled, char empty) {
    int x, y;
    for (y = HEIGHT - 1; y >= 0; y--) {
        fputs(wall, stdout);
        for (x = 0; x < WIDTH; x++) putchar(well[y][x] ? filled : empty);
        puts(wall);
    }
}

/* Whether to play the move that was last read, given whether this read succeeded. */
int plays(FILE *file, int was_read) {
#if defined LAST_LINE_TWICE
    static int failed_reads;
    (void)file;
    return was_read || !failed_reads++;
#elif defined LAST_LINE_MISSING
    return was_read && fscanf(file, " ") == 0 && !feof(file);
#else
    (void)file;
    return was_read;
#endif
}
