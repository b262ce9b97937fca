#include "mpi/sieve.h"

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
};

static bool holds_any(const char *line, const char *const *parts, int count)
{
    for (int i = 0; i < count; i++)
        if (strstr(line, parts[i]))
            return true;
    return false;
}

static void end_line(struct sieve *sieve, struct bytes *out)
{
    const char *line = bytes_text(&sieve->held) + sieve->line_start;
    bool is_rule = strspn(line, "-") >= SHORTEST_RULE;
    if (sieve->is_in_report) {
        sieve->is_in_report = !is_rule;
    } else if (is_rule) {
        /* The next line decides on it. */
        size_t length = sieve->held.size - sieve->line_start;
        bytes_put(out, sieve->held.data, sieve->line_start);
        memmove(sieve->held.data, line, length);
        sieve->held.size = sieve->line_start = length;
        return;
    } else if (sieve->line_start && holds_any(line, report_openings, COUNT_OF(report_openings))) {
        sieve->is_in_report = true;
    } else {
        bool is_noise = holds_any(line, noises, COUNT_OF(noises));
        bytes_put(out, sieve->held.data, is_noise ? sieve->line_start : sieve->held.size);
    }
    sieve->held.size = sieve->line_start = 0;
}

void sieve_put(struct sieve *sieve, const char *data, size_t size, struct bytes *out)
{
    for (const char *at = data; at < data + size; at++) {
        if (*at) /* Open MPI 5 ends its reports with a zero byte */
            bytes_put(&sieve->held, at, 1);
        if (*at == '\n' || sieve->held.size >= LONGEST_LINE)
            end_line(sieve, out);
    }
}

void sieve_close(struct sieve *sieve, struct bytes *out)
{
    if (!sieve->is_in_report)
        bytes_put(out, sieve->held.data, sieve->held.size);
    bytes_free(&sieve->held);
    *sieve = (struct sieve){0};
}
