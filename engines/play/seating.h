/* Who sits where in a trial, and which random streams they get.
 *
 * A match's entrants, in the sorted order of their identities, are its sides. For a rotation they
 * sit in a circle, with side 0 in seat 0 at first. Each trial moves every side one seat back, so
 * that each has had every seat. The next rotation takes another circle, and all (seats - 1)! of
 * them come once before any comes again. Stored results depend on all of this. */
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
    uint32_t sides; /* four bits for each seat, from seat 0 */
};

/* The sides around the table, four bits for each. The digits of the circle's number say where each
 * side slips in among those before it. */
static inline uint32_t seating_circle(int seats, int64_t rotation)
{
    /* With these steps through the circles, each side follows each other about equally often in a
     * short match too. Each is coprime to the number of circles, which divides 5040. */
    static const int strides[MAX_SEATS + 1] = {1, 1, 1, 1, 1, 7, 97, 53, 4093};
    int number = (int)(rotation % 5040) * strides[seats];
    uint32_t circle = 0x10;
    for (int side = 2; side < seats; side++) {
        int shift = 4 * (side - number % side);
        circle = (circle >> shift << 4 | (uint32_t)side) << shift | (circle & ((1U << shift) - 1));
        number /= side;
    }
    return circle;
}

static inline struct seating seating_of_trial(int seats, int64_t trial)
{
    if (seats == 1)
        return (struct seating){trial, trial, 1, 0};
    if (seats == 2)
        return (struct seating){trial, trial >> 1, 2, trial & 1 ? 0x01 : 0x10};
    uint64_t circle = seating_circle(seats, trial / seats);
    uint64_t twice = circle << 4 * seats | circle;
    return (struct seating){trial, trial / seats, seats, (uint32_t)(twice >> 4 * (trial % seats))};
}

/* People sit where they like, so their matches do not rotate. These are the `sides` of a match in
 * which each entrant keeps the seat of its own number. */
static inline uint32_t seating_fix(const struct side_order *order, int seats)
{
    uint32_t sides = 0;
    for (int seat = 0; seat < seats; seat++)
        sides |= (uint32_t)order->side_of[seat] << 4 * seat;
    return sides;
}

/* `fixed_sides` are those, or 0 in a match that rotates. Without rotation, a trial stands alone. */
static inline struct seating seating_of(int seats, int64_t trial, uint32_t fixed_sides)
{
    return fixed_sides ? (struct seating){trial, trial, seats, fixed_sides}
                       : seating_of_trial(seats, trial);
}

static inline int seating_side(struct seating seating, int seat)
{
    return (int)(seating.sides >> 4 * seat & 15);
}

static inline int seating_seat(struct seating seating, int side)
{
    /* The lowest four bits that are all zero after the exclusive or. */
    uint32_t differences = seating.sides ^ 0x11111111U * (uint32_t)side;
    return __builtin_ctz((differences - 0x11111111U) & ~differences & 0x88888888U) / 4;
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
