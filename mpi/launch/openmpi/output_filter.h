/* Passes mpirun's output on, which includes that of plugins and outside engines, without Open MPI's
 * false alarms and its reports of a lost rank. The supervisor reports that once, and Open MPI 5 has
 * no setting that keeps it quiet. */
#ifndef MARATHON_MPI_LAUNCH_OPENMPI_OUTPUT_FILTER_H
#define MARATHON_MPI_LAUNCH_OPENMPI_OUTPUT_FILTER_H

#include "base/bytes.h"

/* A zeroed one is at the start of the output. */
struct output_filter {
    struct bytes held; /* a line that is not whole yet, perhaps after a rule of dashes */
    size_t line_start;
    bool is_in_report;
};

/* Appends to `out` the lines that are whole and pass. */
void output_filter_put(struct output_filter *output_filter, const char *data, size_t size,
                       struct bytes *out);

/* Appends what is left, and releases the filter. */
void output_filter_close(struct output_filter *output_filter, struct bytes *out);

#endif
