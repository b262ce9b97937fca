/* Says who won. Every claim rests on a corrected test or on a verdict, never on a rank alone. */
#include "results/report/findings/finders.h"
#include "tourney/config/goal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    const char *a = match_label(experiment, match, 0);
    const char *b = match_label(experiment, match, 1);
    const char *unit = rule->normalized ? "normalised Elo" : "Elo";
    enum verdict verdict = match->progress.judgement.verdict;
    if (verdict == VERDICT_H0)
        return pool_format(&report->pool, "H0 is accepted: against %s, %s is below %+g %s.", b, a,
                           rule->elo1, unit);
    if (verdict == VERDICT_H1)
        return pool_format(&report->pool, "H1 is accepted: against %s, %s is above %+g %s.", b, a,
                           rule->elo0, unit);
    return pool_format(&report->pool,
                       "The test is undecided: against %s, %s may be at %+g or at %+g %s.", b, a,
                       rule->elo0, rule->elo1, unit);
}

/* A winner over all the variants may still be beaten on one. "" if it is not. */
static const char *describe_defeat(struct report *report, int position)
{
    const struct selection *selection = &report->selection;
    const struct experiment *experiment = selection->experiment;
    int agent = report_ratings(report)->items[position].agent;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        if (!match_is_contest(match) ||
            !(selection->corrected_p[selection->rows[i]] <= SIGNIFICANCE_LEVEL))
            continue;
        int loser = match_score(match).value > 0.5;
        if (match->agents[loser] == agent)
            return pool_format(&report->pool, " But on %s, %s beats it.",
                               experiment->variants[match->variant].label,
                               match_label(experiment, match, seating_rival(loser)));
    }
    return "";
}

static const char *judge_two(struct report *report, const struct duel *duel)
{
    int ahead = duel_leader(duel);
    struct outcomes outcomes = outcomes_seen_by(&duel->outcomes, ahead);
    const char *leader = label_at(report, duel->parties[ahead]);
    const char *other = label_at(report, duel_rival(duel, ahead));
    const char *score = describe_score(&outcomes, &report->pool);
    if (outcomes_are_one_sided(&outcomes))
        return pool_format(
            &report->pool,
            "No verdict: against %s, %s scored %s%%, but always moved %s. Play from the other seat "
            "too.",
            other, leader,
            style_number(STYLE_PERCENT, outcomes_score(&outcomes).value, &report->pool),
            outcomes_begun_by(&outcomes, 0) ? "first" : "second");
    if (duel_verdict(duel, ahead))
        return pool_format(&report->pool,
                           outcomes.is_unpaired ? "%s beats %s, and over the two seats %s.%s"
                                                : "%s beats %s: it %s.%s",
                           leader, other, score, describe_defeat(report, duel->parties[ahead]));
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
        int party = (int)(i % 2);
        struct record *record = &records[duel->parties[party]];
        int other = duel_rival(duel, party);
        int kind = 1 + duel_verdict(duel, party);
        if (record->counts[kind]++ == 0 ||
            ratings->items[other].elo.value > ratings->items[record->strongest[kind]].elo.value)
            record->strongest[kind] = other;
    }
    return records;
}

/* The variance of the gap between two ratings of one group. A solve is dear, so in a large pool
 * those far down the ranking are taken as independent. */
static double gap_variance(const struct ratings *ratings, const int *ranking, int rank)
{
    enum { MOST_SOLVED = 100 };
    const struct rating *leader = &ratings->items[ranking[0]];
    const struct rating *other = &ratings->items[ranking[rank]];
    if (rank > MOST_SOLVED) {
        double errors[2] = {(leader->elo.high - leader->elo.value) / Z_95,
                            (other->elo.high - other->elo.value) / Z_95};
        return errors[0] * errors[0] + errors[1] * errors[1];
    }
    const struct strengths *fit = &ratings->groups[leader->group].fit;
    double *weights =
        memory_alloc((size_t)fit->agent_count + (size_t)fit->advantage_count, sizeof *weights);
    weights[leader->member] = 1;
    weights[other->member] = -1;
    double variance = strengths_variance(fit, weights);
    free(weights);
    return ELO_PER_LOGIT * ELO_PER_LOGIT * variance;
}

/* Those whom neither the joint fit nor a duel puts significantly below the leader, the strongest
 * first. */
static struct mentions list_rivals(struct report *report, const int *ranking)
{
    const struct ratings *ratings = report_ratings(report);
    size_t count = (size_t)ratings->count;
    double *p_values = pool_alloc(&report->pool, count, sizeof *p_values);
    bool *beaten = pool_alloc(&report->pool, count, sizeof *beaten);
    p_values[0] = NAN;
    for (int rank = 1; rank < ratings->count; rank++) {
        double gap = ratings->items[ranking[0]].elo.value - ratings->items[ranking[rank]].elo.value;
        p_values[rank] = 2 * normal_cdf(-gap / sqrt(gap_variance(ratings, ranking, rank)));
    }
    significance_correct(p_values, count);
    for (size_t i = 0; i < 2 * ratings->duels.count; i++) {
        const struct duel *duel = &ratings->duels.items[i / 2];
        int party = (int)(i % 2);
        if (duel->parties[party] == ranking[0] && duel_verdict(duel, party) > 0)
            beaten[duel_rival(duel, party)] = true;
    }
    struct mentions rivals = {0};
    for (int rank = 1; rank < ratings->count; rank++)
        if (!beaten[ranking[rank]] && !(p_values[rank] <= SIGNIFICANCE_LEVEL))
            mentions_add(&rivals, label_at(report, ranking[rank]));
    return rivals;
}

static const char *judge_many(struct report *report)
{
    enum { LOST, LEVEL, WON };
    struct pool *pool = &report->pool;
    const struct ratings *ratings = report_ratings(report);
    const struct record *records = take_records(ratings, pool);
    for (int position = 0; position < ratings->count; position++)
        if (records[position].counts[WON] == ratings->count - 1)
            return pool_format(
                pool, "%s wins: it beat each of the other %d agents significantly.%s",
                label_at(report, position), ratings->count - 1, describe_defeat(report, position));
    const int *ranking = report_ranking(report);
    int top = ranking[0];
    const struct record *record = &records[top];
    const char *leader = label_at(report, top);
    if (record->counts[LOST] > 0)
        return pool_format(pool, "No clear winner: %s has the highest rating, but %s beats it.",
                           leader, label_at(report, record->strongest[LOST]));
    int unmet = ratings->count - 1 - record->counts[LEVEL] - record->counts[WON];
    const char *strangers = "";
    if (unmet > 0)
        strangers = pool_format(pool,
                                report->where ? " The chosen matches never set it against %s."
                                              : " It never met %s.",
                                counted(unmet, "agent", "agents", pool));
    struct mentions rivals = list_rivals(report, ranking);
    if (rivals.count > 0)
        return pool_format(pool,
                           "Too close to call: %s has the highest rating, but the trials do not "
                           "separate it from %s.%s",
                           leader, mentions_text(&rivals, pool), strangers);
    return pool_format(pool, "%s has the highest rating, significantly above each other agent.%s%s",
                       leader, strangers, describe_defeat(report, top));
}

static const char *judge_seats(struct report *report, const struct match *match)
{
    struct outcomes outcomes = match_outcomes(match, 0);
    struct estimate score = outcomes_first_score(&outcomes);
    const char *finding = "Neither seat is shown to be better";
    struct sample pairs = outcomes_first_pairs(&outcomes);
    if (pairs_p_value(&pairs, &report->selection.experiment->settings.stop) <= SIGNIFICANCE_LEVEL)
        finding = score.value > 0.5 ? "Moving first is better" : "Moving second is better";
    return pool_format(&report->pool, "%s: the first player scored %s%% (%s).", finding,
                       style_number(STYLE_PERCENT, score.value, &report->pool),
                       style_interval(STYLE_PERCENT, score, &report->pool));
}

bool report_is_of_tuning(const struct report *report)
{
    const struct selection *selection = &report->selection;
    return selection->count > 0 && stream_is_of_tuning(selection_match(selection, 0)->stream);
}

static double last_number(const struct table *table, const char *name)
{
    const struct column *column = table_column(table, name);
    return column ? column_number(column, table->row_count - 1) : NAN;
}

static const char *last_text(const struct table *table, const char *name)
{
    const struct column *column = table_column(table, name);
    return column && column->type == COLUMN_TEXT ? column->texts[table->row_count - 1] : "";
}

static const char *judge_tuning(const struct table *history, struct pool *pool)
{
    if (!history || history->row_count == 0 || strcmp(last_text(history, "stage"), "tuned") != 0)
        return "This file holds a tuning that has no confirmed answer yet.";
    struct estimate gain = {last_number(history, "gain"), last_number(history, "gain_low"),
                            last_number(history, "gain_high")};
    return pool_format(
        pool, "This file holds a tuning. Its answer, %s, changes %s by %s (%s) on fresh trials.",
        last_text(history, "spec"), last_text(history, "measure"), page_number(gain.value, pool),
        style_interval(STYLE_PLAIN, gain, pool));
}

/* Scores and their ratings say nothing of the games that go by payoffs. */
static const char *describe_scope(const struct selection *selection)
{
    for (int i = 0; i < selection->count; i++)
        if (match_goes_by_payoffs(selection_match(selection, i)))
            return " That leaves out the games with stakes or more than two seats.";
    return "";
}

const char *find_winner(struct report *report)
{
    const struct selection *selection = &report->selection;
    if (report_is_of_tuning(report))
        return judge_tuning(report->tuning, &report->pool);
    const struct ratings *ratings = report_ratings(report);
    if (selection->count == 1 && selection->experiment->settings.stop.kind == STOP_SPRT &&
        selection_match(selection, 0)->seats == 2 && !selection_match(selection, 0)->has_people)
        return judge_test(report, selection_match(selection, 0));
    if (selection->count == 1 && match_is_self_play(selection_match(selection, 0)) &&
        !match_goes_by_payoffs(selection_match(selection, 0)) &&
        selection->experiment->settings.stop.kind != STOP_DESIGN)
        return judge_seats(report, selection_match(selection, 0));
    if (ratings->count == 0 || ratings->of_rankings)
        return "";
    if (ratings->group_count > 1)
        return pool_format(&report->pool,
                           "No one winner: the agents form %d groups that never met each other.",
                           ratings->group_count);
    return pool_format(&report->pool, "%s%s",
                       ratings->count == 2 ? judge_two(report, ratings->duels.items)
                                           : judge_many(report),
                       describe_scope(selection));
}

const char *find_solver(struct report *report)
{
    const struct selection *selection = &report->selection;
    const struct experiment *experiment = selection->experiment;
    struct pool *pool = &report->pool;
    struct outcomes *totals = pool_alloc(pool, (size_t)experiment->agent_count, sizeof *totals);
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        if (match->seats == 1 && !match->has_stakes)
            outcomes_pool(&totals[match->agents[0]], &match->progress.outcomes);
    }
    struct estimate most = {-1, NAN, NAN};
    struct mentions best = {0};
    int solvers = 0;
    for (int agent = 0; agent < experiment->agent_count; agent++) {
        if (totals[agent].trials == 0)
            continue;
        solvers++;
        struct estimate solved = outcomes_solved_share(&totals[agent]);
        if (solved.value > most.value) {
            most = solved;
            best.count = 0;
        }
        if (solved.value == most.value)
            mentions_add(&best, experiment->agents[agent].label);
    }
    if (most.value <= 0)
        return solvers ? "No trial of a one-player game was solved." : "";
    if (most.value == 1)
        return pool_format(pool, "%s solved every trial.", mentions_text(&best, pool));
    return pool_format(pool,
                       best.count < solvers ? "%s solved the most trials: %s."
                                            : "%s solved %s of the trials.",
                       mentions_text(&best, pool), estimate_text(STYLE_PERCENT, most, pool));
}
