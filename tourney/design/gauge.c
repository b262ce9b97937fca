#include "tourney/design/gauge.h"

#include "base/text.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/table.h"
#include "tourney/design/readings.h"
#include "tourney/model/budgets.h"
#include "tourney/model/measures.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* Where a measure has no known limit, an unseen trial is taken to lie no further from the mean than
 * this many standard deviations, the mean itself, or one unit: whichever is most. */
enum { FURTHEST_DEVIATIONS = 8 };

#define MOST_ELO_SCORE 0.999999

static const struct gauge fixed_gauges[] = {
    {"score_first", read_score_first, SIGN_SHARE, .needs = NEEDS_OPPONENT | NEEDS_NO_STAKES},
    {"score_a", read_score_a, SIGN_SHARE, .needs = NEEDS_NO_STAKES},
    {"solved_share", read_score_a, SIGN_SHARE, .needs = NEEDS_ONE_SEAT | NEEDS_NO_STAKES},
    {"elo", read_score_a, SIGN_SHARE, SCALE_ELO, .needs = NEEDS_TWO_SEATS | NEEDS_NO_STAKES},
    {"elo_normalized", read_normalized_elo, .needs = NEEDS_TWO_SEATS | NEEDS_NO_STAKES},
    {"depth", read_depth, SIGN_SHARE, SCALE_ELO, .needs = NEEDS_OPPONENT | NEEDS_NO_STAKES},
    {"win_pct_a", read_result, SIGN_SHARE, SCALE_PERCENT, .index = 1},
    {"win_pct_b", read_result, SIGN_SHARE, SCALE_PERCENT, .needs = NEEDS_TWO_SEATS, .index = -1},
    {"draw_share", read_result, SIGN_SHARE, .needs = NEEDS_OPPONENT, .index = 0},
    {"capped_share", read_capped, SIGN_SHARE},
    {"length_mean", read_mean, SIGN_NOT_NEGATIVE, .measure = MEASURE_LENGTH, .index = SIDE_NONE},
    {"length_sd", read_variance, SIGN_NOT_NEGATIVE, SCALE_ROOT, .measure = MEASURE_LENGTH},
    {"solved_length_mean", read_mean, SIGN_NOT_NEGATIVE, .needs = NEEDS_ONE_SEAT,
     .measure = MEASURE_SOLVED_LENGTH, .index = SIDE_NONE},
    {"swing_mean", read_mean, SIGN_NOT_NEGATIVE, SCALE_PLAIN, NEEDS_OPPONENT, true, MEASURE_SWINGS,
     SIDE_NONE},
    {"swing_sd", read_variance, SIGN_NOT_NEGATIVE, SCALE_ROOT, NEEDS_OPPONENT, true,
     MEASURE_SWINGS},
    {"branching_mean", read_mean, SIGN_NOT_NEGATIVE, SCALE_PLAIN, 0, true, MEASURE_BRANCHING,
     SIDE_NONE},
    {"gr_swing", read_gr_swing, SIGN_NOT_NEGATIVE, SCALE_ROOT, NEEDS_OPPONENT, true,
     MEASURE_MEASURED_LENGTH},
    {"gr_board", read_gr_board, SIGN_NOT_NEGATIVE, SCALE_ROOT, 0, true, MEASURE_MEASURED_LENGTH},
};

/* These come last, since a game without payoffs may have a measure of its own called "payoff". */
static const struct gauge payoff_gauges[] = {
    {"payoff_a", read_payoff_a, .needs = NEEDS_PAYOFFS},
    {"payoff_first", read_seat_payoff, .needs = NEEDS_PAYOFFS},
    {"win_share_a", read_win_share_a, SIGN_SHARE, .needs = NEEDS_PAYOFFS | NEEDS_OPPONENT},
    {"win_share_first", read_win_share_first, SIGN_SHARE, .needs = NEEDS_PAYOFFS | NEEDS_OPPONENT},
    {"seat_gap", read_seat_gap, SIGN_NOT_NEGATIVE, .needs = NEEDS_PAYOFFS | NEEDS_OPPONENT},
};

static struct gauge mean_gauge(const struct known_measure *known, int agent)
{
    static const char *const suffixes[] = {"mean", "a", "b"};
    const char *name = known->measure.name;
    bool is_count = !known->own && strcmp(name, MEASURE_POINTS) != 0;
    struct gauge gauge = {.read = read_mean,
                          .sign = is_count ? SIGN_NOT_NEGATIVE : SIGN_ANY,
                          .needs = agent == 1 ? NEEDS_OPPONENT : 0,
                          .measure = name,
                          .index = agent};
    snprintf(gauge.name, sizeof gauge.name, "%s_%s", name, suffixes[agent + 1]);
    return gauge;
}

static enum gauge_sign concept_sign(const struct concept_entry *entry)
{
    const char *name = entry->measure.name;
    if (entry->summary >= SUMMARY_BALANCE || strcmp(name, "AdvantageP1") == 0 ||
        strncmp(entry->measure.help, "share of ", strlen("share of ")) == 0)
        return SIGN_SHARE;
    static const char *const signed_parts[] = {"ChangeAverage", "ChangeSign",     "LineBestFit",
                                               "MaxDecrease",   "MoveEvaluation", "Threshold"};
    for (int i = 0; i < COUNT_OF(signed_parts); i++)
        if (strstr(name, signed_parts[i]))
            return SIGN_ANY;
    return SIGN_NOT_NEGATIVE;
}

static struct gauge concept_gauge(int index)
{
    const struct concept_entry *entry = &concept_table[index];
    struct gauge gauge = {
        .read = read_concept, .sign = concept_sign(entry), .is_measured = true, .index = index};
    if (entry->summary == SUMMARY_DEVIATION) {
        gauge.measure = entry->source;
        gauge.scale = SCALE_ROOT;
    }
    /* Balance has a corner at its best value, so its interval is that of the score, folded. */
    if (entry->summary == SUMMARY_BALANCE) {
        gauge.needs = NEEDS_FEW_SEATS;
        gauge.index = concept_find(entry->source);
        gauge.scale = SCALE_BALANCE;
    }
    snprintf(gauge.name, sizeof gauge.name, "%s", entry->measure.name);
    return gauge;
}

bool gauge_at(const struct experiment *experiment, int index, struct gauge *out)
{
    if (index < COUNT_OF(fixed_gauges)) {
        *out = fixed_gauges[index];
        return true;
    }
    index -= COUNT_OF(fixed_gauges);
    if (index < concept_count()) {
        *out = concept_gauge(index);
        return true;
    }
    index -= concept_count();
    for (int i = 0; i < experiment->measure_count; i++) {
        const struct known_measure *known = &experiment->measures[i];
        int columns = known->measure.per_seat ? 2 : known->own;
        if (index < columns) {
            *out = mean_gauge(known, known->measure.per_seat ? index : SIDE_NONE);
            return true;
        }
        index -= columns;
    }
    if (index < COUNT_OF(payoff_gauges))
        *out = payoff_gauges[index];
    return index < COUNT_OF(payoff_gauges);
}

bool gauge_find(const struct experiment *experiment, const char *name, struct gauge *out)
{
    int concept = concept_find(name);
    if (concept >= 0)
        return gauge_at(experiment, COUNT_OF(fixed_gauges) + concept, out);
    for (int i = 0; gauge_at(experiment, i, out); i++) {
        if (strcasecmp(out->name, name) == 0)
            return true;
        if (i + 1 == COUNT_OF(fixed_gauges))
            i += concept_count();
    }
    return false;
}

/* Columns that grow with the trials, and names in the tallies, with the gauge that was meant. */
static const char *meant_by(const char *name)
{
    static const char *const pairs[][2] = {
        {"wins_a", "win_pct_a"},       {"wins_b", "win_pct_b"},        {"draws", "draw_share"},
        {"wins_first", "score_first"}, {"wins_second", "score_first"}, {"capped", "capped_share"},
        {"swings", "swing_mean"},      {"score", "score_a"},           {"payoff", "payoff_a"},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++)
        if (strcasecmp(pairs[i][0], name) == 0)
            return pairs[i][1];
    return NULL;
}

bool gauge_require(const struct experiment *experiment, const char *name, struct gauge *out,
                   struct error *error)
{
    if (gauge_find(experiment, name, out))
        return true;
    struct pool pool = {0};
    struct suggestion suggestion = {.typed = name};
    const char *meant = meant_by(name);
    for (int i = 0; gauge_at(experiment, i, out); i++) {
        const char *known = pool_text(&pool, out->name);
        suggestion_offer(&suggestion, known);
        if (!meant && out->read == read_mean && strcasecmp(out->measure, name) == 0)
            meant = known;
    }
    suggestion.best = meant ? meant : suggestion.best;
    error_set(error, "there is no measure \"%s\"", name);
    suggestion_append(&suggestion,
                      "name a mean or a share, such as score_first, draw_share, length_mean or "
                      "gr_swing, or one from marathon list concepts",
                      error);
    pool_free(&pool);
    return false;
}

/* The game that the gauge needs and the match does not have, or NULL. */
static const char *unmet_need(const struct gauge *gauge, const struct match *match)
{
    if (gauge->needs & NEEDS_ONE_SEAT && match->seats != 1)
        return "for one player";
    if (gauge->needs & NEEDS_TWO_SEATS && match->seats != 2)
        return "for two players";
    if (gauge->needs & NEEDS_FEW_SEATS && match->seats > 2)
        return "for at most two players";
    if (gauge->needs & NEEDS_OPPONENT && match->seats == 1)
        return "for two players or more";
    if (gauge->needs & NEEDS_NO_STAKES && match->has_stakes)
        return "without stakes";
    if (gauge->needs & NEEDS_PAYOFFS && !match_goes_by_payoffs(match))
        return "with stakes or more than two seats";
    return NULL;
}

bool gauge_check(const struct gauge *gauge, const struct experiment *experiment,
                 struct error *error)
{
    const struct settings *settings = &experiment->settings;
    if (gauge->is_measured && settings->measured == 0)
        return error_set(error, "%s comes from the measured trials, so measured cannot be 0",
                         gauge->name);
    if (gauge->read == read_concept && !settings->referee.clarity &&
        strstr(concept_at(gauge->index)->help, "needs clarity"))
        return error_set(error, "%s needs referee = { clarity = true; }", gauge->name);
    for (int row = 0; row < experiment->match_count && gauge->needs; row++) {
        const struct match *match = &experiment->matches[row];
        const char *need = unmet_need(gauge, match);
        if (need)
            return error_set(
                error, "%s needs a game %s, which %s is not%s", gauge->name, need,
                experiment->variants[match->variant].label,
                match_goes_by_payoffs(match) ? "; try payoff_a, payoff_first or seat_gap" : "");
    }
    bool has_value = gauge->read != read_depth;
    for (int row = 0; row < experiment->match_count && !has_value; row++)
        has_value = match_shows_depth(&experiment->matches[row]);
    return has_value || error_set(error, "depth needs an agent with a budget of playouts, nodes or "
                                         "ms, which plays itself with half as much");
}

bool rule_asks_for_depth(const struct stop_rule *rule)
{
    for (int i = 0; rule->kind == STOP_DESIGN && i < rule->band_count; i++)
        if (strcasecmp(rule->bands[i].measure, "depth") == 0)
            return true;
    return false;
}

bool gauge_covers(const struct gauge *gauge, const struct experiment *experiment,
                  const struct match *match)
{
    return !rule_asks_for_depth(&experiment->settings.stop) ||
           (gauge->read == read_depth) == match_shows_depth(match);
}

/* A size that one trial's sample could well have, even if all so far were 0. */
static double unit_of(const struct gauge *gauge, const struct match *match)
{
    if (gauge->scale != SCALE_ROOT)
        return 1;
    const struct progress *progress = &match->progress;
    double mean = sums_mean(tally_find(gauge->is_measured ? &progress->measured : &progress->played,
                                       tally_key(gauge->measure, SIDE_NONE)));
    bool is_refinement = gauge->read == read_gr_swing || gauge->read == read_gr_board;
    return is_refinement ? 1 / (mean * mean) : fmax(mean * mean, 1);
}

struct bounded_mean gauge_read(const struct gauge *gauge, const struct match *match)
{
    if (unmet_need(gauge, match))
        return (struct bounded_mean){{0, NAN, NAN}, 0, 1};
    struct moments moments = gauge->read(gauge, match);
    if (gauge->sign == SIGN_SHARE)
        return (struct bounded_mean){moments, 0, 1};
    struct payoff_range range = match->payoff_range;
    if (gauge->read == read_seat_gap)
        return (struct bounded_mean){moments, range.least - range.most, range.most - range.least};
    if (gauge->needs & NEEDS_PAYOFFS)
        return (struct bounded_mean){moments, range.least, range.most};
    double reach = fmax(fmax(fabs(moments.mean), FURTHEST_DEVIATIONS * sqrt(moments.variance)),
                        unit_of(gauge, match));
    return (struct bounded_mean){
        moments, gauge->sign == SIGN_NOT_NEGATIVE && moments.mean >= 0 ? 0 : moments.mean - reach,
        moments.mean + reach};
}

static double scaled(enum gauge_scale scale, double mean)
{
    switch (scale) {
    case SCALE_PERCENT:
        return 100 * mean;
    case SCALE_ROOT:
        return sqrt(mean);
    case SCALE_ELO:
        return elo_from_score(fmin(fmax(mean, 1 - MOST_ELO_SCORE), MOST_ELO_SCORE));
    case SCALE_BALANCE:
        return 1 - fabs(2 * mean - 1);
    case SCALE_PLAIN:
        break;
    }
    return mean;
}

struct estimate gauge_interval(const struct gauge *gauge, struct bounded_mean mean, double width)
{
    struct estimate plain = bounded_mean_interval(mean, width);
    if (isnan(plain.value))
        return plain;
    double ends[2] = {scaled(gauge->scale, plain.low), scaled(gauge->scale, plain.high)};
    if (gauge->read == read_seat_gap)
        ends[0] = fmax(ends[0], 0);
    bool holds_peak = gauge->scale == SCALE_BALANCE && plain.low < 0.5 && plain.high > 0.5;
    return (struct estimate){scaled(gauge->scale, plain.value), fmin(ends[0], ends[1]),
                             holds_peak ? 1 : fmax(ends[0], ends[1])};
}

struct estimate gauge_range(const struct gauge *gauge)
{
    if (gauge->sign == SIGN_ANY || gauge->scale == SCALE_ELO)
        return (struct estimate){NAN, -INFINITY, INFINITY};
    double share = gauge->scale == SCALE_PERCENT ? 100 : 1;
    return (struct estimate){NAN, 0, gauge->sign == SIGN_SHARE ? share : INFINITY};
}
