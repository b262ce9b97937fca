#include "base/version.h"
#include "engines/catalog/plugin_loader.h"
#include "engines/library/handle.h"

#include <stdlib.h>

static struct error last_error;
static int (*interrupt_check)(void);

struct error *library_error(void)
{
    return &last_error;
}

int library_refuse(const char *message)
{
    error_set(&last_error, "%s", message);
    return -1;
}

bool library_is_open(const struct marathon_game *game)
{
    return game->variant ||
           error_set(&last_error, "this game has been closed, with the agent that it was given to");
}

bool library_is_interrupted(void)
{
    return interrupt_check && interrupt_check() != 0;
}

struct encoding *library_encoding(struct marathon_game *game)
{
    if (!game->encoding.variant)
        encoding_open(&game->encoding, game->variant, &game->registry.pool);
    return &game->encoding;
}

const char *marathon_version(void)
{
    return MARATHON_VERSION;
}

const char *marathon_error(void)
{
    return last_error.message;
}

bool marathon_error_is_misuse(void)
{
    return last_error.bad_input;
}

void marathon_set_interrupt(int (*is_interrupted)(void))
{
    interrupt_check = is_interrupted;
}

static struct marathon_game *new_game(void)
{
    struct marathon_game *game = memory_alloc(1, sizeof *game);
    registry_open(&game->registry);
    game->rng = rng_seeded(0);
    return game;
}

static struct marathon_game *adopt(struct marathon_game *game, const struct variant *variant)
{
    game->variant = variant;
    trial_open(&game->trial, variant);
    return game;
}

struct marathon_game *marathon_game_open(const char *spec, const char *const *plugins)
{
    struct marathon_game *game = new_game();
    while (*plugins &&
           plugin_load(&game->registry, (struct plugin_file){.path = *plugins}, &last_error))
        plugins++;
    game->owned = *plugins ? NULL : variant_open(&game->registry, spec, &last_error);
    if (game->owned)
        return adopt(game, game->owned);
    marathon_game_free(game);
    return NULL;
}

struct marathon_game *marathon_game_borrow(const struct variant *variant)
{
    return adopt(new_game(), variant);
}

void marathon_game_close(struct marathon_game *game)
{
    for (int i = 0; i < game->agent_count; i++)
        agent_close(game->agents[i]);
    free(game->agents);
    free(game->text);
    trial_close(&game->trial);
    variant_close(game->owned);
    registry_close(&game->registry);
    *game = (struct marathon_game){0};
}

void marathon_game_free(struct marathon_game *game)
{
    marathon_game_close(game);
    free(game);
}

int marathon_game_fact(struct marathon_game *game, enum marathon_fact fact)
{
    const struct variant *variant = game->variant;
    if (!library_is_open(game))
        return -1;
    switch (fact) {
    case MARATHON_STATE_BYTES:
        return (int)(sizeof(struct marathon_state) + STATE_ALIGNMENT +
                     variant_state_stride(variant) +
                     (size_t)(variant->max_moves + MOVE_SLACK) * sizeof(move_t));
    case MARATHON_SEATS:
        return variant->players;
    case MARATHON_HAS_CHANCE:
        return variant->has_chance;
    case MARATHON_HIDES:
        return variant_hides(variant);
    case MARATHON_MOVE_NUMBERS:
        return library_encoding(game)->move_numbers;
    default:
        return library_encoding(game)->shape[(fact - MARATHON_PLANES) % 3];
    }
}

const char *marathon_game_spec(struct marathon_game *game)
{
    return library_is_open(game) ? game->variant->spec : NULL;
}

int marathon_game_payoff_range(struct marathon_game *game, double out[3])
{
    if (!library_is_open(game))
        return -1;
    out[0] = game->variant->payoff_range.least;
    out[1] = game->variant->payoff_range.most;
    out[2] = game->variant->payoff_range.even;
    return 0;
}

void marathon_game_seed(struct marathon_game *game, uint64_t seed)
{
    game->rng = rng_seeded(seed);
}

int marathon_game_agent(struct marathon_game *game, const char *spec)
{
    struct agent *agent = library_is_open(game)
                              ? agent_open(&game->registry, spec, game->variant, &last_error)
                              : NULL;
    if (!agent)
        return -1;
    if (agent->outside) {
        agent_close(agent);
        return library_refuse("an outside engine needs the moves so far, which a state lacks");
    }
    game->agents = memory_extend(game->agents, (size_t)game->agent_count, sizeof(struct agent *));
    game->agents[game->agent_count] = agent;
    return game->agent_count++;
}
