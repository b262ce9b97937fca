#include "results/analysis/people.h"

#include "results/analysis/records.h"
#include "tourney/model/payoffs.h"
#include "tourney/model/people.h"
#include "tourney/statistics/estimates.h"

#include <math.h>
#include <stdlib.h>

/* Rows of /variants and /agents. All of a person's opponents at a table are one agent. */
struct meeting {
    int variant, person, opponent;
};

static struct meeting meeting_in(const struct match *match, int seat)
{
    return (struct meeting){match->variant, match->agents[seat], match->agents[seat == 0]};
}

static int compare_meetings(const void *a, const void *b)
{
    const struct meeting *first = a;
    const struct meeting *second = b;
    if (first->variant != second->variant)
        return first->variant - second->variant;
    return first->person != second->person ? first->person - second->person
                                           : first->opponent - second->opponent;
}

/* The person's seat, or -1 if the match is not part of the meeting. */
static int seat_in(const struct match *match, struct meeting meeting)
{
    int seat = match->has_people ? match_first_entrant_of(match, meeting.person) : -1;
    struct meeting its = seat < 0 ? meeting : meeting_in(match, seat);
    return compare_meetings(&its, &meeting) == 0 ? seat : -1;
}

/* A figure's values in one seat, over several matches. */
struct running_mean {
    double count, sum, squares;
    double floor, ceiling;
};

static void running_mean_add(struct running_mean *total, struct bounded_mean more)
{
    struct moments seen = more.moments;
    total->count += seen.count;
    total->sum += seen.count * seen.mean;
    total->squares += seen.count * (seen.variance + seen.mean * seen.mean);
    total->floor = more.floor;
    total->ceiling = more.ceiling;
}

/* NaN until every seat has a value. */
static struct estimate mean_over_seats(const struct running_mean *seats, int count)
{
    struct estimate_sum sum = {0};
    for (const struct running_mean *seat = seats; seat < seats + count; seat++) {
        if (seat->count == 0)
            return (struct estimate){NAN, NAN, NAN};
        double mean = seat->sum / seat->count;
        struct moments seen = {seat->count, mean,
                               fmax(seat->squares / seat->count - mean * mean, 0)};
        estimate_sum_add(
            &sum, mean_estimate((struct bounded_mean){seen, seat->floor, seat->ceiling}, false));
    }
    return estimate_sum_mean(sum);
}

/* All the games of a meeting. */
struct history {
    const struct match *match; /* any of them */
    int64_t games[MAX_SEATS];
    struct outcomes
        outcomes; /* with the person as side 0; at a larger table, only the draws hold */
    double sole_wins;
    struct running_mean payoffs[MAX_SEATS], places[MAX_SEATS];
    struct shape shape;
};

static struct history history_of(const struct selection *selection, struct meeting meeting)
{
    struct history history = {0};
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        int seat = seat_in(match, meeting);
        if (seat < 0 || match->progress.outcomes.trials == 0)
            continue;
        history.match = match;
        history.games[seat] += match->progress.outcomes.trials;
        struct outcomes outcomes = match_outcomes(match, seat);
        outcomes_pool(&history.outcomes, &outcomes);
        shape_add(&history.shape, match);
        if (!match_goes_by_payoffs(match))
            continue;
        running_mean_add(&history.payoffs[seat],
                         match_mean(match, QUANTITY_PAYOFF, HELD_BY_SIDE, seat));
        if (match->seats <= 2)
            continue;
        running_mean_add(&history.places[seat],
                         match_mean(match, QUANTITY_PLACES, HELD_BY_SIDE, seat));
        struct moments wins = match_mean(match, QUANTITY_WINS, HELD_BY_SIDE, seat).moments;
        history.sole_wins += wins.count * wins.mean;
    }
    return history;
}

double people_seat_weight(const struct selection *selection, const struct match *match)
{
    int own = 0;
    while (own + 1 < match->seats && !match_is_person(match, own))
        own++;
    struct history history = history_of(selection, meeting_in(match, own));
    int64_t fewest = history.games[own];
    for (int seat = 0; seat < match->seats; seat++)
        fewest = history.games[seat] < fewest ? history.games[seat] : fewest;
    return fewest ? (double)fewest / (double)history.games[own] : 0;
}

struct row {
    int64_t variant, agent, games, wins, draws, losses;
    const char *opponent, *by_seat, *note;
    double length_mean, swing_mean, branching_mean;
    struct estimate score, payoff, gr_swing;
};

static const struct record_field fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, agent, "row of /agents for the person"),
    FIELD(struct row, opponent, "label of who had each other seat"),
    FIELD(struct row, games, "games that were finished"),
    FIELD(struct row, by_seat, "those in each seat, from the first, with + between them"),
    FIELD(struct row, wins, "games won, or solved; with payoffs, those with the best alone"),
    FIELD(struct row, draws, "games that nobody won"),
    FIELD(struct row, losses, "the other games"),
    FIELD(struct row, score, "mean over the seats of the share of the points, or the share solved"),
    FIELD(struct row, payoff, "mean over the seats of the mean payoff"),
    FIELD(struct row, length_mean, "mean moves in a game"),
    FIELD(struct row, swing_mean, "mean times that the lead changed hands"),
    FIELD(struct row, branching_mean, "mean number of legal moves"),
    FIELD(struct row, gr_swing, "game refinement, from the swings"),
    FIELD(struct row, note, "why there is no score or payoff"),
};

static void describe_strength(struct row *row, const struct history *history)
{
    const struct match *match = history->match;
    if (match_goes_by_payoffs(match))
        row->payoff = mean_over_seats(history->payoffs, match->seats);
    if (match->has_stakes)
        return;
    if (match->seats == 1)
        row->score = outcomes_solved_share(&history->outcomes);
    else if (match->seats > 2)
        row->score = mean_over_seats(history->places, match->seats);
    else if (!outcomes_are_one_sided(&history->outcomes))
        row->score = outcomes_score(&history->outcomes);
}

static void describe(struct row *row, const struct history *history, struct pool *pool)
{
    int seats = history->match->seats;
    row->games = history->outcomes.trials;
    row->wins = seats > 2 ? llround(history->sole_wins) : outcomes_count(&history->outcomes, 1);
    row->draws = outcomes_count(&history->outcomes, 0);
    row->losses = row->games - row->wins - row->draws;
    for (int seat = 0; seat < seats && seats > 1; seat++) {
        row->by_seat = pool_format(pool, "%s%s%lld", row->by_seat, seat ? "+" : "",
                                   (long long)history->games[seat]);
        if (history->games[seat] == 0)
            row->note = "strength is judged once every seat has been played";
    }
    describe_strength(row, history);
    row->length_mean = sums_mean(history->shape.length);
    row->swing_mean = sums_mean(history->shape.swings);
    row->branching_mean = sums_mean(history->shape.branching);
    row->gr_swing = shape_gr_swing(&history->shape);
}

/* Sorted, and each once. Release them with free(). */
static struct meeting *list_meetings(const struct selection *selection, size_t *count)
{
    struct meeting *meetings = memory_alloc(1, sizeof *meetings);
    *count = 0;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        for (int seat = 0; seat < match->seats && match->progress.outcomes.trials > 0; seat++) {
            struct meeting meeting = meeting_in(match, seat);
            if (!match_is_person(match, seat) ||
                bsearch(&meeting, meetings, *count, sizeof meeting, compare_meetings))
                continue;
            meetings = memory_resize(meetings, *count + 1, sizeof meeting);
            meetings[(*count)++] = meeting;
            qsort(meetings, *count, sizeof meeting, compare_meetings);
        }
    }
    return meetings;
}

struct table people_table(const struct selection *selection)
{
    struct table table = {0};
    struct meeting *meetings = list_meetings(selection, &table.row_count);
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (size_t i = 0; i < table.row_count; i++) {
        struct row row = {0};
        records_blank(&records, &row);
        row.variant = meetings[i].variant;
        row.agent = meetings[i].person;
        if (meetings[i].opponent != AGENT_NONE)
            row.opponent = selection->experiment->agents[meetings[i].opponent].label;
        struct history history = history_of(selection, meetings[i]);
        if (history.match)
            describe(&row, &history, &table.pool);
        records_store(&records, i, &row);
    }
    free(meetings);
    return table;
}
