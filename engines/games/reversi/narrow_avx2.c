/* Reversi up to 8 by 8, with AVX2. */
#include <stdint.h>

typedef uint64_t discs_t;
enum { STRIDE = 8 };

#include "engines/games/reversi/axes.h"
#include "engines/games/reversi/steps.h"

static void random_play_widest(const void *rules, struct random_game *games, int count, int most)
{
    if (count == RANDOM_PLAY_GAMES)
        reversi_random_play_avx2(rules, games, most);
    else
        reversi_random_play(rules, games, count, most);
}

void reversi_open_narrow_avx2(struct variant *variant)
{
    reversi_set_steps(variant);
    random_play_offer(variant, random_play_widest);
}
