#include "results/analysis/matches.h"

#include "results/analysis/payoff_tables.h"
#include "results/analysis/records.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/model/payoffs.h"

#include <math.h>

struct row {
    const char *id, *spec_a, *spec_b, *status, *verdict, *failure, *note;
    int64_t variant, agent_a, agent_b, active, reproducible;
    int64_t trials, wins_a, wins_b, draws, wins_first, wins_second, capped, forfeits_a, forfeits_b;
    int64_t pairs_0, pairs_1, pairs_2, pairs_3, pairs_4, measured, significant;
    double win_pct_a, win_pct_b, elo_normalized, los, los_decisive, p_value, p_corrected, llr;
    double length_mean, length_sd, solved_length_mean, swing_mean, swing_sd, branching_mean;
    double distinct_share;
    struct estimate score_a, score_first, solved_share, elo, gr_swing, gr_board;
};

#define COLUMN(member, description) FIELD(struct row, member, description)

static const struct record_field fields[] = {
    COLUMN(id, "depends only on what the match plays, so it is the same in every file"),
    COLUMN(variant, "row of /variants"),
    COLUMN(agent_a, "row of /agents for A, the agent listed first"),
    COLUMN(agent_b, "row of /agents for B; -1 in a one-player match"),
    COLUMN(spec_a, "A's spec as played on this variant"),
    COLUMN(spec_b, "B's spec as played on this variant"),
    COLUMN(active, "1 if the config names this match, 0 if only an earlier one did"),
    COLUMN(status, "done, unfinished or failed"),
    COLUMN(reproducible, "0 if an agent plays by the clock or is another program, otherwise 1"),
    COLUMN(trials, "trials played"),
    COLUMN(wins_a, "trials that A won or, in a one-player match, solved"),
    COLUMN(wins_b, "trials that B won"),
    COLUMN(draws, "trials drawn, the capped ones included"),
    COLUMN(wins_first, "trials won by whoever moved first"),
    COLUMN(wins_second, "trials won by whoever moved second"),
    COLUMN(capped, "trials that reached max_plies"),
    COLUMN(forfeits_a, "trials that A lost by an illegal move, a timeout, a crash or a bad reply"),
    COLUMN(forfeits_b, "trials that B lost by an illegal move, a timeout, a crash or a bad reply"),
    COLUMN(win_pct_a, "percentage of the trials that A won"),
    COLUMN(win_pct_b, "percentage of the trials that B won"),
    COLUMN(score_a, "A's share of the points, from 0 to 1; a draw is half, but 0 for one player"),
    COLUMN(score_first, "the first player's share of the points, from 0 to 1; a draw is half"),
    COLUMN(solved_share, "share of the trials of a one-player match that were solved"),
    COLUMN(length_mean, "mean moves in a trial, without those of chance"),
    COLUMN(length_sd, "standard deviation of the moves in a trial"),
    COLUMN(solved_length_mean, "mean moves in the solved trials of a one-player match"),
    COLUMN(measured, "the first so many trials gave the swings and concepts"),
    COLUMN(swing_mean, "mean times that the lead changed hands in a measured trial"),
    COLUMN(swing_sd, "standard deviation of the swings in a measured trial"),
    COLUMN(branching_mean, "mean number of legal moves in a measured trial"),
    COLUMN(gr_swing, "game refinement: the root of the mean swings, over the mean length"),
    COLUMN(gr_board, "game refinement: the root of the mean branching, over the mean length"),
    COLUMN(pairs_0, "pairs of trials in which A lost both"),
    COLUMN(pairs_1, "pairs of trials in which A lost one and drew one"),
    COLUMN(pairs_2, "pairs of trials in which A won one and lost one, or drew both"),
    COLUMN(pairs_3, "pairs of trials in which A won one and drew one"),
    COLUMN(pairs_4, "pairs of trials in which A won both"),
    COLUMN(elo, "A's lead in Elo, from the pairs; a perfect score gets one imaginary draw"),
    COLUMN(elo_normalized, "A's lead in normalised Elo, whose unit is the spread of the pairs"),
    COLUMN(los, "likelihood of superiority: how probable it is that A is stronger, from the pairs"),
    COLUMN(los_decisive, "the same by the older formula, from wins and losses alone"),
    COLUMN(p_value, "how likely equal agents are to give a result this uneven (two-sided)"),
    COLUMN(p_corrected, "p_value after Holm's correction for all the active matches"),
    COLUMN(significant, "1 if p_corrected is at most 0.05, otherwise 0"),
    COLUMN(llr, "the sequential test's log-likelihood ratio of H1 to H0"),
    COLUMN(verdict, "of the stopping rule: H0, H1, precise, inside, outside or undecided"),
    COLUMN(distinct_share, "share of the first 100 trials that repeat no earlier one"),
    COLUMN(failure, "why a failed match cannot go on"),
    COLUMN(note, "what to know before trusting the score and Elo"),
};

static void fill_identity(struct row *row, const struct experiment *experiment,
                          const struct match *match, struct pool *pool)
{
    enum match_status status = match_status(experiment, match);
    row->id = match_id_text(match, pool_alloc(pool, MATCH_ID_TEXT_SIZE, 1));
    row->variant = match->variant;
    row->agent_a = match->agents[0];
    row->agent_b = match->agents[1];
    row->spec_a = match->played[0]->spec;
    row->spec_b = match->seats > 1 ? match->played[1]->spec : "";
    row->active = match->active && !match->recalled;
    row->status = match_status_name(status);
    row->reproducible = match->reproducible;
    row->llr = match->progress.judgement.llr;
    row->verdict = verdict_name(match->progress.judgement.verdict);
    row->failure = status == MATCH_FAILED ? match->progress.failure : "";
}

static double percentage(int64_t count, int64_t trials)
{
    return 100 * (double)count / (double)trials;
}

static void fill_trials(struct row *row, const struct match *match, const struct outcomes *outcomes)
{
    struct shape shape = {0};
    shape_add(&shape, match);
    row->trials = outcomes->trials;
    row->wins_a = outcomes_count(outcomes, 1);
    row->draws = outcomes_count(outcomes, 0);
    row->capped = outcomes->capped;
    row->forfeits_a = match_forfeits(match, 0);
    row->win_pct_a = percentage(row->wins_a, row->trials);
    row->score_a = match_score(match);
    row->length_mean = sums_mean(shape.length);
    row->length_sd = sqrt(sums_variance(shape.length));
    row->solved_length_mean = sums_mean(shape.solved_length);
    row->measured = match->progress.measured_trials;
    row->swing_mean = sums_mean(shape.swings);
    row->swing_sd = sqrt(sums_variance(shape.swings));
    row->branching_mean = sums_mean(shape.branching);
    row->gr_swing = shape_gr_swing(&shape);
    row->gr_board = shape_gr_board(&shape);
    row->distinct_share = match_distinct_share(match);
}

static const char *note_on(const struct row *row, const struct sample *pairs, enum verdict verdict)
{
    struct moments moments = sample_moments(pairs);
    if (moments.count == 0)
        return row->trials ? "no pair of trials is complete" : "no trials yet";
    if (moments.count == 1)
        return "only one pair of trials";
    if (moments.mean == 0 || moments.mean == 1)
        return "a perfect score: the gap may be any size";
    if (row->draws == row->trials)
        return "every trial was drawn";
    if (moments.variance == 0)
        return "every pair ended alike";
    if (verdict == VERDICT_H0 || verdict == VERDICT_H1)
        return "stopped by the test, which biases the Elo";
    return "";
}

static void fill_two_players(struct row *row, const struct experiment *experiment,
                             const struct match *match, const struct outcomes *outcomes)
{
    struct outcomes distinct = match_outcomes(match, 0);
    struct sample pairs = outcomes_pairs(&distinct);
    row->wins_b = outcomes_count(outcomes, -1);
    row->wins_first = outcomes->results[0][2] + outcomes->results[1][0];
    row->wins_second = outcomes->results[0][0] + outcomes->results[1][2];
    row->forfeits_b = match_forfeits(match, 1);
    row->win_pct_b = percentage(row->wins_b, row->trials);
    if (match->has_people)
        return;
    if (match->has_stakes)
        return; /* scores and Elo would count trials won, whatever each was worth */
    row->score_first = outcomes_first_score(&distinct);
    row->pairs_0 = pairs.counts[0];
    row->pairs_1 = pairs.counts[1];
    row->pairs_2 = pairs.counts[2];
    row->pairs_3 = pairs.counts[3];
    row->pairs_4 = pairs.counts[4];
    row->elo = sample_elo(&pairs);
    row->elo_normalized = sample_normalized_elo(&pairs).value;
    row->los = sample_los(&pairs);
    if (row->trials > 0)
        row->los_decisive =
            decisive_los(outcomes_count(&distinct, 1), outcomes_count(&distinct, -1));
    row->note = match->progress.repeats ? "trials repeat, so only the distinct openings count"
                                        : note_on(row, &pairs, match->progress.judgement.verdict);
    if (match_is_contest(match))
        row->p_value = outcomes_p_value(&distinct, &experiment->settings.stop);
}

/* Its wins are those of the whole rotations. */
static void fill_large_table(struct row *row, const struct match *match)
{
    struct moments wins = match_mean(match, QUANTITY_WINS, HELD_BY_SIDE, 0).moments;
    row->wins_a =
        wins.count > 0 ? llround(wins.mean * wins.count * match_rotation_length(match)) : 0;
    row->win_pct_a = 100 * wins.mean;
    row->forfeits_b = match_forfeits(match, 1);
    if (!match->has_stakes && !match->has_people)
        row->score_first = match_estimate(match, QUANTITY_PLACES, HELD_BY_SEAT, 0);
}

struct table matches_table(const struct selection *selection)
{
    struct table table = {.row_count = (size_t)selection->count};
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        struct outcomes outcomes =
            outcomes_seen_by(&match->progress.outcomes, match->order.side_of[0]);
        struct row row = {0};
        records_blank(&records, &row);
        fill_identity(&row, selection->experiment, match, &table.pool);
        fill_trials(&row, match, &outcomes);
        if (match->seats == 2)
            fill_two_players(&row, selection->experiment, match, &outcomes);
        else if (match->seats > 2)
            fill_large_table(&row, match);
        else
            row.solved_share = row.score_a;
        if (match->has_people && match->seats > 1)
            row.note = "people played, and A always had the first seat: see the table people";
        if (match_is_payoff_contest(match))
            row.p_value = match_payoff_p_value(match, &selection->experiment->settings.stop);
        row.p_corrected = selection->corrected_p[selection->rows[i]];
        if (!isnan(row.p_corrected))
            row.significant = row.p_corrected <= SIGNIFICANCE_LEVEL;
        records_store(&records, (size_t)i, &row);
    }
    matches_add_payoffs(&table, selection);
    matches_add_means(&table, selection);
    return table;
}

struct table concepts_table(const struct selection *selection)
{
    struct table table = {.row_count = (size_t)selection->count};
    int64_t *matches = table_add_integers(&table, "match", "row of /matches");
    int count = concept_count();
    for (int i = 0; i < count; i++)
        table_add_reals(&table, concept_at(i)->name, concept_at(i)->help);
    struct concept_keys keys;
    concept_keys_init(&keys);
    for (int row = 0; row < selection->count; row++) {
        double values[MAX_CONCEPTS];
        matches[row] = selection->rows[row];
        concept_values(&keys, &selection_match(selection, row)->progress.measured, values);
        for (int i = 0; i < count; i++)
            if (!isnan(values[i]))
                table.columns[1 + i].reals[row] = values[i];
    }
    return table;
}
