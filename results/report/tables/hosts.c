/* Each host's speed and losses on time, and whether its results differ from the rest. */
#include "results/analysis/hosts.h"
#include "results/analysis/records.h"
#include "results/report/report.h"

#include <math.h>

struct row {
    const char *host;
    int64_t trials, lost_on_time, forfeits;
    double nodes_per_second, speed, p_value;
    int64_t differs;
};

static const struct record_field fields[] = {
    FIELD(struct row, host, "its name"),
    FIELD(struct row, trials, "trials that it played"),
    FIELD(struct row, nodes_per_second, "nodes or playouts, in a second of clock or else of CPU"),
    FIELD(struct row, speed, "against the mean of all hosts, on the same matches"),
    FIELD(struct row, lost_on_time, "trials that were lost on time there"),
    FIELD(struct row, forfeits, "trials that were forfeited there"),
    FIELD(struct row, p_value, "the chance that some host differs so much if all play alike"),
    FIELD(struct row, differs, "1 if its results differ from the rest, at 1%"),
};

static const struct shown shown[] = {
    {"host", "host"},
    {"trials", "trials"},
    {"nodes_per_second", "nodes a second", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
    {"speed", "speed %", STYLE_PERCENT},
    {"lost_on_time", "lost on time"},
    {"forfeits", "forfeits", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
    {"p_value", "p", STYLE_P_VALUE},
    {"differs", "differs", STYLE_MARK, SHOWN_UNLESS_ZERO},
};

static struct row describe(const struct host_summary *host)
{
    const int64_t *counts = host->counts;
    double seconds = (double)counts[HOST_MICROSECONDS] / 1e6;
    return (struct row){.host = host->host,
                        .trials = counts[HOST_TRIALS],
                        .lost_on_time = counts[HOST_LOST_ON_TIME],
                        .forfeits = counts[HOST_FORFEITS],
                        .nodes_per_second =
                            seconds > 0 ? (double)counts[HOST_NODES] / seconds : NAN,
                        .speed = host->speed,
                        .p_value = host->p_value,
                        .differs = host->differs};
}

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    struct host_summaries hosts = {0};
    if (report->hosts)
        hosts = hosts_compare(&report->selection, report->hosts, &report->pool);
    sheet->table.row_count = (size_t)hosts.count;
    struct records records = records_open(&sheet->table, fields, COUNT_OF(fields));
    for (int i = 0; i < hosts.count; i++) {
        struct row row = describe(&hosts.items[i]);
        records_store(&records, (size_t)i, &row);
        if (row.differs)
            sheet_note(sheet, "%s differs from the rest in its %s.", row.host,
                       hosts.items[i].difference);
    }
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "Hosts";
    if (hosts.count == 0)
        sheet_note(sheet, "The file does not say which host played these trials.");
    return true;
}

const struct sheet_builder hosts_builder = {"hosts", NULL, build};
