/* Whether a match lies inside the bands of a design. */
#ifndef MARATHON_TOURNEY_DESIGN_BANDS_H
#define MARATHON_TOURNEY_DESIGN_BANDS_H

#include "tourney/design/gauge.h"

/* The most that a match's chance of a wrong verdict can be, over all its looks. */
#define DESIGN_ERROR_RATE 0.05

/* Fails unless the band is on a gauge that the plan's matches give, and can be met. Gives the band
 * its gauge's spelling. */
bool band_check(struct band *band, const struct experiment *plan, struct error *error);

struct band_standing {
    struct estimate estimate; /* holds the truth at every look at once, 95 times in 100 */
    enum verdict verdict;     /* inside, outside or undecided */
};

/* The lead in a game without a score comes from random playouts. Unless the margin is twice their
 * standard error, many swings are only that error. This gives the playouts that a margin needs. */
double referee_playouts_needed(double margin);
bool match_swings_are_noise(const struct experiment *experiment, const struct match *match);

/* It is made of such swings. */
bool gauge_is_noise(const struct gauge *gauge, const struct experiment *experiment,
                    const struct match *match);

/* A match fails by any one of `band_count` bands, so they share the error rate for that verdict.
 * Noise is always undecided. */
struct band_standing band_judge(const struct band *band, const struct gauge *gauge,
                                const struct experiment *experiment, const struct match *match,
                                int band_count);

/* Inside all the bands of the experiment's rule that cover it, outside one, or undecided. */
enum verdict bands_judge(const struct experiment *experiment, const struct match *match);

/* The verdict on two things that must both be inside. */
enum verdict verdict_of_both(enum verdict first, enum verdict second);

#endif
