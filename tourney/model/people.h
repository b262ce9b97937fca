/* Matches in which people played. They differ from those of agents in three ways:
 *
 * - Nobody rotates. Entrant A has the first seat in every trial, B the second, and so on, so a
 *   person who changes seats is in two matches.
 * - Each belongs to one sitting, which its stream names. Only that sitting adds to it, so two files
 *   never hold different games under one id, and merging them drops none.
 * - No setting of the experiment applies, and no run plays, measures or retires them. Not even
 *   --fresh discards them. */
#ifndef MARATHON_TOURNEY_MODEL_PEOPLE_H
#define MARATHON_TOURNEY_MODEL_PEOPLE_H

#include "tourney/model/experiment.h"

/* Their streams start with this, and go on with the time at which the sitting began. */
#define SITTING_STREAM "sitting "

bool stream_is_of_sitting(const char *stream);

static inline const char *match_sitting(const struct match *match)
{
    return match->stream + strlen(SITTING_STREAM);
}

/* The row of /agents that stands for a person. It lives in `pool`, and no registry opens it. */
struct listing person_listing(const char *name, struct pool *pool);

bool match_is_person(const struct match *match, int entrant);

struct people_count {
    int matches;
    int64_t games;
};

struct people_count experiment_people(const struct experiment *experiment);

/* Whether any of its matches has people, and whether all have. */
bool experiment_has_people(const struct experiment *experiment);
bool experiment_is_of_people(const struct experiment *experiment);

#endif
