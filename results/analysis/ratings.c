#include "results/analysis/ratings.h"

#include <math.h>
#include <stdlib.h>

static int compare_numbers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* A rating begins with its agent, so it compares as that number. */
static int find_position(const struct ratings *ratings, int agent)
{
    const struct rating *found = bsearch(&agent, ratings->items, (size_t)ratings->count,
                                         sizeof *ratings->items, compare_numbers);
    return found ? (int)(found - ratings->items) : -1;
}

const struct rating *ratings_find(const struct ratings *ratings, int agent)
{
    int position = find_position(ratings, agent);
    return position < 0 ? NULL : &ratings->items[position];
}

/* Takes no time in proportion to the experiment's agents, since each variant is rated apart. */
static void list_agents(struct ratings *ratings, struct pool *pool)
{
    size_t seats = 2 * ratings->duels.count;
    int *agents = memory_alloc(seats, sizeof *agents);
    for (size_t i = 0; i < seats; i++)
        agents[i] = ratings->duels.items[i / 2].parties[i % 2];
    qsort(agents, seats, sizeof *agents, compare_numbers);
    for (size_t i = 0; i < seats; i++)
        if (i == 0 || agents[i] != agents[ratings->count - 1])
            agents[ratings->count++] = agents[i];
    ratings->items = pool_alloc(pool, (size_t)ratings->count, sizeof *ratings->items);
    for (int i = 0; i < ratings->count; i++)
        ratings->items[i] =
            (struct rating){.agent = agents[i], .nash_weight = NAN, .nash_average = NAN};
    free(agents);
    for (size_t i = 0; i < seats; i++) {
        struct duel *duel = &ratings->duels.items[i / 2];
        int side = (int)(i % 2);
        duel->parties[side] = find_position(ratings, duel->parties[side]);
        struct rating *rating = &ratings->items[duel->parties[side]];
        rating->trials += duel->outcomes.trials;
        rating->wins += duel_count(duel, side, 1);
        rating->losses += duel_count(duel, side, -1);
        if (outcomes_are_one_sided(&duel->outcomes))
            rating->one_sided[outcomes_begun_by(&duel->outcomes, side) == 0] +=
                duel->outcomes.trials;
    }
}

enum relation { LINK_MET, LINK_TOOK_POINTS, LINK_BEAT };

static bool is_linked(const struct duel *duel, int side, enum relation relation)
{
    if (relation == LINK_TOOK_POINTS)
        return duel_count(duel, side, -1) < duel->outcomes.trials;
    return relation == LINK_MET || duel_verdict(duel, side) > 0;
}

static struct graph link_agents(const struct ratings *ratings, enum relation relation,
                                struct pool *pool)
{
    struct graph graph = graph_open(pool, ratings->count, 2 * ratings->duels.count);
    for (size_t i = 0; i < ratings->duels.count; i++) {
        const struct duel *duel = &ratings->duels.items[i];
        for (int side = 0; side < 2; side++)
            if (is_linked(duel, side, relation))
                graph_link(&graph, duel->parties[side], duel_rival(duel, side));
    }
    return graph;
}

static void form_groups(struct ratings *ratings, struct pool *pool)
{
    struct graph met = link_agents(ratings, LINK_MET, pool);
    struct components components = graph_components(&met);
    ratings->group_count = components.count;
    ratings->groups = pool_alloc(pool, (size_t)components.count, sizeof *ratings->groups);
    for (int i = 0; i < components.count; i++)
        ratings->groups[i].members = pool_alloc(pool, (size_t)components.sizes[i], sizeof(int));
    for (int position = 0; position < ratings->count; position++) {
        struct rating *rating = &ratings->items[position];
        rating->group = components.of_node[position];
        struct rating_group *group = &ratings->groups[rating->group];
        rating->member = group->fit.agent_count++;
        group->members[rating->member] = position;
    }
    for (size_t i = 0; i < ratings->duels.count; i++) {
        const struct duel *duel = &ratings->duels.items[i];
        struct rating_group *group = &ratings->groups[components.of_node[duel->parties[0]]];
        group->duel_count++;
        group->swaps_seats |= !outcomes_are_one_sided(&duel->outcomes);
    }
}

static void find_cycles(struct ratings *ratings, struct pool *pool)
{
    ratings->victories = link_agents(ratings, LINK_BEAT, pool);
    struct components components = graph_components(&ratings->victories);
    int *numbers = pool_alloc(pool, (size_t)components.count, sizeof *numbers);
    for (int i = 0, cycles = 0; i < components.count; i++)
        numbers[i] = components.sizes[i] > 1 ? cycles++ : -1;
    for (int position = 0; position < ratings->count; position++)
        ratings->items[position].cycle = numbers[components.of_node[position]];
}

/* A group's encounters while they are gathered. */
struct ledger {
    struct encounter *encounters;
    size_t count;
    int last_variant;
    int bulk, bulk_size; /* its largest set of agents that all took points from each other */
};

static void ledger_add(struct ledger *ledger, struct encounter encounter)
{
    ledger->encounters = memory_extend(ledger->encounters, ledger->count, sizeof encounter);
    ledger->encounters[ledger->count++] = encounter;
}

static int compare_variants(const void *a, const void *b, void *matches)
{
    const struct match *first = (const struct match *)matches + *(const int *)a;
    const struct match *second = (const struct match *)matches + *(const int *)b;
    return first->variant != second->variant ? first->variant - second->variant
                                             : compare_numbers(a, b);
}

static void enter_match(struct ratings *ratings, struct ledger *ledgers, const struct match *match)
{
    const struct rating *seats[2] = {&ratings->items[find_position(ratings, match->agents[0])],
                                     &ratings->items[find_position(ratings, match->agents[1])]};
    struct ledger *ledger = &ledgers[seats[0]->group];
    struct strengths *fit = &ratings->groups[seats[0]->group].fit;
    if (ledger->count == 0 || ledger->last_variant != match->variant) {
        /* An imaginary draw bounds the advantage, even if the first player always wins. */
        ledger_add(ledger, (struct encounter){0, 0, fit->advantage_count++, 1, 0.5});
        ledger->last_variant = match->variant;
    }
    for (int first = 0; first < 2; first++) {
        struct outcomes outcomes = match_outcomes(match, first);
        const int64_t *results = outcomes.results[0];
        double draws = (double)results[1];
        ledger_add(ledger,
                   (struct encounter){.first = seats[first]->member,
                                      .second = seats[seating_rival(first)]->member,
                                      .advantage = fit->advantage_count - 1,
                                      .trials = (double)(results[0] + results[1] + results[2]),
                                      .points = (double)results[2] + draws / 2,
                                      .draws = draws});
    }
}

static void enter_matches(struct ratings *ratings, struct ledger *ledgers,
                          const struct selection *selection)
{
    struct match *matches = selection->experiment->matches;
    int *rows = memory_alloc((size_t)selection->count, sizeof *rows);
    size_t count = 0;
    for (int i = 0; i < selection->count; i++)
        if (match_is_contest(selection_match(selection, i)))
            rows[count++] = selection->rows[i];
    qsort_r(rows, count, sizeof *rows, compare_variants, matches);
    for (size_t i = 0; i < count; i++)
        enter_match(ratings, ledgers, &matches[rows[i]]);
    free(rows);
}

/* Rotation gives every entrant every seat, so rankings need no advantage. */
static void enter_duels(const struct ratings *ratings, struct ledger *ledgers)
{
    for (size_t i = 0; i < ratings->duels.count; i++) {
        const struct duel *duel = &ratings->duels.items[i];
        const struct rating *first = &ratings->items[duel->parties[0]];
        ledger_add(&ledgers[first->group],
                   (struct encounter){first->member, ratings->items[duel->parties[1]].member,
                                      NO_ADVANTAGE, (double)duel->outcomes.trials,
                                      (double)duel_count(duel, 0, 1)});
    }
}

/* A gap is unbounded if no chain of points leads back across it. Only such pairings get an
 * imaginary draw: one in every pairing would pull a large pool of short matches together. */
static void enter_priors(struct ratings *ratings, struct ledger *ledgers, struct pool *pool)
{
    struct graph points = link_agents(ratings, LINK_TOOK_POINTS, pool);
    struct components tiers = graph_components(&points);
    for (size_t i = 0; i < ratings->duels.count; i++) {
        const int *parties = ratings->duels.items[i].parties;
        if (tiers.of_node[parties[0]] == tiers.of_node[parties[1]])
            continue;
        const struct rating *first = &ratings->items[parties[0]];
        ratings->groups[first->group].has_prior = true;
        ledger_add(&ledgers[first->group],
                   (struct encounter){first->member, ratings->items[parties[1]].member,
                                      NO_ADVANTAGE, 1, 0.5});
    }
    for (int position = 0; position < ratings->count; position++) {
        struct ledger *ledger = &ledgers[ratings->items[position].group];
        if (tiers.sizes[tiers.of_node[position]] > ledger->bulk_size) {
            ledger->bulk = tiers.of_node[position];
            ledger->bulk_size = tiers.sizes[ledger->bulk];
        }
    }
    for (int position = 0; position < ratings->count; position++) {
        const struct ledger *ledger = &ledgers[ratings->items[position].group];
        ratings->items[position].by_prior =
            ledger->bulk_size == 1 || tiers.of_node[position] != ledger->bulk;
    }
}

struct estimate estimate_in_elo(double logits, double variance)
{
    /* Equal agents get exactly 0, and not what rounding left. */
    double value = fabs(logits) < 1e-9 ? 0 : logits;
    return estimate_from_error(ELO_PER_LOGIT * value, ELO_PER_LOGIT * sqrt(variance));
}

static void fit_group(struct ratings *ratings, struct rating_group *group, struct ledger ledger,
                      struct pool *pool)
{
    struct strengths *fit = &group->fit;
    struct encounter *encounters = pool_alloc(pool, ledger.count, sizeof *encounters);
    for (size_t i = 0; i < ledger.count; i++)
        encounters[i] = ledger.encounters[i];
    free(ledger.encounters);
    fit->encounters = encounters;
    fit->encounter_count = ledger.count;
    strengths_fit(fit, pool);
    double *variances = pool_alloc(pool, (size_t)fit->agent_count, sizeof *variances);
    strengths_agent_variances(fit, variances);
    for (int member = 0; member < fit->agent_count; member++)
        ratings->items[group->members[member]].elo =
            estimate_in_elo(fit->values[member], variances[member]);
    group->advantage = (struct estimate){NAN, NAN, NAN};
    if (fit->advantage_count == 1 && group->swaps_seats) {
        double *weights = pool_alloc(pool, (size_t)fit->agent_count + 1, sizeof *weights);
        weights[fit->agent_count] = 1;
        group->advantage =
            estimate_in_elo(fit->values[fit->agent_count], strengths_variance(fit, weights));
    }
}

struct ratings ratings_fit(const struct selection *selection, struct pool *pool)
{
    struct ratings ratings = {.duels = duels_of_agents(selection, pool)};
    if (ratings.duels.count == 0) {
        ratings.duels = duels_of_rankings(selection, pool);
        ratings.of_rankings = ratings.duels.count > 0;
    }
    list_agents(&ratings, pool);
    form_groups(&ratings, pool);
    const struct rating *anchor = ratings_find(&ratings, selection->experiment->settings.anchor);
    ratings.wants_anchor = selection->experiment->settings.anchor >= 0;
    if (anchor) {
        ratings.groups[anchor->group].fit.has_origin = true;
        ratings.groups[anchor->group].fit.origin = anchor->member;
    }
    find_cycles(&ratings, pool);
    struct ledger *ledgers = pool_alloc(pool, (size_t)ratings.group_count, sizeof *ledgers);
    if (ratings.of_rankings)
        enter_duels(&ratings, ledgers);
    else
        enter_matches(&ratings, ledgers, selection);
    enter_priors(&ratings, ledgers, pool);
    for (int group = 0; group < ratings.group_count; group++)
        fit_group(&ratings, &ratings.groups[group], ledgers[group], pool);
    if (ratings.of_rankings)
        ratings_finish_rankings(&ratings, selection);
    else
        ratings_add_nash(&ratings);
    return ratings;
}

static const char *describe_record(const struct ratings *ratings, const struct rating *rating)
{
    if (rating->wins == rating->trials)
        return ratings->of_rankings ? "never ranked behind another, so may be far stronger"
                                    : "won every trial, so may be far stronger";
    if (rating->losses == rating->trials)
        return ratings->of_rankings ? "never ranked ahead of another, so may be far weaker"
                                    : "lost every trial, so may be far weaker";
    if (rating->by_prior)
        return "set apart by perfect scores";
    return rating->wins + rating->losses == 0 ? "drew every trial" : NULL;
}

static const char *describe_seat(const struct ratings *ratings, const struct rating *rating)
{
    static const char *const texts[2][2] = {
        {"always moved first, which cannot be told from strength",
         "always moved second, which cannot be told from weakness"},
        {"always moved first, which the fit allows for",
         "always moved second, which the fit allows for"}};
    for (int seat = 0; seat < 2; seat++)
        if (rating->one_sided[seat] == rating->trials && !ratings->of_rankings)
            return texts[ratings->groups[rating->group].swaps_seats][seat];
    return NULL;
}

const char *rating_note(const struct ratings *ratings, const struct rating *rating,
                        struct pool *pool)
{
    const struct strengths *fit = &ratings->groups[rating->group].fit;
    bool crowded = fit->agent_count > MOST_EXACT_STRENGTHS;
    const char *remarks[] = {
        fit->has_origin && fit->origin == rating->member ? "the anchor, fixed at 0" : NULL,
        ratings->wants_anchor && !fit->has_origin ? "not linked to the anchor" : NULL,
        describe_record(ratings, rating),
        describe_seat(ratings, rating),
        ratings->has_stakes ? "from places, not from the size of payoffs" : NULL,
        rating->trials <= 2 && !ratings->of_rankings ? "at most one pair of trials" : NULL,
        rating->cycle >= 0 ? "in a cycle" : NULL,
        ratings->group_count > 1 ? "never met the other groups" : NULL,
        crowded ? "approximate interval" : NULL,
    };
    const char *note = "";
    for (int i = 0; i < COUNT_OF(remarks); i++)
        if (remarks[i])
            note = *note ? pool_format(pool, "%s; %s", note, remarks[i]) : remarks[i];
    return note;
}
