/* Kalah's state and hot steps, compiled in kalah.c and again in tuned_avx2.c.
 *
 * Each player has a row of bytes: the pits in the order of sowing, then the store. With 6 pits:
 *
 *         5 4 3 2 1 0          player 1
 *       6             6
 *         0 1 2 3 4 5          player 0
 *
 * A move is a pit of the mover's row. */
#ifndef MARATHON_ENGINES_GAMES_KALAH_STEPS_H
#define MARATHON_ENGINES_GAMES_KALAH_STEPS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum { KALAH_ROW = 16, KALAH_MAX_PITS = KALAH_ROW - 1, KALAH_WORD_PITS = 7 };

/* No byte ever overflows, so a row can be added to as whole words. */
union kalah_row {
    uint8_t holes[KALAH_ROW];
    uint64_t words[2];
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pit 0 is the lowest byte of a word");

struct kalah_state {
    union kalah_row rows[2];
    int64_t player;
};

/* What sowing some number of seeds from some pit does, once they are picked up. */
struct kalah_sowing {
    union kalah_row own, other;
    uint8_t last; /* the mover's hole that gets the last seed, or KALAH_ROW */
};

/* The same for rows of one word, as a playout needs it. */
struct kalah_short_sowing {
    uint64_t passes;        /* all ones, or 0 for another move */
    uint64_t next, waiting; /* to add to the row that moves next, and to the other */
    uint64_t opposite;      /* the byte of the pit that may be captured, or 0 */
    uint64_t if_empty;      /* the same, but 0 if the last seed lands in the pit that was sown */
    uint64_t banking;       /* to add, for the capturing seed to go to the store */
    uint8_t prey_shift;     /* from the pit opposite to the store */
} __attribute__((aligned(64)));

struct kalah {
    int pits, seeds;
    double komi;
    int undecided;        /* a store with more seeds has won, so a playout can stop */
    int8_t outcomes[256]; /* by the seeds that player 0 ends with */
    union kalah_row pit_mask;
    uint64_t pit_tops;                               /* the top bit of each pit of its first word */
    const struct kalah_sowing (*sowings)[KALAH_ROW]; /* by seeds and pit */

    /* NULL unless a row fits a word, and no byte can reach 128. */
    const struct kalah_short_sowing (*short_sowings)[KALAH_WORD_PITS + 1];
};

void kalah_tune_avx2(struct variant *variant);

static inline int kalah_player(const void *rules, const void *state)
{
    (void)rules;
    return (int)((const struct kalah_state *)state)->player;
}

static inline int kalah_legal(const void *rules, const void *state, move_t *moves)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    const uint8_t *holes = now->rows[now->player].holes;
    int count = 0, pits = kalah->pits;
    for (int pit = 0; pit < pits; pit++) {
        moves[count] = (move_t)pit;
        count += holes[pit] != 0;
    }
    return count;
}

/* The seeds in a row's pits. */
static inline int kalah_row_seeds(const struct kalah *kalah, const union kalah_row *row)
{
    uint64_t sum =
        (row->words[0] & kalah->pit_mask.words[0]) + (row->words[1] & kalah->pit_mask.words[1]);
    return (int)(sum * BYTES_ONE >> 56);
}

/* The seeds that the last one takes from the pit opposite, by a legal move. */
static inline int kalah_captured(const struct kalah *kalah, const struct kalah_state *now,
                                 move_t pit)
{
    const uint8_t *own = now->rows[now->player].holes, *other = now->rows[!now->player].holes;
    const struct kalah_sowing *sowing = &kalah->sowings[own[pit]][pit];
    int last = sowing->last, opposite = kalah->pits - 1 - last;
    if (opposite < 0 || (last == (int)pit ? 0 : own[last]) + sowing->own.holes[last] != 1)
        return 0;
    return other[opposite] + sowing->other.holes[opposite];
}

/* The top bit of each pit that has seeds. */
PLAYOUT_INLINE uint64_t kalah_filled(const struct kalah *kalah, uint64_t row)
{
    return (row + ~BYTES_TOP) & kalah->pit_tops;
}

/* Fills the bytes whose top bits are given. */
PLAYOUT_INLINE uint64_t kalah_bytes(uint64_t tops)
{
    return (tops << 1) - (tops >> 7);
}

/* Sows from a pit of `own`, and captures. Afterwards `own` is the row that moves next. A capture
 * cannot be predicted, so there is no branch, and that row need not wait for the store. */
PLAYOUT_INLINE void kalah_short_sow(const struct kalah *kalah,
                                    const struct kalah_short_sowing *sowing, uint64_t *own,
                                    uint64_t *other)
{
    uint64_t facing_seeds =
        __builtin_bswap64(kalah_bytes(kalah_filled(kalah, *own))) >> 8 * (8 - kalah->pits);
    uint64_t exposed = (facing_seeds & sowing->opposite) ^ sowing->if_empty;
    uint64_t change = (*own ^ *other) & sowing->passes;
    uint64_t next = (*own ^ change) + sowing->next, prey = next & exposed;
    uint64_t banked = (prey << sowing->prey_shift) + (sowing->banking & -(uint64_t)(prey != 0));
    *own = next & ~exposed;
    *other = (*other ^ change) + sowing->waiting + banked;
}

static inline void kalah_long_sow(const struct kalah *kalah, struct kalah_state *now, move_t pit)
{
    union kalah_row *own = &now->rows[now->player], *other = &now->rows[!now->player];
    int pits = kalah->pits, captured = kalah_captured(kalah, now, pit);
    uint64_t seeds = own->holes[pit];
    const struct kalah_sowing *sowing = &kalah->sowings[seeds][pit];
    own->words[pit / 8] -= seeds << pit % 8 * 8;
    for (int i = 0; i < 2; i++) {
        own->words[i] += sowing->own.words[i];
        other->words[i] += sowing->other.words[i];
    }
    if (captured) {
        own->holes[pits] += captured + 1;
        own->holes[sowing->last] = other->holes[pits - 1 - sowing->last] = 0;
    }
    now->player ^= sowing->last != pits;
}

/* Ends the game if a row is empty. Returns the player. */
static inline int kalah_settle(const struct kalah *kalah, struct kalah_state *now)
{
    if (kalah_row_seeds(kalah, &now->rows[0]) && kalah_row_seeds(kalah, &now->rows[1]))
        return (int)now->player;
    for (int player = 0; player < 2; player++) {
        union kalah_row *row = &now->rows[player];
        row->holes[kalah->pits] += kalah_row_seeds(kalah, row);
        row->words[0] &= ~kalah->pit_mask.words[0];
        row->words[1] &= ~kalah->pit_mask.words[1];
    }
    return (int)(now->player = PLAYER_NONE);
}

static inline int kalah_apply(const void *rules, void *state, move_t move)
{
    const struct kalah *kalah = rules;
    struct kalah_state *now = state;
    if (!kalah->short_sowings) {
        kalah_long_sow(kalah, now, move);
        return kalah_settle(kalah, now);
    }
    int64_t player = now->player;
    uint64_t own = now->rows[player].words[0], other = now->rows[player ^ 1].words[0];
    const struct kalah_short_sowing *sowing =
        &kalah->short_sowings[(uint8_t)(own >> 8 * move)][move];
    kalah_short_sow(kalah, sowing, &own, &other);
    now->player = player ^= (int64_t)(sowing->passes & 1);
    now->rows[player].words[0] = own;
    now->rows[player ^ 1].words[0] = other;
    uint64_t pits = kalah->pit_mask.words[0];
    return (own & pits) && (other & pits) ? (int)player : kalah_settle(kalah, now);
}

static inline int kalah_outcome(const void *rules, const void *state)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    return kalah->outcomes[now->rows[0].holes[kalah->pits]];
}

/* The sowing of a random pit that has seeds. */
PLAYOUT_INLINE const struct kalah_short_sowing *kalah_draw_sowing(const struct kalah *kalah,
                                                                  uint64_t own, uint64_t *dice)
{
    uint64_t filled = kalah_filled(kalah, own);
#ifdef __BMI2__
    /* While no pit has 32 seeds, the number of each one's sowing fits its byte. Those of the filled
     * pits are packed together while the dice roll. */
    if (__builtin_expect(!(own & (kalah->pit_tops >> 1 | kalah->pit_tops >> 2)), true)) {
        const size_t size = sizeof(struct kalah_short_sowing);
        uint64_t offsets = size * _pext_u64(8 * own + 0x0706050403020100U, kalah_bytes(filled));
        uint64_t shift = (dice_throw(dice) & UINT32_MAX) * word_count(filled) >> 29 & 56;
        return (const void *)((const char *)kalah->short_sowings +
                              (offsets >> shift & 0xff * size));
    }
#endif
    unsigned top = (unsigned)__builtin_ctzll(word_draw(filled, dice));
    return &kalah->short_sowings[(uint8_t)(own << 7 >> top)][top / 8];
}

PLAYOUT_INLINE int kalah_short_playout(const struct kalah *kalah, const struct kalah_state *now,
                                       struct rng *rng)
{
    uint64_t dice = dice_seeded(rng_next(rng));
    uint64_t player = (uint64_t)now->player, pits = kalah->pit_mask.words[0];
    uint64_t own = now->rows[player].words[0], other = now->rows[!player].words[0];
    uint64_t decisive = (uint64_t)(kalah->undecided + 1) << 8 * kalah->pits;
    do {
        const struct kalah_short_sowing *sowing = kalah_draw_sowing(kalah, own, &dice);
        kalah_short_sow(kalah, sowing, &own, &other);
        player ^= sowing->passes & 1;
    } while (other < decisive && (own & pits) && (other & pits));

    return kalah->outcomes[(player ? other : own) * BYTES_ONE >> 56];
}

static inline int kalah_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct kalah *kalah = rules;
    if (kalah->short_sowings)
        return kalah_short_playout(kalah, state, rng);
    struct kalah_state scratch;
    move_t moves[KALAH_ROW];
    return kit_playout(KIT_LOOP(kalah, sizeof scratch), rules, state, &scratch, moves, rng);
}

static inline void kalah_traced_playouts(const void *rules, const void *state,
                                         const struct playouts *batch)
{
    struct kalah_state scratch;
    move_t moves[KALAH_ROW];
    playout_loop_batch(KIT_LOOP(kalah, sizeof scratch), rules, state, &scratch, moves, batch);
}

#endif
