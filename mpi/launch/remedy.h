/* Guesses what would mend a launch that does not start, from what MPI and Slurm said. */
#ifndef MARATHON_MPI_LAUNCH_REMEDY_H
#define MARATHON_MPI_LAUNCH_REMEDY_H

#include <stdbool.h>

/* `is_late`: it did not fail, but ran out of time. There is always an answer. */
const char *remedy_for(const char *said, bool is_late);

#endif
