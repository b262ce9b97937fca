#include "tests/support/scene.h"

enum { MAX_HEAPS = 24 };

struct naive_nim {
    int count, start[MAX_HEAPS], take;
    bool misere;
    int heaps[MAX_HEAPS], plies;
};

static void naive_start(void *self)
{
    struct naive_nim *game = self;
    memcpy(game->heaps, game->start, sizeof game->heaps);
    game->plies = 0;
}

static int naive_player(const void *self)
{
    const struct naive_nim *game = self;
    for (int heap = 0; heap < game->count; heap++)
        if (game->heaps[heap])
            return game->plies % 2;
    return PLAYER_NONE;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_nim *game = self;
    int count = 0;
    for (int heap = 0; heap < game->count; heap++)
        for (int taken = 1; taken <= game->heaps[heap]; taken++)
            if (!game->take || taken <= game->take)
                snprintf(texts[count++], MOVE_TEXT_SIZE, "%c%d", 'a' + heap, taken);
    return count;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_nim *game = self;
    game->heaps[text[0] - 'a'] -= (int)strtol(text + 1, NULL, 10);
    game->plies++;
}

static int naive_outcome(const void *self)
{
    const struct naive_nim *game = self;
    bool first_took_last = game->plies % 2;
    return first_took_last != game->misere ? 1 : -1;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_nim *game = self;
    for (int heap = 0; heap < game->count; pieces += game->start[heap++])
        for (int i = 0; i < game->heaps[heap]; i++)
            pieces[i] = (struct piece){1, OWNER_NONE};
}

TEST(nim_agrees_with_a_naive_game)
{
    struct rng rng = rng_seeded(1);
    for (int count = 1; count <= MAX_HEAPS; count++) {
        struct naive_nim game = {count, .take = count % 3 * count, .misere = count % 2};
        char heaps[4 * MAX_HEAPS + 1];
        for (int heap = 0, used = 0; heap < count; heap++) {
            game.start[heap] = 1 + (int)rng_below(&rng, count < 6 ? 100 : 12);
            used += snprintf(heaps + used, sizeof heaps - used, " %d", game.start[heap]);
        }
        spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game)}, 3,
                         "nim:heaps=%s,take=%d,misere=%s", heaps, game.take,
                         game.misere ? "true" : "false");
    }
}

/* The value under perfect play, which the heuristic's sign must match everywhere on the way. */
static int check_values(const struct variant *variant, const void *state)
{
    int player = variant->steps.player(variant->rules, state);
    if (player == PLAYER_NONE)
        return variant->steps.outcome(variant->rules, state);
    move_t moves[variant->max_moves + MOVE_SLACK];
    _Alignas(STATE_ALIGNMENT) char next[variant_state_stride(variant)];
    int wanted = player ? -1 : 1, value = -wanted;
    for (int i = variant->steps.legal(variant->rules, state, moves); i-- > 0;) {
        memcpy(next, state, variant->state_size);
        variant->steps.apply(variant->rules, next, moves[i]);
        if (check_values(variant, next) == wanted)
            value = wanted;
    }
    assert_true(value * variant->steps.heuristic(variant->rules, state) > 0);
    return value;
}

TEST(the_heuristic_knows_the_winner)
{
    static const char *const specs[] = {"nim:heaps=2 3 4", "nim:heaps=2 3 4,misere=true",
                                        "nim:heaps=4 7,take=2",
                                        "nim:heaps=1 4 6,take=2,misere=true"};
    for (int i = 0; i < COUNT_OF(specs); i++) {
        struct scene *scene = scene_open(specs[i], "");
        check_values(scene->variant, scene->state);
        scene_close(scene);
    }
}

TEST(take_limits_a_move_and_misere_turns_the_result)
{
    struct scene *scene = scene_open("nim:heaps=1 4,take=2,misere=true", "b1");
    assert_string_equal(scene_picture(scene), "a   1 |\n"
                                              "b   3 |||\n"
                                              "Second player to move\n");
    assert_string_equal(scene_moves(scene), "a1 b1 b2");
    scene_play(scene, "b2 a1 b1");
    scene_check_end(scene, 1, (struct ending){END_FAMILY_NO_MOVES, 1});
    scene_close(scene);
}

TEST(bad_heaps_are_refused)
{
    spec_check_refused("nim:heaps=3 x", "heaps has \"x\"");
    spec_check_refused("nim:heaps=0", "from 1 to 100");
    spec_check_refused("nim:heaps=101", "from 1 to 100");
    spec_check_refused("nim:heaps=\"\"", "0 heaps");
    spec_check_refused("nim:heaps=1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1", "25 heaps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nim_agrees_with_a_naive_game),
        cmocka_unit_test(the_heuristic_knows_the_winner),
        cmocka_unit_test(take_limits_a_move_and_misere_turns_the_result),
        cmocka_unit_test(bad_heaps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
