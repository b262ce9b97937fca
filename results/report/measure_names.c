#include "results/report/measure_names.h"

#include <ctype.h>
#include <string.h>

static const char *const names[][2] = {
    {"score_first", "first player's score"},
    {"solved_share", "share solved"},
    {"draw_share", "share of draws"},
    {"capped_share", "share capped"},
    {"elo", "Elo of A"},
    {"elo_normalized", "normalised Elo of A"},
    {"depth", "depth in Elo"},
    {"win_pct_a", "percent won by A"},
    {"win_pct_b", "percent won by B"},
    {"swing_mean", "mean swings"},
    {"swing_sd", "spread of swings"},
    {"solved_length_mean", "mean length of a solution"},
    {"gr_swing", "refinement by swings"},
    {"gr_board", "refinement by branching"},
};

/* A name's ending, and what stands before and after the rest instead. */
static const char *const endings[][3] = {
    {"_mean", "mean ", ""}, {"_sd", "spread of ", ""}, {"_a", "", " of A"}, {"_b", "", " of B"}};

/* Splits at underscores, and at capitals that begin a word. */
static const char *in_words(const char *name, size_t length, struct pool *pool)
{
    char *words = pool_alloc(pool, 2 * length + 1, 1);
    char *end = words;
    for (size_t i = 0; i < length; i++) {
        unsigned char letter = (unsigned char)name[i];
        if (i > 0 && isupper(letter) && islower((unsigned char)name[i - 1]))
            *end++ = ' ';
        if (islower((unsigned char)name[i + 1]))
            letter = (unsigned char)tolower(letter);
        *end++ = (char)(letter == '_' ? ' ' : letter);
    }
    return words;
}

const char *measure_plain_name(const char *name, struct pool *pool)
{
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i][0], name) == 0)
            return names[i][1];
    const char *ending = strrchr(name, '_');
    for (int i = 0; ending && i < COUNT_OF(endings); i++)
        if (strcmp(endings[i][0], ending) == 0)
            return pool_format(pool, "%s%s%s", endings[i][1],
                               in_words(name, (size_t)(ending - name), pool), endings[i][2]);
    return in_words(name, strlen(name), pool);
}
