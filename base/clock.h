/* Clocks, in seconds. */
#ifndef MARATHON_BASE_CLOCK_H
#define MARATHON_BASE_CLOCK_H

/* Monotonic, and cheap to read. */
double clock_now(void);

/* CPU time of the calling thread. A system call. */
double clock_cpu(void);

/* How often this process has been continued after a stop, since the first such call. */
int clock_resumptions(void);

/* A signal ends the sleep early. */
void clock_sleep(double seconds);

#endif
