#include "results/report/repeats.h"

#include "results/report/sheet.h"
#include "tourney/concepts/static.h"
#include "tourney/model/measures.h"
#include "tourney/model/repeats.h"

#include <math.h>

enum { FEWEST_TO_JUDGE = 6, USUAL_PLIES = 4 };

/* The first trials were too varied for each opening to have only one pair. */
static bool is_shown_to_vary(const struct match *match, int book_size)
{
    int64_t trials = match->progress.outcomes.trials;
    double seen = trials < FINGERPRINTED_TRIALS ? (double)trials : FINGERPRINTED_TRIALS;
    return round(match_distinct_share(match) * seen) > (double)match->seats * book_size;
}

const char *repeats_describe(const struct experiment *experiment, const struct match *match,
                             struct pool *pool)
{
    const struct settings *settings = &experiment->settings;
    int64_t trials = match->progress.outcomes.trials;
    const char *played = counted(trials, "trial", "trials", pool);
    if (match->progress.repeats)
        return pool_format(pool,
                           "its %s repeat the same games, so its figures rest on the first %s, one "
                           "pair for each distinct opening",
                           played,
                           counted(match_outcomes(match, 0).trials, "trial", "trials", pool));
    int book_size = settings->opening_plies == 0 ? experiment->book_size : 0;
    if (book_size > 0 && trials > (int64_t)match->seats * book_size &&
        repeats_are_unknown(settings, match) && !is_shown_to_vary(match, book_size))
        return pool_format(pool,
                           "its %s reuse %s, and all are counted; if the agents always answer a "
                           "position alike, they repeat each other, and prove less than is shown",
                           played, counted(book_size, "opening", "openings", pool));
    double share = match_distinct_share(match);
    /* A small game of chance for stakes has few deals, and each fresh one is a fair sample. */
    const float *concepts = experiment->variants[match->variant].concepts;
    bool is_dealt =
        match->has_stakes && concepts && concepts[static_concept_find("Stochastic")] == 1;
    if (trials < FEWEST_TO_JUDGE || !(share < 0.5) || is_dealt)
        return NULL;
    int seen = trials < FINGERPRINTED_TRIALS ? (int)trials : FINGERPRINTED_TRIALS;
    return pool_format(pool, "most trials repeat each other (%.0f distinct in %s%d)", share * seen,
                       seen < trials ? "the first " : "", seen);
}

/* Random plies that leave half of even the shortest trial to the agents. */
static int room_for_plies(const struct match *match)
{
    uint64_t name = tally_key(MEASURE_LENGTH, SIDE_NONE);
    for (struct tally_walk walk = tally_walk(&match->progress.played); tally_next(&walk);) {
        struct tally_key_parts key = tally_key_split(walk.entry.key);
        if (key.name == name && key.bin >= 0)
            return key.bin / 2;
    }
    return 0;
}

const char *repeats_advice(const struct experiment *experiment, struct pool *pool)
{
    const struct settings *settings = &experiment->settings;
    int plies = settings->opening_plies + USUAL_PLIES;
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        if (match->active && match->progress.outcomes.trials > 0 && room_for_plies(match) < plies)
            plies = room_for_plies(match);
    }
    const char *reason = "Repeats say little about strength elsewhere in the game.";
    if (plies <= settings->opening_plies)
        return pool_format(pool, "%s %s", reason,
                           *settings->openings ? "Add openings to the file, and run with --fresh."
                                               : "Some trials are too short for more random "
                                                 "opening moves, so try a larger game.");
    return pool_format(pool, "%s Set opening_plies = %d for random openings, and run with --fresh.",
                       reason, plies);
}
