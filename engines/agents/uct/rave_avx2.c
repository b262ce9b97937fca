/* RAVE's passes over a node's children, eight at a time. */
#include "engines/agents/uct/rave.h"

#include <immintrin.h>

typedef int32_t int8 __attribute__((vector_size(32)));

static inline __m256 load_two(const void *low, const void *high)
{
    return _mm256_loadu2_m128(high, low);
}

/* An odd last quad stands in both halves. */
static size_t best_child(const struct family *family, const struct amaf *amaf, float bias,
                         float exploration)
{
    __m256 best = _mm256_set1_ps(-INFINITY);
    int8 best_quads = {0}, quads = {0, 0, 0, 0, 1, 1, 1, 1};
    const struct quad *low = family->quads;
    for (int left = family->count; left > 0; left -= 8, low += 2, amaf += 2, quads += 2) {
        const struct quad *high = low + (left > 4);
        const struct amaf *next = amaf + (left > 4);
        __m256 visits = _mm256_cvtepi32_ps((__m256i)load_two(&low->visits, &high->visits));
        __m256 playouts = load_two(&amaf->playouts, &next->playouts);
        __m256 scores = RAVE_BLEND(visits, load_two(&low->mean, &high->mean),
                                   load_two(&amaf->wins, &next->wins), playouts, bias) +
                        exploration * load_two(&low->spread, &high->spread);
        scores = (__m256)(((int8)scores & -TREE_CHUNK) | (int8){0, 1, 2, 3, 0, 1, 2, 3});
        best_quads =
            (int8)_mm256_max_epi32((__m256i)best_quads, (__m256i)((scores > best) & quads));
        best = _mm256_max_ps(scores, best);
    }
    float4 lows = _mm256_castps256_ps128(best), highs = _mm256_extractf128_ps(best, 1);
    float4 greatest = score_greatest(float4_max(lows, highs));
    /* The lanes that lose are raised above any quad. */
    __m256i firsts = (__m256i)(best_quads | (best != greatest[0]));
    int4 first =
        (int4)_mm_min_epu32(_mm256_castsi256_si128(firsts), _mm256_extracti128_si256(firsts, 1));
    size_t lane = score_index(greatest);
    return 4 * (size_t)first[lane] + lane;
}

/* A bit for each move that `player` has played. Those from the number of keys on mean nothing. */
static inline int8 marked_moves(const struct uct *uct, int player)
{
    const __m256i_u *marks = (const __m256i_u *)(uct->rave->marks + uct_key(uct->keys, player, 0));
    __m256i mark = _mm256_set1_epi8((char)uct->rave->mark);
    int8 words = {0};
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        words[i] = _mm256_movemask_epi8(_mm256_cmpeq_epi8(marks[i], mark));
    return words;
}

/* A quad's wins and playouts are one vector, and so is `gain`. */
static inline void credit(struct family *family, int8 played, __m256 gain)
{
    __m256_u *amaf = (__m256_u *)family_amaf(family);
#pragma GCC unroll 2
    for (int i = 0, count = family_quad_count(family); i < count; i++) {
        int8 moves = (int8)_mm256_broadcastsi128_si256(*(__m128i_u *)family->quads[i].move);
        __m256i words = _mm256_permutevar8x32_epi32((__m256i)played, (__m256i)(moves >> 5));
        int8 is_played = (int8)_mm256_sllv_epi32(words, (__m256i)(~moves & 31)) >> 31;
        amaf[i] += (__m256)(is_played & (int8)gain);
    }
}

static void credit_by_bits(struct uct *uct, int8 played[2], int outcome)
{
    for (int depth = uct->depth - 1; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        if (step->player == PLAYER_CHANCE)
            continue;
        /* A shift that is out of range gives 0. */
        int8 shifts = (int32_t)step->node.quad->move[step->node.lane] -
                      (int8){0, 32, 64, 96, 128, 160, 192, 224};
        played[step->player] |= (int8)_mm256_sllv_epi32(_mm256_set1_epi32(1), (__m256i)shifts);
        float wins = rave_wins(step->player, outcome);
        credit(step->family, played[step->player], (__m256){wins, wins, wins, wins, 1, 1, 1, 1});
    }
}

static void credit_path(struct uct *uct, int outcome)
{
    credit_by_bits(uct, (int8[]){marked_moves(uct, 0), marked_moves(uct, 1)}, outcome);
}

static void credit_filling(struct uct *uct, const struct filling *filling)
{
    int8 played[2];
    for (int player = 0; player < 2; player++)
        memcpy(&played[player], filling->moves[player], sizeof played[player]);
    credit_by_bits(uct, played, filling->outcome);
}

void rave_tune_avx2(struct uct *uct)
{
    uct->rave->best = best_child;
    if (uct->keys.count > RAVE_FEW_KEYS)
        return;
    uct->rave->credit_path = credit_path;
    uct->rave->credit_filling = credit_filling;
}
