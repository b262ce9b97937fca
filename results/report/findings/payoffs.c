/* Who gets the most, and whether the seat matters, in games with stakes or more than two seats. */
#include "results/report/findings/finders.h"

static const char *agent_name(const struct report *report, const struct earning *earning)
{
    return report->selection.experiment->agents[earning->party].label;
}

static const char *variant_name(const struct report *report, const struct earnings *earnings)
{
    return report->selection.experiment->variants[earnings->variant].label;
}

static const char *payoff_text(struct report *report, const struct earning *earning)
{
    return estimate_text(STYLE_PLAIN, earning->payoff, &report->pool);
}

/* The agents that the trials do not separate from the first. */
static struct mentions rivals_of(const struct report *report, const struct earnings *earnings)
{
    struct mentions rivals = {0};
    for (int rank = 1; rank < earnings->count; rank++)
        if (!earning_is_behind(&earnings->items[rank]))
            mentions_add(&rivals, agent_name(report, &earnings->items[rank]));
    return rivals;
}

static const char *judge_variant(struct report *report, const struct earnings *earnings)
{
    struct pool *pool = &report->pool;
    const struct earning *best = earnings->items;
    struct mentions rivals = rivals_of(report, earnings);
    const char *where = variant_name(report, earnings);
    if (rivals.count > 0)
        return pool_format(pool,
                           "Too close to call on %s: %s has the highest mean payoff, %s, but the "
                           "trials do not separate it from %s.",
                           where, agent_name(report, best), payoff_text(report, best),
                           mentions_text(&rivals, pool));
    return pool_format(
        pool, "%s wins on %s: its mean payoff of %s is significantly above %s.",
        agent_name(report, best), where, payoff_text(report, best),
        earnings->count == 2
            ? pool_format(pool, "that of %s", agent_name(report, best + 1))
            : pool_format(pool, "those of the other %d agents", earnings->count - 1));
}

/* Payoffs of different games do not add up, so each variant has a winner of its own. */
static const char *judge_variants(struct report *report, struct earnings_list list)
{
    struct pool *pool = &report->pool;
    int agent_count = report->selection.experiment->agent_count;
    struct mentions *won = pool_alloc(pool, (size_t)agent_count, sizeof *won);
    struct mentions open = {0};
    for (const struct earnings *one = list.items; one < list.items + list.count; one++)
        mentions_add(rivals_of(report, one).count ? &open : &won[one->items->party],
                     variant_name(report, one));
    struct mentions winners = {0};
    for (int agent = 0; agent < agent_count; agent++)
        if (won[agent].count)
            mentions_add(&winners, pool_format(pool, "%s on %s",
                                               report->selection.experiment->agents[agent].label,
                                               mentions_text(&won[agent], pool)));
    const char *text = "";
    for (int i = 0; i < winners.count && i < COUNT_OF(winners.first); i++)
        text = pool_format(pool, "%s%s%s", text, i ? "; " : "By mean payoff, the clear winner is ",
                           winners.first[i]);
    if (winners.count)
        text = pool_format(pool, "%s%s.%s", text,
                           winners.count > COUNT_OF(winners.first) ? "; and others elsewhere" : "",
                           open.count ? " " : "");
    return open.count ? pool_format(pool, "%sThe payoffs are too close to call on %s.", text,
                                    mentions_text(&open, pool))
                      : text;
}

const char *find_best_payoff(struct report *report)
{
    struct earnings_list all = report_earnings(report, HELD_BY_SIDE);
    struct earnings_list list = {all.items};
    for (int i = 0; i < all.count; i++) {
        /* In a zero-sum game every agent gets the same from playing itself. */
        const struct earnings *one = &all.items[i];
        if (one->count > 1 && (!one->of_self_play ||
                               one->items->payoff.value > one->items[one->count - 1].payoff.value))
            list.items[list.count++] = *one;
    }
    if (list.count == 0)
        return "";
    return list.count == 1 ? judge_variant(report, list.items) : judge_variants(report, list);
}

const char *find_seat_advantage(struct report *report)
{
    struct pool *pool = &report->pool;
    struct earnings_list list = report_earnings(report, HELD_BY_SEAT);
    struct mentions uneven = {0};
    for (const struct earnings *one = list.items; one < list.items + list.count; one++)
        if (earning_is_behind(&one->items[one->count - 1]))
            mentions_add(&uneven, variant_name(report, one));
    if (list.count == 0)
        return "";
    if (list.count > 1)
        return uneven.count
                   ? pool_format(pool, "The seat matters on %s.", mentions_text(&uneven, pool))
                   : "With stakes or more than two seats, no seat is shown to get more than "
                     "another.";
    const struct earning *best = list.items->items;
    const struct earning *worst = best + list.items->count - 1;
    return pool_format(pool, "%s on %s: seat %d gets %s a trial, and seat %d gets %s.",
                       uneven.count ? "The seat matters" : "No seat is shown to be better",
                       variant_name(report, list.items), best->party, payoff_text(report, best),
                       worst->party, payoff_text(report, worst));
}
