#include "tests/support/thicket.h"

#include "tests/support/testing.h"

struct thicket {
    int seed, layers, places, moves, players;
    bool chance, loops;
};

static const struct param thicket_params[] = {
    PARAM_INT(struct thicket, seed, 1, 0, 1e9, "picks the graph"),
    PARAM_INT(struct thicket, layers, 7, 1, 10000, "moves in the longest game"),
    PARAM_INT(struct thicket, places, 30, 1, 1e9, "states in a layer"),
    PARAM_INT(struct thicket, moves, 4, 1, 100000, "the most legal moves, as at the start"),
    PARAM_INT(struct thicket, players, 2, 1, 2, "players"),
    PARAM_BOOL(struct thicket, chance, false, "chance moves in some states"),
    PARAM_BOOL(struct thicket, loops, false, "moves stay in the second layer, and ends are rare"),
};

struct place {
    uint32_t layer, index;
};

enum { END_STREAM, PLAYER_STREAM, COUNT_STREAM, OUTCOME_STREAM, GUESS_STREAM, MOVE_STREAM };

static uint64_t thicket_hash(const void *rules, const void *state)
{
    const struct thicket *thicket = rules;
    const struct place *place = state;
    return hash_join(hash_join(hash_mix((uint64_t)thicket->seed), place->layer), place->index);
}

static uint32_t draw(const void *rules, const void *state, uint32_t stream, int bound)
{
    return (uint32_t)(hash_join(thicket_hash(rules, state), stream) % (uint64_t)bound);
}

static void thicket_start(const void *rules, void *state)
{
    (void)rules;
    *(struct place *)state = (struct place){0};
}

static int thicket_player(const void *rules, const void *state)
{
    const struct thicket *thicket = rules;
    const struct place *place = state;
    if (place->layer == 0)
        return 0;
    if (place->layer == (uint32_t)thicket->layers ||
        draw(rules, state, END_STREAM, thicket->loops ? 40 : 2 * thicket->layers) == 0)
        return PLAYER_NONE;
    return (int)draw(rules, state, PLAYER_STREAM, thicket->players + thicket->chance) -
           thicket->chance;
}

static int thicket_legal(const void *rules, const void *state, move_t *moves)
{
    const struct thicket *thicket = rules;
    const struct place *place = state;
    int count = thicket->moves;
    count -= place->layer ? (int)draw(rules, state, COUNT_STREAM, count) : 0;
    for (int i = 0; i < count; i++)
        moves[i] = (move_t)i;
    return count;
}

static int thicket_promising(const void *rules, const void *state, struct rng *rng, move_t *moves)
{
    (void)rng;
    int count = (thicket_legal(rules, state, moves) + 1) / 2;
    for (int i = 0; i < count; i++)
        moves[i] *= 2;
    return count;
}

/* Searches that make an illegal move anywhere in their trees are caught here. */
static int thicket_apply(const void *rules, void *state, move_t move)
{
    const struct thicket *thicket = rules;
    struct place *place = state;
    uint32_t missing = place->layer ? draw(rules, state, COUNT_STREAM, thicket->moves) : 0;
    require(thicket_player(rules, state) != PLAYER_NONE && move + missing < (move_t)thicket->moves,
            "move %u is not legal", move);
    place->index = draw(rules, state, MOVE_STREAM + move, thicket->places);
    place->layer = thicket->loops ? 1 : place->layer + 1;
    return thicket_player(rules, state);
}

static int thicket_outcome(const void *rules, const void *state)
{
    return (int)draw(rules, state, OUTCOME_STREAM, 3) - 1;
}

static uint32_t thicket_weight(const void *rules, const void *state, move_t move)
{
    (void)rules;
    (void)state;
    return 1 + move * move;
}

static double thicket_heuristic(const void *rules, const void *state)
{
    return ((int)draw(rules, state, GUESS_STREAM, 199) - 99) / 100.0;
}

static void thicket_print(const void *rules, const void *state, FILE *out)
{
    (void)rules;
    const struct place *place = state;
    fprintf(out, "layer %u, place %u\n", place->layer, place->index);
}

static void thicket_move_text(const void *rules, const void *state, move_t move,
                              char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", move);
}

static bool thicket_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct thicket *thicket = variant->options;
    variant->rules = thicket;
    variant->steps = (struct game_steps){
        .start = thicket_start,
        .player = thicket_player,
        .legal = thicket_legal,
        .apply = thicket_apply,
        .outcome = thicket_outcome,
        .hash = thicket_hash,
        .print = thicket_print,
        .move_text = thicket_move_text,
        .weight = thicket_weight,
        .heuristic = thicket_heuristic,
        .promising = thicket_promising,
    };
    variant->state_size = sizeof(struct place);
    variant->max_moves = thicket->moves;
    variant->players = thicket->players;
    variant->has_chance = thicket->chance;
    return true;
}

static const struct game thicket_game = {
    .about = {.name = "thicket",
              .help = "a random graph",
              .revision = 1,
              ABOUT_PARAMS(struct thicket, thicket_params)},
    .open = thicket_open,
};

void thicket_registry_open(struct registry *registry)
{
    struct error error;
    registry_open(registry);
    require_ok(registry_add(registry, ENGINE_GAME,
                            (struct registry_entry){.about = &thicket_game.about}, &error),
               error);
}
