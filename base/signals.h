/* Turns the signals that end a run into a flag: the program's one global. */
#ifndef MARATHON_BASE_SIGNALS_H
#define MARATHON_BASE_SIGNALS_H

/* From now on SIGINT, SIGTERM, SIGUSR1 and SIGHUP are only noted. A second SIGINT kills. A closed
 * pipe and a file that is too large become plain errors. */
void signals_catch(void);

/* For a worker or its rank, which stop when the master says so. SIGTERM kills them, and they and
 * the programs that they start ignore the other requests to stop. */
void signals_leave_to_master(void);

/* The first signal that was caught, or 0. */
int signals_caught(void);

#endif
