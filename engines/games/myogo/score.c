/* Finds the words of a board, and what they are worth to each player. */
#include "engines/games/myogo/myogo.h"

struct earnings {
    int32_t both, second;
    int words;
};

/* The words of three or more that start along a ray. */
static struct earnings long_words(const struct myogo *myogo, const struct myogo_board *board,
                                  struct myogo_ray ray)
{
    struct earnings found = {0};
    uint64_t key = lexicon_key_with(LEXICON_EMPTY_KEY, board->kana[ray.first]);
    key = lexicon_key_with(key, board->kana[ray.second]);
    int by_second = board->owners[ray.first] + board->owners[ray.second];
    for (int cell = ray.third, length = 3; board->kana[cell]; cell += ray.step, length++) {
        key = lexicon_key_with(key, board->kana[cell]);
        by_second += board->owners[cell];
        int level = lexicon_level(myogo->lexicon, key);
        found.both += myogo->shares[length][level] * length;
        found.second += myogo->shares[length][level] * by_second;
        found.words += level != 0;
    }
    return found;
}

struct myogo_totals myogo_totals(const struct myogo *myogo, const struct myogo_board *board)
{
    const struct lexicon *lexicon = myogo->lexicon;
    const uint8_t *kana = board->kana;
    struct earnings sum = {0};
    /* Neither search branches on the kana, which are random in a playout. */
    for (const struct myogo_ray *ray = myogo->pairs; ray < myogo->pairs + myogo->pair_count;
         ray++) {
        int level = lexicon->pair_levels[kana[ray->first]][kana[ray->second]];
        int32_t share = myogo->shares[2][level];
        sum.both += 2 * share;
        sum.second += share * (board->owners[ray->first] + board->owners[ray->second]);
        sum.words += level != 0;
    }
    uint8_t begun[COUNT_OF(myogo->triples)];
    int begun_count = 0;
    for (int i = 0; i < myogo->triple_count; i++) {
        const struct myogo_ray *ray = &myogo->triples[i];
        begun[begun_count] = (uint8_t)i;
        begun_count +=
            kana_set_has(&lexicon->thirds[kana[ray->first]][kana[ray->second]], kana[ray->third]);
    }
    for (int i = 0; i < begun_count; i++) {
        struct earnings found = long_words(myogo, board, myogo->triples[begun[i]]);
        sum.both += found.both;
        sum.second += found.second;
        sum.words += found.words;
    }
    int first_halves = board->repeaters & 1 ? 2 : myogo->bonus_halves;
    int second_halves = board->repeaters & 2 ? 2 : myogo->bonus_halves;
    return (struct myogo_totals){
        {(sum.both - sum.second) * first_halves, sum.second * second_halves}, sum.words};
}

static struct myogo_word word_along(const struct myogo *myogo, struct myogo_ray ray, int length)
{
    struct myogo_word word = {.length = length};
    for (int i = 0; i < length; i++)
        while (myogo->cells[word.sites[i]] != ray.first + i * ray.step)
            word.sites[i]++;
    return word;
}

int myogo_words(const struct myogo *myogo, const struct myogo_board *board,
                struct myogo_word words[MYOGO_MAX_WORDS])
{
    const uint8_t *kana = board->kana;
    int count = 0;
    for (int i = 0; i < myogo->pair_count; i++) {
        struct myogo_ray ray = myogo->pairs[i];
        if (myogo->lexicon->pair_levels[kana[ray.first]][kana[ray.second]])
            words[count++] = word_along(myogo, ray, 2);
    }
    for (int i = 0; i < myogo->triple_count; i++) {
        struct myogo_ray ray = myogo->triples[i];
        uint64_t key = LEXICON_EMPTY_KEY;
        for (int cell = ray.first, length = 1; kana[cell]; cell += ray.step, length++) {
            key = lexicon_key_with(key, kana[cell]);
            if (length > 2 && lexicon_level(myogo->lexicon, key))
                words[count++] = word_along(myogo, ray, length);
        }
    }
    return count;
}

static struct myogo_totals totals_of(const void *rules, const void *state)
{
    return myogo_totals(rules, &((const struct myogo_state *)state)->board);
}

int myogo_outcome(const void *rules, const void *state)
{
    return myogo_leader(totals_of(rules, state));
}

void myogo_score(const void *rules, const void *state, double points[2])
{
    struct myogo_totals totals = totals_of(rules, state);
    for (int player = 0; player < 2; player++)
        points[player] = (double)totals.units[player] / MYOGO_POINT;
}

double myogo_heuristic(const void *rules, const void *state)
{
    const struct myogo *myogo = rules;
    struct myogo_totals totals = totals_of(rules, state);
    double lead = (double)(totals.units[0] - totals.units[1]) / MYOGO_POINT;
    return kit_squash(3 * lead / myogo->clear_lead);
}

void myogo_measure(const void *rules, const void *state, double (*values)[2])
{
    values[0][0] = totals_of(rules, state).words;
}

struct ending myogo_ending(const void *rules, const void *state)
{
    return (struct ending){END_FAMILY_SCORING, myogo_outcome(rules, state) != 0};
}
