/* Linked into a program that pauses. The pauses take no time, and their sum is told at the end. */
#include <stdio.h>
#ifndef _WIN32

static double seconds;

__attribute__((weak)) unsigned sleep(unsigned whole) {
    seconds += whole;
    return 0;
}

__attribute__((weak)) int usleep(unsigned millionths) {
    seconds += millionths / 1e6;
    return 0;
}

__attribute__((weak)) int nanosleep(const long wanted[2], void *left) {
    (void)left;
    seconds += wanted[0] + wanted[1] / 1e9;
    return 0;
}

__attribute__((destructor)) static void tell(void) {
    fprintf(stderr, "dropwell-paused %f", seconds);
}

#endif
