#include "tourney/model/repeats.h"

#include "tourney/model/measures.h"

#define MEASURE_OPENINGS "openings seen"

/* A match repeats if it has so many trials to compare, and nine in ten of them were the same. */
enum { FEWEST_COMPARED = 8 };

static bool is_nearly_all(int64_t part, int64_t whole)
{
    return 10 * part >= 9 * whole;
}

uint64_t repeats_key(int bin)
{
    return tally_bin_key(tally_key(MEASURE_OPENINGS, SIDE_NONE), bin);
}

struct watched {
    int64_t counts[REPEAT_BINS];
    int64_t compared, same; /* trials whose opening came before, and those whose game did too */
};

static struct watched read_watched(const struct tally *tally)
{
    struct watched watched = {0};
    uint64_t first_key = repeats_key(0);
    uint64_t last_key = repeats_key(TALLY_LAST_BIN);
    int last_trial = 0;
    for (struct tally_walk walk = tally_walk(tally);
         tally_next(&walk) && walk.entry.key <= last_key;) {
        if (walk.entry.key < first_key)
            continue;
        int bin = (int)(walk.entry.key - first_key);
        int64_t count = walk.entry.sums.count;
        if (bin < REPEAT_BINS) {
            watched.counts[bin] = count;
            continue;
        }
        watched.compared += bin >> REPEAT_GAME_BITS == last_trial ? count : count - 1;
        watched.same += count - 1;
        last_trial = bin >> REPEAT_GAME_BITS;
    }
    return watched;
}

void repeats_join(struct progress *progress, const struct batch_result *later)
{
    if (later->first % 2 == 0 || later->outcomes.trials == 0)
        return;
    struct watched watched = read_watched(&progress->played);
    if (watched.counts[REPEAT_NEW_TRIALS] == watched.counts[REPEAT_NEW_TRIALS + 1])
        return;
    int bin = REPEAT_NEW_PAIRS + 3 * progress->outcomes.tail + later->outcomes.head;
    tally_add(&progress->played, &(struct tally_entry){repeats_key(bin), {.count = 1}}, 1);
}

/* As 3 * even result + odd result. */
static int commonest_pair(const struct outcomes *outcomes)
{
    int best = 0;
    for (int pair = 1; pair < 9; pair++)
        if (outcomes->pairs[pair / 3][pair % 3] > outcomes->pairs[best / 3][best % 3])
            best = pair;
    return best;
}

static bool repeats_from_the_start(const struct progress *progress)
{
    const struct outcomes *outcomes = &progress->outcomes;
    int pair = commonest_pair(outcomes);
    if (outcomes->trials < 2 + FEWEST_COMPARED ||
        !is_nearly_all(outcomes->pairs[pair / 3][pair % 3], outcomes->trials / 2))
        return false;
    uint64_t name = tally_key(MEASURE_FINGERPRINT, SIDE_NONE);
    int64_t commonest[2] = {0, 0};
    int64_t total = 0;
    for (struct tally_walk walk = tally_walk(&progress->played); tally_next(&walk);) {
        if (tally_key_split(walk.entry.key).name != name)
            continue;
        int64_t *lesser = &commonest[commonest[1] < commonest[0]];
        *lesser = walk.entry.sums.count > *lesser ? walk.entry.sums.count : *lesser;
        total += walk.entry.sums.count;
    }
    return total > 0 && is_nearly_all(commonest[0] + commonest[1], total);
}

static bool is_judged(const struct match *match)
{
    return match->seats == 2 && !match->has_stakes && !match->has_people;
}

void repeats_judge(const struct settings *settings, struct match *match)
{
    struct progress *progress = &match->progress;
    if (!is_judged(match) || !settings_have_openings(settings)) {
        progress->repeats = is_judged(match) && repeats_from_the_start(progress);
        return;
    }
    struct watched watched = read_watched(&progress->played);
    progress->repeats = watched.counts[REPEAT_WATCHED] == progress->outcomes.trials &&
                        watched.compared >= FEWEST_COMPARED &&
                        is_nearly_all(watched.same, watched.compared);
}

bool repeats_are_unknown(const struct settings *settings, const struct match *match)
{
    const struct progress *progress = &match->progress;
    if (!settings_have_openings(settings) || match->has_people)
        return false;
    return !is_judged(match) || tally_find(&progress->played, repeats_key(REPEAT_WATCHED)).count <
                                    progress->outcomes.trials;
}

struct outcomes repeats_left_out(const struct progress *progress)
{
    const struct outcomes *all = &progress->outcomes;
    if (!progress->repeats)
        return *all;
    struct watched watched = read_watched(&progress->played);
    if (watched.counts[REPEAT_WATCHED] == 0)
        watched.counts[REPEAT_NEW_PAIRS + commonest_pair(all)] = 1;
    struct outcomes distinct = {.capped = all->capped,
                                .forfeits = {all->forfeits[0], all->forfeits[1]}};
    for (int even = 0; even < 3; even++) {
        for (int odd = 0; odd < 3; odd++) {
            int64_t count = watched.counts[REPEAT_NEW_PAIRS + 3 * even + odd];
            distinct.trials += 2 * count;
            distinct.pairs[even][odd] = count;
            distinct.results[0][even] += count;
            distinct.results[1][odd] += count;
        }
    }
    return distinct;
}

/* When three in four random openings are old ones, 98% of all that can come have come. */
bool repeats_are_all_that_is_left(const struct progress *progress)
{
    int64_t trials = progress->outcomes.trials;
    return progress->repeats && trials >= FINGERPRINTED_TRIALS &&
           trials >= 4 * repeats_left_out(progress).trials;
}
