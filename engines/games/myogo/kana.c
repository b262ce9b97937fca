#include "engines/games/myogo/kana.h"

#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>

enum {
    FIRST_HIRAGANA = 0x3041,
    LAST_HIRAGANA = 0x3096,
    FIRST_KATAKANA = 0x30a1,
    LAST_KATAKANA = 0x30fe,
    ITERATION_MARK = 0x309d,
    VOICED_ITERATION_MARK = 0x309e,
};

static const char glyphs[KANA_RANGE][4] = {
    "",   "あ", "い", "う", "え", "お", "か", "が", "き", "ぎ", "く", "ぐ", "け", "げ", "こ",
    "ご", "さ", "ざ", "し", "じ", "す", "ず", "せ", "ぜ", "そ", "ぞ", "た", "だ", "ち", "ぢ",
    "つ", "づ", "て", "で", "と", "ど", "な", "に", "ぬ", "ね", "の", "は", "ば", "ぱ", "ひ",
    "び", "ぴ", "ふ", "ぶ", "ぷ", "へ", "べ", "ぺ", "ほ", "ぼ", "ぽ", "ま", "み", "む", "め",
    "も", "や", "ゆ", "よ", "ら", "り", "る", "れ", "ろ", "わ", "を", "ん",
};

static const char spellings[KANA_RANGE][4] = {
    "",    "a",  "i",  "u",   "e",  "o",  "ka", "ga", "ki", "gi", "ku", "gu", "ke", "ge",  "ko",
    "go",  "sa", "za", "shi", "ji", "su", "zu", "se", "ze", "so", "zo", "ta", "da", "chi", "di",
    "tsu", "du", "te", "de",  "to", "do", "na", "ni", "nu", "ne", "no", "ha", "ba", "pa",  "hi",
    "bi",  "pi", "fu", "bu",  "pu", "he", "be", "pe", "ho", "bo", "po", "ma", "mi", "mu",  "me",
    "mo",  "ya", "yu", "yo",  "ra", "ri", "ru", "re", "ro", "wa", "wo", "n",
};

/* The number of each character from ぁ to ゖ; 0 for ゐ, ゑ and ゔ. */
static const uint8_t numbers[LAST_HIRAGANA - FIRST_HIRAGANA + 1] = {
    1,  1,  2,  2,  3,  3,  4,  4,  5,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17,
    18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 30, 31, 32, 33, 34, 35, 36, 37, 38,
    39, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60,
    61, 61, 62, 62, 63, 63, 64, 65, 66, 67, 68, 69, 69, 0,  0,  70, 71, 0,  6,  12,
};

int kana_from_code_point(int32_t code_point)
{
    if (code_point >= FIRST_KATAKANA && code_point <= LAST_KATAKANA) {
        code_point -= FIRST_KATAKANA - FIRST_HIRAGANA;
        if (code_point > LAST_HIRAGANA)
            return KANA_UNPLAYABLE;
    }
    if (code_point == ITERATION_MARK || code_point == VOICED_ITERATION_MARK)
        return KANA_UNPLAYABLE;
    if (code_point < FIRST_HIRAGANA || code_point > LAST_HIRAGANA)
        return KANA_NONE;
    int kana = numbers[code_point - FIRST_HIRAGANA];
    return kana ? kana : KANA_UNPLAYABLE;
}

int kana_from_text(const char *text)
{
    for (int kana = 1; kana <= KANA_COUNT; kana++)
        if (strcasecmp(text, spellings[kana]) == 0)
            return kana;
    uint8_t *composed = utf8proc_NFKC((const uint8_t *)text);
    if (!composed)
        return KANA_NONE;
    int32_t code_point = 0;
    int kana = KANA_NONE;
    if (*composed && composed[utf8proc_iterate(composed, -1, &code_point)] == 0)
        kana = kana_from_code_point(code_point);
    free(composed);
    return kana == KANA_UNPLAYABLE ? KANA_NONE : kana;
}

const char *kana_text(int kana)
{
    return glyphs[kana];
}
