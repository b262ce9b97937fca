#include "results/analysis/earnings.h"

#include "base/map.h"
#include "tourney/statistics/estimates.h"

#include <math.h>
#include <stdlib.h>

/* A party's sums over its matches. */
struct purse {
    struct earning earning;
    struct estimate_sum payoffs;
    double win_shares;
    double squared_errors, freedom;
    double shared_errors; /* the covariances of its means with the leader's */
};

struct gathering {
    enum holder holder;
    struct map places; /* by party: its purse, plus one */
    struct purse *purses;
    int count;
};

static struct purse *purse_of(struct gathering *gathering, int party)
{
    int *place = map_at(&gathering->places, hash_join(0, (uint64_t)party));
    if (!gathering->purses || *place == 0) {
        gathering->purses =
            memory_extend(gathering->purses, gathering->count, sizeof *gathering->purses);
        gathering->purses[gathering->count].earning.party = party;
        *place = ++gathering->count;
    }
    return &gathering->purses[*place - 1];
}

/* The party in an entrant's or a seat's place, or -1 if an earlier place has it too. */
static int party_at(const struct match *match, enum holder holder, int index)
{
    if (holder == HELD_BY_SEAT)
        return index;
    return match_first_entrant_of(match, match->agents[index]) == index ? match->agents[index] : -1;
}

static struct weights weights_of(const struct match *match, enum holder holder, int party)
{
    if (holder == HELD_BY_SIDE)
        return weights_of_agent(match, party);
    struct weights weights = {0};
    weights.of[party] = 1;
    return weights;
}

static void add_match(struct gathering *gathering, const struct match *match)
{
    enum holder holder = gathering->holder;
    struct joint_payoffs joint = match_joint_payoffs(match, holder);
    for (int index = 0; index < match->seats; index++) {
        int party = party_at(match, holder, index);
        if (party < 0)
            continue;
        struct purse *purse = purse_of(gathering, party);
        struct weights weights = weights_of(match, holder, party);
        struct bounded_mean mean = joint_sum(&joint, weights);
        double reach = (mean.ceiling - mean.floor) / 2; /* a lone rotation shows no spread */
        purse->earning.matches++;
        purse->earning.trials += match->progress.outcomes.trials;
        estimate_sum_add(&purse->payoffs, mean_estimate(mean, match->has_stakes));
        purse->squared_errors +=
            joint.count > 1 ? mean.moments.variance / (joint.count - 1) : reach * reach;
        purse->freedom += joint.count - 1;
        for (int i = index; i < match->seats; i++)
            if (weights.of[i] > 0)
                purse->win_shares +=
                    weights.of[i] * match_mean(match, QUANTITY_WINS, holder, i).moments.mean;
    }
}

static void add_shared_errors(struct gathering *gathering, const struct match *match, int leader)
{
    enum holder holder = gathering->holder;
    struct joint_payoffs joint = match_joint_payoffs(match, holder);
    struct weights of_leader = weights_of(match, holder, leader);
    for (int index = 0; index < match->seats && joint.count > 1; index++) {
        int party = party_at(match, holder, index);
        if (party >= 0)
            purse_of(gathering, party)->shared_errors +=
                joint_covariance(&joint, of_leader, weights_of(match, holder, party)) /
                (joint.count - 1);
    }
}

static void settle(struct purse *purse, bool has_stakes)
{
    struct earning *earning = &purse->earning;
    earning->payoff = estimate_sum_mean(purse->payoffs);
    earning->win_share = purse->win_shares / earning->matches;
    if (has_stakes && earning->matches > 1 && purse->squared_errors > 0 && purse->freedom > 0) {
        double half =
            student_width(purse->freedom) * sqrt(purse->squared_errors) / earning->matches;
        earning->payoff.low = earning->payoff.value - half;
        earning->payoff.high = earning->payoff.value + half;
    }
}

static struct difference lead_over(const struct purse *leader, const struct purse *other)
{
    double ours = leader->earning.matches;
    double theirs = other->earning.matches;
    double squared_error = leader->squared_errors / (ours * ours) +
                           other->squared_errors / (theirs * theirs) -
                           2 * other->shared_errors / (ours * theirs);
    return (struct difference){leader->earning.payoff.value - other->earning.payoff.value,
                               fmax(squared_error, 0), fmin(leader->freedom, other->freedom)};
}

static int compare_earnings(const void *a, const void *b)
{
    const struct earning *first = a;
    const struct earning *second = b;
    if (first->payoff.value != second->payoff.value)
        return first->payoff.value > second->payoff.value ? -1 : 1;
    return first->party - second->party;
}

/* The matches that count. */
static struct selection choose(const struct selection *matches, enum holder holder,
                               struct pool *pool)
{
    int *rows[2];
    int counts[2] = {0, 0}; /* without a contest, and with one */
    for (int i = 0; i < 2; i++)
        rows[i] = pool_alloc(pool, (size_t)matches->count, sizeof(int));
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        bool is_contest = match_is_payoff_contest(match);
        if (match_goes_by_payoffs(match) && !match->has_people &&
            match->progress.outcomes.trials >= match->seats)
            rows[is_contest][counts[is_contest]++] = matches->rows[i];
    }
    bool of_contests = holder == HELD_BY_SIDE ? counts[1] > 0 : counts[0] == 0;
    return (struct selection){matches->experiment, rows[of_contests], counts[of_contests]};
}

struct earnings earnings_on(const struct selection *matches, enum holder holder, struct pool *pool)
{
    const struct match *first = selection_match(matches, 0);
    struct earnings earnings = {.variant = first->variant, .has_stakes = first->has_stakes};
    if (!match_goes_by_payoffs(first))
        return earnings;
    struct selection chosen = choose(matches, holder, pool);
    struct gathering gathering = {.holder = holder};
    for (int i = 0; i < chosen.count; i++)
        add_match(&gathering, selection_match(&chosen, i));
    struct purse *leader = gathering.purses;
    for (int i = 0; i < gathering.count; i++) {
        settle(&gathering.purses[i], earnings.has_stakes);
        if (compare_earnings(&gathering.purses[i].earning, &leader->earning) < 0)
            leader = &gathering.purses[i];
    }
    for (int i = 0; leader && i < chosen.count; i++)
        add_shared_errors(&gathering, selection_match(&chosen, i), leader->earning.party);
    earnings.of_self_play = chosen.count && !match_is_payoff_contest(selection_match(&chosen, 0));
    earnings.count = gathering.count;
    earnings.items = pool_alloc(pool, (size_t)earnings.count, sizeof *earnings.items);
    double pairs = earnings.count * (earnings.count - 1.0) / 2;
    for (int i = 0; leader && i < earnings.count; i++) {
        const struct purse *purse = &gathering.purses[i];
        double p_value =
            rule_p_value(&matches->experiment->settings.stop, lead_over(leader, purse));
        earnings.items[i] = purse->earning;
        earnings.items[i].p_corrected = purse == leader ? NAN : fmin(pairs * p_value, 1);
    }
    qsort(earnings.items, (size_t)earnings.count, sizeof *earnings.items, compare_earnings);
    map_free(&gathering.places);
    free(gathering.purses);
    return earnings;
}
