#include "tourney/count/stop.h"

#include "tourney/design/bands.h"
#include "tourney/model/payoffs.h"
#include "tourney/model/summary.h"
#include "tourney/statistics/sprt.h"

#include <math.h>

/* A look at every pair up to 128 trials, and then 32 to each doubling: 1.6% to 3.1% apart. A design
 * has many matches, whose batches carry all the concepts, so it looks every 16 trials up to 256 and
 * then 8 times to each doubling. */
static int64_t look_spacing(const struct stop_rule *rule, int64_t trials)
{
    int64_t spacing = rule->kind == STOP_DESIGN ? 16 : 2;
    int64_t looks = rule->kind == STOP_DESIGN ? 8 : 32;
    while (spacing <= trials / (2 * looks))
        spacing *= 2;
    return spacing;
}

int64_t stop_next_look(const struct stop_rule *rule, int seats, int64_t trials)
{
    if (rule->kind == STOP_NEVER)
        return INT64_MAX;
    /* A larger table looks after as many rotations as two seats do. */
    int64_t as_pairs = seats > 2 ? trials / seats * 2 : trials;
    int64_t spacing = look_spacing(rule, as_pairs);
    int64_t look = (as_pairs / spacing + 1) * spacing;
    return seats > 2 ? look / 2 * seats : look;
}

static bool is_precise(const struct match *match, double precision)
{
    struct outcomes outcomes = match_outcomes(match, 0);
    if (match_goes_by_payoffs(match))
        return match_payoffs_are_precise(match, precision);
    if (match->seats == 1) {
        struct sample trials = outcomes_solved(&outcomes);
        struct estimate solved = match_score(match);
        return sample_is_precise(&trials, precision) && solved.high - solved.low <= 2 * precision;
    }
    struct sample pairs = outcomes_pairs(&outcomes);
    struct sample first_pairs = outcomes_first_pairs(&outcomes);
    /* The score that self-play is run for is the first player's. */
    return sample_is_precise(&pairs, precision) &&
           (!match_is_self_play(match) || sample_is_precise(&first_pairs, precision));
}

static struct judgement judge_sprt(const struct stop_rule *rule, const struct match *match,
                                   bool looking)
{
    if (match->seats == 1 || match_goes_by_payoffs(match))
        return (struct judgement){VERDICT_NONE, NAN};
    struct outcomes outcomes = match_outcomes(match, 0);
    struct sample pairs = outcomes_pairs(&outcomes);
    struct sprt_limits limits = sprt_limits(rule);
    struct judgement judgement = {VERDICT_UNDECIDED, sprt_llr(rule, &pairs)};
    if (looking && judgement.llr >= limits.upper)
        judgement.verdict = VERDICT_H1;
    else if (looking && judgement.llr <= limits.lower)
        judgement.verdict = VERDICT_H0;
    return judgement;
}

struct judgement stop_judge(const struct experiment *experiment, const struct match *match)
{
    const struct stop_rule *rule = &experiment->settings.stop;
    int64_t trials = match->progress.outcomes.trials;
    bool looking = trials > 0 && (trials == stop_next_look(rule, match->seats, trials - 1) ||
                                  trials == match->target);
    switch (rule->kind) {
    case STOP_NEVER:
        return (struct judgement){VERDICT_NONE, NAN};
    case STOP_SPRT:
        return judge_sprt(rule, match, looking);
    case STOP_PRECISION:
        if (looking && is_precise(match, rule->precision))
            return (struct judgement){VERDICT_PRECISE, NAN};
        break;
    case STOP_DESIGN:
        if (looking)
            return (struct judgement){bands_judge(experiment, match), NAN};
        break;
    }
    return (struct judgement){VERDICT_UNDECIDED, NAN};
}
