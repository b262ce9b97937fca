#include "tourney/design/bands.h"

#include "tourney/model/measures.h"

#include <math.h>
#include <string.h>

/* Fewer samples say too little about their own spread. */
enum { FEWEST_SAMPLES = 16 };

bool band_check(struct band *band, const struct experiment *plan, struct error *error)
{
    struct gauge gauge;
    if (!gauge_require(plan, band->measure, &gauge, error) || !gauge_check(&gauge, plan, error))
        return false;
    memcpy(band->measure, gauge.name, sizeof band->measure);
    struct estimate range = gauge_range(&gauge);
    if (band->low < range.high && band->high > range.low)
        return true;
    if (isinf(range.high))
        return error_set(error, "%s is never negative, so nothing can be inside this band",
                         gauge.name);
    return error_set(error, "%s goes from %g to %g, so nothing can be inside this band", gauge.name,
                     range.low, range.high);
}

static bool misses(const struct band *band, struct estimate estimate)
{
    return estimate.high < band->low || estimate.low > band->high;
}

double referee_playouts_needed(double margin)
{
    return ceil(4 / (margin * margin) - 1e-9);
}

bool match_swings_are_noise(const struct experiment *experiment, const struct match *match)
{
    const struct referee *referee = &experiment->settings.referee;
    const struct progress *progress = &match->progress;
    return referee->playouts < referee_playouts_needed(referee->margin) &&
           tally_find(&progress->measured, tally_key(MEASURE_SWINGS, SIDE_NONE)).count > 0 &&
           tally_find(&progress->played, tally_key(MEASURE_POINTS, 0)).count == 0;
}

bool gauge_is_noise(const struct gauge *gauge, const struct experiment *experiment,
                    const struct match *match)
{
    bool counts_swings = strcmp(gauge->name, "gr_swing") == 0 ||
                         (gauge->measure && strcmp(gauge->measure, MEASURE_SWINGS) == 0);
    return counts_swings && match_swings_are_noise(experiment, match);
}

struct band_standing band_judge(const struct band *band, const struct gauge *gauge,
                                const struct experiment *experiment, const struct match *match,
                                int band_count)
{
    struct bounded_mean mean = gauge_read(gauge, match);
    double count = mean.moments.count;
    if (!(count > 0))
        return (struct band_standing){{NAN, NAN, NAN}, VERDICT_UNDECIDED};
    /* A game's own measure does not declare its sign. One that was 0 in every trial is taken for a
     * count, or it could never be inside a band that starts there. */
    if (band->low == 0 && mean.moments.mean == 0 && mean.moments.variance == 0)
        mean.floor = 0;
    struct estimate estimate =
        gauge_interval(gauge, mean, sequence_width(count, DESIGN_ERROR_RATE));
    struct band_standing standing = {estimate, VERDICT_UNDECIDED};
    if (count < FEWEST_SAMPLES || gauge_is_noise(gauge, experiment, match))
        return standing;
    double shared_width = sequence_width(count, DESIGN_ERROR_RATE / band_count);
    if (estimate.low >= band->low && estimate.high <= band->high)
        standing.verdict = VERDICT_INSIDE;
    else if (misses(band, estimate) && misses(band, gauge_interval(gauge, mean, shared_width)))
        standing.verdict = VERDICT_OUTSIDE;
    return standing;
}

enum verdict verdict_of_both(enum verdict first, enum verdict second)
{
    if (first == VERDICT_OUTSIDE || second == VERDICT_OUTSIDE)
        return VERDICT_OUTSIDE;
    return first == VERDICT_INSIDE && second == VERDICT_INSIDE ? VERDICT_INSIDE : VERDICT_UNDECIDED;
}

enum verdict bands_judge(const struct experiment *experiment, const struct match *match)
{
    const struct stop_rule *rule = &experiment->settings.stop;
    enum verdict verdict = VERDICT_INSIDE;
    for (int i = 0; i < rule->band_count && verdict != VERDICT_OUTSIDE; i++) {
        const struct band *band = &rule->bands[i];
        struct gauge gauge;
        if (!gauge_find(experiment, band->measure, &gauge))
            verdict = verdict_of_both(verdict, VERDICT_UNDECIDED);
        else if (gauge_covers(&gauge, experiment, match))
            verdict = verdict_of_both(
                verdict, band_judge(band, &gauge, experiment, match, rule->band_count).verdict);
    }
    return verdict;
}
