/* The hot steps, compiled for AVX2 and BMI2, and a playout that keeps the stars of a player's four
 * queens in one vector. It makes the same draws as the portable one. */
#include "engines/games/amazons/random_play.h"
#include "engines/games/amazons/steps.h"

typedef uint16_t stars_t __attribute__((vector_size(32)));

/* For each queen: what struct amazons_square has for its square, and its star. */
struct side {
    stars_t stars, selves, names;
    uint32_t squares; /* a byte each */
};

struct run {
    struct amazons_lines lines;
    struct side own, other;
    uint64_t dice;
    int mover;
};

PLAYOUT_INLINE stars_t for_each_queen(uint64_t word)
{
    return (stars_t)_mm256_set1_epi64x((int64_t)word);
}

/* amazons_reach, for all four. */
PLAYOUT_INLINE stars_t side_reach(const struct side *side)
{
    stars_t below = side->selves - 1, shadow = side->stars & below;
    shadow |= shadow >> 1;
    shadow |= shadow >> 2;
    shadow |= shadow >> 4;
    shadow |= shadow >> 8;
    return ((side->stars - side->selves - side->selves) & ~side->stars) | (below & ~shadow);
}

PLAYOUT_INLINE void side_flip(struct side *side, const struct amazons_square *square)
{
    side->stars ^=
        (stars_t)(side->names == for_each_queen(square->names)) & for_each_queen(square->self);
}

PLAYOUT_INLINE void side_set(const struct amazons *amazons, struct side *side, unsigned queen,
                             unsigned square, uint64_t star)
{
    static const int64_t sliding[2 * AMAZONS_QUEENS - 1] = {0, 0, 0, -1};
    stars_t mask = (stars_t)_mm256_loadu_si256((const __m256i_u *)(sliding + 3 - queen));
    side->stars = (side->stars & ~mask) | (for_each_queen(star) & mask);
    side->selves = (side->selves & ~mask) | (for_each_queen(amazons->squares[square].self) & mask);
    side->names = (side->names & ~mask) | (for_each_queen(amazons->squares[square].names) & mask);
    side->squares = (side->squares & ~(0xffU << 8 * queen)) | square << 8 * queen;
}

PLAYOUT_INLINE struct side side_of(const struct amazons *amazons, const struct amazons_state *now,
                                   int player)
{
    struct side side = {0};
#pragma GCC unroll 4
    for (unsigned queen = 0; queen < AMAZONS_QUEENS; queen++) {
        unsigned square = now->queens[player][queen];
        side_set(amazons, &side, queen, square,
                 amazons_star(&now->lines, &amazons->squares[square]));
    }
    return side;
}

PLAYOUT_INLINE struct run run_begin(const struct amazons *amazons, const void *state, uint64_t dice)
{
    struct amazons_state now = amazons_finish_turn(amazons, state, &dice);
    return (struct run){now.lines, side_of(amazons, &now, now.mover),
                        side_of(amazons, &now, !now.mover), dice, now.mover};
}

/* Plays a turn. False if the mover is stuck. */
PLAYOUT_INLINE bool run_turn(const struct amazons *amazons, struct run *run)
{
    struct side own = run->own, other = run->other;
    __m256i all = (__m256i)side_reach(&own);
    if (_mm256_testz_si256(all, all))
        return false;
    uint64_t reach[AMAZONS_QUEENS] = {all[0], all[1], all[2], all[3]};
    struct bit_place drawn = bitset_draw(reach, AMAZONS_QUEENS, &run->dice);
    unsigned from = own.squares >> 8 * drawn.word & 0xff,
             to = amazons->targets[64 * from + drawn.bit];

    /* The lines are read before they change, so that the arrow need not wait for a store. */
    const struct amazons_square *left = &amazons->squares[from], *taken = &amazons->squares[to];
    uint64_t star = amazons_star(&run->lines, taken) ^ taken->self ^
                    (left->self & (uint64_t)0xffff << (drawn.bit & 48));
    unsigned arrow = amazons_draw_arrow(amazons, to, star, &run->dice);
    amazons_flip(amazons, &run->lines, from);
    amazons_flip(amazons, &run->lines, to);
    amazons_flip(amazons, &run->lines, arrow);

    side_flip(&own, left);
    side_flip(&own, taken);
    side_set(amazons, &own, drawn.word, to, star);
    side_flip(&own, &amazons->squares[arrow]);
    side_flip(&other, left);
    side_flip(&other, taken);
    side_flip(&other, &amazons->squares[arrow]);
    run->own = other;
    run->other = own;
    run->mover ^= 1;
    return true;
}

static int vector_playout(const void *rules, const void *state, struct rng *rng)
{
    struct run run = run_begin(rules, state, dice_seeded(rng_next(rng)));
    while (run_turn(rules, &run))
        continue;
    return -kit_win_for(run.mover);
}

void amazons_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, amazons);
    random_play_offer(variant, amazons_random_play);
    variant->steps.playout = vector_playout;
}
