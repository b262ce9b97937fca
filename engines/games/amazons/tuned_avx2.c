/* The hot steps, compiled for AVX2 and BMI2, and a playout that keeps the stars of a player's four
 * queens in one vector. It makes the same draws as the portable one. Each draw waits for the last,
 * so what counts is the length of that chain. */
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
    uint64_t reach[AMAZONS_QUEENS]; /* of `own` */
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

PLAYOUT_INLINE void side_set(const struct amazons *amazons, struct side *side, size_t queen,
                             size_t square, uint64_t star)
{
    static const __m256i masks[AMAZONS_QUEENS] = {{-1}, {0, -1}, {0, 0, -1}, {0, 0, 0, -1}};
    stars_t mask = (stars_t)masks[queen];
    side->stars = (side->stars & ~mask) | (for_each_queen(star) & mask);
    side->selves = (side->selves & ~mask) | (for_each_queen(amazons->squares[square].self) & mask);
    side->names = (side->names & ~mask) | (for_each_queen(amazons->squares[square].names) & mask);
    side->squares = (side->squares & ~(0xffU << 8 * queen)) | (uint32_t)square << 8 * queen;
}

PLAYOUT_INLINE struct side side_of(const struct amazons *amazons, const struct amazons_state *now,
                                   int player)
{
    __m256i stars = {0}, selves = {0}, names = {0};
    uint32_t squares = 0;
    memcpy(&squares, now->queens[player], sizeof squares);
#pragma GCC unroll 4
    for (int queen = 0; queen < AMAZONS_QUEENS; queen++) {
        size_t square = now->queens[player][queen];
        stars[queen] = (int64_t)amazons_star(&now->lines, &amazons->squares[square]);
        selves[queen] = (int64_t)amazons->squares[square].self;
        names[queen] = (int64_t)amazons->squares[square].names;
    }
    return (struct side){(stars_t)stars, (stars_t)selves, (stars_t)names, squares};
}

PLAYOUT_INLINE struct run run_begin(const struct amazons *amazons, const void *state, uint64_t dice)
{
    struct amazons_state now = amazons_finish_turn(amazons, state, &dice);
    struct side own = side_of(amazons, &now, now.mover);
    __m256i reach = (__m256i)side_reach(&own);
    return (struct run){now.lines,
                        own,
                        side_of(amazons, &now, !now.mover),
                        {reach[0], reach[1], reach[2], reach[3]},
                        dice,
                        now.mover};
}

struct queen_move {
    uint32_t queen;
    uint32_t squares;    /* the lowest byte is the one that it leaves */
    uint64_t reach, bit; /* of its star */
};

/* As bitset_draw, by conditional moves, of which a compiler would make branches. */
PLAYOUT_INLINE struct queen_move draw_move(struct run *run)
{
    uint32_t below[AMAZONS_QUEENS + 1] = {0};
#pragma GCC unroll 4
    for (int i = 0; i < AMAZONS_QUEENS; i++)
        below[i + 1] = below[i] + (uint32_t)word_count(run->reach[i]);
    uint32_t ticket = dice_roll(&run->dice, below[AMAZONS_QUEENS]), rank = ticket;
    struct queen_move move = {AMAZONS_QUEENS - 1, run->own.squares, run->reach[0]};
#pragma GCC unroll 4
    for (int i = 1; i < AMAZONS_QUEENS; i++) {
        uint32_t rest = ticket;
        __asm__("sub %[below], %[rest]; cmovae %[rest], %[rank]; cmovae %[its_reach], %[reach];"
                "cmovae %[its_squares], %[squares]; sbb $0, %[queen]"
                : [rest] "+&r"(rest), [rank] "+&r"(rank), [reach] "+&r"(move.reach),
                  [squares] "+&r"(move.squares), [queen] "+&r"(move.queen)
                : [below] "r"(below[i]), [its_reach] "r"(run->reach[i]),
                  [its_squares] "r"(run->own.squares >> 8 * i)
                : "cc");
    }
    move.bit = word_select(move.reach, rank);
    return move;
}

PLAYOUT_INLINE size_t target_of(const struct amazons *amazons, size_t from, uint64_t bit)
{
    const uint8_t *targets = amazons->targets + 64 * from;
    __asm__("" : "+r"(targets)); /* so that it is summed before the bit is known */
    return targets[_tzcnt_u64(bit)];
}

/* amazons_reach, with each line's shadow found from its leading zeros. It also gives the star. */
PLAYOUT_INLINE uint64_t quick_reach(const struct amazons_lines *lines,
                                    const struct amazons_square *square, const uint8_t *on,
                                    uint64_t *star)
{
    uint64_t taken = square->walls, shadow = square->walls;
#pragma GCC unroll 4
    for (int axis = 0; axis < AMAZONS_AXES; axis++) {
        uint64_t line = lines->bits[on[axis]];
        uint32_t below = _bzhi_u32((uint32_t)line, axis == 1 ? on[0] : on[1] - 16);
        taken |= line << 16 * axis;
        shadow |= (uint64_t)UINT32_MAX >> _lzcnt_u32(below) << 16 * axis;
    }
    *star = taken;
    return ((taken - 2 * square->self) & ~taken) | ((square->self - AMAZONS_LINES_ONE) & ~shadow);
}

/* Plays a turn. False if the mover is stuck. */
PLAYOUT_INLINE bool run_turn(const struct amazons *amazons, struct run *run)
{
    struct side own = run->own, other = run->other;
    if (!(run->reach[0] | run->reach[1] | run->reach[2] | run->reach[3]))
        return false;
    struct queen_move move = draw_move(run);
    size_t from = (uint8_t)move.squares, to = target_of(amazons, from, move.bit);
    const struct amazons_square *left = &amazons->squares[from], *taken = &amazons->squares[to];

    side_flip(&own, left);
    side_flip(&own, taken);
    __asm__ volatile("" : "+x"(own.stars)); /* done here, to free registers for what follows */

    /* The other side's reach is found while the arrow is drawn, and then cut short by it. */
    side_flip(&other, left);
    side_flip(&other, taken);
    __m256i reach = (__m256i)side_reach(&other);

    /* The lines are read before they change, so that the arrow need not wait for a store. Along
     * the queen's line it reaches what the queen did. */
    uint64_t line = amazons_line_of((unsigned)_tzcnt_u64(move.bit));
    uint64_t star = 0;
    uint64_t along = ((move.reach | left->self) & line) ^ move.bit;
    uint64_t shots = quick_reach(&run->lines, taken, amazons->lines[to], &star) | along;
    size_t arrow = target_of(amazons, to, word_draw(shots, &run->dice));
#pragma GCC unroll 4
    for (int queen = 0; queen < AMAZONS_QUEENS; queen++) {
        const uint8_t *numbers = amazons->cut_numbers[other.squares >> 8 * queen & 0xff];
        run->reach[queen] = reach[queen] & ~amazons->cuts[numbers[arrow]];
    }
    amazons_flip(amazons, &run->lines, from);
    amazons_flip(amazons, &run->lines, to);
    amazons_flip(amazons, &run->lines, arrow);
    __builtin_prefetch(amazons->cut_numbers[to]);
    __builtin_prefetch(amazons->cut_numbers[to] + 64);

    side_set(amazons, &own, move.queen, to, star ^ taken->self ^ (left->self & line));
    side_flip(&own, &amazons->squares[arrow]);
    side_flip(&other, &amazons->squares[arrow]);
    run->own = other;
    run->other = own;
    run->mover ^= 1;
    return true;
}

static __attribute__((aligned(64))) int vector_playout(const void *rules, const void *state,
                                                       struct rng *rng)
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
