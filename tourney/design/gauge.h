/* The figures of a match that a band can be set on, or a tuning can aim at: those with a sampling
 * error. Each has the name of its column in /matches, /concepts or the table of depth. */
#ifndef MARATHON_TOURNEY_DESIGN_GAUGE_H
#define MARATHON_TOURNEY_DESIGN_GAUGE_H

#include "tourney/model/experiment.h"
#include "tourney/statistics/sequence.h"

/* How a figure comes from a mean. */
enum gauge_scale { SCALE_PLAIN, SCALE_PERCENT, SCALE_ROOT, SCALE_ELO, SCALE_BALANCE };

enum gauge_sign { SIGN_ANY, SIGN_NOT_NEGATIVE, SIGN_SHARE };

/* What a match must be like to have a figure. */
enum gauge_need {
    NEEDS_ONE_SEAT = 1,
    NEEDS_TWO_SEATS = 2,
    NEEDS_OPPONENT = 4,
    NEEDS_NO_STAKES = 8,
    NEEDS_PAYOFFS = 16,
    NEEDS_FEW_SEATS = 32, /* one or two */
};

struct gauge {
    char name[BAND_NAME_SIZE];
    struct moments (*read)(const struct gauge *gauge, const struct match *match);
    enum gauge_sign sign; /* of the mean's samples */
    enum gauge_scale scale;
    unsigned needs;      /* NEEDS_ flags */
    bool is_measured;    /* it comes from the measured trials */
    const char *measure; /* in the tallies */
    int index;           /* of the agent (or SIDE_NONE), the result, the concept or the seat */
};

/* Walks all that the experiment has. False past the last. */
bool gauge_at(const struct experiment *experiment, int index, struct gauge *out);

/* Ignores letter case. */
bool gauge_find(const struct experiment *experiment, const char *name, struct gauge *out);

/* Like gauge_find, but fails with a suggestion. */
bool gauge_require(const struct experiment *experiment, const char *name, struct gauge *out,
                   struct error *error);

/* Fails if the settings or a match's game leave the gauge without any value. */
bool gauge_check(const struct gauge *gauge, const struct experiment *experiment,
                 struct error *error);

/* Whether a design has a band on depth. Its plan then sets each agent against itself with half the
 * budget. */
bool rule_asks_for_depth(const struct stop_rule *rule);

/* In such a design, those matches answer for depth alone, and the others for all but depth. */
bool gauge_covers(const struct gauge *gauge, const struct experiment *experiment,
                  const struct match *match);

/* The mean behind the figure. Its count is of independent samples: rotations. */
struct bounded_mean gauge_read(const struct gauge *gauge, const struct match *match);

/* The figure, with an interval of `width` standard errors. NaN where it does not apply. */
struct estimate gauge_interval(const struct gauge *gauge, struct bounded_mean mean, double width);

/* The least and the most that the figure can be, as `low` and `high`; they may be infinite. */
struct estimate gauge_range(const struct gauge *gauge);

#endif
