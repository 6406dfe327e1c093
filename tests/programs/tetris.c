#define WIDTH 8
#define HEIGHT 8
#include "well.h"

#ifdef T_ROTATION_ORDER
const int TURNS[] = {0, 1, 2, 3};
#else
const int TURNS[] = {0, 1, 3, 2};
#endif

int main(void) {
    FILE *file = fopen("tetris1.txt", "r");
    int position = 0, rotation = 0, turns;
    if (!file) return 1;
    while (plays(file, fscanf(file, "%d %d", &position, &rotation) == 2)) {
        Piece piece = {3, 2, {".#.", "###"}};
        for (turns = TURNS[rotation - 1]; turns; turns--) piece = turned(piece);
#ifdef PADDED_COLUMN
        drop(&piece, position + (rotation == 2));
#else
        drop(&piece, position);
#endif
#ifdef CLEARS_ROWS
        clear_rows();
#endif
        printf("T block dropped at position %d, rotation %d:\n", position, rotation);
        print_rows("", 'X', '.');
        putchar('\n');
    }
    return 0;
}
