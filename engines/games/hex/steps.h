/* Hex's state and hot steps, compiled in hex.c and again in tuned_avx2.c.
 *
 * A row takes 16 bits, or 32 on a board wider than that. A move is its cell's bit.
 *
 *      a  b  c
 *    1  0  1  2          Black joins the top and the bottom.
 *     2  16 17 18        White joins the left and the right.
 *      3  32 33 34
 */
#ifndef MARATHON_ENGINES_GAMES_HEX_STEPS_H
#define MARATHON_ENGINES_GAMES_HEX_STEPS_H

#include "engines/games/kit.h"
#include "engines/games/stones/bits.h"

enum { HEX_MAX_SIZE = 19, HEX_MAX_WORDS = 10, HEX_MAX_MOVES = HEX_MAX_SIZE * HEX_MAX_SIZE };
enum { HEX_BLACK, HEX_WHITE };

struct hex {
    uint64_t cells[HEX_MAX_WORDS];
    uint64_t right_edge[HEX_MAX_WORDS];
    int size, stride, words;
    bool swap;
    move_t swap_move;
    size_t state_size;
    uint32_t logs[HEX_MAX_MOVES + 1]; /* playout_log2 */
    struct bit_lists lists;
};

struct hex_state {
    uint16_t count;   /* of stones; its lowest bit is the colour to move */
    uint16_t swapped; /* 1 once player 0 has White */
    uint16_t over;
    uint16_t unused;
    uint64_t stones[2 * HEX_MAX_WORDS]; /* Black's words, then White's, then no more */
};

void hex_tune_avx2(struct variant *variant);

/* The steps of advice.c. */
double hex_heuristic(const void *rules, const void *state);
bool hex_winning_move(const void *rules, const void *state, move_t *out);

/* Who wins a full board follows from Schensted's reduction of the game of Y, with no search and no
 * branch. Black fills all below the board and White all to its right, which makes a triangle.
 * Giving each cell the majority of itself, its right neighbour and the one below keeps the winner,
 * and shrinks the triangle by one, until only a1 is left. */
PLAYOUT_INLINE bool hex_reduce_words(const struct hex *hex, int words, const uint64_t *white)
{
    int stride = words <= 4 ? 16 : 32;
    uint64_t rows[HEX_MAX_WORDS + 1] = {0};
#pragma GCC unroll 10
    for (int i = 0; i < words; i++)
        rows[i] = white[i];
    for (int step = 2; step < 2 * hex->size; step++) {
#pragma GCC unroll 10
        for (int i = 0; i < words; i++) {
            uint64_t right = rows[i] >> 1 | hex->right_edge[i];
            uint64_t below = rows[i] >> stride | rows[i + 1] << (64 - stride);
            rows[i] = (rows[i] & right) | (below & (rows[i] | right));
        }
    }
    return rows[0] & 1;
}

#ifdef __AVX2__
PLAYOUT_INLINE __m128i hex_reduce_rows(__m128i rows, __m128i below, __m128i edge)
{
    __m128i right = _mm_srli_epi16(rows, 1);
    return (below & rows) | (edge & (below | rows)) | (right & (below | rows));
}

/* The same for up to 16 rows, in two vectors. The last seven steps need only the upper one. */
PLAYOUT_INLINE bool hex_reduce_vectors(const struct hex *hex, int words, const uint64_t *white)
{
    __m128i upper = _mm_set_epi64x(words > 1 ? (int64_t)white[1] : 0, (int64_t)white[0]);
    __m128i lower =
        _mm_set_epi64x(words > 3 ? (int64_t)white[3] : 0, words > 2 ? (int64_t)white[2] : 0);
    __m128i upper_edge = _mm_loadu_si128((const __m128i *)hex->right_edge);
    __m128i lower_edge = _mm_loadu_si128((const __m128i *)(hex->right_edge + 2));
    int steps = 2 * hex->size - 2;
    for (; words > 2 && steps > 7; steps--) {
        upper = hex_reduce_rows(upper, _mm_alignr_epi8(lower, upper, 2), upper_edge);
        lower = hex_reduce_rows(lower, _mm_srli_si128(lower, 2), lower_edge);
    }
    for (; steps > 0; steps--)
        upper = hex_reduce_rows(upper, _mm_srli_si128(upper, 2), upper_edge);
    return _mm_cvtsi128_si32(upper) & 1;
}
#endif

/* Whether White wins the board on which Black has all other cells. */
PLAYOUT_INLINE bool hex_white_wins(const struct hex *hex, int words, const uint64_t *white)
{
#ifdef __AVX2__
    if (words <= 4)
        return hex_reduce_vectors(hex, words, white);
#endif
    return hex_reduce_words(hex, words, white);
}

static inline bool hex_is_joined(const struct hex *hex, const uint64_t *stones, int colour)
{
    uint64_t white[HEX_MAX_WORDS] = {0};
    for (int i = 0; i < hex->words; i++)
        white[i] = colour == HEX_WHITE ? stones[i] : hex->cells[i] & ~stones[i];
    bool white_wins =
        hex->words <= 4 ? hex_white_wins(hex, 4, white) : hex_white_wins(hex, HEX_MAX_WORDS, white);
    return white_wins == (colour == HEX_WHITE);
}

/* How many of the lines that a chain must cross hold a stone, or all of them on a wide board. A
 * quick test that most positions fail. */
static inline int hex_lines_held(const struct hex *hex, const uint64_t *stones, int colour)
{
    if (hex->stride > 16)
        return hex->size;
    const uint64_t tops = 0x8000800080008000U;
    uint64_t columns = 0;
    int rows = 0;
    for (int i = 0; i < hex->words; i++) {
        columns |= stones[i];
        rows += word_count((((stones[i] & ~tops) + ~tops) | stones[i]) & tops);
    }
    columns |= columns >> 32;
    return colour == HEX_BLACK ? rows : word_count((uint16_t)(columns | columns >> 16));
}

static inline bool hex_may_swap(const struct hex *hex, const struct hex_state *now)
{
    return hex->swap && now->count == 1 && !now->swapped;
}

static inline int hex_player(const void *rules, const void *state)
{
    (void)rules;
    const struct hex_state *now = state;
    return now->over ? PLAYER_NONE : (now->count ^ now->swapped) & 1;
}

static inline int hex_legal(const void *rules, const void *state, move_t *moves)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    move_t *end = moves;
    int words = hex->words;
    for (int i = 0; i < words; i++) {
        uint64_t empty = hex->cells[i] & ~(now->stones[i] | now->stones[words + i]);
#pragma GCC unroll 4
        for (int bit = 0; bit < 64; bit += 16)
            end += bits_list(&hex->lists, empty >> bit, 16, 64 * i + bit, end);
    }
    if (hex_may_swap(hex, now))
        *end++ = hex->swap_move;
    return (int)(end - moves);
}

static inline int hex_apply(const void *rules, void *state, move_t move)
{
    const struct hex *hex = rules;
    struct hex_state *now = state;
    if (move == hex->swap_move) {
        now->swapped = 1;
        return 0;
    }
    int colour = now->count++ & 1;
    uint64_t *stones = now->stones + colour * hex->words;
    bitset_flip(stones, move);
    if (now->count >= 2 * hex->size - 1 && hex_lines_held(hex, stones, colour) == hex->size)
        now->over = hex_is_joined(hex, stones, colour);
    return hex_player(rules, state);
}

static inline int hex_outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct hex_state *now = state;
    return -kit_win_for((now->count ^ now->swapped) & 1);
}

/* Playing on after a win changes no winner, so a random game has the outcome of a board filled at
 * random with the right number of stones. Coins fill it; stones drawn from the colour that has too
 * many then change sides, which keeps every filling equally likely. `filling` may be NULL. */
PLAYOUT_INLINE int hex_fill(const struct hex *hex, int words, const struct hex_state *now,
                            struct rng *shared, struct filling *filling)
{
    struct rng rng = *shared;
    int cells = hex->size * hex->size;
    int excess = -(cells / 2 - now->count / 2);
    uint64_t empty[HEX_MAX_WORDS], drawn[HEX_MAX_WORDS];
#pragma GCC unroll 10
    for (int i = 0; i < words; i++) {
        empty[i] = hex->cells[i] & ~(now->stones[i] | now->stones[words + i]);
        drawn[i] = empty[i] & rng_next(&rng);
        excess += word_count(drawn[i]);
    }
    /* From here `drawn` holds the colour that has too many. */
    uint64_t for_black = -(uint64_t)(excess < 0);
#pragma GCC unroll 10
    for (int i = 0; i < words; i++)
        drawn[i] ^= empty[i] & for_black;
    uint64_t dice = dice_seeded(rng_next(&rng));
    for (int left = excess < 0 ? -excess : excess; left > 0; left--) {
        struct bit_place cell = bitset_draw(drawn, words, &dice);
#pragma GCC unroll 10
        for (int i = 0; i < words; i++)
            drawn[i] ^= (uint64_t)(cell.word == (unsigned)i) << cell.bit;
    }
#pragma GCC unroll 10
    for (int i = 0; i < words; i++)
        drawn[i] = now->stones[words + i] | (drawn[i] ^ (empty[i] & for_black));
    if (filling) {
#pragma GCC unroll 10
        for (int i = 0; i < words; i++) {
            filling->moves[HEX_BLACK ^ now->swapped][i] = empty[i] & ~drawn[i];
            filling->moves[HEX_WHITE ^ now->swapped][i] = empty[i] & drawn[i];
        }
    }

    /* A swap is one of as many moves as there are cells, and changes only who has which colour. */
    int swapped = now->swapped;
    if (hex->swap && now->count <= 1 && !swapped)
        swapped = dice_roll(&dice, (uint32_t)cells) == 0;
    *shared = rng;
    return kit_win_for(hex_white_wins(hex, words, drawn) ^ swapped);
}

PLAYOUT_INLINE int hex_fill_sized(const struct hex *hex, const void *state, struct rng *rng,
                                  struct filling *filling)
{
    switch (hex->words) {
    case 2:
        return hex_fill(hex, 2, state, rng, filling);
    case 3:
        return hex_fill(hex, 3, state, rng, filling);
    case 4:
        return hex_fill(hex, 4, state, rng, filling);
    default:
        return hex_fill(hex, HEX_MAX_WORDS, state, rng, filling);
    }
}

static inline int hex_playout(const void *rules, const void *state, struct rng *rng)
{
    return hex_fill_sized(rules, state, rng, NULL);
}

/* Whether a swap may be made now or later. */
static inline bool hex_swap_is_open(const struct hex *hex, const struct hex_state *now)
{
    return hex->swap && now->count <= 1 && !now->swapped;
}

/* Until the swap is settled, a colour does not say who played a stone. */
static inline bool hex_fill_board(const void *rules, const void *state, struct rng *rng,
                                  struct filling *out)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    if (hex_swap_is_open(hex, now))
        return false;
    out->outcome = hex_fill_sized(hex, now, rng, out);
    return true;
}

static inline void hex_traced_playouts(const void *rules, const void *state,
                                       const struct playouts *batch)
{
    const struct hex *hex = rules;
    struct hex_state scratch;
    move_t moves[HEX_MAX_MOVES + MOVE_SLACK];
    playout_loop_batch(KIT_LOOP(hex, hex->state_size), rules, state, &scratch, moves, batch);
}

#endif
