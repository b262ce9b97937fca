/* Who sits where in a trial, and which random streams they get.
 *
 * A match's entrants, in the sorted order of their identities, are its sides. Side 0 takes seat 0
 * in trial 0, and each trial moves every side one seat back, so that after a rotation each has had
 * every seat. Stored results depend on all of this. */
#ifndef MARATHON_ENGINES_PLAY_SEATING_H
#define MARATHON_ENGINES_PLAY_SEATING_H

#include "engines/api/game.h"

#include <string.h>

/* Between a match's entrants and its sides. Past the last, each number stands for itself. */
struct side_order {
    uint8_t side_of[MAX_SEATS], entrant_of[MAX_SEATS];
};

/* Entrants of one identity keep their order. */
static inline struct side_order seating_sort(const char *const *identities, int seats)
{
    struct side_order order;
    for (int entrant = 0; entrant < MAX_SEATS; entrant++) {
        int side = entrant;
        for (int other = 0; other < seats && entrant < seats; other++) {
            int sign = strcmp(identities[other], identities[entrant]);
            side += (other > entrant && sign < 0) - (other < entrant && sign > 0);
        }
        order.side_of[entrant] = (uint8_t)side;
        order.entrant_of[side] = (uint8_t)entrant;
    }
    return order;
}

/* Of two seats, sides or entrants: the other one, and the first's result as either one has it. */
static inline int seating_rival(int one)
{
    return 1 - one;
}

static inline int seating_result(int result_of_first, int one)
{
    return one ? -result_of_first : result_of_first;
}

struct seating {
    int64_t trial;
    int64_t rotation; /* its number; its trials share an opening and chance */
    int seats;
    int first; /* the side in seat 0 */
};

static inline struct seating seating_of_trial(int seats, int64_t trial)
{
    return (struct seating){trial, trial / seats, seats, (int)(trial % seats)};
}

static inline int seating_side(struct seating seating, int seat)
{
    int side = seat + seating.first;
    return side < seating.seats ? side : side - seating.seats;
}

static inline int seating_seat(struct seating seating, int side)
{
    int seat = side - seating.first;
    return seat >= 0 ? seat : seat + seating.seats;
}

static inline int seating_entrant(struct seating seating, const struct side_order *order, int seat)
{
    return order->entrant_of[seating_side(seating, seat)];
}

/* The streams under a trial's seed are the sides', but for the referee's, which comes third. */
enum { TRIAL_STREAM_REFEREE = 2 };

static inline uint64_t seating_seat_seed(struct seating seating, uint64_t stream, int seat)
{
    int side = seating_side(seating, seat);
    return hash_join(hash_join(stream, (uint64_t)seating.trial),
                     (uint64_t)(side < TRIAL_STREAM_REFEREE ? side : side + 1));
}

static inline uint64_t seating_referee_seed(struct seating seating, uint64_t stream)
{
    return hash_join(hash_join(stream, (uint64_t)seating.trial), TRIAL_STREAM_REFEREE);
}

enum rotation_stream { ROTATION_OPENING, ROTATION_CHANCE };

static inline uint64_t seating_rotation_seed(struct seating seating, uint64_t chance_stream,
                                             enum rotation_stream which)
{
    return hash_join(hash_join(chance_stream, (uint64_t)seating.rotation), which);
}

#endif
