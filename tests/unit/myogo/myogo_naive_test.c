/* Holds MyoGo to a second scorer that follows the rules word for word: it compares strings, and
 * scores each placement as it is made. Games use few kana, so that words of every length abound. */
#include "base/bytes.h"
#include "tests/support/testing.h"

#include <string.h>

enum { GAMES = 60, WORDS = 240, KANA_SIZE = 3, LETTERS = 4, LONGEST = 5, RANDOM_EXTRAS = 8 };

/* From both ends of the alphabet, since sets of kana take two machine words. */
static const char *const letters[LETTERS] = {"あ", "ぽ", "り", "ん"};

struct entry {
    char reading[LONGEST * KANA_SIZE + 1];
    int level;
};

struct cell {
    int row, column;
};

struct naive {
    int size, min_len, length_set, level_set, norepeat_set, directions;
    struct entry entries[WORDS];
    char kana[LONGEST][LONGEST][KANA_SIZE + 1];
    int owners[LONGEST][LONGEST];
    char written[2][LONGEST * LONGEST * KANA_SIZE + 1];
    bool repeated[2];
    double raw[2];
    int words;
};

static int level_of(const struct naive *naive, const char *reading)
{
    int level = 0;
    for (int i = 0; i < WORDS; i++)
        if (naive->entries[i].level > level && strcmp(naive->entries[i].reading, reading) == 0)
            level = naive->entries[i].level;
    return level;
}

static void score_segment(struct naive *naive, struct cell at, struct cell step, int length)
{
    static const double points[3][4] = {{2, 3, 4, 5}, {2, 5, 12, 20}, {2, 8, 20, 40}};
    static const double multipliers[3][2] = {{1.2, 1.1}, {1.5, 1.2}, {1.5, 1.25}};
    char reading[LONGEST * KANA_SIZE + 1] = "";
    int own[2] = {0, 0};
    for (int i = 0; i < length; i++, at.row += step.row, at.column += step.column) {
        if (at.row < 0 || at.row >= naive->size || at.column < 0 || at.column >= naive->size ||
            !naive->kana[at.row][at.column][0])
            return;
        memcpy(reading + i * KANA_SIZE, naive->kana[at.row][at.column], KANA_SIZE);
        own[naive->owners[at.row][at.column]]++;
    }
    int level = level_of(naive, reading);
    if (!level)
        return;
    double value = points[naive->length_set - 1][length - 2] *
                   (level <= 2 ? multipliers[naive->level_set - 1][level - 1] : 1);
    for (int player = 0; player < 2; player++)
        naive->raw[player] += value * own[player] / length;
    naive->words++;
}

static void naive_place(struct naive *naive, int player, const char *text)
{
    static const struct cell steps[] = {{0, 1},  {1, 0},  {1, 1},  {1, -1},
                                        {-1, 1}, {0, -1}, {-1, 0}, {-1, -1}};
    struct cell at = {text[1] - '1', text[0] - 'a'};
    const char *kana = text + 2;
    memcpy(naive->kana[at.row][at.column], kana, KANA_SIZE);
    naive->owners[at.row][at.column] = player;
    naive->repeated[player] |= strstr(naive->written[player], kana) != NULL;
    memcpy(strchr(naive->written[player], '\0'), kana, KANA_SIZE);
    for (const struct cell *step = steps; step < steps + naive->directions; step++)
        for (int length = naive->min_len; length <= naive->size; length++)
            for (int back = 0; back < length; back++)
                score_segment(
                    naive,
                    (struct cell){at.row - back * step->row, at.column - back * step->column},
                    *step, length);
}

static double naive_total(const struct naive *naive, int player)
{
    return naive->raw[player] * (naive->repeated[player] ? 1 : naive->norepeat_set == 1 ? 1.5 : 2);
}

/* Random rules and words, with the variant that has the same. */
static struct variant *invent(struct naive *naive, struct registry *registry, struct rng *rng)
{
    *naive = (struct naive){0};
    naive->size = 4 + (int)rng_below(rng, 2);
    naive->min_len = 2 + (int)rng_below(rng, 2);
    naive->length_set = 1 + (int)rng_below(rng, 3);
    naive->level_set = 1 + (int)rng_below(rng, 3);
    naive->norepeat_set = 1 + (int)rng_below(rng, 2);
    naive->directions = 2 << rng_below(rng, 3);
    struct bytes list = {0};
    for (int i = 0; i < WORDS; i++) {
        struct entry *entry = &naive->entries[i];
        int length = i < 4 ? 2 : i < 16 ? 3 : i < 70 ? 4 : 5;
        for (int k = 0; k < length; k++)
            memcpy(entry->reading + k * KANA_SIZE, letters[rng_below(rng, LETTERS)], KANA_SIZE);
        entry->level = 1 + (int)rng_below(rng, 5);
        bytes_printf(&list, "%s\t%d\n", entry->reading, entry->level);
    }
    const char *path = testing_scratch_file("invented.tsv", bytes_text(&list));
    bytes_free(&list);
    const char *course = (const char *[]){"blocks=0", "blocks=2,mode=two-hand", "blocks=5",
                                          "blocks=1,hand=40"}[rng_below(rng, 4)];
    return testing_variant(
        registry, pool_format(&registry->pool,
                              "myogo:words=%s,size=%d,min_len=%d,length_set=%d,level_set=%d,"
                              "norepeat_set=%d,directions=%d,%s",
                              path, naive->size, naive->min_len, naive->length_set,
                              naive->level_set, naive->norepeat_set, naive->directions, course));
}

struct position {
    struct variant *variant;
    void *state;
    int player;
    move_t *moves;
    struct naive naive;
    struct rng rng;
};

/* Keeps the legal moves whose kana can be part of a word, unless there are none. */
static int list_lettered(struct position *position)
{
    const struct variant *variant = position->variant;
    int count = variant->steps.legal(variant->rules, position->state, position->moves);
    int kept = 0;
    for (int i = 0; i < count && position->player != PLAYER_CHANCE; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, position->state, position->moves[i], text);
        for (int k = 0; k < LETTERS; k++)
            if (strcmp(text + 2, letters[k]) == 0)
                position->moves[kept++] = position->moves[i];
    }
    return kept ? kept : count;
}

static void check_promising(struct position *position, int count)
{
    struct variant *variant = position->variant;
    move_t *promising = variant_new_moves(variant, &variant->pool);
    int listed =
        variant->steps.promising(variant->rules, position->state, &position->rng, promising);
    int completing = 0;
    for (int i = 0; i < count; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, position->state, position->moves[i], text);
        struct naive next = position->naive;
        naive_place(&next, position->player, text);
        if (next.words == position->naive.words)
            continue;
        /* They stand before the random ones, in the order of the legal moves. */
        require(completing < listed && promising[completing] == position->moves[i],
                "%s: %s completes a word, but is not the next promising move", variant->spec, text);
        completing++;
    }
    assert_in_range(listed, completing ? completing : 1, completing + RANDOM_EXTRAS);
}

static void check_totals(const struct position *position)
{
    const struct variant *variant = position->variant;
    double points[2];
    double measures[1][2];
    variant->steps.score(variant->rules, position->state, points);
    variant->steps.measure(variant->rules, position->state, measures);
    for (int player = 0; player < 2; player++)
        assert_near(points[player], naive_total(&position->naive, player), 1e-9);
    assert_near(measures[0][0], position->naive.words, 0);
}

static void play_game(struct position *position)
{
    struct variant *variant = position->variant;
    position->state = variant_new_state(variant, &variant->pool);
    position->moves = variant_new_moves(variant, &variant->pool);
    position->player = variant->steps.player(variant->rules, position->state);
    while (position->player != PLAYER_NONE) {
        int count = list_lettered(position);
        move_t move = position->moves[rng_below(&position->rng, (uint32_t)count)];
        if (position->player != PLAYER_CHANCE) {
            char text[MOVE_TEXT_SIZE];
            check_promising(position, count);
            variant->steps.move_text(variant->rules, position->state, move, text);
            naive_place(&position->naive, position->player, text);
        }
        position->player = variant->steps.apply(variant->rules, position->state, move);
        check_totals(position);
    }
    double lead = naive_total(&position->naive, 0) - naive_total(&position->naive, 1);
    assert_int_equal(variant->steps.outcome(variant->rules, position->state),
                     (lead > 1e-9) - (lead < -1e-9));
}

TEST(scores_and_promising_moves_agree_with_a_naive_scorer)
{
    struct registry registry;
    registry_open(&registry);
    struct position position = {.rng = rng_seeded(1)};
    int words = 0;
    for (int game = 0; game < GAMES; game++) {
        position.variant = invent(&position.naive, &registry, &position.rng);
        play_game(&position);
        words += position.naive.words;
        variant_close(position.variant);
    }
    assert_true(words > 10 * GAMES);
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_and_promising_moves_agree_with_a_naive_scorer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
