/* Builds your program, and tries it on each file in the folder "cases".
   Build this with:  gcc selfcheck.c -o selfcheck  */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BUILD "gcc {{ flags }}{{ source_file }} -o my-program"
#define INPUT "{{ game.build.input_file or 'moves.txt' }}"
#define ARGUMENT "{{ '' if game.build.input_file else ' moves.txt' }}"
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
enum result { RIGHT, WRONG, CRASH, ENDLESS };

static const char *stages[] = { {%- for stage in stages %}"{{ stage }}"{{ ", " if not loop.last }}{% endfor -%} };

/* From the smallest. Each has the number of its stage. */
static const struct { const char *name; int stage; } cases[] = {
{% for name, stage in cases.items() %}
    {"{{ name }}", {{ stages.index(stage) }}},
{% endfor %}
};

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

/* Leaves the case's texts in moves, expected and printed. */
static enum result run_case(const char *name)
{
    char path[200];
    FILE *input;
    time_t start;
    int status;

    sprintf(path, "cases/%s.ans", name);
    read_file(path, expected, 1);
    sprintf(path, "cases/%s.in", name);
    read_file(path, moves, 1);
    input = fopen("cases/" INPUT, "w");
    if (input == NULL || fputs(moves, input) == EOF || fclose(input) == EOF) {
        printf("\nNothing can be written in the folder cases.\n");
        exit(2);
    }
    printf("\rRunning %-50s", name); /* if it stays, this case does not end: press Ctrl-C */
    fflush(stdout);
    start = time(NULL);
    status = system(RUN);
    if (read_file(OUTPUT, printed, IS_WINDOWS) == LONGEST_FILE - 1)
        return ENDLESS;
    if (HAS_CRASHED(status))
        return difftime(time(NULL), start) >= SECONDS - 1 && !IS_WINDOWS ? ENDLESS : CRASH;
    return strcmp(printed, expected) == 0 ? RIGHT : WRONG;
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

    printf("\r%60s\nOne fault can fail several stages, so start from the smallest input that fails.\n", "");
    printf("It is cases/%s.in:\n\n", name);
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
    int tried[COUNT(stages)] = {0}, passed[COUNT(stages)] = {0}, first_failure = -1, i;
    enum result result = RIGHT;

    printf("%s\n", BUILD);
    fflush(stdout);
    if (system(BUILD) != 0) {
        printf("\nbuilding  FAILED. Fix the first message above, and run selfcheck again.\n");
        return 1;
    }
    for (i = 0; i < COUNT(cases) && result != ENDLESS; i++) {
        result = run_case(cases[i].name);
        tried[cases[i].stage]++;
        passed[cases[i].stage] += result == RIGHT;
        if (result != RIGHT && first_failure < 0)
            first_failure = i;
    }
    printf("\r%60s\rbuilding  passed\n", "");
    for (i = 0; i < COUNT(stages); i++)
        if (!tried[i] || (result == ENDLESS && passed[i] == tried[i]))
            printf("%-9s not finished\n", stages[i]);
        else
            printf("%-9s %s, %d of %d cases are right\n", stages[i],
                   passed[i] == tried[i] ? "passed" : "FAILED", passed[i], tried[i]);
    if (first_failure < 0) {
        printf("\nEvery case passes.\n");
        return 0;
    }
    show_failure(cases[first_failure].name, run_case(cases[first_failure].name));
    return 1;
}

