/* Linked into a batch. Before `main` starts, it forks once for each change and each input.
   The job is "input file, number of changes, number of inputs", the changes' numbers, and then for
   each input "fuel, longest output, checksum that is required or 0, bytes", a newline and its text. */
#define _XOPEN_SOURCE 700
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_TEXT = 4096, MOST_TEXTS = 600, BUFFER = 1 << 20, OUT_OF_FUEL = 99 };
#define OUTPUT "dropwell-output"

/* With a value, these lie before the program's own arrays, where its stray writes do not go. */
int dropwell_change = 1;
long dropwell_fuel = 1; /* rounds of any loop; counting them gives the same answer on a busy machine */

int dropwell_out_of_fuel(void) {
    _exit(OUT_OF_FUEL);
}

static unsigned long checksum(const unsigned char *bytes, long size) {
    unsigned long sum = 0xffffffff; /* CRC-32 */
    int bit;
    while (size--)
        for (sum ^= *bytes++, bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1 ? 0xedb88320 : 0);
    return sum ^ 0xffffffff;
}

/* Logs an output in full, the first time that it is seen. */
static void log_text(FILE *log, unsigned long sum, const unsigned char *text, long size) {
    static unsigned long seen[MOST_TEXTS];
    static int count;
    int i;
    for (i = 0; i < count; i++)
        if (seen[i] == sum)
            return;
    if (count == MOST_TEXTS || size > LONGEST_TEXT)
        return;
    seen[count++] = sum;
    fprintf(log, "text %lu ", sum);
    for (i = 0; i < size; i++)
        fprintf(log, "%02x", text[i]);
    fputc('\n', log);
}

/* The size of what a child prints, or -1 if it crashes or prints too much. */
static long output_of(pid_t child, unsigned char *buffer, long longest) {
    FILE *output;
    long size;
    int status;
    waitpid(child, &status, 0);
    if (!(output = fopen(OUTPUT, "r")))
        return -1;
    size = fread(buffer, 1, longest + 1, output);
    fclose(output);
    remove(OUTPUT);
    return WIFEXITED(status) && WEXITSTATUS(status) != OUT_OF_FUEL && size <= longest ? size : -1;
}

__attribute__((constructor(101))) static void run_batch(void) {
    FILE *job = fopen("dropwell-job", "r"), *log = fopen("dropwell-results", "w"), *file;
    unsigned char *buffer = malloc(BUFFER + 1);
    struct itimerval last_resort = {{0, 0}, {0, 0}}; /* for a loop that needs no fuel */
    struct itimerval if_stuck = {{0, 0}, {0, 0}}; /* as on a lock that a stray write has spoilt */
    char name[256];
    int count, inputs, input, i, *changes;
    long fuel, longest, bytes, size;
    unsigned long required, sum;
    pid_t child;
    setvbuf(job, NULL, _IONBF, 0); /* or a child's exit would move the parent's place in it */
    fscanf(job, "%255[^\n] %d %d", name, &count, &inputs);
    changes = malloc(count * sizeof *changes);
    for (i = 0; i < count; i++)
        fscanf(job, "%d", &changes[i]);
    for (input = 0; input < inputs; input++) {
        fscanf(job, "%ld %ld %lu %ld%*c", &fuel, &longest, &required, &bytes);
        last_resort.it_value.tv_sec = 4 * fuel / 1000000; /* 4 microseconds a round */
        last_resort.it_value.tv_usec = 4 * fuel % 1000000;
        if_stuck.it_value.tv_sec = 2 + 10 * last_resort.it_value.tv_sec;
        file = fopen(name, "w");
        fwrite(buffer, 1, fread(buffer, 1, bytes, job), file);
        fclose(file);
        for (i = 0; i < count; i++) {
            if (changes[i] < 0)
                continue;
            fflush(log);
            if ((child = fork()) < 0)
                _exit(1);
            if (!child) {
                freopen(OUTPUT, "w", stdout);
                freopen("/dev/null", "w", stderr);
                setitimer(ITIMER_PROF, &last_resort, NULL);
                setitimer(ITIMER_REAL, &if_stuck, NULL);
                dropwell_change = changes[i];
                dropwell_fuel = fuel;
                return;
            }
            size = output_of(child, buffer, longest < BUFFER ? longest : BUFFER);
            sum = size < 0 ? 0 : checksum(buffer, size);
            if (size >= 0)
                fprintf(log, "run %d %d %lu\n", changes[i], input, sum);
            if (size >= 0 && inputs == 1)
                log_text(log, sum, buffer, size);
            if (required && sum != required)
                changes[i] = -1;
        }
    }
    fclose(log);
    _exit(0);
}
