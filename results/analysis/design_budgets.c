/* Whether a variant stays fair as its players get stronger. */
#include "results/analysis/design.h"
#include "results/analysis/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const budgets[] = {"playouts", "nodes", "depth", "ms"};

struct row {
    int64_t variant, agent, series, trials;
    const char *budget, *fair, *fairness;
    double amount, draw_share;
    struct estimate score_first;

    const struct match *match;
    uint64_t rest; /* a hash of all about the agent but its budget */
    enum verdict standing;
};

static const struct record_field fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, agent, "row of /agents, which played itself"),
    FIELD(struct row, series, "shared by the rows that differ only in their budget"),
    FIELD(struct row, budget, "the parameter that is swept"),
    FIELD(struct row, amount, "its value"),
    FIELD(struct row, trials, "trials played"),
    FIELD(struct row, score_first, "the first player's share of the points"),
    FIELD(struct row, draw_share, "share of the trials that were drawn"),
    FIELD(struct row, fair, "whether score_first is inside its band: yes, no or unsure"),
    FIELD(struct row, fairness, "over the series: holds, emerges, fades, fails, never or unclear"),
};

static uint64_t hash_but(const struct listing *agent, const char *budget)
{
    const struct recipe *recipe = agent->recipe;
    uint64_t hash = hash_text(hash_text(hash_text(0, budget), agent->name), recipe->name);
    for (int i = 0; i < recipe->value_count; i++)
        if (strcmp(recipe->values[i].key, budget) != 0)
            hash = hash_text(hash, recipe->values[i].text);
    return hash;
}

static int compare_rows(const void *a, const void *b)
{
    const struct row *first = a;
    const struct row *second = b;
    if (first->variant != second->variant)
        return (int)(first->variant - second->variant);
    if (first->rest != second->rest)
        return first->rest < second->rest ? -1 : 1;
    int order = (first->amount > second->amount) - (first->amount < second->amount);
    return order ? order : (int)(first->agent - second->agent);
}

/* A row for each budget that the agent of each self-play match has. */
static size_t list_rows(const struct selection *selection, struct row **rows)
{
    size_t count = 0;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        const struct listing *agent = &selection->experiment->agents[match->agents[0]];
        for (int kind = 0; kind < COUNT_OF(budgets) && match_is_self_play(match); kind++) {
            const struct param_value *value = recipe_value(agent->recipe, budgets[kind]);
            if (!value || !(value->number > 0))
                continue;
            *rows = memory_extend(*rows, count, sizeof **rows);
            (*rows)[count++] = (struct row){.variant = match->variant,
                                            .agent = match->agents[0],
                                            .budget = budgets[kind],
                                            .amount = value->number,
                                            .match = match,
                                            .rest = hash_but(agent, budgets[kind])};
        }
    }
    if (count > 0)
        qsort(*rows, count, sizeof **rows, compare_rows);
    return count;
}

static const char *fairness_of(const struct row *rows, size_t count)
{
    size_t fair = 0;
    size_t unfair = 0;
    for (size_t i = 0; i < count; i++) {
        fair += rows[i].standing == VERDICT_INSIDE;
        unfair += rows[i].standing == VERDICT_OUTSIDE;
    }
    enum verdict strongest = rows[count - 1].standing;
    if (fair == count || unfair == count)
        return fair ? "holds" : "never";
    if (strongest == VERDICT_OUTSIDE)
        return fair > 0 ? "fades" : "fails";
    return strongest == VERDICT_INSIDE && unfair > 0 ? "emerges" : "unclear";
}

static void describe_series(struct row *rows, size_t count, const struct design *design,
                            int64_t series)
{
    for (struct row *row = rows; row < rows + count; row++) {
        struct outcomes distinct = repeats_left_out(&row->match->progress);
        const struct outcomes *outcomes = &distinct;
        struct band_standing standing =
            band_judge(&design->fair, &design->first_score, design->experiment, row->match, 1);
        row->series = series;
        row->trials = outcomes->trials;
        row->score_first = standing.estimate;
        row->draw_share = (double)outcomes_count(outcomes, 0) / (double)outcomes->trials;
        row->standing = standing.verdict;
        row->fair = standing.verdict == VERDICT_INSIDE    ? "yes"
                    : standing.verdict == VERDICT_OUTSIDE ? "no"
                                                          : "unsure";
    }
    const char *fairness = fairness_of(rows, count);
    for (size_t i = 0; i < count; i++)
        rows[i].fairness = fairness;
}

struct table design_budgets(const struct selection *selection)
{
    struct design design = design_of(selection->experiment);
    struct row *rows = NULL;
    size_t count = list_rows(selection, &rows);
    struct table table = {0};
    int64_t series = 0;
    for (size_t first = 0, limit = 0; first < count; first = limit) {
        while (limit < count && rows[limit].variant == rows[first].variant &&
               rows[limit].rest == rows[first].rest)
            limit++;
        if (rows[limit - 1].amount == rows[first].amount)
            continue;
        describe_series(rows + first, limit - first, &design, series++);
        memmove(rows + table.row_count, rows + first, (limit - first) * sizeof *rows);
        table.row_count += limit - first;
    }
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (size_t i = 0; i < table.row_count; i++)
        records_store(&records, i, &rows[i]);
    free(rows);
    return table;
}
