#include "apps/tspin/trainer/deck.h"

#include <stdlib.h>
#include <string.h>

/* A model picks the best of so many. Few enough to leave variety, from which it goes on learning.
 */
enum { CANDIDATES = 12 };

/* A test takes the two ends and the middle of a pool that is so many times its size. */
enum { TEST_POOL_FACTOR = 3 };

const char *mode_name(enum mode mode)
{
    return mode == MODE_RATING ? "rating" : mode == MODE_TEST ? "test" : "training";
}

static bool draws_from_file(const struct deck *deck)
{
    return deck->desk->problem_count > 0 && deck->mode != MODE_TEST;
}

static bool generate(struct deck *deck, struct card *out, struct error *error)
{
    struct census census;
    *out = (struct card){0};
    if (!generator_next(&deck->generator, &out->problem, &census, error))
        return false;
    out->features = features_of(&out->problem, &census);
    return true;
}

static void exclude_logged(struct deck *deck, const char *kind, const char *player)
{
    const json_t *records = deck->desk->log.records;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        const char *id = member_text(json_object_get(record, "problem"), "id");
        if (id && record_is(record, kind, player))
            key_set_add(&deck->used, strtoull(id, NULL, 16));
    }
}

static void shuffle(struct card *cards, int count, uint64_t seed)
{
    struct rng rng = rng_seeded(seed);
    for (int i = count - 1; i > 0; i--) {
        struct card *other = &cards[rng_below(&rng, (uint32_t)i + 1)];
        struct card card = cards[i];
        cards[i] = *other;
        *other = card;
    }
}

static bool fill_from_file(struct deck *deck, struct error *error)
{
    const struct desk *desk = deck->desk;
    int count = 0;
    deck->cards = memory_alloc((size_t)deck->count, sizeof *deck->cards);
    for (int i = 0; i < desk->problem_count && count < deck->count; i++)
        if (key_set_add(&deck->used, problem_key(&desk->problems[i])))
            deck->cards[count++].problem = desk->problems[i];
    deck->count = count;
    return count > 0 || error_set(error, "you have been through all the problems of %s",
                                  desk->settings->problems);
}

static bool fill_from_generator(struct deck *deck, int count, struct error *error)
{
    deck->cards = memory_alloc((size_t)count, sizeof *deck->cards);
    for (int i = 0; i < count; i++)
        if (!generate(deck, &deck->cards[i], error))
            return false;
    return true;
}

static int compare_hardness(const void *a, const void *b)
{
    const struct card *left = a;
    const struct card *right = b;
    double gap = features_hardness(&left->features) - features_hardness(&right->features);
    if (gap != 0)
        return gap < 0 ? -1 : 1;
    return problem_key(&left->problem) < problem_key(&right->problem) ? -1 : 1;
}

static bool fill_test(struct deck *deck, struct error *error)
{
    int pool = TEST_POOL_FACTOR * deck->count;
    if (!fill_from_generator(deck, pool, error))
        return false;
    qsort(deck->cards, (size_t)pool, sizeof *deck->cards, compare_hardness);
    for (int i = 0; i < deck->count; i++) {
        int third = 3 * i / deck->count;
        deck->cards[i] = deck->cards[i + third * (pool - deck->count) / 2];
    }
    return true;
}

bool deck_open(struct deck *deck, const struct visit *visit, struct error *error)
{
    bool is_training = deck->mode == MODE_TRAINING;
    uint64_t shared_seed = hash_text(deck->desk->settings->seed, mode_name(deck->mode));
    deck->generator = (struct generator){.goal = deck->goal,
                                         .steps = deck->steps,
                                         .rng = rng_seeded(is_training ? visit->seed : shared_seed),
                                         .made = &deck->used};
    if (deck->mode != MODE_TEST)
        exclude_logged(deck, is_training ? "attempt" : "rating", visit->player);
    if (is_training && !draws_from_file(deck)) {
        deck->taste_is_stale = true;
        return desk_ratings(deck->desk, visit->player, &deck->ratings, error);
    }
    bool filled = draws_from_file(deck)     ? fill_from_file(deck, error)
                  : deck->mode == MODE_TEST ? fill_test(deck, error)
                                            : fill_from_generator(deck, deck->count, error);
    if (filled && !is_training)
        shuffle(deck->cards, deck->count, visit->seed);
    return filled;
}

static bool pick_by_model(struct deck *deck, const struct tspin_model *model, struct card *out,
                          struct error *error)
{
    struct card cards[CANDIDATES];
    struct features features[CANDIDATES];
    double interest[CANDIDATES];
    for (int i = 0; i < CANDIDATES; i++) {
        if (!generate(deck, &cards[i], error))
            return false;
        features[i] = cards[i].features;
    }
    if (!model_predict(model, TARGET_INTEREST, features, CANDIDATES, interest, error))
        return false;
    int best = 0;
    for (int i = 1; i < CANDIDATES; i++)
        best = interest[i] > interest[best] ? i : best;
    *out = cards[best];
    out->picked_by = model == &deck->taste ? "player" : "group";
    out->predicted_interest = interest[best];
    return true;
}

static bool pick(struct deck *deck, struct card *out, struct error *error)
{
    bool has_taste = ratings_count(&deck->ratings, TARGET_INTEREST) >= RATINGS_FOR_TASTE;
    if (has_taste && deck->taste_is_stale &&
        !model_fit(&deck->taste, &deck->ratings, TARGET_INTEREST, error))
        return false;
    deck->taste_is_stale = false;
    const struct tspin_model *model = has_taste ? &deck->taste : &deck->desk->group_model;
    return model_knows(model, TARGET_INTEREST) ? pick_by_model(deck, model, out, error)
                                               : generate(deck, out, error);
}

bool deck_deal(struct deck *deck, struct card *out, struct error *error)
{
    if (deck->cards)
        *out = deck->cards[deck->dealt];
    else if (!pick(deck, out, error))
        return false;
    deck->dealt++;
    return true;
}

bool deck_note_rating(struct deck *deck, const json_t *record, struct error *error)
{
    deck->taste_is_stale = true;
    return ratings_add(&deck->ratings, record, error);
}

void deck_close(struct deck *deck)
{
    free(deck->cards);
    key_set_free(&deck->used);
    ratings_free(&deck->ratings);
    model_free(&deck->taste);
}
