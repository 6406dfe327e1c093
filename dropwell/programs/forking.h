/* If there are folders dropwell-0, dropwell-1 and so on, this forks a run in each before `main`
   starts, and marks the end of what each prints. It stops at the first run that fails.
   It goes before the source in a sanitized build, and is loaded into a plain one as a library. */
#ifdef __linux__

/* A system header would bring in names that a student may use for something else. */
int dropwell_chdir(const char *) __asm__("chdir");
int dropwell_dprintf(int, const char *, ...) __asm__("dprintf");
void dropwell_exit(int) __asm__("_exit");
int dropwell_fork(void) __asm__("fork");
int dropwell_unsetenv(const char *) __asm__("unsetenv");
int dropwell_waitpid(int, int *, int) __asm__("waitpid");

__attribute__((constructor, no_sanitize_address)) static void dropwell_fork_each_run(void) {
    char folder[32];
    int run, child, status, stream;
    dropwell_unsetenv("LD_PRELOAD"); /* or `system` would pass it on */
    for (run = 0; __builtin_sprintf(folder, "dropwell-%d", run) && !dropwell_chdir(folder); run++) {
        if (!(child = dropwell_fork()))
            return;
        if (child < 0 || dropwell_waitpid(child, &status, 0) < 0 || status)
            dropwell_exit(1);
        for (stream = 1; stream <= 2; stream++)
            dropwell_dprintf(stream, "%cthe run has ended\n", 0);
        dropwell_chdir("..");
    }
    if (run)
        dropwell_exit(0);
}

#endif
