/* Builds your program, and tries it on each file in the folder "cases".
   Build this with:  gcc selfcheck.c -o selfcheck  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BUILD "gcc {{ flags }}{{ source_file }} -o my-program"
#define MILDER_BUILD "gcc {{ source_file }} {{ mild_flags }} -o my-program"
#define INPUT "{{ game.build.input_file or 'my-moves-73.txt' }}"
#define ARGUMENT "{{ '' if game.build.input_file else ' my-moves-73.txt' }}"
#define OUTPUT "cases/my-output.txt"

/* The program runs inside "cases", so that no moves file of your own is overwritten. */
#ifdef _WIN32
#define RUN "cd cases && ..\\my-program.exe" ARGUMENT " <NUL >my-output.txt 2>NUL"
#define HAS_CRASHED(status) ((unsigned) (status) >> 28 == 0xC) /* as in 0xC0000005, but not -1 */
#define NO_MESSAGES " 2>NUL"
#define IS_WINDOWS 1
#else
#define RUN "exec 2>/dev/null; cd cases; ulimit -t {{ seconds }}; ulimit -f 4096; " \
            "../my-program" ARGUMENT " </dev/null >my-output.txt"
#define HAS_CRASHED(status) ((status) % 128 || ((status) / 256 > 128 && (status) / 256 < 160))
#define NO_MESSAGES " 2>/dev/null"
#define IS_WINDOWS 0
#endif

#define COUNT(array) ((int)(sizeof array / sizeof array[0]))
enum { SECONDS = {{ seconds }}, LONGEST_FILE = 1100000, LINES_SHOWN = {{ lines_shown }}, COLUMN = {{ column }} };
enum { ROWS = {{ game.grid.height }}, COLUMNS = {{ game.grid.width }}, PRINTS_EVERY_DROP = {{ game.output.every_drop|int }} };
enum { MOST_STOPPED_STEPS = {{ most_stopped_steps }} };
enum { {% for step in steps_of(game) %}{{ step|upper }}, {% endfor %}STEPS };
enum result { NOT_RUN, EXACT, RIGHT_SO_FAR, WRONG, CRASH, ENDLESS };

static const char wall[] = {{ c_string(game.output.wall) }}, filled[] = {{ c_string(game.filled) }}, empty[] = {{ c_string(game.empty) }};

static const struct { const char *heading, *task; } steps[] = {
{% for step in steps_of(game) %}
    {"{{ step.heading }}",
     "{{ task_of(game, step)|wordwrap(76, wrapstring='\\n') }}"},
{% endfor %}
};

static const struct { const char *name; int step; } cases[] = {
{% for case in cases %}
    {"{{ case.name }}", {{ case.step|upper }}},
{% endfor %}
};

static enum result results[COUNT(cases)];
static char moves[LONGEST_FILE], expected[LONGEST_FILE], printed[LONGEST_FILE];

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

static int skip(const char **text, const char *start)
{
    if (strncmp(*text, start, strlen(start)) != 0)
        return 0;
    *text += strlen(start);
    return 1;
}

/* Tells whether a line has the form of a row of the well. */
static int is_row(const char *line)
{
    int column;

    if (!skip(&line, wall))
        return 0;
    for (column = 0; column < COLUMNS; column++)
        if (!skip(&line, filled) && !skip(&line, empty))
            return 0;
    return skip(&line, wall) && *line == '\n';
}

static int count_rows(const char *text)
{
    int rows = 0;

    for (; *text; text = next_line(text))
        rows += is_row(text);
    return rows;
}

/* Until the last step, other lines may stand among the right ones, and whole wells before them.
   Where every drop is printed, the first step asks only for the form of a row. */
static int is_right_so_far(int step)
{
    const char *right = expected, *yours = printed;
    int spare_rows = count_rows(printed) - count_rows(expected);

    if (step == FINISH || spare_rows < 0 || spare_rows % ROWS != 0)
        return 0;
    for (; *yours; yours = next_line(yours)) {
        if (is_row(yours) && spare_rows > 0)
            spare_rows--;
        else if (*right && same_line(right, yours))
            right = next_line(right);
        else if (is_row(yours) && step == PRINT && PRINTS_EVERY_DROP && is_row(right))
            right = next_line(right);
        else if (is_row(yours))
            return 0;
    }
    return !*right;
}

/* Runs one case, and leaves its texts in moves, expected and printed. */
static enum result run_case(int number)
{
    const char *name = cases[number].name;
    char path[200];
    int status;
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
    if (strcmp(printed, expected) == 0)
        return EXACT;
    return is_right_so_far(cases[number].step) ? RIGHT_SO_FAR : WRONG;
}

/* Runs a step's own cases, until one does not end. Tells whether one did not. */
static int run_step(int step)
{
    int i;

    for (i = 0; i < COUNT(cases); i++)
        if (cases[i].step == step && (results[i] = run_case(i)) == ENDLESS)
            return 1;
    return 0;
}

/* The last step has every case, and wants each output to be exact. */
static int is_in_step(int number, int step)
{
    return step == FINISH || cases[number].step == step;
}

static int is_right(int number, int step)
{
    return results[number] == EXACT || (results[number] == RIGHT_SO_FAR && step != FINISH);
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
    int builds, step, next_step = STEPS, first_wrong = -1, stopped_steps = 0, i;

    printf("%s\n", BUILD);
    fflush(stdout);
    builds = system(BUILD) == 0;
    if (!builds && system(MILDER_BUILD NO_MESSAGES) != 0) {
        printf("\nIt does not build. Fix the first message above, and run selfcheck again.\n");
        return 1;
    }
    for (step = 0; step < STEPS && stopped_steps < MOST_STOPPED_STEPS; step++)
        stopped_steps += run_step(step);

    printf("\r%70s\r\n", "");
    for (step = 0; step < STEPS; step++) {
        int count = 0, right = 0;

        for (i = 0; i < COUNT(cases); i++) {
            if (!is_in_step(i, step))
                continue;
            count++;
            if (is_right(i, step) && (builds || step != FINISH))
                right++;
            else if (first_wrong < 0)
                first_wrong = i;
        }
        if (right < count && next_step == STEPS)
            next_step = step;
        printf("%-20s %3d of %-3d %s\n", steps[step].heading, right, count,
               right == count ? "done" : step == next_step ? "next" : "");
    }

    if (!builds) {
        printf("\nThe handout's command does not build it. Fix the first message above.\n");
        return 1;
    }
    if (next_step == STEPS) {
        printf("\nEvery case passes.\n");
        return 0;
    }
    printf("\nWork on step %d: %s.\n%s\n", next_step + 1, steps[next_step].heading, steps[next_step].task);
    show_failure(cases[first_wrong].name, run_case(first_wrong));
    return 1;
}
