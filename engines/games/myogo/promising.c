/* The moves worth a search's time, out of a thousand or more: those that complete a word, and a few
 * others at random. */
#include "engines/games/myogo/myogo.h"

enum { RANDOM_EXTRAS = 8, SHORTEST_HASHED = 4 };

/* For words of four or more through the empty cell `gap`. */
static void add_long_fillers(const struct lexicon *lexicon, const uint8_t *gap, ptrdiff_t step,
                             struct kana_set *fillers)
{
    for (const uint8_t *first = gap; first == gap || *first; first -= step) {
        uint64_t key = LEXICON_EMPTY_KEY;
        int length = 0;
        bool holds_gap = false;
        for (const uint8_t *at = first; at == gap || *at; at += step) {
            key = lexicon_key_with(key, *at);
            holds_gap |= at == gap;
            if (++length >= SHORTEST_HASHED && holds_gap)
                lexicon_add_fillers(lexicon, key, fillers);
        }
    }
}

/* The kana that complete a word in the empty cell `gap`. */
static struct kana_set fillers_of(const struct myogo *myogo, const uint8_t *gap)
{
    const struct lexicon *lexicon = myogo->lexicon;
    struct kana_set short_fillers = {0};
    struct kana_set long_fillers = {0};
    for (int i = 0; i < myogo->direction_count; i++) {
        ptrdiff_t step = myogo->steps[i];
        unsigned far_before = gap[-2 * step];
        unsigned before = gap[-step];
        unsigned after = gap[step];
        unsigned far_after = gap[2 * step];
        kana_set_join(&short_fillers, lexicon->pair_fillers[0][after]);
        kana_set_join(&short_fillers, lexicon->pair_fillers[1][before]);
        kana_set_join(&short_fillers, lexicon->triple_fillers[0][after][far_after]);
        kana_set_join(&short_fillers, lexicon->triple_fillers[1][before][after]);
        kana_set_join(&short_fillers, lexicon->triple_fillers[2][far_before][before]);
        /* A longer word has two kana on one side of the gap, and a third beyond or opposite. */
        if ((before && far_before && (after || gap[-3 * step])) ||
            (after && far_after && (before || gap[3 * step])))
            add_long_fillers(lexicon, gap, step, &long_fillers);
    }
    kana_set_join(&short_fillers, long_fillers);
    return short_fillers;
}

int myogo_promising(const void *rules, const void *state, struct rng *rng, move_t *moves)
{
    const struct myogo *myogo = rules;
    const struct myogo_state *now = state;
    if (now->player == PLAYER_CHANCE)
        return myogo_legal(rules, state, moves);
    const uint8_t *choices = myogo_choices(myogo, now, myogo->turns[now->placed]);
    struct kana_set allowed =
        myogo->hand ? (struct kana_set){0} : (struct kana_set){{~0ULL, ~0ULL}};
    for (int i = 0; i < myogo->hand; i++)
        kana_set_add(&allowed, choices[i]);

    uint8_t sites[MYOGO_MAX_SITES] = {0};
    struct kana_set listed[MYOGO_MAX_SITES];
    int site_count = myogo_empty_sites(now, sites);
    int count = 0;
    for (int i = 0; i < site_count; i++) {
        listed[i] = fillers_of(myogo, &now->board.kana[myogo->cells[sites[i]]]);
        for (int half = 0; half < 2; half++)
            for (uint64_t rest = listed[i].words[half] & allowed.words[half]; rest;
                 rest &= rest - 1)
                moves[count++] = myogo_move(sites[i], 64 * half + __builtin_ctzll(rest));
    }
    for (int extra = 0; extra < RANDOM_EXTRAS; extra++) {
        uint32_t i = rng_below(rng, (uint32_t)site_count);
        unsigned kana = choices[rng_below(rng, (uint32_t)myogo_choice_count(myogo))];
        if (!kana_set_has(&listed[i], kana))
            moves[count++] = myogo_move(sites[i], kana);
        kana_set_add(&listed[i], kana);
    }
    return count;
}
