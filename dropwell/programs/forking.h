/* Goes before the source in a sanitized build, which takes longer to start than to run.
   If there are folders dropwell-0, dropwell-1 and so on, it forks a run in each before `main`
   starts, and marks the end of each run's output. It stops at the first run that fails. */
#ifdef __linux__

/* A system header would bring in names that a student may use for something else. */
int dropwell_chdir(const char *) __asm__("chdir");
int dropwell_dprintf(int, const char *, ...) __asm__("dprintf");
void dropwell_exit(int) __asm__("_exit");
int dropwell_fork(void) __asm__("fork");
long dropwell_lseek(int, long, int) __asm__("lseek");
int dropwell_waitpid(int, int *, int) __asm__("waitpid");

__attribute__((constructor, no_sanitize_address)) static void dropwell_fork_each_run(void) {
    char folder[32];
    int run, child, status;
    for (run = 0; __builtin_sprintf(folder, "dropwell-%d", run) && !dropwell_chdir(folder); run++) {
        if (!(child = dropwell_fork()))
            return;
        if (child < 0 || dropwell_waitpid(child, &status, 0) < 0 || status)
            dropwell_exit(1);
        dropwell_dprintf(1, "%cthe run has ended\n", 0);
        dropwell_lseek(0, 0, 0); /* so that the next run finds the same keys pressed */
        dropwell_chdir("..");
    }
    if (run)
        dropwell_exit(0);
}

#endif
