#include "tourney/model/rotations.h"

#include "engines/play/seating.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { AHEAD = HOLDERS * QUANTITIES };

static const struct measure measures[] = {
    {"payoff",
     "a side's payoffs in a rotation, in /progress/payoff_unit; in a bin, less that side's"},
    {"sole_wins", "trials of a rotation in which a side alone had the best payoff"},
    {"places", "in a rotation: 2 for each opponent behind a side, and 1 for each that was level"},
    {"seat_payoff", "as payoff, with a seat as the side"},
    {"seat_sole_wins", "as sole_wins, with a seat as the side"},
    {"seat_places", "as places, with a seat as the side"},
    [AHEAD] = {"ahead", "times that a side finished ahead of side bin % 8, in lot bin / 8"},
};

const struct measure *rotation_measure_at(int index)
{
    return index < COUNT_OF(measures) ? &measures[index] : NULL;
}

uint64_t rotation_key(enum quantity quantity, enum holder holder, int index)
{
    return tally_key(measures[holder * QUANTITIES + quantity].name, index);
}

uint64_t rotation_ahead_key(int side)
{
    return tally_key(measures[AHEAD].name, side);
}

double payoff_unit(struct payoff_range range)
{
    enum { MOST_BITS = 20 };
    int bits = 0;
    frexp(fmax(-range.least, range.most), &bits);
    return ldexp(1, bits > MOST_BITS ? bits - MOST_BITS : bits < 1 ? bits - 1 : 0);
}

struct rotation_sums {
    struct payoff_terms terms;
    double per_unit;
    int held_count;
    double held[MAX_SEATS][MAX_SEATS]; /* the open rotation, by trial and seat */

    struct sums values[HOLDERS][QUANTITIES][MAX_SEATS];
    struct sums leads[HOLDERS][MAX_SEATS][MAX_SEATS];
    int64_t ahead[MAX_SEATS][ROTATION_LOTS][MAX_SEATS];
};

struct rotation_sums *rotation_sums_open(struct payoff_terms terms)
{
    struct rotation_sums *sums = memory_alloc(1, sizeof *sums);
    sums->terms = terms;
    sums->per_unit = 1 / payoff_unit(terms.range);
    return sums;
}

/* Takes payoffs by side. Two seats are not rated from these. */
static void count_ahead(struct rotation_sums *sums, int64_t rotation, const double *payoffs)
{
    int seats = sums->terms.seats;
    uint64_t lot = (sums->terms.id + (uint64_t)rotation) % ROTATION_LOTS;
    for (int side = 0; side < seats && seats > 2; side++)
        for (int other = 0; other < seats; other++)
            sums->ahead[side][lot][other] += payoffs[side] > payoffs[other];
}

struct rotation_totals {
    double payoffs[HOLDERS][MAX_SEATS];
    int wins[HOLDERS][MAX_SEATS], places[HOLDERS][MAX_SEATS];
};

static void total_trial(struct rotation_sums *sums, struct seating seating, const double *payoffs,
                        struct rotation_totals *totals)
{
    double by_side[MAX_SEATS];
    int copies = sums->terms.fixed_sides ? seating.seats : 1;
    for (int seat = 0; seat < seating.seats; seat++) {
        int places = payoff_places(payoffs, seating.seats, seat);
        const int indices[HOLDERS] = {seating_side(seating, seat), seat};
        by_side[indices[HELD_BY_SIDE]] = payoffs[seat];
        for (int holder = 0; holder < HOLDERS; holder++) {
            totals->payoffs[holder][indices[holder]] += copies * payoffs[seat] * sums->per_unit;
            totals->wins[holder][indices[holder]] += places == 2 * (seating.seats - 1) ? copies : 0;
            totals->places[holder][indices[holder]] += copies * places;
        }
    }
    if (!sums->terms.has_stakes)
        count_ahead(sums, seating.rotation, by_side);
}

static void tally_rotation(struct rotation_sums *sums, int64_t first)
{
    int seats = sums->terms.seats;
    struct rotation_totals totals = {0};
    uint32_t fixed_sides = sums->terms.fixed_sides;
    int length = fixed_sides ? 1 : seats;
    for (int i = 0; i < length; i++)
        total_trial(sums, seating_of(seats, first + i, fixed_sides), sums->held[i], &totals);
    for (int holder = 0; holder < HOLDERS; holder++) {
        const double *payoffs = totals.payoffs[holder];
        for (int i = 0; i < seats; i++) {
            sums_add(&sums->values[holder][QUANTITY_PAYOFF][i], payoffs[i]);
            sums_add_integer(&sums->values[holder][QUANTITY_WINS][i], totals.wins[holder][i], 1);
            sums_add_integer(&sums->values[holder][QUANTITY_PLACES][i], totals.places[holder][i],
                             1);
            for (int j = 0; j < i; j++)
                sums_add(&sums->leads[holder][i][j], payoffs[i] - payoffs[j]);
        }
    }
    if (sums->terms.has_stakes)
        count_ahead(sums, first / length, totals.payoffs[HELD_BY_SIDE]);
}

void rotation_sums_add(struct rotation_sums *sums, int64_t trial, const double *payoffs,
                       struct bytes *loose)
{
    int seats = sums->terms.seats;
    int length = sums->terms.fixed_sides ? 1 : seats;
    if (sums->held_count == 0 && trial % length != 0) {
        bytes_put(loose, payoffs, (size_t)seats * sizeof *payoffs);
        return;
    }
    memcpy(sums->held[sums->held_count++], payoffs, (size_t)seats * sizeof *payoffs);
    if (sums->held_count == length) {
        tally_rotation(sums, trial + 1 - length);
        sums->held_count = 0;
    }
}

static void enter(struct bytes *entries, uint64_t key, struct sums sums)
{
    if (sums.count)
        bytes_put(entries, &(struct tally_entry){key, sums}, sizeof(struct tally_entry));
}

static void enter_holder(struct bytes *entries, const struct rotation_sums *sums,
                         enum holder holder, int index)
{
    for (enum quantity quantity = QUANTITY_PAYOFF; quantity < QUANTITIES; quantity++)
        enter(entries, rotation_key(quantity, holder, index),
              sums->values[holder][quantity][index]);
    uint64_t key = rotation_key(QUANTITY_PAYOFF, holder, index);
    for (int other = 0; other < index; other++)
        enter(entries, tally_bin_key(key, other), sums->leads[holder][index][other]);
}

void rotation_sums_close(struct rotation_sums *sums, struct tally *tally, struct bytes *loose)
{
    int seats = sums->terms.seats;
    struct bytes entries = {0};
    for (int i = 0; i < seats; i++) {
        enter_holder(&entries, sums, HELD_BY_SIDE, i);
        enter_holder(&entries, sums, HELD_BY_SEAT, i);
        uint64_t key = rotation_ahead_key(i);
        for (int bin = 0; bin < ROTATION_LOTS * MAX_SEATS; bin++)
            enter(&entries, tally_bin_key(key, bin),
                  (struct sums){.count = sums->ahead[i][bin / MAX_SEATS][bin % MAX_SEATS]});
    }
    tally_add(tally, (struct tally_entry *)entries.data, entries.size / sizeof(struct tally_entry));
    for (int i = 0; i < sums->held_count; i++)
        bytes_put(loose, sums->held[i], (size_t)seats * sizeof(double));
    bytes_free(&entries);
    free(sums);
}

void rotations_join(struct payoff_terms terms, int64_t first, const struct bytes *more,
                    struct bytes *loose, struct tally *tally)
{
    size_t trial_size = (size_t)terms.seats * sizeof(double);
    size_t rotation_size = (size_t)terms.seats * trial_size;
    bytes_put(loose, more->data, more->size);
    if (loose->size < rotation_size)
        return;
    struct rotation_sums *sums = rotation_sums_open(terms);
    for (int i = 0; i < terms.seats; i++)
        memcpy(sums->held[i], loose->data + (size_t)i * trial_size, trial_size);
    tally_rotation(sums, first - first % terms.seats);
    rotation_sums_close(sums, tally, loose);
    loose->size -= rotation_size;
    memmove(loose->data, loose->data + rotation_size, loose->size);
}
