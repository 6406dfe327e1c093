/* The well is stored as it is printed; a piece turns in a 5 by 5 box, then slides to its corner. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

char view[13][13];
int box[5][5];

void fill(const char *picture)
{
    int y = 0, x = 0;
    memset(box, 0, sizeof box);
    for (; *picture; picture++) {
        if (*picture == '/') {
            y++;
            x = 0;
        } else {
            box[y][x++] = *picture == '#';
        }
    }
}

void spin(void)
{
    int copy[5][5], y, x, left = 4;
    for (y = 0; y < 5; y++)
        for (x = 0; x < 5; x++) {
            copy[x][4 - y] = box[y][x];
            if (box[y][x] && 4 - y < left)
                left = 4 - y;
        }
    memset(box, 0, sizeof box);
    for (y = 0; y < 5; y++)
        for (x = left; x < 5; x++)
            box[y][x - left] = copy[y][x];
}

int touches(int top, int col)
{
    int y, x;
    for (y = 0; y < 5; y++)
        for (x = 0; x < 5; x++)
            if (box[y][x] && top + y >= 0 && view[top + y][col + x + 1] != ' ')
                return 1;
    return 0;
}

int main(int argc, char *argv[])
{
    FILE *f;
    char name, r, c;
    int turns, col, top, y, x;

    if (argc != 2 || !(f = fopen(argv[1], "r")))
        return 1;
    for (y = 0; y < 12; y++)
        strcpy(view[y], "|          |");
    strcpy(view[12], "+----------+");
    while (fscanf(f, " %c %c%d %c%d", &name, &r, &turns, &c, &col) == 5) {
        name = tolower(name);
        if (name == 'b')
            fill(".##/##./.#.");
        else if (name == 'd')
            fill(".#/.#/.#/##");
        else if (name == 'g')
            fill("##/##/#.");
        else if (name == 'h')
            fill(".#/.#/##/#.");
        else if (name == 'm')
            fill("..#/.##/##.");
        else
            fill(".#./###/.#.");
        for (turns %= 4; turns > 0; turns--)
            spin();
        for (top = -5; !touches(top + 1, col); top++)
            continue;
        for (y = 0; y < 5; y++)
            for (x = 0; x < 5; x++)
                if (box[y][x])
                    view[top + y][col + x + 1] = '#';
        for (y = 0; y < 12; y++)
            if (strcmp(view[y], "|##########|") == 0) {
                for (x = y; x > 0; x--)
                    strcpy(view[x], view[x - 1]);
                strcpy(view[0], "|          |");
            }
    }
    for (y = 0; y < 13; y++)
        printf("%s\n", view[y]);
    return 0;
}
