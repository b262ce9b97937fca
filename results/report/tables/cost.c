/* Strength against cost: CPU time per move, and what doubling a swept budget buys. */
#include "results/analysis/doubling.h"
#include "results/analysis/records.h"
#include "results/report/report.h"
#include "tourney/model/measures.h"

#include <math.h>

struct row {
    int64_t agent, trials, moves;
    double cpu_seconds, ms_per_move, nodes_per_move, playouts_per_move;
    struct estimate elo, elo_per_doubling;
    const char *budget;
};

static const struct record_field fields[] = {
    FIELD(struct row, agent, "row of /agents"),
    FIELD(struct row, trials, "trials that the agent played"),
    FIELD(struct row, moves, "moves that it chose"),
    FIELD(struct row, cpu_seconds, "CPU time that it spent choosing them"),
    FIELD(struct row, ms_per_move, "CPU milliseconds for a move"),
    FIELD(struct row, nodes_per_move, "nodes searched for a move"),
    FIELD(struct row, playouts_per_move, "playouts made for a move"),
    FIELD(struct row, elo, "its rating over all the variants"),
    FIELD(struct row, budget, "the swept budget in which alone it differs from other agents"),
    FIELD(struct row, elo_per_doubling, "Elo that those agents gain when the budget doubles"),
};

static const struct shown shown[] = {
    {"agent", "agent"},
    {"ms_per_move", "CPU a move", STYLE_MILLISECONDS, SHOWN_UNLESS_ZERO},
    {"nodes_per_move", "nodes a move", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
    {"playouts_per_move", "playouts a move", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
    {"elo", "Elo", STYLE_ELO},
};

enum { CHOICES, NODES, PLAYOUTS, WORK_KINDS };

struct spending {
    bool plays, listed;
    int64_t trials;
    double cpu_seconds, work[WORK_KINDS];
    const struct doubling *doubling;
};

static void add_seat(struct spending *spending, const struct match *match, int seat)
{
    struct tally_entry entries[WORK_KINDS] = {{match_measure_key(match, MEASURE_CHOICES, seat)},
                                              {match_measure_key(match, MEASURE_NODES, seat)},
                                              {match_measure_key(match, MEASURE_PLAYOUTS, seat)}};
    tally_gather(&match->progress.played, entries, WORK_KINDS);
    for (int i = 0; i < WORK_KINDS; i++)
        spending->work[i] += ldexp((double)entries[i].sums.sum, -SUMS_FRACTION_BITS);
    spending->plays = true;
    spending->cpu_seconds += match->progress.cpu[match->order.side_of[seat]];
    if (seat == 0 || !match_is_self_play(match))
        spending->trials += match->progress.outcomes.trials;
}

static void describe_agent(struct row *row, const struct spending *spending,
                           const struct rating *rating)
{
    double moves = spending->work[CHOICES];
    row->trials = spending->trials;
    row->moves = (int64_t)moves;
    row->cpu_seconds = spending->cpu_seconds;
    if (moves > 0) {
        row->ms_per_move = 1000 * spending->cpu_seconds / moves;
        row->nodes_per_move = spending->work[NODES] / moves;
        row->playouts_per_move = spending->work[PLAYOUTS] / moves;
    }
    if (rating)
        row->elo = rating->elo;
    if (spending->doubling) {
        row->budget = spending->doubling->budget;
        row->elo_per_doubling = spending->doubling->elo;
    }
}

/* The rated agents by rank, then the others that play. Returns how many there are. */
static size_t order_agents(struct report *report, struct spending *spendings, int *agents)
{
    const struct ratings *ratings = report_ratings(report);
    const int *ranking = report_ranking(report);
    size_t count = 0;
    for (int rank = 0; rank < ratings->count; rank++) {
        agents[count] = ratings->items[ranking[rank]].agent;
        spendings[agents[count++]].listed = true;
    }
    for (int agent = 0; agent < report->selection.experiment->agent_count; agent++)
        if (spendings[agent].plays && !spendings[agent].listed)
            agents[count++] = agent;
    return count;
}

static const char *describe_doubling(struct report *report, const struct doubling *doubling)
{
    const struct listing *agents = report->selection.experiment->agents;
    const struct listing *least = &agents[doubling->agents[0]];
    const struct listing *most = &agents[doubling->agents[doubling->agent_count - 1]];
    struct pool *pool = &report->pool;
    return pool_format(pool, "Each doubling of %s is worth %s Elo (%s), from %s up to %s=%s%s.",
                       doubling->budget, style_number(STYLE_ELO, doubling->elo.value, pool),
                       style_interval(STYLE_ELO, doubling->elo, pool), least->label,
                       doubling->budget, recipe_value(most->recipe, doubling->budget)->text,
                       doubling->by_prior ? "; perfect scores make that a guess" : "");
}

/* Between 100 playouts and 101, the worth of a doubling is mostly extrapolation. */
static bool spans_a_doubling(const struct listing *agents, const struct doubling *doubling)
{
    const struct recipe *least = agents[doubling->agents[0]].recipe;
    const struct recipe *most = agents[doubling->agents[doubling->agent_count - 1]].recipe;
    return recipe_value(most, doubling->budget)->number >=
           2 * recipe_value(least, doubling->budget)->number;
}

const char *report_doublings(struct report *report)
{
    enum { MOST_IN_BRIEF = 3 };
    struct doublings doublings =
        doublings_find(report->selection.experiment, report_ratings(report), &report->pool);
    const char *text = "";
    for (int i = 0, said = 0; i < doublings.count && said < MOST_IN_BRIEF; i++)
        if (spans_a_doubling(report->selection.experiment->agents, &doublings.items[i]))
            text = pool_format(&report->pool, "%s%s%s", text, said++ ? " " : "",
                               describe_doubling(report, &doublings.items[i]));
    return text;
}

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    const struct selection *selection = &report->selection;
    size_t size = (size_t)selection->experiment->agent_count;
    struct spending *spendings = pool_alloc(&report->pool, size, sizeof *spendings);
    int *agents = pool_alloc(&report->pool, size, sizeof *agents);
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        for (int seat = 0; seat < match->seats; seat++)
            add_seat(&spendings[match->agents[seat]], match, seat);
    }
    const struct ratings *ratings = report_ratings(report);
    struct doublings doublings = doublings_find(selection->experiment, ratings, &report->pool);
    for (int i = doublings.count - 1; i >= 0; i--)
        for (int member = 0; member < doublings.items[i].agent_count; member++)
            spendings[doublings.items[i].agents[member]].doubling = &doublings.items[i];
    sheet->table.row_count = order_agents(report, spendings, agents);
    struct records records = records_open(&sheet->table, fields, COUNT_OF(fields));
    for (size_t i = 0; i < sheet->table.row_count; i++) {
        struct row row = {0};
        records_blank(&records, &row);
        row.agent = agents[i];
        describe_agent(&row, &spendings[agents[i]], ratings_find(ratings, agents[i]));
        records_store(&records, i, &row);
    }
    sheet_label_listings(sheet, selection->experiment);
    /* A summary has given the gap between two agents, and half of it here would puzzle. */
    bool without_elo = report->most_rows && ratings->count == 2;
    sheet_show(sheet, shown, COUNT_OF(shown) - without_elo, report->most_rows);
    sheet->title = "Cost";
    for (int i = 0; i < doublings.count && !report->most_rows; i++)
        sheet_note(sheet, "%s", describe_doubling(report, &doublings.items[i]));
    return true;
}

const struct sheet_builder cost_builder = {"cost", "ms_per_move", build};
