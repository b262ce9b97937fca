/* What a designer would want to mend: an opening that is too strong, a dead rule, and a game that
 * skill does not win. Each finding shares its 5% of error among all that it could have named in the
 * whole experiment, so that --where cannot earn one. */
#include "results/analysis/playtest.h"

#include "results/analysis/design.h"
#include "results/report/findings/finders.h"
#include "tourney/model/budgets.h"

#include <math.h>
#include <string.h>

/* A rule is dead if it is shown to come up in fewer trials than this. */
#define RARE_SHARE 0.02

/* With stakes, an opening is too strong by so many standard deviations of a trial's payoff. In a
 * game that is won or lost, that is a score of 55%. */
#define STRONG_DEVIATIONS 0.1

/* Where more trials than this were cut short, the cause may be that, and not the rules. */
#define MOST_CUT_SHORT 0.1

/* An even match. */
#define EVEN_LOW 0.45
#define EVEN_HIGH 0.55

/* The standard errors that one of so many one-sided claims needs. */
static double width_for(const struct experiment *experiment, struct bounded_mean mean,
                        int64_t claims)
{
    double error_rate = SIGNIFICANCE_LEVEL / (double)(claims > 1 ? claims : 1);
    if (experiment->settings.stop.kind != STOP_NEVER)
        return sequence_width(mean.moments.count, error_rate);
    /* Chernoff's bound. The normal one is too hopeful for a move that was tried a few times. */
    return sqrt(-2 * maths_log(error_rate));
}

static int count_entries(const struct legend *legend, enum playtest_topic topic)
{
    int count = 0;
    for (int i = 0; legend && i < legend->entry_count; i++)
        count += legend->entries[i].topic == topic && legend->entries[i].is_declared;
    return count;
}

/* Between different agents, the stronger one's favourite looks strong. After a deal, so does what
 * is played with a good hand, unless it was forced. A book brings its own lines. */
static bool tests_openings(const struct experiment *experiment, const struct match *match)
{
    const struct legend *legend = experiment->variants[match->variant].legend;
    const struct settings *settings = &experiment->settings;
    return legend && match->active && match->progress.measured_trials > 0 &&
           match_is_self_play(match) && !match->has_people && !*settings->openings &&
           (!legend->is_dealt || settings->opening_plies > 0) &&
           count_entries(legend, TOPIC_FIRST_MOVE) > 1;
}

/* The strong openings of one match. */
struct strong {
    const struct match *match;
    const char *best;
    struct estimate worth, others; /* of the best, and of all other first moves together */
    double margin;                 /* of its corrected limit over the bar, in standard deviations */
    int count;
};

static struct strong find_strong(const struct selection *one_match, const struct band *fair,
                                 int64_t claims)
{
    const struct experiment *experiment = one_match->experiment;
    struct playtest playtest = playtest_open(one_match);
    struct strong strong = {playtest.match};
    struct sums all = playtest_total(&playtest, TOPIC_FIRST_MOVE);
    double deviation = sqrt(playtest_worth(&playtest, all).moments.variance);
    double bar = playtest.match->has_stakes
                     ? playtest.match->payoff_range.even + STRONG_DEVIATIONS * deviation
                     : fmax(EVEN_HIGH, fair->high);
    for (int i = 0; i < playtest.legend->entry_count && !playtest.repeats; i++) {
        const struct legend_entry *entry = &playtest.legend->entries[i];
        if (entry->topic != TOPIC_FIRST_MOVE)
            continue;
        struct sums sums = playtest_find(&playtest, entry->topic, entry->bin);
        struct bounded_mean mean = playtest_worth(&playtest, sums);
        if (!(mean.moments.mean > bar))
            continue;
        double low = bounded_mean_interval(mean, width_for(experiment, mean, claims)).low;
        double margin = (low - bar) / (deviation > 0 ? deviation : 1);
        strong.count += margin > 0;
        if (!(margin > strong.margin))
            continue;
        struct sums rest = all;
        sums_remove(&rest, sums);
        strong.best = entry->name;
        strong.margin = margin;
        strong.worth = bounded_mean_interval(mean, Z_95);
        strong.others = bounded_mean_interval(playtest_worth(&playtest, rest), Z_95);
    }
    playtest_close(&playtest);
    return strong;
}

static const char *describe_strong(struct report *report, const struct strong *strong)
{
    struct pool *pool = &report->pool;
    const struct match *match = strong->match;
    enum style style = match->has_stakes ? STYLE_PLAIN : STYLE_PERCENT;
    const char *others = "no other was tried";
    if (!isnan(strong->others.value))
        others =
            pool_format(pool, "the others together %s", estimate_text(style, strong->others, pool));
    return pool_format(
        pool, "The opening %s is too strong on %s: it %s %s when %s plays itself, and %s.%s",
        strong->best, variant_label(report, match), match->has_stakes ? "earns" : "scores",
        estimate_text(style, strong->worth, pool),
        match_label(report->selection.experiment, match, 0), others,
        strong->count > 1 ? pool_format(pool, " %s too strong as well.",
                                        counted(strong->count - 1, "other opening is",
                                                "other openings are", pool))
                          : "");
}

const char *find_strong_opening(struct report *report)
{
    const struct experiment *experiment = report->selection.experiment;
    int64_t claims = 0;
    for (const struct match *match = experiment->matches;
         match < experiment->matches + experiment->match_count; match++)
        if (tests_openings(experiment, match))
            claims += count_entries(experiment->variants[match->variant].legend, TOPIC_FIRST_MOVE);
    if (claims == 0)
        return "";
    struct panels panels = panels_of(&report->selection, &report->pool);
    bool *is_named = pool_alloc(&report->pool, (size_t)experiment->variant_count, sizeof(bool));
    struct band fair = design_of(experiment).fair;
    struct strong strongest = {0};
    for (int i = 0; i < panels.count; i++) {
        if (!tests_openings(experiment, selection_match(&panels.items[i], 0)))
            continue;
        struct strong strong = find_strong(&panels.items[i], &fair, claims);
        is_named[strong.match->variant] |= strong.count > 0;
        strongest = strong.margin > strongest.margin ? strong : strongest;
    }
    if (!strongest.match)
        return "";
    struct mentions more = {0};
    for (int row = 0; row < experiment->variant_count; row++)
        if (is_named[row] && row != strongest.match->variant)
            mentions_add(&more, experiment->variants[row].label);
    const char *text = describe_strong(report, &strongest);
    return more.count ? pool_format(&report->pool, "%s Some opening is too strong on %s as well.",
                                    text, mentions_text(&more, &report->pool))
                      : text;
}

/* Only the trials that the rules ended count, since one that is cut short misses late rules. */
static const char *describe_dead(struct report *report, const struct selection *matches,
                                 int64_t claims)
{
    struct pool *pool = &report->pool;
    struct playtest playtest = playtest_open(matches);
    int64_t trials = playtest_find(&playtest, TOPIC_TRIALS, PLAYTEST_BY_RULES).count;
    double samples = (double)trials / playtest.overlap;
    bool are_enough =
        samples * maths_log(1 - RARE_SHARE) <= maths_log(SIGNIFICANCE_LEVEL / (double)claims);
    are_enough &= (double)trials >= (1 - MOST_CUT_SHORT) * (double)playtest.trials;
    struct mentions endings = {0}, kinds = {0};
    for (int i = 0; i < playtest.legend->entry_count && are_enough && !playtest.repeats; i++) {
        const struct legend_entry *entry = &playtest.legend->entries[i];
        if (entry->topic != TOPIC_FIRST_MOVE && entry->is_declared &&
            playtest_find(&playtest, entry->topic, entry->bin).count == 0)
            mentions_add(entry->topic == TOPIC_ENDING ? &endings : &kinds,
                         pool_format(pool, "\"%s\"", entry->name));
    }
    playtest_close(&playtest);
    if (endings.count + kinds.count == 0)
        return "";
    const char *what = "";
    if (endings.count)
        what = pool_format(pool, "the ending%s %s%s", endings.count > 1 ? "s" : "",
                           mentions_text(&endings, pool), kinds.count ? ", and " : "");
    if (kinds.count)
        what = pool_format(pool, "%sthe move%s %s%s", what, kinds.count > 1 ? "s" : "",
                           mentions_text(&kinds, pool), endings.count ? "," : "");
    return pool_format(pool,
                       "A rule may be dead on %s: %s never came up in %s, so with these agents "
                       "%s in under %g%% of them.",
                       variant_label(report, selection_match(matches, 0)), what,
                       counted(trials, "trial", "trials", pool),
                       endings.count + kinds.count > 1 ? "each does" : "it does", 100 * RARE_SHARE);
}

const char *find_dead_rule(struct report *report)
{
    const struct experiment *experiment = report->selection.experiment;
    int64_t claims = 0;
    for (int row = 0; row < experiment->variant_count; row++)
        claims += count_entries(experiment->variants[row].legend, TOPIC_ENDING) +
                  count_entries(experiment->variants[row].legend, TOPIC_MOVE_KIND);
    if (claims == 0)
        return "";
    int count = 0;
    const struct selection *parts = selection_by_variant(&report->selection, &report->pool, &count);
    const char *first = "";
    struct mentions more = {0};
    for (const struct selection *part = parts; part < parts + count; part++) {
        const struct listing *variant = &experiment->variants[selection_match(part, 0)->variant];
        const char *text = variant->legend ? describe_dead(report, part, claims) : "";
        if (*text && *first)
            mentions_add(&more, variant->label);
        first = *first ? first : text;
    }
    return more.count ? pool_format(&report->pool, "%s Some rule never came up on %s either.",
                                    first, mentions_text(&more, &report->pool))
                      : first;
}

/* A match in which one entrant ought to win: it searches, and the other plays at random or has at
 * most half its budget. */
struct contest {
    const struct match *match; /* NULL if it is no such match */
    int better, worse;
    double ratio; /* of their budgets; infinite against `random` */
};

static struct contest contest_in(const struct match *match)
{
    int lone = match_lone_entrant(match);
    const struct outcomes *outcomes = &match->progress.outcomes;
    int64_t cut_short = outcomes->capped + outcomes_forfeits(outcomes);
    if (lone < 0 || match->has_stakes || !match->active || match->progress.repeats ||
        (double)cut_short >= MOST_CUT_SHORT * (double)outcomes->trials)
        return (struct contest){0};
    int pair[] = {lone, lone == 0};
    for (int i = 0; i < 2; i++)
        if (strcmp(match->played[pair[!i]]->name, "random") == 0 &&
            recipe_budget(match->played[pair[i]]))
            return (struct contest){match, pair[i], pair[!i], INFINITY};
    struct budget_gap gap = match_budget_gap(match);
    return gap.ratio >= 2 ? (struct contest){match, gap.more, gap.less, gap.ratio}
                          : (struct contest){0};
}

static struct bounded_mean score_in(struct contest contest)
{
    return (struct bounded_mean){match_score_over_rival(contest.match, contest.better), 0, 1};
}

/* The most uneven contest on a variant that is shown to be even, unless another is not even. */
static struct contest find_even_contest(const struct selection *matches, int64_t claims)
{
    struct contest widest = {0};
    for (int i = 0; i < matches->count; i++) {
        struct contest contest = contest_in(selection_match(matches, i));
        if (!contest.match)
            continue;
        struct bounded_mean score = score_in(contest);
        if (score.moments.mean > EVEN_HIGH)
            return (struct contest){0};
        struct estimate sure =
            bounded_mean_interval(score, width_for(matches->experiment, score, claims));
        if (sure.low >= EVEN_LOW && sure.high <= EVEN_HIGH && contest.ratio > widest.ratio)
            widest = contest;
    }
    return widest;
}

const char *find_lack_of_skill(struct report *report)
{
    const struct experiment *experiment = report->selection.experiment;
    struct pool *pool = &report->pool;
    int64_t claims = 0;
    for (int row = 0; row < experiment->match_count; row++)
        claims += contest_in(&experiment->matches[row]).match != NULL;
    if (claims == 0)
        return "";
    int count = 0;
    const struct selection *parts = selection_by_variant(&report->selection, pool, &count);
    struct contest first = {0};
    struct mentions more = {0};
    for (const struct selection *part = parts; part < parts + count; part++) {
        struct contest contest = find_even_contest(part, claims);
        if (contest.match && first.match)
            mentions_add(&more, variant_label(report, contest.match));
        first = first.match ? first : contest;
    }
    if (!first.match)
        return "";
    return pool_format(
        pool, "%s hardly wins %s: %s scores only %s against %s.%s",
        isinf(first.ratio) ? "Skill" : "More search", variant_label(report, first.match),
        match_label(experiment, first.match, first.better),
        estimate_text(STYLE_PERCENT, bounded_mean_interval(score_in(first), Z_95), pool),
        match_label(experiment, first.match, first.worse),
        more.count
            ? pool_format(pool, " Such a match is even on %s as well.", mentions_text(&more, pool))
            : "");
}
