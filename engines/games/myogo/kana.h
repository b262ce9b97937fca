/* The alphabet of MyoGo: 71 hiragana, numbered from 1 in the order of Unicode. */
#ifndef MARATHON_ENGINES_GAMES_MYOGO_KANA_H
#define MARATHON_ENGINES_GAMES_MYOGO_KANA_H

#include <stdint.h>

enum {
    KANA_NONE = 0,
    KANA_COUNT = 71,
    KANA_RANGE = KANA_COUNT + 1,
    KANA_UNPLAYABLE = KANA_RANGE, /* part of a reading, but not of the alphabet, as ー and ゔ are */
    KANA_BITS = 7,
    KANA_MASK = (1 << KANA_BITS) - 1,
};

/* Takes hiragana and katakana, and enlarges small ones. KANA_NONE for any other character. */
int kana_from_code_point(int32_t code_point);

/* Takes one kana in any Unicode form, or its Hepburn spelling. KANA_NONE if it is neither. */
int kana_from_text(const char *text);

/* In UTF-8. */
const char *kana_text(int kana);

struct kana_set {
    uint64_t words[2];
};

static inline void kana_set_add(struct kana_set *set, unsigned kana)
{
    set->words[kana / 64] |= (uint64_t)1 << kana % 64;
}

static inline int kana_set_has(const struct kana_set *set, unsigned kana)
{
    return (int)(set->words[kana / 64] >> kana % 64 & 1);
}

static inline void kana_set_join(struct kana_set *set, struct kana_set other)
{
    set->words[0] |= other.words[0];
    set->words[1] |= other.words[1];
}

#endif
