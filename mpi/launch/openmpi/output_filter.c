#include "mpi/launch/openmpi/output_filter.h"

#include "base/memory.h"

#include <string.h>

enum { SHORTEST_RULE = 50, LONGEST_LINE = 1 << 16 };

/* The first lines of reports, which stand between two rules. */
static const char *const report_openings[] = {
    "noticed that process rank",
    "An MPI communication peer process has unexpectedly disconnected",
    "A daemon failed to report back",
    "has lost communication with a remote daemon",
};

static const char *const noises[] = {
    "Warning: setpgid(", /* mpirun has lost a harmless race with its own child */
    "] *** An error occurred in Socket closed",
    "] *** reported by process [",
    "] *** on a NULL communicator",
    "] *** Unknown error",
    "] *** MPI_ERRORS_ARE_FATAL",
    "] ***    and MPI will try to terminate",
    /* MPICH's report of a lost rank. */
    "===================================================================================",
    "=   BAD TERMINATION OF ONE",
    "=   PID ",
    "=   EXIT CODE: ",
    "=   CLEANING UP REMAINING",
    "=   YOU CAN IGNORE THE BELOW",
    "YOUR APPLICATION TERMINATED WITH THE EXIT STRING",
    "This typically refers to a problem with your application",
    "Please see the FAQ page for debugging",
};

static bool holds_any(const char *line, const char *const *parts, int count)
{
    for (int i = 0; i < count; i++)
        if (strstr(line, parts[i]))
            return true;
    return false;
}

static void end_line(struct output_filter *output_filter, struct bytes *out)
{
    const char *line = bytes_text(&output_filter->held) + output_filter->line_start;
    bool is_rule = strspn(line, "-") >= SHORTEST_RULE;
    if (output_filter->is_in_report) {
        output_filter->is_in_report = !is_rule;
    } else if (is_rule) {
        /* The next line decides on it. */
        size_t length = output_filter->held.size - output_filter->line_start;
        bytes_put(out, output_filter->held.data, output_filter->line_start);
        memmove(output_filter->held.data, line, length);
        output_filter->held.size = output_filter->line_start = length;
        return;
    } else if (output_filter->line_start &&
               holds_any(line, report_openings, COUNT_OF(report_openings))) {
        output_filter->is_in_report = true;
    } else {
        bool is_noise = holds_any(line, noises, COUNT_OF(noises));
        bytes_put(out, output_filter->held.data,
                  is_noise ? output_filter->line_start : output_filter->held.size);
    }
    output_filter->held.size = output_filter->line_start = 0;
}

void output_filter_put(struct output_filter *output_filter, const char *data, size_t size,
                       struct bytes *out)
{
    for (const char *at = data; at < data + size; at++) {
        if (*at) /* Open MPI 5 ends its reports with a zero byte */
            bytes_put(&output_filter->held, at, 1);
        if (*at == '\n' || output_filter->held.size >= LONGEST_LINE)
            end_line(output_filter, out);
    }
}

void output_filter_close(struct output_filter *output_filter, struct bytes *out)
{
    if (!output_filter->is_in_report)
        bytes_put(out, output_filter->held.data, output_filter->held.size);
    bytes_free(&output_filter->held);
    *output_filter = (struct output_filter){0};
}
