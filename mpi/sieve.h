/* Passes mpirun's output on, which includes that of plugins and outside engines, without Open MPI's
 * false alarms and its reports of a lost rank. The supervisor reports that once, and Open MPI 5 has
 * no setting that keeps it quiet. */
#ifndef MARATHON_MPI_SIEVE_H
#define MARATHON_MPI_SIEVE_H

#include "base/bytes.h"

/* A zeroed one is at the start of the output. */
struct sieve {
    struct bytes held; /* a line that is not whole yet, perhaps after a rule of dashes */
    size_t line_start;
    bool is_in_report;
};

/* Appends to `out` the lines that are whole and pass. */
void sieve_put(struct sieve *sieve, const char *data, size_t size, struct bytes *out);

/* Appends what is left, and releases the sieve. */
void sieve_close(struct sieve *sieve, struct bytes *out);

#endif
