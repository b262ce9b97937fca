/* Reads a word list: on each line a reading in kana, a tab, and a JLPT level.
 * docs/reference/myogo.md has the forms that it takes. */
#ifndef MARATHON_ENGINES_GAMES_MYOGO_WORD_LIST_H
#define MARATHON_ENGINES_GAMES_MYOGO_WORD_LIST_H

#include "base/input.h"

#include <stdint.h>
#include <stdio.h>

enum { WORD_SHORTEST = 2, WORD_LONGEST = 5, LEVEL_HARDEST = 1, LEVEL_EASIEST = 5 };

struct word {
    uint8_t kana[WORD_LONGEST]; /* KANA_NONE past its end */
    uint8_t length;
    uint8_t level;
};

/* A zeroed one is empty. A word may stand in it more than once. */
struct word_list {
    struct word *words;
    int count;
};

/* Adds what kana_from_code_point gave to the end of a word, which may thereby become unplayable. */
void word_append(struct word *word, int kana);

/* Leaves out a word that no board can hold. */
void word_list_add(struct word_list *list, struct word word);

/* Adds the words of `input`. A list that is not Unicode is read in `encoding` or, if that is "", in
 * Shift-JIS, which is then said on `notices`. The error names the first line that cannot be used.
 */
bool word_list_read(struct word_list *list, const struct input *input, const char *encoding,
                    FILE *notices, struct error *error);

void word_list_free(struct word_list *list);

#endif
