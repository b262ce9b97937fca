#include "results/analysis/depth.h"

#include "results/analysis/records.h"
#include "tourney/design/gauge.h"
#include "tourney/model/budgets.h"
#include "tourney/model/payoffs.h"
#include "tourney/statistics/estimates.h"

#include <math.h>
#include <stdlib.h>

struct row {
    int64_t variant, agent, agent_b, trials;
    const char *budget;
    double more, less;
    struct estimate score, depth, gain;
};

static const struct record_field fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, agent, "row of /agents, with the greater budget"),
    FIELD(struct row, agent_b, "row of /agents: the same with the lesser"),
    FIELD(struct row, budget, "the parameter in which they differ"),
    FIELD(struct row, more, "its greater value"),
    FIELD(struct row, less, "its lesser value"),
    FIELD(struct row, trials, "trials played"),
    FIELD(struct row, score, "of the greater budget against the lesser"),
    FIELD(struct row, depth, "Elo that each doubling of the budget is worth"),
    FIELD(struct row, gain, "for each doubling: in payoff with stakes, or else in share solved"),
};

struct rows {
    struct row *items;
    size_t count;
};

struct entrant {
    const struct match *match;
    int number;
};

static double amount_of(struct entrant entrant, const char *budget)
{
    return recipe_value(entrant.match->played[entrant.number], budget)->number;
}

static struct row *add_row(struct rows *rows, const char *budget, struct entrant more,
                           struct entrant less)
{
    const struct estimate unknown = {NAN, NAN, NAN};
    int64_t trials = more.match->progress.outcomes.trials;
    rows->items = memory_extend(rows->items, rows->count, sizeof *rows->items);
    rows->items[rows->count] = (struct row){
        .variant = more.match->variant,
        .agent = more.match->agents[more.number],
        .agent_b = less.match->agents[less.number],
        .trials = trials + (less.match == more.match ? 0 : less.match->progress.outcomes.trials),
        .budget = budget,
        .more = amount_of(more, budget),
        .less = amount_of(less, budget),
        .score = unknown,
        .depth = unknown,
        .gain = unknown};
    return &rows->items[rows->count++];
}

static struct estimate per_doubling(const struct row *row, struct estimate whole)
{
    double doublings = maths_log(row->more / row->less) / MATHS_LN2;
    return (struct estimate){whole.value / doublings, whole.low / doublings,
                             whole.high / doublings};
}

static void add_contest(struct rows *rows, const struct match *match)
{
    struct budget_gap gap = match_budget_gap(match);
    if (!gap.budget || match->progress.outcomes.trials == 0)
        return;
    struct row *row = add_row(rows, gap.budget, (struct entrant){match, gap.more},
                              (struct entrant){match, gap.less});
    if (match->has_stakes) {
        struct weights lead = weights_of_agent(match, match->agents[gap.more]);
        struct weights lesser = weights_of_agent(match, match->agents[gap.less]);
        for (int entrant = 0; entrant < match->seats; entrant++)
            lead.of[entrant] -= lesser.of[entrant];
        struct joint_payoffs joint = match_joint_payoffs(match, HELD_BY_SIDE);
        row->gain = per_doubling(row, mean_estimate(joint_sum(&joint, lead), true));
        return;
    }
    struct bounded_mean score = {match_score_over_rival(match, gap.more), 0, 1};
    row->score = bounded_mean_interval(score, Z_95);
    row->depth =
        per_doubling(row, gauge_interval(&(struct gauge){.scale = SCALE_ELO}, score, Z_95));
}

static struct estimate result_alone(const struct match *match)
{
    return match->has_stakes ? match_estimate(match, QUANTITY_PAYOFF, HELD_BY_SIDE, 0)
                             : match_score(match);
}

/* The matches of a variant for one share their puzzles, so this interval errs on the wide side. */
static void add_solo(struct rows *rows, const struct selection *matches, const struct match *match)
{
    struct entrant more = {match}, next = {0};
    const char *its_budget = NULL;
    for (int i = 0; i < matches->count && match->progress.outcomes.trials > 0; i++) {
        struct entrant other = {selection_match(matches, i)};
        const char *budget = recipes_differing_budget(match->played[0], other.match->played[0]);
        if (budget && other.match->progress.outcomes.trials > 0 &&
            amount_of(other, budget) < amount_of(more, budget) &&
            (!next.match ||
             (budget == its_budget && amount_of(other, budget) > amount_of(next, budget)))) {
            next = other;
            its_budget = budget;
        }
    }
    if (!next.match)
        return;
    struct row *row = add_row(rows, its_budget, more, next);
    row->gain =
        per_doubling(row, estimate_difference(result_alone(match), result_alone(next.match)));
}

struct table depth_table(const struct selection *selection)
{
    struct pool pool = {0};
    struct rows rows = {0};
    int count = 0;
    const struct selection *parts = selection_by_variant(selection, &pool, &count);
    for (const struct selection *part = parts; part < parts + count; part++) {
        for (int i = 0; i < part->count; i++) {
            const struct match *match = selection_match(part, i);
            if (match->seats == 1 && !match->has_people)
                add_solo(&rows, part, match);
            else
                add_contest(&rows, match);
        }
    }
    struct table table = {.row_count = rows.count};
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (size_t row = 0; row < rows.count; row++)
        records_store(&records, row, &rows.items[row]);
    free(rows.items);
    pool_free(&pool);
    return table;
}
