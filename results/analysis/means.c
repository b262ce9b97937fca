/* The columns of /matches that are plain means of a measure. */
#include "results/analysis/matches.h"
#include "tourney/model/measures.h"

#include <stdlib.h>

struct mean_column {
    const char *measure;
    int agent; /* an entrant, or SIDE_NONE */
    double *values;
};

struct mean_columns {
    struct mean_column *items;
    int count;
    int entrants; /* that get a column of a measure that is per seat */
};

static void add_column(struct mean_columns *columns, struct table *table,
                       const struct measure *measure, int agent)
{
    const char *name = agent == SIDE_NONE ? pool_format(&table->pool, "%s_mean", measure->name)
                                          : entrant_column(measure->name, agent, &table->pool);
    /* A game's own "length" or "wins" must not take the place of the core's. */
    while (table_column(table, name))
        name = pool_format(&table->pool, "own_%s", name);
    const char *help = agent == SIDE_NONE ? pool_format(&table->pool, "mean: %s", measure->help)
                                          : pool_format(&table->pool, "mean for %c: %s",
                                                        'A' + agent, measure->help);
    columns->items = memory_extend(columns->items, (size_t)columns->count, sizeof *columns->items);
    columns->items[columns->count++] =
        (struct mean_column){measure->name, agent, table_add_reals(table, name, help)};
}

static void add_measure(struct mean_columns *columns, struct table *table,
                        const struct measure *measure)
{
    add_column(columns, table, measure, measure->per_seat ? 0 : SIDE_NONE);
    for (int entrant = 1; measure->per_seat && entrant < columns->entrants; entrant++)
        add_column(columns, table, measure, entrant);
}

static void fill_row(struct mean_columns columns, struct tally_entry *entries,
                     const struct match *match, int row)
{
    for (int i = 0; i < columns.count; i++) {
        const struct mean_column *column = &columns.items[i];
        entries[i] =
            (struct tally_entry){.key = match_measure_key(match, column->measure, column->agent)};
    }
    tally_gather(&match->progress.played, entries, columns.count);
    for (int i = 0; i < columns.count; i++)
        if (columns.items[i].agent < match->seats)
            columns.items[i].values[row] = sums_mean(entries[i].sums);
}

void matches_add_means(struct table *table, const struct selection *selection)
{
    const struct experiment *experiment = selection->experiment;
    struct mean_columns columns = {.entrants = experiment_entrant_columns(experiment)};
    for (int i = 0; core_measure_at(i); i++)
        if (core_measure_at(i)->per_seat)
            add_measure(&columns, table, core_measure_at(i));
    for (int i = 0; i < experiment->measure_count; i++)
        if (experiment->measures[i].own)
            add_measure(&columns, table, &experiment->measures[i].measure);
    struct tally_entry *entries = memory_alloc((size_t)columns.count, sizeof *entries);
    for (int row = 0; row < selection->count; row++)
        fill_row(columns, entries, selection_match(selection, row), row);
    free(entries);
    free(columns.items);
}
