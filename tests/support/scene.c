#include "tests/support/scene.h"

#include "engines/check/conformance.h"

#include <math.h>

struct scene *scene_open(const char *spec, const char *moves)
{
    struct scene *scene = memory_alloc(1, sizeof *scene);
    registry_open(&scene->registry);
    scene->variant = testing_variant(&scene->registry, spec);
    scene->state = testing_position(scene->variant, moves);
    return scene;
}

void scene_close(struct scene *scene)
{
    variant_close(scene->variant);
    registry_close(&scene->registry);
    free(scene);
}

void scene_play(struct scene *scene, const char *moves)
{
    struct error error;
    require_ok(variant_apply_text(scene->variant, scene->state, moves, &error), error);
}

bool scene_play_random(struct scene *scene, struct rng *rng)
{
    const struct variant *variant = scene->variant;
    if (scene_player(scene) == PLAYER_NONE)
        return false;
    move_t moves[variant->max_moves + MOVE_SLACK];
    int count = variant->steps.legal(variant->rules, scene->state, moves);
    variant->steps.apply(variant->rules, scene->state, moves[rng_below(rng, count)]);
    return true;
}

int scene_player(const struct scene *scene)
{
    return scene->variant->steps.player(scene->variant->rules, scene->state);
}

double scene_heuristic(const struct scene *scene)
{
    return scene->variant->steps.heuristic(scene->variant->rules, scene->state);
}

struct move_facts scene_facts(const struct scene *scene, const char *move)
{
    struct error error;
    move_t parsed = 0;
    require_ok(variant_parse_move(scene->variant, scene->state, move, &parsed, &error), error);
    return scene->variant->steps.move_facts(scene->variant->rules, scene->state, parsed);
}

const char *scene_picture(struct scene *scene)
{
    enum { PICTURE_SIZE = 4096 };
    char *picture = pool_alloc(&scene->variant->pool, 1, PICTURE_SIZE);
    FILE *out = fmemopen(picture, PICTURE_SIZE, "w");
    require(out, "no stream for the picture");
    scene->variant->steps.print(scene->variant->rules, scene->state, out);
    fclose(out);
    return picture;
}

static int compare_texts(const void *first, const void *second)
{
    return strcmp(first, second);
}

const char *scene_moves(struct scene *scene)
{
    struct variant *variant = scene->variant;
    move_t *moves = variant_new_moves(variant, &variant->pool);
    int count = variant->steps.legal(variant->rules, scene->state, moves);
    char(*texts)[MOVE_TEXT_SIZE] = pool_alloc(&variant->pool, count, sizeof *texts);
    for (int i = 0; i < count; i++)
        variant->steps.move_text(variant->rules, scene->state, moves[i], texts[i]);
    qsort(texts, count, sizeof *texts, compare_texts);
    const char *list = texts[0];
    for (int i = 1; i < count; i++)
        list = pool_format(&variant->pool, "%s %s", list, texts[i]);
    return list;
}

void scene_check_end(const struct scene *scene, int outcome, struct ending ending)
{
    const struct variant *variant = scene->variant;
    assert_int_equal(scene_player(scene), PLAYER_NONE);
    assert_int_equal(variant->steps.outcome(variant->rules, scene->state), outcome);
    struct ending actual = variant->steps.ending(variant->rules, scene->state);
    assert_int_equal(actual.family, ending.family);
    assert_int_equal(actual.result, ending.result);
}

void spec_check_refused(const char *spec, const char *cause)
{
    struct registry registry;
    registry_open(&registry);
    struct error error;
    require(!variant_open(&registry, spec, &error), "%s opens", spec);
    assert_true(error.bad_input);
    assert_contains(error.message, cause);
    registry_close(&registry);
}

void spec_check_naive(const struct naive_game *naive, int games, const char *format, ...)
{
    char spec[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    struct scene *scene = scene_open(spec, "");
    oracle_check_naive(scene->variant, naive, games);
    scene_close(scene);
}

void spec_check_playouts(const char *spec, int stride, int count)
{
    struct scene *scene = scene_open(spec, "");
    oracle_check_cpu_levels(&scene->registry, spec);
    struct rng rng = rng_seeded(hash_text(0, spec));
    struct error error;
    for (int ply = 0; scene_player(scene) != PLAYER_NONE; ply++) {
        if (ply % stride == 0)
            require_ok(conformance_check_playouts(scene->variant, scene->state, count, ply, &error),
                       error);
        scene_play_random(scene, &rng);
    }
    scene_close(scene);
}

static void play_greedily(struct scene *scene, int player)
{
    const struct variant *variant = scene->variant;
    move_t moves[variant->max_moves + MOVE_SLACK], best = 0;
    _Alignas(STATE_ALIGNMENT) char next[variant_state_stride(variant)];
    double best_value = -INFINITY;
    for (int i = variant->steps.legal(variant->rules, scene->state, moves); i-- > 0;) {
        memcpy(next, scene->state, variant->state_size);
        double value = variant->steps.apply(variant->rules, next, moves[i]) == PLAYER_NONE
                           ? variant->steps.outcome(variant->rules, next)
                           : variant->steps.heuristic(variant->rules, next);
        value = player ? -value : value;
        if (value > best_value) {
            best_value = value;
            best = moves[i];
        }
    }
    variant->steps.apply(variant->rules, scene->state, best);
}

void spec_check_heuristic(const char *spec, int games, double share)
{
    struct scene *scene = scene_open(spec, "");
    const struct variant *variant = scene->variant;
    struct rng rng = rng_seeded(1);
    int wins = 0;
    for (int game = 0; game < games; game++) {
        variant->steps.start(variant->rules, scene->state);
        for (int player; (player = scene_player(scene)) != PLAYER_NONE;) {
            if (player == game % 2)
                play_greedily(scene, player);
            else
                scene_play_random(scene, &rng);
        }
        wins += variant->steps.outcome(variant->rules, scene->state) == (game % 2 ? -1 : 1);
    }
    require(wins >= share * games, "%s: the heuristic wins %d of %d", spec, wins, games);
    scene_close(scene);
}

/* Each looks for its file first, so that a skipped test leaves no registry open. */

void game_check_perft(const char *game, int64_t max_count)
{
    testing_data_path("oracles/perft.csv");
    struct registry registry;
    registry_open(&registry);
    oracle_check_perft(&registry, game, max_count);
    registry_close(&registry);
}

void game_check_random_play(const char *game, int count)
{
    testing_data_path("oracles/random-play.csv");
    struct registry registry;
    registry_open(&registry);
    oracle_check_random_play(&registry, game, count);
    registry_close(&registry);
}

const char *cell_read(const char *text, int *column, int *row)
{
    char *rest = NULL;
    *column = text[0] - 'a';
    *row = (int)strtol(text + 1, &rest, 10) - 1;
    return rest;
}

char *cell_write(char *text, int column, int row)
{
    char *end = text;
    *end++ = (char)('a' + column);
    if (row >= 9)
        *end++ = (char)('0' + (row + 1) / 10);
    *end++ = (char)('0' + (row + 1) % 10);
    *end = '\0';
    return end;
}
