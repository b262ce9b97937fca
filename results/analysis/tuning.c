#include "results/analysis/tuning.h"

#include "results/analysis/records.h"

struct row {
    const char *stage, *measure, *spec;
    int64_t round, first_match, matches, candidates, trials;
    struct estimate value, gain;
};

static const struct record_field fields[] = {
    FIELD(struct row, stage, "search; or untuned or tuned, the two sides of the confirmation"),
    FIELD(struct row, round, "of the search, from 1"),
    FIELD(struct row, first_match, "row of /matches where its matches start"),
    FIELD(struct row, matches, "how many they are"),
    FIELD(struct row, candidates, "settings of the agent that played them"),
    FIELD(struct row, trials, "trials in them"),
    FIELD(struct row, measure, "the column of /matches that is tuned for"),
    FIELD(struct row, value, "the measure's mean over the games and opponents"),
    FIELD(struct row, gain, "the tuned agent's value less the untuned one's"),
    FIELD(struct row, spec, "the best agent after this round, or the one that is confirmed"),
};

static const struct stage *stage_at(const struct tuning *tuning, size_t row)
{
    size_t rounds = (size_t)tuning->rounds_done;
    return row < rounds ? &tuning->rounds[row] : row == rounds ? &tuning->before : &tuning->after;
}

static void describe_stage(struct row *row, const struct tuning *tuning, const struct stage *stage)
{
    row->stage = stage->points ? "search" : stage == &tuning->before ? "untuned" : "tuned";
    row->round = stage->points ? stage - tuning->rounds + 1 : -1;
    row->first_match = stage->first_match;
    row->matches = stage->match_count;
    row->candidates = stage->candidates;
    row->trials = stage->trials;
    row->measure = tuning->gauge.name;
    row->value = stage->value;
    row->spec = stage->recipe->spec;
    if (stage == &tuning->after)
        row->gain = tuning->gain;
}

static void add_knob(struct table *table, const struct tuning *tuning, int index)
{
    const char *key = tuning->config.goal.knobs[index].key;
    double *best = table_add_reals(table, pool_format(&table->pool, "param_%s", key),
                                   "the parameter's value in `spec`");
    double *from = table_add_reals(table, pool_format(&table->pool, "from_%s", key),
                                   "the lower end of the window that the round tried");
    double *to = table_add_reals(table, pool_format(&table->pool, "to_%s", key),
                                 "the upper end of the window that the round tried");
    for (size_t row = 0; row < table->row_count; row++) {
        const struct stage *stage = stage_at(tuning, row);
        best[row] = stage->best.at[index];
        if (stage->points) {
            from[row] = stage->from.at[index];
            to[row] = stage->to.at[index];
        }
    }
}

struct table analysis_tuning(const struct tuning *tuning)
{
    struct table table = {.row_count = (size_t)tuning->rounds_done + (tuning->is_done ? 2 : 0)};
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (size_t i = 0; i < table.row_count; i++) {
        struct row row = {0};
        records_blank(&records, &row);
        describe_stage(&row, tuning, stage_at(tuning, i));
        records_store(&records, i, &row);
    }
    for (int i = 0; i < tuning->config.goal.knob_count; i++)
        add_knob(&table, tuning, i);
    return table;
}
