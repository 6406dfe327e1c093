/* Rows and pieces as strings, under three spare rows. */
#include <stdio.h>
#include <string.h>

const char *art[4][3] = {
    {"...", ".X.", "XXX"},
    {"X..", "XX.", "X.."},
    {".X.", "XX.", ".X."},
    {"...", "XXX", ".X."}};

int room(char screen[][9], const char **t, int top, int left)
{
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            if (t[y][x] == 'X' && (top + y > 10 || screen[top + y][left + x] == 'X'))
                return 0;
    return 1;
}

int main(void)
{
    char screen[11][9], line[80];
    FILE *in = fopen("tetris1.txt", "r");

    for (int y = 0; y < 11; y++)
        strcpy(screen[y], "........");
    while (fgets(line, sizeof line, in)) {
        int left, kind, top = 0;
        if (sscanf(line, "%d %d", &left, &kind) != 2)
            continue;
        const char **t = art[kind - 1];
        while (room(screen, t, top + 1, left))
            top++;
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++)
                if (t[y][x] == 'X')
                    screen[top + y][left + x] = 'X';
        printf("T block dropped at position %d, rotation %d:\n", left, kind);
        for (int y = 3; y < 11; y++)
            puts(screen[y]);
        puts("");
    }
    return 0;
}
