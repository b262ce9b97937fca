#include "results/analysis/payoff_tables.h"

#include "results/analysis/records.h"
#include "tourney/model/payoffs.h"

/* Of a seat or an entrant. */
struct share {
    int64_t match, variant, seat, entrant, agent, rotations, forfeits;
    struct estimate payoff, win_share;
};

static const struct record_field seat_fields[] = {
    FIELD(struct share, match, "row of /matches"),
    FIELD(struct share, variant, "row of /variants"),
    FIELD(struct share, seat, "in the order of play, from 0"),
};

static const struct record_field entrant_fields[] = {
    FIELD(struct share, match, "row of /matches"),
    FIELD(struct share, variant, "row of /variants"),
    FIELD(struct share, entrant, "0 for A, 1 for B, and so on"),
    FIELD(struct share, agent, "row of /agents"),
    FIELD(struct share, forfeits, "trials that it forfeited"),
};

static const struct record_field share_fields[] = {
    FIELD(struct share, rotations, "whole rotations, from which these figures come"),
    FIELD(struct share, payoff, "mean payoff for a trial"),
    FIELD(struct share, win_share, "share of the trials in which it alone had the best payoff"),
};

static struct share share_of(const struct selection *selection, int index, enum holder holder,
                             int number)
{
    const struct match *match = selection_match(selection, index);
    return (struct share){.match = selection->rows[index],
                          .variant = match->variant,
                          .seat = number,
                          .entrant = number,
                          .agent = match->agents[number],
                          .rotations =
                              match->progress.outcomes.trials / match_rotation_length(match),
                          .forfeits = match_forfeits(match, number),
                          .payoff = match_estimate(match, QUANTITY_PAYOFF, holder, number),
                          .win_share = match_estimate(match, QUANTITY_WINS, holder, number)};
}

static struct table shares_table(const struct selection *selection, enum holder holder)
{
    struct table table = {0};
    for (int i = 0; i < selection->count; i++)
        table.row_count += (size_t)match_payoff_seats(selection_match(selection, i));
    struct records whose = holder == HELD_BY_SEAT
                               ? records_open(&table, seat_fields, COUNT_OF(seat_fields))
                               : records_open(&table, entrant_fields, COUNT_OF(entrant_fields));
    struct records figures = records_open(&table, share_fields, COUNT_OF(share_fields));
    size_t row = 0;
    for (int i = 0; i < selection->count; i++) {
        for (int number = 0; number < match_payoff_seats(selection_match(selection, i)); number++) {
            struct share share = share_of(selection, i, holder, number);
            records_store(&whose, row, &share);
            records_store(&figures, row++, &share);
        }
    }
    return table;
}

struct table seats_table(const struct selection *selection)
{
    return shares_table(selection, HELD_BY_SEAT);
}

struct table entrants_table(const struct selection *selection)
{
    return shares_table(selection, HELD_BY_SIDE);
}

struct match_row {
    int64_t seats, stakes;
    struct estimate payoff_a, payoff_first, win_share_a, win_share_first, seat_gap;
};

static const struct record_field match_fields[] = {
    FIELD(struct match_row, seats, "at its table"),
    FIELD(struct match_row, stakes, "1 if the game has stakes, so that only payoffs rank agents"),
    FIELD(struct match_row, payoff_a, "A's mean payoff for a trial"),
    FIELD(struct match_row, payoff_first, "the first seat's mean payoff for a trial"),
    FIELD(struct match_row, win_share_a,
          "share of the trials in which A alone had the best payoff"),
    FIELD(struct match_row, win_share_first, "likewise for the first seat"),
    FIELD(struct match_row, seat_gap, "the best seat's mean payoff less the worst seat's"),
};

static void add_entrant(struct table *table, const struct selection *selection, int entrant)
{
    struct pool *pool = &table->pool;
    int64_t *agents = table_add_integers(
        table, entrant_column("agent", entrant, pool),
        pool_format(pool, "row of /agents for %c; -1 at a smaller table", 'A' + entrant));
    const char **specs =
        table_add_texts(table, entrant_column("spec", entrant, pool),
                        pool_format(pool, "%c's spec as played on this variant", 'A' + entrant));
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        agents[i] = match->agents[entrant];
        specs[i] = entrant < match->seats ? match->played[entrant]->spec : "";
    }
}

void matches_add_payoffs(struct table *table, const struct selection *selection)
{
    if (!experiment_has_payoffs(selection->experiment))
        return;
    for (int entrant = 2; entrant < experiment_entrant_columns(selection->experiment); entrant++)
        add_entrant(table, selection, entrant);
    struct records records = records_open(table, match_fields, COUNT_OF(match_fields));
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        struct match_row row = {0};
        records_blank(&records, &row);
        row.seats = match->seats;
        row.stakes = match->has_stakes;
        if (match_goes_by_payoffs(match)) {
            row.payoff_a = match_estimate(match, QUANTITY_PAYOFF, HELD_BY_SIDE, 0);
            row.payoff_first = match_estimate(match, QUANTITY_PAYOFF, HELD_BY_SEAT, 0);
            row.win_share_a = match_estimate(match, QUANTITY_WINS, HELD_BY_SIDE, 0);
            row.win_share_first = match_estimate(match, QUANTITY_WINS, HELD_BY_SEAT, 0);
        }
        if (match_payoff_seats(match) > 1 && !match->has_people)
            row.seat_gap = seat_gap_estimate(match);
        records_store(&records, (size_t)i, &row);
    }
}
