#include "engines/games/myogo/lexicon.h"

enum { LEAST_SLOTS_PER_ENTRY = 2 };

static bool is_in_range(const struct word *word, struct length_range lengths)
{
    return word->length >= lengths.shortest && word->length <= lengths.longest;
}

static void add_pair(struct lexicon *lexicon, const struct word *word)
{
    const uint8_t *kana = word->kana;
    uint8_t *level = &lexicon->pair_levels[kana[0]][kana[1]];
    lexicon->word_count += *level == 0;
    if (*level < word->level)
        *level = word->level;
    kana_set_add(&lexicon->pair_fillers[0][kana[1]], kana[0]);
    kana_set_add(&lexicon->pair_fillers[1][kana[0]], kana[1]);
}

static void add_triple_gaps(struct lexicon *lexicon, const uint8_t *kana)
{
    kana_set_add(&lexicon->triple_fillers[0][kana[1]][kana[2]], kana[0]);
    kana_set_add(&lexicon->triple_fillers[1][kana[0]][kana[2]], kana[1]);
    kana_set_add(&lexicon->triple_fillers[2][kana[0]][kana[1]], kana[2]);
}

static void add_long_gaps(struct lexicon *lexicon, const struct word *word, uint64_t key)
{
    for (int gap = 0; gap < word->length; gap++) {
        uint64_t pattern = key & ~((uint64_t)KANA_MASK << KANA_BITS * (word->length - 1 - gap));
        uint64_t slot = lexicon_first_slot(lexicon, pattern);
        while (lexicon->slots[slot])
            slot = (slot + 1) & lexicon->slot_mask;
        lexicon->slots[slot] = pattern << KANA_BITS | word->kana[gap];
    }
}

static void add_longer_word(struct lexicon *lexicon, const struct word *word)
{
    uint64_t key = LEXICON_EMPTY_KEY;
    for (int i = 0; i < word->length; i++)
        key = lexicon_key_with(key, word->kana[i]);
    uint64_t *slot = &lexicon->slots[lexicon_find(lexicon, key)];
    bool known = *slot != 0;
    if ((*slot & KANA_MASK) < word->level)
        *slot = key << KANA_BITS | word->level;
    if (known)
        return;
    lexicon->word_count++;
    kana_set_add(&lexicon->thirds[word->kana[0]][word->kana[1]], word->kana[2]);
    if (word->length == 3)
        add_triple_gaps(lexicon, word->kana);
    else
        add_long_gaps(lexicon, word, key);
}

const struct lexicon *lexicon_build(struct pool *pool, const struct word_list *list,
                                    struct length_range lengths)
{
    size_t entries = 0;
    for (const struct word *word = list->words; word < list->words + list->count; word++)
        if (is_in_range(word, lengths))
            entries += word->length > 3 ? word->length + 1 : 1;
    size_t slot_count = 1;
    while (slot_count < LEAST_SLOTS_PER_ENTRY * entries)
        slot_count *= 2;

    struct lexicon *lexicon = pool_alloc(pool, 1, sizeof *lexicon);
    lexicon->slots = pool_alloc(pool, slot_count, sizeof *lexicon->slots);
    lexicon->slot_mask = slot_count - 1;
    for (const struct word *word = list->words; word < list->words + list->count; word++) {
        if (!is_in_range(word, lengths))
            continue;
        if (word->length == 2)
            add_pair(lexicon, word);
        else
            add_longer_word(lexicon, word);
    }
    return lexicon;
}
