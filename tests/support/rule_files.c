#include "tests/support/rule_files.h"

#include "engines/rules/interpret/run.h"
#include "engines/rules/steps.h"

#include <string.h>

struct variant *rule_file_try(struct registry *registry, const char *text, const char *settings,
                              struct error *error)
{
    const struct input *input = inputs_add(&registry->inputs, "game.rules", text, strlen(text));
    const char *pinned = pool_format(&registry->pool, "rules:file=" PARAM_PIN_PREFIX "%s%s",
                                     input->sha256, settings);
    return variant_open_pinned(registry, pinned, error);
}

struct variant *rule_file_open(struct registry *registry, const char *text, const char *settings)
{
    struct error error;
    struct variant *variant = rule_file_try(registry, text, settings, &error);
    require_ok(variant, error);
    return variant;
}

struct twins {
    const struct variant *variant;
    const struct rule_game *game;
    int32_t *compiled, *interpreted, *frame;
    move_t *keys, *moves;
    const char *context;
};

/* Returns the number of moves, which is 0 at the end. */
static int compare_listings(const struct twins *twins)
{
    const struct model *model = twins->game->model;
    struct error unused;
    int32_t *winner = &twins->interpreted[CELL_WINNER];
    int count = 0;
    if (*winner == WINNER_NONE) {
        count = interpret_listing(model, twins->interpreted, twins->moves, &unused);
        *winner = count > 0 ? WINNER_NONE : count == 0 ? 0 : WINNER_FAILED;
    }
    require(memcmp(twins->compiled, twins->interpreted, twins->variant->state_size) == 0,
            "the states differ in %s", twins->context);
    if (count <= 0)
        return 0;
    require(count <= twins->variant->max_moves, "too many moves in %s", twins->context);
    require(twins->variant->steps.legal(twins->game, twins->compiled, twins->keys) == count,
            "the numbers of moves differ in %s", twins->context);
    for (int i = 0; i < count; i++)
        require(twins->keys[i] == model_move_key(model, twins->interpreted, twins->moves[i]),
                "the moves differ in %s", twins->context);
    return count;
}

static int compare_game(const struct twins *twins, struct rng *rng, int plies)
{
    const struct game_steps *steps = &twins->variant->steps;
    const struct rule_game *game = twins->game;
    struct error unused;
    int compiled_moves = 0;
    steps->start(game, twins->compiled);
    model_start(game->model, twins->interpreted);
    for (int count = compare_listings(twins); count && plies--; count = compare_listings(twins)) {
        uint32_t choice = rng_below(rng, (uint32_t)count);
        memcpy(twins->frame, twins->compiled, twins->variant->state_size);
        compiled_moves += program_play(game->program, twins->frame, twins->moves[choice]);
        int next = steps->apply(game, twins->compiled, twins->keys[choice]);
        if (!interpret_move(game->model, twins->interpreted, twins->moves[choice], &unused)) {
            require(next == PLAYER_FAILED, "only the interpreter fails in %s", twins->context);
            break;
        }
    }
    return compiled_moves;
}

int rule_file_check_compiler(struct variant *variant, int games, int plies, const char *context)
{
    struct pool *pool = &variant->pool;
    const struct rule_game *game = variant->rules;
    struct twins twins = {
        .variant = variant,
        .game = game,
        .compiled = variant_new_state(variant, pool),
        .interpreted = variant_new_state(variant, pool),
        .frame = pool_alloc(pool, game->program->slot_count, sizeof(int32_t)),
        .keys = variant_new_moves(variant, pool),
        .moves = variant_new_moves(variant, pool),
        .context = context,
    };
    struct rng rng = rng_seeded(1);
    int compiled_moves = 0;
    for (int i = 0; i < games; i++)
        compiled_moves += compare_game(&twins, &rng, plies);
    return compiled_moves;
}
