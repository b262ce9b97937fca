/* Playouts of Nine Men's Morris in byte lanes, with a vector for each player's men on each ring.
 * A step is a whole turn, so all lanes have the same player to move. */
#ifndef MARATHON_ENGINES_GAMES_MILL_LANES_H
#define MARATHON_ENGINES_GAMES_MILL_LANES_H

#include "engines/games/byte_lanes.h"
#include "engines/games/mill/steps.h"

octet_batch mill_playouts_avx2, mill_playouts_avx512;

enum { MILL_RINGS = 3, MILL_MIDDLES = 0xaa, MILL_CORNERS = 0x55 };

struct mill_side {
    octets_t rings[MILL_RINGS];
    octets_t men; /* those in hand included */
};

PLAYOUT_INLINE octets_t mill_clockwise(octets_t ring)
{
    return ring + ring - octets_less(ring, octets_all(0));
}

PLAYOUT_INLINE octets_t mill_anticlockwise(octets_t ring)
{
    return ring >> 1 | ring << 7;
}

/* The men that stand in mills. */
PLAYOUT_INLINE struct mill_side mill_lanes_in_mills(struct mill_side side)
{
    octets_t spokes = side.rings[0] & side.rings[1] & side.rings[2] & MILL_MIDDLES;
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++) {
        /* Each full side, at the corner where it ends. */
        octets_t ring = side.rings[i];
        octets_t ends = ring & mill_clockwise(ring & (ring + ring)) & MILL_CORNERS;
        octets_t middles = mill_anticlockwise(ends);
        side.rings[i] = spokes | ends | middles | middles >> 1;
    }
    return side;
}

PLAYOUT_INLINE void mill_lanes_remove(struct mill_side *victim, octets_t mask,
                                      struct octet_ticket ticket)
{
    struct mill_side safe = mill_lanes_in_mills(*victim);
    octets_t loose = {0}, sets[MILL_RINGS];
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++)
        loose |= victim->rings[i] ^ safe.rings[i];
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++)
        sets[i] = (victim->rings[i] ^ (safe.rings[i] & ~octets_zero(loose))) & mask;
    octets_keep_one(sets, MILL_RINGS, ticket);
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++)
        victim->rings[i] ^= sets[i];
    victim->men += mask;
}

/* Takes one of each lane's men off the board, where `mask` is set. */
PLAYOUT_INLINE void mill_lanes_lift(struct mill_side *own, octets_t mask,
                                    struct octet_ticket ticket)
{
    octets_t sets[MILL_RINGS] = {own->rings[0] & mask, own->rings[1] & mask, own->rings[2] & mask};
    octets_keep_one(sets, MILL_RINGS, ticket);
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++)
        own->rings[i] ^= sets[i];
}

PLAYOUT_INLINE void mill_lanes_place(struct mill_side *own, const octets_t *empty,
                                     struct octet_rng *rng)
{
    octets_t sets[MILL_RINGS] = {empty[0], empty[1], empty[2]};
    octets_keep_one(sets, MILL_RINGS, octet_ticket_next(rng));
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++)
        own->rings[i] |= sets[i];
}

/* Steps or flies in the running lanes. Returns the mask of the lanes that made no move. */
PLAYOUT_INLINE octets_t mill_lanes_move(const struct mill *mill, struct mill_side *own,
                                        const octets_t *empty, octets_t running,
                                        struct octet_rng *rng)
{
    octets_t flies = running & octets_equal(own->men, octets_all(mill->flying ? 3 : 0xff));
    octets_t walks = running & ~flies & octets_less(octets_all(2), own->men);
    /* Where steps end: clockwise, and anticlockwise. Then the steps between two rings: inward at
     * the middles, and outward one bit lower. A flight's end is in the first sets. */
    octets_t sets[3 * MILL_RINGS - 1], *back = sets + MILL_RINGS, *across = back + MILL_RINGS;
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++) {
        octets_t men = own->rings[i] & walks;
        sets[i] = (mill_clockwise(men) | flies) & empty[i];
        back[i] = mill_anticlockwise(men) & empty[i];
        if (i > 0)
            across[i - 1] = (own->rings[i - 1] & walks & empty[i] & MILL_MIDDLES) |
                            (men & empty[i - 1] & MILL_MIDDLES) >> 1;
    }
    octets_t stuck = octets_keep_one(sets, COUNT_OF(sets), octet_ticket_next(rng));
    struct octet_ticket ticket = octet_ticket_next(rng);
    if (octets_any(flies))
        mill_lanes_lift(own, flies, ticket);
#pragma GCC unroll 3
    for (int i = 0; i < MILL_RINGS; i++) {
        own->rings[i] ^=
            sets[i] | (mill_anticlockwise(sets[i]) & walks) | back[i] | mill_clockwise(back[i]);
        if (i > 0) {
            octets_t spoke = (across[i - 1] | (across[i - 1] + across[i - 1])) & MILL_MIDDLES;
            own->rings[i - 1] ^= spoke;
            own->rings[i] ^= spoke;
        }
    }
    return stuck;
}

PLAYOUT_INLINE struct mill_side mill_lanes_side(const struct mill_state *now, int player)
{
    uint32_t men = now->men[player];
    return (struct mill_side){{octets_all(men), octets_all(men >> 8), octets_all(men >> 16)},
                              octets_all(word_count(men) + mill_hand(now, player))};
}

PLAYOUT_INLINE octets_t mill_lanes_play(const void *rules, const void *state, struct octet_rng rng)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    int turn = now->turn + now->removing;
    struct mill_side own = mill_lanes_side(now, turn & 1), other = mill_lanes_side(now, ~turn & 1);
    octets_t running = octets_all(0xff), outcomes = {0};
    if (now->removing)
        mill_lanes_remove(&own, running, octet_ticket_next(&rng));
    /* The turn at the limit is begun only to see who has lost by then. */
    for (; turn <= mill->turn_limit && octets_any(running); turn++) {
        octets_t empty[MILL_RINGS], closing = {0};
#pragma GCC unroll 3
        for (int i = 0; i < MILL_RINGS; i++)
            empty[i] = ~(own.rings[i] | other.rings[i]);
        if (turn < MILL_PLACING_TURNS) {
            mill_lanes_place(&own, empty, &rng);
        } else {
            octets_t lost = running & mill_lanes_move(mill, &own, empty, running, &rng);
            outcomes |= lost & (uint8_t)-kit_win_for(turn & 1);
            running ^= lost;
        }
        struct mill_side mills = mill_lanes_in_mills(own), mover = own;
#pragma GCC unroll 3
        for (int i = 0; i < MILL_RINGS; i++)
            closing |= mills.rings[i] & empty[i];
        struct octet_ticket ticket = octet_ticket_next(&rng);
        if (octets_any(~octets_zero(closing)))
            mill_lanes_remove(&other, ~octets_zero(closing), ticket);
        own = other;
        other = mover;
    }
    return outcomes;
}

static inline void mill_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    octets_play_batch(mill_lanes_play, rules, state, batch);
}

#endif
