/* Tallies the payoffs of a match with stakes or more than two seats. The trials of a rotation share
 * their deal, so a rotation is one sample: each sum takes one value for each whole rotation.
 *
 * A batch may begin or end inside a rotation. The payoffs of those trials are handed on as they
 * are, "loose", until the batch beside it completes the rotation. */
#ifndef MARATHON_TOURNEY_MODEL_ROTATIONS_H
#define MARATHON_TOURNEY_MODEL_ROTATIONS_H

#include "tourney/model/tally.h"

struct payoff_terms {
    int seats;
    bool has_stakes;
    struct payoff_range range;
    uint64_t id;          /* of the match */
    uint32_t fixed_sides; /* see seating_of; such a trial is summed as a rotation of its copies */
};

/* What is summed over a rotation's trials. */
enum quantity {
    QUANTITY_PAYOFF, /* in payoff_unit */
    QUANTITY_WINS,   /* trials in which it alone had the best payoff */
    QUANTITY_PLACES, /* two for each opponent behind it, and one for each that is level */
    QUANTITIES
};

enum holder { HELD_BY_SIDE, HELD_BY_SEAT, HOLDERS };

/* The tally's key for a side's or a seat's quantity. Bin j of a payoff's key holds the sums of its
 * lead over the lower side or seat j, and so gives their covariance. */
uint64_t rotation_key(enum quantity quantity, enum holder holder, int index);

/* For ratings, the rotations are dealt into so many lots, whose spread gives the intervals. Bin
 * MAX_SEATS * lot + j of this key counts how often a side finished ahead of side j: in a trial or,
 * with stakes, over a rotation. */
enum { ROTATION_LOTS = 16 };
uint64_t rotation_ahead_key(int side);

/* The measures behind those keys. NULL past the last. */
const struct measure *rotation_measure_at(int index);

/* 1, or the power of two that brings very small or large payoffs within the sums' precision. */
double payoff_unit(struct payoff_range range);

struct rotation_sums *rotation_sums_open(struct payoff_terms terms);

/* Takes consecutive trials, with their payoffs by seat. */
void rotation_sums_add(struct rotation_sums *sums, int64_t trial, const double *payoffs,
                       struct bytes *loose);

/* Adds the whole rotations to the tally and the trials after them to `loose`, and frees the sums.
 */
void rotation_sums_close(struct rotation_sums *sums, struct tally *tally, struct bytes *loose);

/* Appends the loose trials of the batch from trial `first` to those before it, and tallies the
 * rotation that this may complete. */
void rotations_join(struct payoff_terms terms, int64_t first, const struct bytes *more,
                    struct bytes *loose, struct tally *tally);

#endif
