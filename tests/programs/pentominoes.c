#define WIDTH 10
#define HEIGHT 12
#include "well.h"

const char *LETTERS = "BDGHMN";
const Piece PIECES[] = {
    {3, 3, {".##", "##.", ".#."}}, {2, 4, {".#", ".#", ".#", "##"}}, {2, 3, {"##", "##", "#."}},
    {2, 4, {".#", ".#", "##", "#."}}, {3, 3, {"..#", ".##", "##."}}, {3, 3, {".#.", "###", ".#."}}
};

void play(char letter, long turns, int column) {
    Piece piece;
#ifndef CASE_SENSITIVE
    letter = toupper(letter);
#endif
    if (!strchr(LETTERS, letter)) return;
#ifdef ONE_DIGIT_TURNS
    while (turns > 9) turns /= 10;
#endif
#ifdef TURNS_UP_TO_SEVEN
    if (turns > 7) turns = 0;
#endif
#ifdef ONE_WRONG_ROTATION
    if (letter == 'M' && turns % 4 == 3) turns++;
#endif
    piece = PIECES[strchr(LETTERS, letter) - LETTERS];
#ifdef PADDED_COLUMN
    column += turns % 4 == 1 ? 4 - piece.height : turns % 4 == 2 ? 4 - piece.width : 0;
#endif
    for (turns %= 4; turns; turns--) piece = turned(piece);
    drop(&piece, column);
#ifndef NO_CLEARING
    clear_rows();
#endif
}

#if defined SMALL_PREFIXES_ONLY
#define MOVE " %c r%ld c%d"
#elif defined SPACES_ONLY
#define MOVE " %c%*[ ]%*c%ld%*[ ]%*c%d"
#else
#define MOVE " %c %*c%ld %*c%d"
#endif

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    char letter = 0;
    long turns = 0, played = 0;
    int column = 0;
    if (!file) return 1;
    while (plays(file, fscanf(file, MOVE, &letter, &turns, &column) == 3)) {
        play(letter, turns, column);
        played++;
#ifdef THOUSAND_MOVES_ONLY
        if (played == 1000) break;
#endif
    }
    print_rows("|", '#', ' ');
    puts("+----------+");
    return 0;
}
