/* Counts results into an experiment: each trial once, and in order, whatever order they come in.
 * The master and every reader of a journal use it, so they all reach the same tallies. */
#ifndef MARATHON_TOURNEY_COUNT_COUNT_H
#define MARATHON_TOURNEY_COUNT_COUNT_H

#include "tourney/model/batch_result.h"

struct counter {
    struct experiment *experiment;

    /* Optional. Told of each result as it joins its match's prefix. */
    void (*counted)(void *context, int match, const struct batch_result *result);
    void *context;
};

enum count_answer {
    COUNT_TAKEN,    /* counted, or waiting for the trials before it */
    COUNT_NEEDLESS, /* counted before, or past the end of its match */
    COUNT_FOREIGN,  /* played for another experiment, or under other settings */
};

/* Takes over what the result holds. */
enum count_answer counter_add(struct counter counter, struct batch_result *result);

/* The trials that a match needs next: a range to redo, or else those still to play. */
struct trial_range count_wanted(const struct experiment *experiment, const struct match *match);

/* The count that a batch from `first` may not cross: a look, or the end of the measured trials. */
int64_t count_boundary(const struct settings *settings, int seats, int64_t first);

/* Whether a side has forfeited so often that its match is given up. */
bool count_is_over_forfeit_limit(const struct outcomes *outcomes, int side);

/* Applies the stop rule to the match's tallies as they stand. Under a rule, a match that only
 * repeats itself is ended by lowering its target. */
void count_judge(const struct experiment *experiment, struct match *match);

/* Part `number`, from 1, of `count`. A zeroed one is the whole experiment. */
struct shard {
    int number, count;
};

/* Whether the match in `row` is active and in the shard. One with people is in none, so no run
 * plays it. */
bool shard_holds(struct shard shard, const struct experiment *experiment, int row);

/* How far a shard's matches are. */
struct standing {
    int matches[3];         /* by status */
    int64_t trials_counted; /* in all its matches */
    int64_t trials_waiting; /* finished, ahead of a prefix */
    int64_t trials_to_play; /* at most: a stop rule may save some */
    int64_t trials_to_redo;
};

struct standing count_standing(const struct experiment *experiment, struct shard shard);

/* One match's part of that. */
struct standing count_match_standing(const struct experiment *experiment,
                                     const struct match *match);

#endif
