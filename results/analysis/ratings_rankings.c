/* Ratings from tables of more than two seats: the Plackett-Luce model, fitted by rank breaking. A
 * ranking is broken into its pairs, and each pair that is not tied counts as a game in the
 * Bradley-Terry fit. That finds the model's strengths, also where only the winner is known.
 *
 * The pairs of one ranking are not independent, nor are the trials of a rotation. So the intervals
 * come from how much the fit moves between lots of whole rotations. */
#include "results/analysis/ratings.h"

#include "base/map.h"
#include "results/analysis/people.h"
#include "tourney/model/payoffs.h"

#include <math.h>
#include <stdlib.h>

/* What each of a match's rankings counts for. The model has no advantage of a seat. */
static double weight_of(const struct selection *selection, const struct match *match)
{
    if (match->seats <= 2)
        return 0;
    return match->has_people ? people_seat_weight(selection, match)
                             : match_is_payoff_contest(match);
}

/* Walks how often one agent finished ahead of another in a lot. Start with ahead_walk. */
struct ahead_walk {
    const struct match *match;
    struct tally_walk tally;
    uint64_t name;
    double weight;
    int winner, loser, lot;
    double count;
};

static struct ahead_walk ahead_walk(const struct selection *selection, int index)
{
    static const struct tally none;
    const struct match *match = selection_match(selection, index);
    double weight = weight_of(selection, match);
    return (struct ahead_walk){match, tally_walk(weight > 0 ? &match->progress.played : &none),
                               rotation_ahead_key(SIDE_NONE), weight};
}

static bool ahead_next(struct ahead_walk *walk)
{
    const struct match *match = walk->match;
    while (tally_next(&walk->tally)) {
        struct tally_key_parts key = tally_key_split(walk->tally.entry.key);
        if (key.name != walk->name || key.side < 0 || key.bin < 0)
            continue;
        walk->winner = match->agents[match->order.entrant_of[key.side]];
        walk->loser = match->agents[match->order.entrant_of[key.bin % MAX_SEATS]];
        walk->lot = key.bin / MAX_SEATS % ROTATION_LOTS;
        walk->count = walk->weight * (double)walk->tally.entry.sums.count;
        if (walk->winner != walk->loser && walk->winner >= 0 && walk->loser >= 0)
            return true;
    }
    return false;
}

static int compare_duels(const void *a, const void *b)
{
    const int *first = ((const struct duel *)a)->parties;
    const int *second = ((const struct duel *)b)->parties;
    return first[0] != second[0] ? first[0] - second[0] : first[1] - second[1];
}

struct duels duels_of_rankings(const struct selection *selection, struct pool *pool)
{
    struct map places = {0};
    struct pairing {
        int parties[2];
        double wins[2];
    } *found = NULL;
    int count = 0;
    for (int i = 0; i < selection->count; i++) {
        for (struct ahead_walk walk = ahead_walk(selection, i); ahead_next(&walk);) {
            bool first_won = walk.winner < walk.loser;
            int lower = first_won ? walk.winner : walk.loser;
            int higher = first_won ? walk.loser : walk.winner;
            int *place =
                map_at(&places, hash_join(hash_join(0, (uint64_t)lower), (uint64_t)higher));
            if (!found || *place == 0) {
                found = memory_extend(found, count, sizeof *found);
                found[count] = (struct pairing){{lower, higher}};
                *place = ++count;
            }
            found[*place - 1].wins[!first_won] += walk.count;
        }
    }
    struct duels duels = {pool_alloc(pool, (size_t)count, sizeof *duels.items), (size_t)count};
    for (int i = 0; i < count; i++) {
        int64_t wins = llround(found[i].wins[0]);
        int64_t losses = llround(found[i].wins[1]);
        duels.items[i] = (struct duel){{found[i].parties[0], found[i].parties[1]},
                                       {.trials = wins + losses, .results = {{losses, 0, wins}}},
                                       .corrected_p = NAN};
    }
    qsort(duels.items, duels.count, sizeof *duels.items, compare_duels);
    map_free(&places);
    free(found);
    return duels;
}

static struct rating *rating_of(struct ratings *ratings, int agent)
{
    const struct rating *found = ratings_find(ratings, agent);
    return found ? &ratings->items[found - ratings->items] : NULL;
}

static void count_trials(struct ratings *ratings, const struct match *match)
{
    for (int entrant = 0; entrant < match->seats; entrant++) {
        struct rating *rating = rating_of(ratings, match->agents[entrant]);
        if (rating && match_first_entrant_of(match, rating->agent) == entrant)
            rating->ranked_trials += match->progress.outcomes.trials;
        ratings->has_stakes |= match->has_stakes;
    }
}

/* What each lot pulls on a group's fit: the slopes of its part of the likelihood. */
struct pulls {
    double *slopes; /* [lot][member] */
    bool is_used[ROTATION_LOTS];
};

static void add_pulls(struct ratings *ratings, struct pulls *all, struct ahead_walk walk)
{
    while (ahead_next(&walk)) {
        const struct rating *winner = rating_of(ratings, walk.winner);
        const struct rating *loser = rating_of(ratings, walk.loser);
        struct pulls *pulls = &all[winner->group];
        double *slopes = pulls->slopes +
                         (size_t)walk.lot * (size_t)ratings->groups[winner->group].fit.agent_count;
        double surprise = walk.count * score_from_elo(loser->elo.value - winner->elo.value);
        slopes[winner->member] += surprise;
        slopes[loser->member] -= surprise;
        pulls->is_used[walk.lot] = true;
    }
}

/* The model's own interval is the least, since a few lots may be alike by chance. */
static void widen_group(struct ratings *ratings, struct rating_group *group,
                        const struct pulls *pulls, struct pool *pool)
{
    const struct strengths *fit = &group->fit;
    size_t size = (size_t)fit->agent_count;
    double *shift = pool_alloc(pool, 3 * size, sizeof *shift);
    double *sums = shift + size;
    double *squares = sums + size;
    int lots = 0;
    for (size_t lot = 0; lot < ROTATION_LOTS; lot++) {
        if (!pulls->is_used[lot])
            continue;
        lots++;
        strengths_shift(fit, pulls->slopes + lot * size, shift);
        for (size_t member = 0; member < size; member++) {
            sums[member] += shift[member];
            squares[member] += shift[member] * shift[member];
        }
    }
    for (size_t member = 0; member < size; member++) {
        struct estimate *elo = &ratings->items[group->members[member]].elo;
        double variance = (squares[member] * lots - sums[member] * sums[member]) / (lots - 1);
        double modelled = elo->high - elo->value;
        if (lots < 2) {
            *elo = (struct estimate){elo->value, NAN, NAN};
            group->widening = NAN;
        } else if (modelled > 0) {
            double half =
                fmax(student_width(lots - 1) * ELO_PER_LOGIT * sqrt(fmax(variance, 0)), modelled);
            *elo = (struct estimate){elo->value, elo->value - half, elo->value + half};
            group->widening = fmax(group->widening, half / modelled);
        }
    }
}

void ratings_finish_rankings(struct ratings *ratings, const struct selection *selection)
{
    struct pool pool = {0};
    struct pulls *pulls = pool_alloc(&pool, (size_t)ratings->group_count, sizeof *pulls);
    for (int group = 0; group < ratings->group_count; group++)
        pulls[group].slopes = pool_alloc(
            &pool, ROTATION_LOTS * (size_t)ratings->groups[group].fit.agent_count, sizeof(double));
    for (int i = 0; i < selection->count; i++) {
        struct ahead_walk walk = ahead_walk(selection, i);
        if (walk.weight > 0)
            count_trials(ratings, walk.match);
        add_pulls(ratings, pulls, walk);
    }
    for (int group = 0; group < ratings->group_count; group++)
        widen_group(ratings, &ratings->groups[group], &pulls[group], &pool);
    pool_free(&pool);
}
