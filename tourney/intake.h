/* Counts harvests into an experiment: each trial once, and in order, whatever order they come in.
 * The master and every reader of a journal use it, so they all reach the same tallies. */
#ifndef MARATHON_TOURNEY_INTAKE_H
#define MARATHON_TOURNEY_INTAKE_H

#include "tourney/harvest.h"

struct intake {
    struct experiment *experiment;

    /* Optional. Told of each harvest as it joins its match's prefix. */
    void (*counted)(void *context, int match, const struct harvest *harvest);
    void *context;
};

enum intake_answer {
    INTAKE_TAKEN,    /* counted, or waiting for the trials before it */
    INTAKE_NEEDLESS, /* counted before, or past the end of its match */
    INTAKE_FOREIGN,  /* played for another experiment, or under other settings */
};

/* Takes over what the harvest holds. */
enum intake_answer intake_add(struct intake intake, struct harvest *harvest);

/* The trials that a match needs next: a range to redo, or else those still to play. */
struct trial_range intake_wanted(const struct experiment *experiment, const struct match *match);

/* The count that a batch from `first` may not cross: a look, or the end of the measured trials. */
int64_t intake_boundary(const struct settings *settings, int64_t first);

/* Whether a side has forfeited so often that its match is given up. */
bool intake_is_over_forfeit_limit(const struct outcomes *outcomes, int side);

/* Applies the stop rule to the match's tallies as they stand. */
void intake_judge(const struct experiment *experiment, struct match *match);

/* Part `number`, from 1, of `count`. A zeroed one is the whole experiment. */
struct shard {
    int number, count;
};

/* Whether the match in `row` is active and in the shard. */
bool shard_holds(struct shard shard, const struct experiment *experiment, int row);

/* How far a shard's matches are. */
struct standing {
    int matches[3];         /* by status */
    int64_t trials_counted; /* in all its matches */
    int64_t trials_waiting; /* finished, ahead of a prefix */
    int64_t trials_to_play; /* at most: a stop rule may save some */
    int64_t trials_to_redo;
};

struct standing intake_standing(const struct experiment *experiment, struct shard shard);

/* One match's part of that. */
struct standing intake_match_standing(const struct experiment *experiment,
                                      const struct match *match);

#endif
