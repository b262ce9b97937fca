/* Clocks, in seconds. */
#ifndef MARATHON_BASE_CLOCK_H
#define MARATHON_BASE_CLOCK_H

/* Monotonic, and cheap to read. */
double clock_now(void);

/* CPU time of the calling thread. A system call. */
double clock_cpu(void);

/* How often this process has been continued after a stop, since the first such call. */
int clock_resumptions(void);

/* The time of day, as in 2026-12-25T05:44:21Z. Returns `out`. */
enum { CLOCK_TEXT_SIZE = 32 };
const char *clock_utc_text(char out[CLOCK_TEXT_SIZE]);

/* A signal ends the sleep early. */
void clock_sleep(double seconds);

#endif
