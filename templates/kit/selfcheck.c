/* Builds your program, and tries it on each file in the folder "cases".
   Build this with:  gcc selfcheck.c -o selfcheck  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BUILD "gcc {{ flags }}{{ source_file }} -o my-program"
#define INPUT "{{ game.build.input_file or 'my-moves-73.txt' }}"
#define ARGUMENT "{{ '' if game.build.input_file else ' my-moves-73.txt' }}"
#define OUTPUT "cases/my-output.txt"

/* The program runs inside "cases", so that no moves file of your own is overwritten. */
#ifdef _WIN32
#define RUN "cd cases && ..\\my-program.exe" ARGUMENT " <NUL >my-output.txt 2>NUL"
#define HAS_CRASHED(status) ((unsigned) (status) >> 28 == 0xC) /* as in 0xC0000005, but not -1 */
#define IS_WINDOWS 1
#else
#define RUN "exec 2>/dev/null; cd cases; ulimit -t {{ seconds }}; ulimit -f 4096; " \
            "../my-program" ARGUMENT " </dev/null >my-output.txt"
#define HAS_CRASHED(status) ((status) % 128 || ((status) / 256 > 128 && (status) / 256 < 160))
#define IS_WINDOWS 0
#endif

#define COUNT(array) ((int)(sizeof array / sizeof array[0]))
enum { SECONDS = {{ seconds }}, LONGEST_FILE = 1100000, LINES_SHOWN = {{ lines_shown }}, COLUMN = {{ column }} };
enum { ROWS = {{ game.grid.height }}, COLUMNS = {{ game.grid.width }}, WALL = {{ game.output.wall|length }}, FILLED = {{ filled }}, EMPTY = {{ empty }} };
enum { {% for stage in stages %}{{ stage|upper }}, {% endfor %}STAGES };
enum result { RIGHT, MORE_LINES, WRONG, CRASH, ENDLESS };

static const char *stages[] = { {%- for stage in stages %}"{{ stage }}"{{ ", " if not loop.last }}{% endfor -%} };

/* The handout's step for each stage, and last the one for all that can wait. */
static const char *steps[] = {
{% for step in work_steps %}
    "step {{ steps_of(game).index(step) + 1 }}: {{ step.title }}.\n{{ step.task|wordwrap(76, wrapstring='\\n') }}",
{% endfor %}
};

/* In the order of work. */
static const struct { const char *name; int stage, can_wait, moves, first_piece; } cases[] = {
{% for case in cases %}
    {"{{ case.name }}", {{ case.stage|upper }}, {{ case.can_wait|int }}, {{ case.moves|length }}, {{ (game.pieces|list).index(case.moves[0].piece) if case.moves else -1 }}},
{% endfor %}
};

static char moves[LONGEST_FILE], expected[LONGEST_FILE], printed[LONGEST_FILE];
static int status; /* of the last run */

/* Reads a file, and gives its length. Windows ends lines in \r\n, which counts as \n. */
static long read_file(const char *path, char *text, int drops_returns)
{
    FILE *file = fopen(path, "rb");
    long length = 0;
    int character;

    if (file == NULL) {
        printf("\n%s does not open. Unpack the whole kit, and run selfcheck in its folder.\n", path);
        exit(2);
    }
    while (length < LONGEST_FILE - 1 && (character = getc(file)) != EOF)
        if (character != '\r' || !drops_returns)
            text[length++] = (char)(character ? character : '?');
    text[length] = '\0';
    fclose(file);
    return length;
}

static int line_length(const char *text)
{
    return (int)strcspn(text, "\n");
}

static const char *next_line(const char *text)
{
    text += line_length(text);
    return *text ? text + 1 : text;
}

static int same_line(const char *one, const char *other)
{
    return strncmp(one, other, line_length(one) + 1) == 0;
}

/* Whether the right output is all there, with other lines among its own. */
static int has_every_line(void)
{
    const char *right = expected, *yours = printed;

    for (; *right && *yours; yours = next_line(yours))
        if (same_line(right, yours))
            right = next_line(right);
    return !*right;
}

/* Leaves the case's texts in moves, expected and printed. */
static enum result run_case(const char *name)
{
    char path[200];
    FILE *input;
    time_t start;

    sprintf(path, "cases/%s.ans", name);
    read_file(path, expected, 1);
    sprintf(path, "cases/%s.in", name);
    read_file(path, moves, 1);
    input = fopen("cases/" INPUT, "w");
    if (input == NULL || fputs(moves, input) == EOF || fclose(input) == EOF) {
        printf("\nNothing can be written in the folder cases.\n");
        exit(2);
    }
    printf("\rRunning %-60.60s", name); /* if it stays, this case does not end: press Ctrl-C */
    fflush(stdout);
    start = time(NULL);
    status = system(RUN);
    if (read_file(OUTPUT, printed, IS_WINDOWS) == LONGEST_FILE - 1)
        return ENDLESS;
    if (HAS_CRASHED(status))
        return difftime(time(NULL), start) >= SECONDS - 1 && !IS_WINDOWS ? ENDLESS : CRASH;
    return strcmp(printed, expected) == 0 ? RIGHT : has_every_line() ? MORE_LINES : WRONG;
}

/* Copies the last well of an output. Gives the number of wells, or 0 if one is not whole. */
static int read_well(const char *text, char well[ROWS][COLUMNS])
{
    int rows = 0, i;

    for (; *text; text = next_line(text)) {
        for (i = 0; i < COLUMNS && line_length(text) == COLUMNS + 2 * WALL; i++)
            if (text[WALL + i] != FILLED && text[WALL + i] != EMPTY)
                break;
        if (i == COLUMNS)
            memcpy(well[rows++ % ROWS], text + WALL, COLUMNS);
    }
    return rows % ROWS ? 0 : rows / ROWS;
}

static int count_squares(char well[ROWS][COLUMNS])
{
    int count = 0, i;

    for (i = 0; i < ROWS * COLUMNS; i++)
        count += well[i / COLUMNS][i % COLUMNS] == FILLED;
    return count;
}

/* Whether your well is the right one, moved that far. A step of -1 turns it upside down. */
static int is_moved(char right[ROWS][COLUMNS], char yours[ROWS][COLUMNS], int down, int across, int step)
{
    int i;

    for (i = 0; i < ROWS * COLUMNS; i++) {
        int y = step * (i / COLUMNS - down), x = i % COLUMNS - across;
        int is_inside = y >= 0 && y < ROWS && x >= 0 && x < COLUMNS;
        if (yours[i / COLUMNS][i % COLUMNS] != (is_inside ? right[y][x] : EMPTY))
            return 0;
    }
    return 1;
}

/* One piece, alone in the well, can show a fault of any of these stages. */
static int stage_of_one_piece(int number, char right[ROWS][COLUMNS], char yours[ROWS][COLUMNS])
{
    char path[200];
    int i, by;

    if (is_moved(right, yours, ROWS - 1, 0, -1))
        return PRINTING;
    for (by = 1 - COLUMNS; by < COLUMNS; by++)
        if (is_moved(right, yours, 0, by, 1))
            return POSITION;
    for (by = 1 - ROWS; by < ROWS; by++)
        if (is_moved(right, yours, by, 0, 1))
            return FALLING;
    for (i = 0; i < COUNT(cases); i++)
        if (cases[i].moves == 1 && cases[i].first_piece == cases[number].first_piece) {
            sprintf(path, "cases/%s.ans", cases[i].name);
            read_file(path, moves, 1);
            read_well(moves, right);
            for (by = 1 - COLUMNS; by < COLUMNS; by++)
                if (is_moved(right, yours, 0, by, 1) && count_squares(right) == count_squares(yours))
                    return {{ "ROTATION" if "rotation" in stages else "SHAPE" }};
        }
    return {{ "cases[number].stage == ROTATION ? ROTATION : " if game.turns_clockwise and "rotation" in stages }}cases[number].stage == POSITION ? POSITION : SHAPE;
}

/* The stage at fault in a case that fails. An earlier stage's case can show a later one's fault. */
static int stage_at_fault(int number, int shows_some_piece)
{
    static char right[ROWS][COLUMNS], yours[ROWS][COLUMNS];
    enum result result = run_case(cases[number].name);
    int stage = cases[number].stage, wanted = read_well(expected, right), wells = read_well(printed, yours);

    if (result == ENDLESS && strlen(printed) == LONGEST_FILE - 1)
        return PRINTING;
    if (result > WRONG)
        return stage == PRINTING ? READING : shows_some_piece ? stage : FALLING;
    if (!wanted)
        return stage;
    if (wells > wanted && {{ game.output.every_drop|int }})
        return READING;
    if (!wells)
        return !status && (*printed || stage == PRINTING) ? PRINTING : shows_some_piece ? stage : READING;
    if (is_moved(right, yours, 0, 0, 1) || count_squares(yours) > ROWS * COLUMNS - COLUMNS)
        return PRINTING;
    if (!shows_some_piece || !cases[number].moves)
        return READING;
    if (cases[number].moves == 1 && stage != READING && count_squares(yours))
        return stage_of_one_piece(number, right, yours);
{% if game.clears_rows %}
    if (stage == FALLING && count_squares(yours) < count_squares(right) - COLUMNS / 2)
        return CLEARING;
{% endif %}
    return stage;
}

/* Prints the two outputs side by side, around the first line that differs. */
static void show_outputs(void)
{
    const char *right = expected, *yours = printed;
    int line, same = 0;

    for (; *right && same_line(right, yours); right = next_line(right), yours = next_line(yours))
        same++;
    right = expected;
    yours = printed;
    printf("\n  %-*sYours\n", COLUMN, "Expected");
    for (line = 0; *right || *yours; line++) {
        if (line / LINES_SHOWN == same / LINES_SHOWN) {
            int length = line_length(yours);
            printf("  %-*.*s%-*.*s", COLUMN, line_length(right), right, COLUMN,
                   length < COLUMN ? length : COLUMN, yours);
            if (same_line(right, yours))
                printf("\n");
            else if (*yours && !yours[length] && strncmp(right, yours, length) == 0 && right[length] == '\n')
                printf("<- no newline at its end\n");
            else
                printf(!*yours ? "<- missing\n" : !*right ? "<- too many\n" : "<- differs\n");
        }
        right = next_line(right);
        yours = next_line(yours);
    }
}

static void show_failure(const char *name, enum result result)
{
    const char *line = moves;
    int count;

    printf("\r%70s\nStart with this input, cases/%s.in:\n\n", "", name);
    for (count = 0; *line && count < 20; count++, line = next_line(line))
        printf("  %.*s\n", line_length(line), line);
    if (*line)
        printf("  ...\n");
    if (result == CRASH)
        printf("\nYour program crashes on it.\n");
    if (result == ENDLESS)
        printf("\nYour program does not end on it.\n");
    else
        show_outputs();
}

int main(void)
{
    static char well[ROWS][COLUMNS];
    int is_tried[STAGES] = {0}, passed = 0, first_failure = -1, first_with_more = -1;
    int shows_some_piece = 0, is_last_step, failing, i;
    enum result result = RIGHT;

    printf("%s\n", BUILD);
    fflush(stdout);
    if (system(BUILD) != 0) {
        printf("\nbuilding  FAILED. Fix the first message above, and run selfcheck again.\n");
        return 1;
    }
    for (i = 0; i < COUNT(cases) && result != ENDLESS; i++) {
        result = run_case(cases[i].name);
        passed += result == RIGHT;
        shows_some_piece |= cases[i].moves == 1 && read_well(printed, well) && count_squares(well);
        if (result == MORE_LINES && first_with_more < 0)
            first_with_more = i;
        if (result > MORE_LINES && first_failure < 0)
            first_failure = i;
        if (first_failure < 0)
            is_tried[cases[i].stage] = 1;
    }
    if (first_failure < 0) /* lines for debugging can wait until the rest works */
        first_failure = first_with_more;
    failing = first_failure < 0 ? STAGES : stage_at_fault(first_failure, shows_some_piece);
    printf("\r%70s\rbuilding  passed\n", "");
    for (i = 0; i < STAGES; i++)
        printf("%-9s %s\n", stages[i], i == failing ? "FAILED"
            : is_tried[i] && (first_failure < 0 || i != cases[first_failure].stage) ? "passed" : "not reached");
    printf("\n%d of %d cases are right.\n", passed, COUNT(cases));
    if (first_failure < 0) {
        printf("Every case passes.\n");
        return 0;
    }
    is_last_step = first_failure == first_with_more || (cases[first_failure].can_wait && failing == READING);
    printf("\nWork on %s\n", steps[is_last_step ? STAGES : failing]);
    show_failure(cases[first_failure].name, run_case(cases[first_failure].name));
    return 1;
}
