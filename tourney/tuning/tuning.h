/* A tuning in progress: a pure function from finished tallies to the matches that come next. It
 * goes through the rounds of a search, and then confirms the answer on trials of its own. */
#ifndef MARATHON_TOURNEY_TUNING_TUNING_H
#define MARATHON_TOURNEY_TUNING_TUNING_H

#include "tourney/config/config.h"
#include "tourney/design/gauge.h"
#include "tourney/plan/builder.h"
#include "tourney/plan/plan.h"
#include "tourney/tuning/search.h"

/* A round, or one side of the confirmation. Its matches stand together, fixture by fixture. */
struct stage {
    int first_match, match_count;
    int candidates;
    struct point *points;  /* of the candidates of a round */
    struct point from, to; /* the corners of its window */

    /* Once it is played: */
    int64_t trials;
    struct estimate value;       /* the mean of its matches */
    struct point best;           /* after it, as values of the parameters */
    const struct recipe *recipe; /* of that agent */
};

struct tuning {
    struct config config;

    /* The plan of the agent as it is given, which is agent 0. Its matches are the fixtures: each
     * candidate plays the like of every one. */
    struct experiment untuned;

    struct gauge gauge;
    struct pace pace;
    struct search search;

    struct experiment plan; /* every match so far, without progress */
    struct plan_builder builder;
    struct map candidates; /* by pinned spec: a row of the plan's agents, plus one */

    struct stage *rounds;
    int rounds_done;
    struct stage before, after; /* the confirmation: the untuned agent, and the tuned one */
    struct estimate gain;       /* after less before */
    bool is_done;
};

/* Reads a config with `tune`, and plans the first round. Close it even after a failure. */
bool tuning_open(struct tuning *tuning, struct planner planner, const char *path,
                 struct error *error);
void tuning_close(struct tuning *tuning);

/* Fills an empty experiment with every match so far. The tuning must outlive it. */
void tuning_copy_plan(const struct tuning *tuning, struct experiment *plan);

/* Goes on for as long as `results` holds all that has been planned. */
bool tuning_advance(struct tuning *tuning, const struct experiment *results, struct error *error);

#endif
