/* Agents that always answer a position alike play the very same pair whenever an opening comes
 * again, and such a pair is no new evidence. Two trials may also be equal by chance, so what is
 * judged is the match: whether the openings that came again nearly always brought the same games.
 *
 * Where a config has openings, workers count what that takes in the bins of one measure of the
 * `played` tally. Without any, the start is the one opening, and the fingerprints say it. */
#ifndef MARATHON_TOURNEY_MODEL_REPEATS_H
#define MARATHON_TOURNEY_MODEL_REPEATS_H

#include "tourney/model/batch_result.h"

enum repeat_bin {
    REPEAT_WATCHED,                           /* all trials; fewer in a file that 1.0 began */
    REPEAT_NEW_TRIALS,                        /* those with a new opening: the even, then the odd */
    REPEAT_NEW_PAIRS = REPEAT_NEW_TRIALS + 2, /* their pairs, by 3 * even result + odd result */
    REPEAT_BINS = REPEAT_NEW_PAIRS + 9,
    REPEAT_GAME_BITS = 20, /* above them: 1 + the trial that first had an opening; below: a hash */
};

uint64_t repeats_key(int bin);

/* Counts the pair, if any, that a cut between batches has split. Call it before `later` is merged.
 */
void repeats_join(struct progress *progress, const struct batch_result *later);

/* Sets `progress.repeats` from the match's tallies. */
void repeats_judge(const struct settings *settings, struct match *match);

/* Whether the config has openings, and the match cannot be judged: release 1.0 played some of it,
 * or it is not of two seats without stakes. */
bool repeats_are_unknown(const struct settings *settings, const struct match *match);

/* The trials that are evidence: all, or in a match that repeats, the first pair of each opening.
 * `capped` and `forfeits` are always of all. */
struct outcomes repeats_left_out(const struct progress *progress);

/* Whether it repeats, and has done little else for so long that no verdict can come. */
bool repeats_are_all_that_is_left(const struct progress *progress);

#endif
