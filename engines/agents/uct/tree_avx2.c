/* Selection among many children, eight at a time. It chooses as the portable one does. */
#include "engines/agents/uct/tree.h"

#include <immintrin.h>

/* Of two quads. `indexes` are those of their children. */
static inline __m256 tagged_scores(const struct quad *quads, float exploration, __m256i indexes)
{
    __m256 scores = _mm256_set_m128(quads[1].mean, quads[0].mean) +
                    exploration * _mm256_set_m128(quads[1].spread, quads[0].spread);
    return (__m256)(((__m256i)scores & _mm256_set1_epi32(-TREE_CHUNK)) | indexes);
}

static inline float4 pairs_greatest(const struct quad *quads, int count, float exploration)
{
    if (count <= 4)
        return quads_greatest(quads, count, exploration);
    /* The last pair comes first, and may overlap the one before it. */
    int last = (count - 1) / 4 - 1;
    __m256i indexes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    __m256 best = tagged_scores(quads + last, exploration,
                                _mm256_add_epi32(indexes, _mm256_set1_epi32(4 * last)));
#pragma GCC unroll 2
    for (const struct quad *end = quads + last; quads < end; quads += 2) {
        best = _mm256_max_ps(best, tagged_scores(quads, exploration, indexes));
        indexes = _mm256_add_epi32(indexes, _mm256_set1_epi32(8));
    }
    return score_greatest(float4_max(_mm256_castps256_ps128(best), _mm256_extractf128_ps(best, 1)));
}

size_t family_select_wide_avx2(const struct family *family, float exploration)
{
    return family_select_by(family, exploration, pairs_greatest);
}
