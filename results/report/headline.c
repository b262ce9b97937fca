/* Says who won. Every claim rests on a corrected test or on a verdict, never on a rank alone. */
#include "results/report/report.h"

#include <math.h>

static const char *label_at(struct report *report, int position)
{
    int agent = report_ratings(report)->items[position].agent;
    return report->selection.experiment->agents[agent].label;
}

/* "scored 62.5% (55.0 to 69.4), or +89 Elo (+35 to +142)" */
static const char *describe_score(const struct outcomes *outcomes, struct pool *pool)
{
    struct sample pairs = outcomes_pairs(outcomes);
    struct estimate score = outcomes_score(outcomes);
    struct estimate elo = sample_elo(&pairs);
    const char *text =
        pool_format(pool, "scored %s%% (%s)", style_number(STYLE_PERCENT, score.value, pool),
                    style_interval(STYLE_PERCENT, score, pool));
    if (isnan(elo.value) || score.value == 0 || score.value == 1)
        return text;
    return pool_format(pool, "%s, or %s Elo (%s)", text, style_number(STYLE_ELO, elo.value, pool),
                       style_interval(STYLE_ELO, elo, pool));
}

static const char *judge_test(struct report *report, const struct match *match)
{
    const struct experiment *experiment = report->selection.experiment;
    const struct stop_rule *rule = &experiment->settings.stop;
    const char *a = experiment->agents[match->agents[0]].label;
    const char *b = experiment->agents[match->agents[1]].label;
    const char *unit = rule->normalized ? "normalised Elo" : "Elo";
    enum verdict verdict = match->progress.judgement.verdict;
    if (verdict != VERDICT_H0 && verdict != VERDICT_H1)
        return pool_format(&report->pool,
                           "The test is undecided: %s may lead %s by %g or by %g %s.", a, b,
                           rule->elo0, rule->elo1, unit);
    bool accepted = verdict == VERDICT_H1;
    return pool_format(&report->pool, "%s is accepted: %s leads %s by %s than %g %s.",
                       verdict_name(verdict), a, b, accepted ? "more" : "less",
                       accepted ? rule->elo0 : rule->elo1, unit);
}

static const char *judge_two(struct report *report, const struct duel *duel)
{
    bool second_leads = outcomes_count(&duel->outcomes, -1) > outcomes_count(&duel->outcomes, 1);
    struct outcomes outcomes = second_leads ? outcomes_reversed(&duel->outcomes) : duel->outcomes;
    const char *leader = label_at(report, duel->parties[second_leads]);
    const char *other = label_at(report, duel->parties[!second_leads]);
    const char *score = describe_score(&outcomes, &report->pool);
    if (duel_winner(duel))
        return pool_format(&report->pool, "%s beats %s: it %s.", leader, other, score);
    bool too_few = outcomes_score(&outcomes).low > 0.5;
    return pool_format(&report->pool, "Too %s to call: against %s, %s %s.",
                       too_few ? "few trials" : "close", other, leader, score);
}

/* How an agent fared against those that it met: lost, not told apart, and won. */
struct record {
    int counts[3];
    int strongest[3]; /* the best rated of each kind */
};

static struct record *take_records(const struct ratings *ratings, struct pool *pool)
{
    struct record *records = pool_alloc(pool, (size_t)ratings->count, sizeof *records);
    for (size_t i = 0; i < 2 * ratings->duels.count; i++) {
        const struct duel *duel = &ratings->duels.items[i / 2];
        struct record *record = &records[duel->parties[i % 2]];
        int other = duel->parties[1 - i % 2];
        int kind = 1 + (i % 2 ? -1 : 1) * duel_winner(duel);
        if (record->counts[kind]++ == 0 ||
            ratings->items[other].elo.value > ratings->items[record->strongest[kind]].elo.value)
            record->strongest[kind] = other;
    }
    return records;
}

static const char *judge_many(struct report *report)
{
    enum { LOST, LEVEL, WON };
    struct pool *pool = &report->pool;
    const struct ratings *ratings = report_ratings(report);
    const struct record *records = take_records(ratings, pool);
    for (int position = 0; position < ratings->count; position++)
        if (records[position].counts[WON] == ratings->count - 1)
            return pool_format(pool, "%s wins: it beat each of the other %d agents significantly.",
                               label_at(report, position), ratings->count - 1);
    int top = report_ranking(report)[0];
    const struct record *record = &records[top];
    const char *leader = label_at(report, top);
    if (record->counts[LOST] > 0)
        return pool_format(pool, "No clear winner: %s has the highest rating, but %s beats it.",
                           leader, label_at(report, record->strongest[LOST]));
    if (record->counts[LEVEL] > 0) {
        int more = record->counts[LEVEL] - 1;
        return pool_format(pool,
                           "Too close to call: %s has the highest rating, but the trials do not "
                           "separate it from %s%s%s.",
                           leader, label_at(report, record->strongest[LEVEL]), more ? " and " : "",
                           more ? counted(more, "other", "others", pool) : "");
    }
    return pool_format(
        pool, "%s has the highest rating and beat all that it met, but never met %s.", leader,
        counted(ratings->count - 1 - record->counts[WON], "agent", "agents", pool));
}

static const char *judge_seats(struct report *report, const struct match *match)
{
    const struct outcomes *outcomes = &match->progress.outcomes;
    struct estimate score = outcomes_first_score(outcomes);
    const char *finding = "Neither seat is shown to be better";
    if (significance_fixed(outcomes_first_pairs(outcomes).counts) <= SIGNIFICANCE_LEVEL)
        finding = score.value > 0.5 ? "Moving first is better" : "Moving second is better";
    return pool_format(&report->pool, "%s: the first player scored %s%% (%s).", finding,
                       style_number(STYLE_PERCENT, score.value, &report->pool),
                       style_interval(STYLE_PERCENT, score, &report->pool));
}

const char *report_headline(struct report *report)
{
    const struct selection *selection = &report->selection;
    const struct ratings *ratings = report_ratings(report);
    if (selection->count == 1 && selection->experiment->settings.stop.kind == STOP_SPRT &&
        match_players(selection_match(selection, 0)) == 2)
        return judge_test(report, selection_match(selection, 0));
    if (selection->count == 1 && match_is_self_play(selection_match(selection, 0)) &&
        selection_match(selection, 0)->progress.outcomes.trials > 0)
        return judge_seats(report, selection_match(selection, 0));
    if (ratings->count == 0)
        return "";
    if (ratings->group_count > 1)
        return pool_format(&report->pool,
                           "No one winner: the agents form %d groups that never met each other.",
                           ratings->group_count);
    return ratings->count == 2 ? judge_two(report, ratings->duels.items) : judge_many(report);
}
