#include "base/clock.h"

#include <signal.h>
#include <time.h>

static volatile sig_atomic_t resumptions = -1;

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double clock_cpu(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static void note_resumption(int number)
{
    (void)number;
    resumptions++;
}

int clock_resumptions(void)
{
    if (resumptions < 0) {
        resumptions = 0;
        struct sigaction action = {.sa_handler = note_resumption, .sa_flags = SA_RESTART};
        sigaction(SIGCONT, &action, NULL);
    }
    return resumptions;
}

const char *clock_utc_text(char out[CLOCK_TEXT_SIZE])
{
    struct tm parts;
    strftime(out, CLOCK_TEXT_SIZE, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return out;
}

void clock_sleep(double seconds)
{
    struct timespec time = {.tv_sec = (time_t)seconds};
    time.tv_nsec = (long)((seconds - (double)time.tv_sec) * 1e9);
    nanosleep(&time, NULL);
}
