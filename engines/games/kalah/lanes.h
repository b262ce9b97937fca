/* Kalah playouts in byte lanes, with a vector for each pit and store. For boards that have
 * `short_sowings`. */
#ifndef MARATHON_ENGINES_GAMES_KALAH_LANES_H
#define MARATHON_ENGINES_GAMES_KALAH_LANES_H

#include "engines/games/byte_lanes.h"
#include "engines/games/kalah/steps.h"

octet_batch kalah_playouts_avx2, kalah_playouts_avx512;

/* As each lane's mover sees it. */
struct kalah_lanes {
    octets_t own[KALAH_WORD_PITS + 1], other[KALAH_WORD_PITS + 1];
    octets_t second; /* a mask: player 1 is to move */
    octets_t running;
};

/* Seeds picked up from a pit. */
struct kalah_hands {
    octets_t pit, seeds;
};

/* A lane that has finished picks up nothing. */
PLAYOUT_INLINE struct kalah_hands kalah_lanes_pick(struct kalah_lanes *lanes, int pits,
                                                   struct octet_ticket ticket)
{
    octets_t filled[KALAH_WORD_PITS] = {{0}}, count = {0};
#pragma GCC unroll 7
    for (int pit = 0; pit < pits; pit++)
        count -= filled[pit] = octets_less(octets_all(0), lanes->own[pit]);
    octets_t rank = octets_below(count, ticket) | ~lanes->running;
    struct kalah_hands hands = {0};
#pragma GCC unroll 7
    for (int pit = 0; pit < pits; pit++) {
        octets_t here = filled[pit] & octets_zero(rank);
        rank += filled[pit];
        hands.pit |= here & (uint8_t)pit;
        hands.seeds |= here & lanes->own[pit];
        lanes->own[pit] &= ~here;
    }
    return hands;
}

/* Returns the hole of the last seed, counted from the mover's first pit. */
PLAYOUT_INLINE octets_t kalah_lanes_sow(struct kalah_lanes *lanes, int pits,
                                        struct kalah_hands hands)
{
    octets_t ring = octets_all(2 * pits + 1), laps = {0}, more = octets_less(ring, hands.seeds);
    do {
        laps -= more;
        hands.seeds -= more & ring;
        more = octets_less(ring, hands.seeds);
    } while (octets_any(more));
    /* A sowing that comes round is one more lap, less the holes after the last up to the pit. */
    octets_t last = hands.pit + hands.seeds, round = octets_less(ring - 1, last);
    last -= round & ring;
    laps -= round;
#pragma GCC unroll 8
    for (int hole = 0; hole <= pits; hole++) {
        lanes->own[hole] +=
            laps + octets_less(last, octets_all(hole)) - octets_less(hands.pit, octets_all(hole));
        if (hole < pits)
            lanes->other[hole] += laps - octets_less(octets_all(pits + hole), last);
    }
    return last | ~lanes->running;
}

PLAYOUT_INLINE void kalah_lanes_finish_move(const struct kalah *kalah, struct kalah_lanes *lanes,
                                            int pits, octets_t last)
{
    octets_t passes = ~octets_equal(last, octets_all(pits)), own_seeds = {0}, other_seeds = {0};
#pragma GCC unroll 7
    for (int pit = 0; pit < pits; pit++) {
        octets_t *own = &lanes->own[pit], *prey = &lanes->other[pits - 1 - pit];
        octets_t captures = octets_zero((last ^ (uint8_t)pit) | (*own ^ 1)) & ~octets_zero(*prey);
        lanes->own[pits] += (*prey & captures) - captures;
        own_seeds |= *own += captures;
        other_seeds |= *prey &= ~captures;
    }
    lanes->running &= ~(octets_zero(own_seeds) | octets_zero(other_seeds) |
                        octets_less(octets_all(kalah->undecided), lanes->own[pits]));
    lanes->second ^= passes;
#pragma GCC unroll 8
    for (int hole = 0; hole <= pits; hole++) {
        octets_t change = (lanes->own[hole] ^ lanes->other[hole]) & passes;
        lanes->own[hole] ^= change;
        lanes->other[hole] ^= change;
    }
}

PLAYOUT_INLINE octets_t kalah_lanes_run(const struct kalah *kalah, int pits,
                                        const struct kalah_state *now, struct octet_rng rng)
{
    struct kalah_lanes lanes = {.second = octets_all(-(unsigned)now->player),
                                .running = octets_all(0xff)};
#pragma GCC unroll 8
    for (int hole = 0; hole <= pits; hole++) {
        lanes.own[hole] = octets_all(now->rows[now->player].holes[hole]);
        lanes.other[hole] = octets_all(now->rows[!now->player].holes[hole]);
    }
    while (octets_any(lanes.running)) {
        struct kalah_hands hands = kalah_lanes_pick(&lanes, pits, octet_ticket_next(&rng));
        kalah_lanes_finish_move(kalah, &lanes, pits, kalah_lanes_sow(&lanes, pits, hands));
    }
    octets_t seeds = {0};
#pragma GCC unroll 8
    for (int hole = 0; hole <= pits; hole++)
        seeds += (lanes.own[hole] & ~lanes.second) | (lanes.other[hole] & lanes.second);
    octets_t outcomes = {0};
    for (int lane = 0; lane < BYTE_LANES; lane++)
        outcomes[lane] = (uint8_t)kalah->outcomes[seeds[lane]];
    return outcomes;
}

PLAYOUT_INLINE octets_t kalah_lanes_play(const void *rules, const void *state, struct octet_rng rng)
{
    const struct kalah *kalah = rules;
    if (kalah->pits > KALAH_WORD_PITS || kalah->pits < 1)
        __builtin_unreachable();
    return kalah->pits == 6 ? kalah_lanes_run(kalah, 6, state, rng)
                            : kalah_lanes_run(kalah, kalah->pits, state, rng);
}

static inline void kalah_playouts(const void *rules, const void *state,
                                  const struct playouts *batch)
{
    octets_play_batch(kalah_lanes_play, rules, state, batch);
}

#endif
