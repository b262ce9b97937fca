/* A temporary folder that belongs to one output. */
#ifndef MARATHON_MPI_LAUNCH_SCRATCH_H
#define MARATHON_MPI_LAUNCH_SCRATCH_H

#include "base/error.h"

/* Makes one; `output` may be NULL. NULL on failure. */
char *scratch_open(const char *output, struct error *error);

/* Removes those that a killed run on `output` left. */
void scratch_remove_leftovers(const char *output);

/* Removes it with all that it holds, and releases the path. Accepts NULL. */
void scratch_close(char *folder);

#endif
