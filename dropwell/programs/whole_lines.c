/* Linked into a program that crashes or does not end, so that each line leaves it when it is
   printed, as in a terminal. Into a pipe, the lines would wait in a buffer and be lost. */
#include <stdio.h>

__attribute__((constructor)) static void dropwell_whole_lines(void) {
#ifdef _WIN32
    setvbuf(stdout, NULL, _IONBF, 0);
#else
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
#endif
}
