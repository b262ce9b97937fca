/* A word list arranged for play: which runs of kana are words, and which kana would complete one.
 * Runs of two and three index plain tables, in which KANA_NONE finds nothing, so their users need
 * not look where a run ends. Longer ones are hashed. */
#ifndef MARATHON_ENGINES_GAMES_MYOGO_LEXICON_H
#define MARATHON_ENGINES_GAMES_MYOGO_LEXICON_H

#include "base/rng.h"
#include "engines/games/myogo/kana.h"
#include "engines/games/myogo/word_list.h"

/* A run's key is a 1, then KANA_BITS for each cell. A gap in it is KANA_NONE. */
enum { LEXICON_EMPTY_KEY = 1 };

struct lexicon {
    uint8_t pair_levels[KANA_RANGE][1 << KANA_BITS]; /* 0 for no word */
    struct kana_set thirds[KANA_RANGE][KANA_RANGE];  /* of the words that begin with these two */

    /* By the place of the gap, then the other kana in order. */
    struct kana_set pair_fillers[2][KANA_RANGE];
    struct kana_set triple_fillers[3][KANA_RANGE][KANA_RANGE];

    /* Each is 0, or a key and then KANA_BITS of value: the level of a word of three or more, or a
     * kana that fills the gap in a run of four or more. Such a run has a slot for each. */
    uint64_t *slots;
    uint64_t slot_mask;
    int word_count;
};

struct length_range {
    int shortest, longest;
};

/* Of the words whose length is in range. A word that is listed twice has the easier level. */
const struct lexicon *lexicon_build(struct pool *pool, const struct word_list *list,
                                    struct length_range lengths);

static inline uint64_t lexicon_key_with(uint64_t key, unsigned kana)
{
    return key << KANA_BITS | kana;
}

static inline uint64_t lexicon_first_slot(const struct lexicon *lexicon, uint64_t key)
{
    return (key * HASH_GOLDEN >> 36) & lexicon->slot_mask;
}

/* The key's first slot, or the free one where it would stand. */
static inline uint64_t lexicon_find(const struct lexicon *lexicon, uint64_t key)
{
    uint64_t slot = lexicon_first_slot(lexicon, key);
    while (lexicon->slots[slot] && lexicon->slots[slot] >> KANA_BITS != key)
        slot = (slot + 1) & lexicon->slot_mask;
    return slot;
}

/* Of a run of three or more; 0 if it is no word. */
static inline int lexicon_level(const struct lexicon *lexicon, uint64_t key)
{
    return (int)(lexicon->slots[lexicon_find(lexicon, key)] & KANA_MASK);
}

/* Adds the kana that make a word of a run of four or more with one gap. */
static inline void lexicon_add_fillers(const struct lexicon *lexicon, uint64_t key,
                                       struct kana_set *fillers)
{
    for (uint64_t slot = lexicon_first_slot(lexicon, key); lexicon->slots[slot];
         slot = (slot + 1) & lexicon->slot_mask)
        if (lexicon->slots[slot] >> KANA_BITS == key)
            kana_set_add(fillers, lexicon->slots[slot] & KANA_MASK);
}

#endif
