/* Writes the log of a traced copy. Each line is one event; memory.py says what they mean. */
#define _XOPEN_SOURCE 700
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 4096, MOST_DEPTH = 400, WATCHED_BYTES = 65536, MOST_LOG_BYTES = 5000000 };
enum { PADDING = 65536, SMALL_BYTES = 512, MOST_WATCHED_BYTES = 524288, MANY_ALLOCATIONS = 20 };

/* A variable, or what `malloc` gave. A copy of its bytes tells what each step has changed. */
struct block {
    unsigned char *start, *copy;
    long id, size, watched;
    int depth, first_site, last_site; /* the depth is 0 unless it is on the stack */
};

/* Padded, so that the program's stray writes are unlikely to reach it. */
static struct {
    char before[PADDING];
    FILE *log;
    int is_on, is_endless, count, depth, unset_byte;
    int has_strayed, stand_in_byte; /* which is -1 unless there is to be a stand-in */
    long double stand_in[256];
    long steps_left, next_id, printed, logged, allocations;
    struct block blocks[MOST_BLOCKS];
    char log_buffer[PADDING], signal_stack[PADDING], after[PADDING];
} state;

#define LOG(...) (state.logged += fprintf(state.log, __VA_ARGS__))

static void log_changes(struct block *block) {
    long from = 0, to = block->watched;
    if (!memcmp(block->start, block->copy, to))
        return;
    while (block->start[from] == block->copy[from])
        from++;
    while (block->start[to - 1] == block->copy[to - 1])
        to--;
    LOG("change %ld %ld ", block->id, from);
    for (; from < to; from++)
        LOG("%02x", block->copy[from] = block->start[from]);
    LOG("\n");
}

/* Logs all that the step which is ending has changed and printed. */
static void settle(void) {
    long printed = ftell(stdout);
    int i;
    for (i = 0; i < state.count; i++)
        log_changes(&state.blocks[i]);
    if (printed > state.printed)
        LOG("printed %ld\n", state.printed = printed);
}

static void stop(const char *why) {
    if (!state.is_on)
        return;
    state.is_on = 0;
    fflush(state.log); /* a program that has crashed may have spoilt what `settle` reads */
    settle();
    LOG("stop %s\n", why);
    fflush(state.log);
}

static void stop_at_exit(void) {
    stop("end");
}

static void stop_at_signal(int number) {
    stop(number == SIGFPE ? "division" : "crash");
    fflush(stdout);
    signal(number, SIG_DFL);
    raise(number);
}

static void stop_at_limit(const char *why) {
    stop(why);
    if (state.is_endless)
        exit(0);
}

static void catch_signal(int number) {
#ifdef SA_ONSTACK
    struct sigaction action = {0};
    stack_t stack = {0};
    stack.ss_sp = state.signal_stack;
    stack.ss_size = sizeof state.signal_stack;
    sigaltstack(&stack, NULL);
    action.sa_handler = stop_at_signal;
    action.sa_flags = SA_ONSTACK;
    sigaction(number, &action, NULL);
#else
    signal(number, stop_at_signal);
#endif
}

__attribute__((constructor(101))) static void start(void) {
    FILE *settings = fopen("dropwell-settings", "r");
    fscanf(settings, "%ld %d %d %d", &state.steps_left, &state.unset_byte, &state.is_endless,
           &state.stand_in_byte);
    fclose(settings);
    state.log = fopen("dropwell-log", "w");
    setvbuf(state.log, state.log_buffer, _IOFBF, sizeof state.log_buffer);
    state.is_on = state.log && freopen("dropwell-output", "wb", stdout);
    fseek(stdout, 0, SEEK_SET); /* from then on, `ftell` need not ask the system */
    atexit(stop_at_exit);
    catch_signal(SIGSEGV);
    catch_signal(SIGFPE);
    catch_signal(SIGABRT);
    catch_signal(SIGILL);
#ifdef SIGBUS
    catch_signal(SIGBUS);
#endif
}

static struct block *add_block(const volatile void *start, long size, int is_unset) {
    struct block *block = &state.blocks[state.count];
    if (is_unset)
        memset((void *)start, state.unset_byte, size);
    if (state.count == MOST_BLOCKS)
        stop_at_limit("blocks");
    if (!state.is_on)
        return NULL;
    state.count++;
    memset(block, 0, sizeof *block);
    block->start = (unsigned char *)start;
    block->id = state.next_id++;
    block->size = size;
    block->watched = size < WATCHED_BYTES ? size : WATCHED_BYTES;
    block->copy = malloc(block->watched + 1);
    memset(block->copy, is_unset ? state.unset_byte : 0, block->watched);
    LOG("block %ld %llu %ld %d\n", block->id, (unsigned long long)(size_t)start, block->watched,
        is_unset ? state.unset_byte : 0);
    return block;
}

static void remove_block(int i) {
    struct block *block = &state.blocks[i];
    LOG("gone %ld\n", block->id);
    free(block->copy);
    memmove(block, block + 1, (--state.count - i) * sizeof *block);
}

/* An array whose size is a variable leaves the stack at its closing brace, and calls overwrite it. */
static void unwatch_below(const void *stack_end) {
    int i;
    for (i = 0; i < state.count; i++)
        if (state.blocks[i].depth && state.blocks[i].start < (const unsigned char *)stack_end)
            state.blocks[i].watched = 0;
}

/* Returns whether the recording goes on. */
static int begin_step(const char *event, int site) {
    if (state.is_on && (!state.steps_left-- || state.logged > MOST_LOG_BYTES))
        stop_at_limit("steps");
    if (state.is_on) {
        settle();
        LOG("%s %d\n", event, site);
    }
    return state.is_on;
}

/* A call out to the C library may never come back, so all is written out before one. */
void dropwell_step(int site, int is_repeat, int calls_out) {
    int i;
    unwatch_below(__builtin_dwarf_cfa());
    if (!begin_step(is_repeat ? "repeat" : "step", site))
        return;
    for (i = state.count - 1; i >= 0; i--) {
        struct block *block = &state.blocks[i];
        if (block->depth == state.depth && (site < block->first_site || site > block->last_site))
            remove_block(i);
    }
    if (calls_out) {
        fflush(stdout);
        fflush(state.log);
    }
}

int dropwell_enter(int site) {
    if (state.is_on && state.depth == MOST_DEPTH)
        stop_at_limit("depth");
    state.depth++;
    return begin_step("enter", site);
}

void dropwell_leave(int *unused) {
    int i;
    unwatch_below(__builtin_dwarf_cfa());
    if (!--state.depth)
        stop("end");
    if (!begin_step("leave", 0))
        return;
    for (i = state.count - 1; i >= 0; i--)
        if (state.blocks[i].depth > state.depth)
            remove_block(i);
}

int dropwell_test(int is_true) {
    if (state.is_on)
        LOG("test %d\n", is_true);
    return is_true;
}

/* Logs what `fscanf`, `sscanf` or `scanf` has returned. */
int dropwell_scanned(int count) {
    if (state.is_on)
        LOG("scanned %d\n", count);
    return count;
}

/* A variable that lasts for the whole run has -1 as its last site. */
void dropwell_declare(int number, int first_site, int last_site, int is_unset,
                      const volatile void *address, int count, const long *measures) {
    int depth = last_site < 0 ? 0 : state.depth, i;
    struct block *block;
    for (i = state.count - 1; i >= 0 && state.is_on; i--)
        if (state.blocks[i].start == address) {
            if (!depth)
                return;
            remove_block(i);
        }
    if (!(block = add_block(address, measures[0], is_unset)))
        return;
    block->depth = depth;
    block->first_site = first_site;
    block->last_site = last_site;
    LOG("variable %ld %d", block->id, number);
    for (i = 0; i < count; i++)
        LOG(" %ld", measures[i]);
    LOG("\n");
}

static struct block *block_at(const volatile void *address) {
    const unsigned char *byte = (const unsigned char *)address;
    struct block *block;
    for (block = state.blocks; block < state.blocks + state.count; block++)
        if (byte >= block->start && byte < block->start + block->size)
            return block;
    return NULL;
}

void dropwell_touch(int how, const volatile void *address, long size) {
    struct block *block = state.is_on ? block_at(address) : NULL;
    if (block)
        LOG("touch %ld %ld %ld %d\n", block->id, (long)((unsigned char *)address - block->start),
            size, how);
}

/* Logs an index that leaves its array. The run goes on, as the program's own would. */
void dropwell_check(int access, int level, int count, const long *indexes,
                    const volatile void *first, long element_size, long array_size) {
    const unsigned char *from = (const unsigned char *)first;
    long index = indexes[level], lowest = 0, end;
    struct block *block;
    int i;
    if (!state.is_on || !element_size)
        return;
    block = block_at(from);
    if (array_size) {
        end = array_size / element_size;
    } else {
        /* A pointer to the end of one array looks like one to the start of the next. */
        if (!block || (index < 0 && from == block->start && level == 0 && count == 1 &&
                       block_at(from + index * element_size)))
            return;
        lowest = (block->start - from) / element_size;
        end = (block->start + block->size - from) / element_size;
    }
    if (index >= lowest && index < end)
        return;
    state.has_strayed = 1;
    LOG("stray %d %ld %d %ld %ld", access, block ? block->id : -1, level, lowest, end - 1);
    for (i = 0; i < count; i++)
        LOG(" %ld", indexes[i]);
    LOG("\n");
    fflush(state.log);
}

/* The element that was just checked, or a stand-in for it if it is outside its array. */
void *dropwell_element(const volatile void *address, size_t size) {
    int has_stand_in = state.has_strayed && state.stand_in_byte >= 0;
    state.has_strayed = 0;
    if (has_stand_in && size <= sizeof state.stand_in)
        return memset(state.stand_in, state.stand_in_byte, size);
    return (void *)address;
}

static long watched_bytes(void) {
    long sum = 0;
    int i;
    for (i = 0; i < state.count; i++)
        sum += state.blocks[i].watched;
    return sum;
}

/* Each step compares every watched byte, so endless calls of `malloc` must not all add theirs. */
static void *watched(void *address, size_t size, int is_unset) {
    if (!state.is_on)
        return address;
    if (address && (size <= SMALL_BYTES || watched_bytes() < MOST_WATCHED_BYTES))
        add_block(address, size, is_unset && size <= WATCHED_BYTES);
    if (++state.allocations > MANY_ALLOCATIONS && size && !address)
        stop_at_limit("blocks");
    return address;
}

static void forget(void *address) {
    struct block *block = state.is_on ? block_at(address) : NULL;
    if (block)
        remove_block(block - state.blocks);
}

void *dropwell_malloc(size_t size) {
    return watched(malloc(size), size, 1);
}

void *dropwell_calloc(size_t count, size_t size) {
    return watched(calloc(count, size), count * size, 0);
}

void *dropwell_realloc(void *old, size_t size) {
    forget(old);
    return watched(realloc(old, size), size, 0);
}

void dropwell_free(void *address) {
    forget(address);
    free(address);
}
