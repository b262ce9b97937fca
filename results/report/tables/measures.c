/* The measures that games and algorithms declare: by variant and, if they are per seat, by agent.
 */
#include "results/analysis/records.h"
#include "results/report/report.h"

#include <stdlib.h>

struct row {
    int64_t variant, agent, trials;
    const char *measure;
    struct estimate mean;
};

static const struct record_field fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, agent, "row of /agents, for a measure that is per seat"),
    FIELD(struct row, measure, "its name"),
    FIELD(struct row, trials, "values that were taken"),
    FIELD(struct row, mean, "their mean"),
};

static const struct shown shown[] = {
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"measure", "measure"},
    {"agent", "agent"},
    {"mean", "mean"},
    {"mean", "95% interval", STYLE_PLAIN, SHOWN_INTERVAL},
};

struct rows {
    struct row *items;
    size_t count;
};

/* Adds the rows of one measure on one variant. `by_agent` comes and is left zeroed; its first item
 * stands for no agent. */
static void add_measure(struct rows *rows, const struct selection *matches,
                        const struct measure *measure, struct sums *by_agent)
{
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        const struct tally *played = &match->progress.played;
        if (!measure->per_seat)
            sums_merge(&by_agent[0], tally_find(played, tally_key(measure->name, SIDE_NONE)));
        for (int seat = 0; measure->per_seat && seat < match->seats; seat++)
            sums_merge(&by_agent[1 + match->agents[seat]],
                       tally_find(played, match_measure_key(match, measure->name, seat)));
    }
    for (int agent = AGENT_NONE; agent < matches->experiment->agent_count; agent++) {
        struct sums sums = by_agent[1 + agent];
        if (sums.count == 0)
            continue;
        rows->items = memory_extend(rows->items, rows->count, sizeof *rows->items);
        rows->items[rows->count++] = (struct row){selection_match(matches, 0)->variant, agent,
                                                  sums.count, measure->name, sums_estimate(sums)};
        by_agent[1 + agent] = (struct sums){0};
    }
}

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    const struct experiment *experiment = report->selection.experiment;
    struct sums *by_agent =
        pool_alloc(&report->pool, 1 + experiment->agent_count, sizeof *by_agent);
    struct rows rows = {0};
    int count = 0;
    const struct selection *parts = selection_by_variant(&report->selection, &report->pool, &count);
    for (int part = 0; part < count; part++)
        for (int i = 0; i < experiment->measure_count; i++)
            if (experiment->measures[i].own)
                add_measure(&rows, &parts[part], &experiment->measures[i].measure, by_agent);
    sheet->table.row_count = rows.count;
    struct records records = records_open(&sheet->table, fields, COUNT_OF(fields));
    for (size_t row = 0; row < rows.count; row++)
        records_store(&records, row, &rows.items[row]);
    free(rows.items);
    sheet_label_listings(sheet, experiment);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "Measures of the games and algorithms";
    return true;
}

const struct sheet_builder measures_builder = {"measures", "mean", build};
