#include "engines/api/playout.h"
#include "engines/library/handle.h"

#include <stdlib.h>

enum { WHOLE = -1, PLAYOUTS_AT_ONCE = 1024 };

/* What a call asks of its state. */
enum need { NEED_WHOLE = 1, NEED_MOVES = 2, NEED_SEAT = 4 };

/* The core's state lies after the moves, at the first aligned address. */
static void *bytes_of(struct marathon_state *state)
{
    char *end = (char *)(state->moves + state->game->variant->max_moves + MOVE_SLACK);
    return end + -(uintptr_t)end % STATE_ALIGNMENT;
}

static bool meets(struct marathon_state *state, unsigned needs)
{
    struct error *error = library_error();
    if (!library_is_open(state->game))
        return false;
    if (state->player == PLAYER_FAILED) {
        variant_failure(state->game->variant, bytes_of(state), error);
        error->bad_input = false;
        return false;
    }
    if (needs & NEED_WHOLE && state->observer != WHOLE)
        return error_set(error, "this is only what a seat observes; resample() gives a state");
    if (needs & (NEED_MOVES | NEED_SEAT) && state->player == PLAYER_NONE)
        return error_set(error, "the game is over");
    if (needs & NEED_SEAT && state->player == PLAYER_CHANCE)
        return error_set(error, "chance is to move; apply(state.random_move()) draws its move");
    return !(needs & (NEED_MOVES | NEED_SEAT)) || state->count > 0 ||
           error_set(error, "this seat cannot see the moves of another");
}

static bool is_legal(const struct marathon_state *state, move_t move)
{
    for (int i = 0; i < state->count; i++)
        if (state->moves[i] == move)
            return true;
    return error_set(library_error(), "%u is not a legal move here", move);
}

static bool may_observe(const struct marathon_state *state, int seat)
{
    const struct variant *variant = state->game->variant;
    if (seat < 0 || seat >= variant->players)
        return error_set(library_error(), "name a seat, from 0 to %d", variant->players - 1);
    if (state->observer != WHOLE && state->observer != seat)
        return error_set(library_error(), "this is what seat %d observes", state->observer);
    return !variant->steps.view || seat == state->player || state->player == PLAYER_NONE ||
           error_set(library_error(), "this game says only what the seat to move sees");
}

static int settle(struct marathon_state *state, int player)
{
    const struct variant *variant = state->game->variant;
    bool has_moves = state->observer == WHOLE ? player >= PLAYER_CHANCE : player == state->observer;
    state->player = player;
    state->count =
        has_moves ? variant->steps.legal(variant->rules, bytes_of(state), state->moves) : 0;
    if (!variant_is_sound(variant, library_error())) {
        state->count = 0;
        return -1;
    }
    return player != PLAYER_FAILED || meets(state, 0) ? 0 : -1;
}

int marathon_state_load(struct marathon_game *game, const void *bytes, struct marathon_state *out)
{
    if (!library_is_open(game))
        return -1;
    const struct variant *variant = game->variant;
    *out = (struct marathon_state){.observer = WHOLE, .game = game};
    memcpy(bytes_of(out), bytes, variant->state_size);
    return settle(out, variant->steps.player(variant->rules, bytes_of(out)));
}

int marathon_state_start(struct marathon_game *game, const char *position,
                         struct marathon_state *out)
{
    if (!library_is_open(game))
        return -1;
    const struct variant *variant = game->variant;
    _Alignas(STATE_ALIGNMENT) char start[variant_state_stride(variant)];
    variant->steps.start(variant->rules, start);
    if (position && !variant->more->position_parse)
        return library_refuse("this game has no notation for positions");
    if (position &&
        !variant->more->position_parse(variant->rules, start, position, library_error()))
        return -1;
    return marathon_state_load(game, start, out);
}

int marathon_state_copy(struct marathon_state *state, struct marathon_state *out)
{
    if (!library_is_open(state->game))
        return -1;
    *out = *state;
    memcpy(out->moves, state->moves, (size_t)state->count * sizeof *state->moves);
    memcpy(bytes_of(out), bytes_of(state), state->game->variant->state_size);
    return 0;
}

int marathon_state_observe(struct marathon_state *state, int seat, struct marathon_state *out)
{
    if (!meets(state, 0) || !may_observe(state, seat))
        return -1;
    const struct variant *variant = state->game->variant;
    marathon_state_copy(state, out);
    if (state->observer != WHOLE || state->player == PLAYER_NONE)
        return 0;
    if (variant->steps.view)
        variant->steps.view(variant->rules, bytes_of(out), seat);
    if (variant->more->observe) {
        variant->more->observe(variant->rules, bytes_of(out), seat);
        out->observer = seat;
    }
    return settle(out, state->player);
}

int marathon_state_resample(struct marathon_state *state, int seat, struct marathon_state *out)
{
    if (marathon_state_observe(state, seat, out) < 0)
        return -1;
    if (out->observer == WHOLE)
        return 0;
    const struct variant *variant = state->game->variant;
    if (state->player == PLAYER_CHANCE)
        return library_refuse("a state can be resampled only while a seat is to move");
    variant->more->resample(variant->rules, bytes_of(out), seat, &state->game->rng);
    out->observer = WHOLE;
    return settle(out, state->player);
}

int marathon_state_apply(struct marathon_state *state, uint32_t move)
{
    if (!meets(state, NEED_WHOLE | NEED_MOVES) || !is_legal(state, move))
        return -1;
    const struct variant *variant = state->game->variant;
    return settle(state, variant->steps.apply(variant->rules, bytes_of(state), move));
}

const char *marathon_state_pieces(struct marathon_state *state)
{
    return meets(state, 0) ? library_pieces(state->game, bytes_of(state)) : NULL;
}

const char *marathon_state_print(struct marathon_state *state)
{
    if (!meets(state, 0))
        return NULL;
    struct marathon_game *game = state->game;
    size_t size = 0;
    free(game->text);
    game->text = NULL;
    FILE *out = open_memstream(&game->text, &size);
    if (!out) {
        error_fail(library_error(), "there is no memory to print in");
        return NULL;
    }
    game->variant->steps.print(game->variant->rules, bytes_of(state), out);
    fclose(out);
    return variant_is_sound(game->variant, library_error()) ? game->text : NULL;
}

const char *marathon_state_text(struct marathon_state *state, uint32_t move)
{
    if (!meets(state, NEED_MOVES) || !is_legal(state, move))
        return NULL;
    struct marathon_game *game = state->game;
    game->text = memory_resize(game->text, MOVE_TEXT_SIZE, 1);
    game->variant->steps.move_text(game->variant->rules, bytes_of(state), move, game->text);
    return variant_is_sound(game->variant, library_error()) ? game->text : NULL;
}

int64_t marathon_state_parse(struct marathon_state *state, const char *text)
{
    move_t move = 0;
    if (!meets(state, NEED_MOVES) ||
        !variant_parse_move(state->game->variant, bytes_of(state), text, &move, library_error()))
        return -1;
    return move;
}

int64_t marathon_state_draw(struct marathon_state *state)
{
    if (!meets(state, NEED_MOVES))
        return -1;
    const struct variant *variant = state->game->variant;
    return playout_draw(state->player == PLAYER_CHANCE ? variant->steps.weight : NULL,
                        variant->rules, bytes_of(state), state->moves, state->count,
                        &state->game->rng);
}

static bool is_uninterrupted(void *unused)
{
    (void)unused;
    return !library_is_interrupted();
}

int64_t marathon_state_ask(struct marathon_state *state, int agent, double *value)
{
    if (!meets(state, NEED_WHOLE | NEED_SEAT))
        return -1;
    struct marathon_game *game = state->game;
    struct trial *trial = &game->trial;
    if (game->is_asking) /* an agent in Python lets other threads run */
        return library_refuse("another thread is asking an agent; open the game once for each");
    game->is_asking = true;
    trial_start_with(trial, game->agents[agent], state->player);
    memcpy(trial->state, bytes_of(state), game->variant->state_size);
    trial->player = state->player;
    struct choice choice = trial_ask(trial, &game->rng, &(struct budget){is_uninterrupted});
    game->is_asking = false;
    *value = choice.value;
    if (!failure_trap_is_clear(&trial->trap, library_error()))
        return -1;
    if (choice.end == END_RULES)
        return choice.move;
    error_fail(library_error(), "%s made no move: %s", game->agents[agent]->spec,
               choice.reason ? choice.reason : "it resigned");
    return -1;
}

int marathon_state_key(struct marathon_state *state, int seat, uint64_t *out)
{
    if (!meets(state, NEED_WHOLE) || (seat != WHOLE && !may_observe(state, seat)))
        return -1;
    const struct variant *variant = state->game->variant;
    _Alignas(STATE_ALIGNMENT) char seen[variant_state_stride(variant)];
    memcpy(seen, bytes_of(state), variant->state_size);
    bool is_whole = seat == WHOLE || state->player == PLAYER_NONE;
    if (!is_whole && variant->steps.view)
        variant->steps.view(variant->rules, seen, seat);
    *out = is_whole ? variant->steps.hash(variant->rules, seen) : variant_key(variant, seen, seat);
    return 0;
}

int marathon_state_tensor(struct marathon_state *state, int seat, float *out)
{
    if (!meets(state, 0) || !may_observe(state, seat))
        return -1;
    if (state->observer == WHOLE)
        encoding_tensor(library_encoding(state->game), bytes_of(state), seat, out);
    else
        encoding_tensor_of_seen(library_encoding(state->game), bytes_of(state), seat, out);
    return 0;
}

int marathon_state_payoffs(struct marathon_state *state, double *out)
{
    if (!meets(state, NEED_WHOLE))
        return -1;
    if (state->player != PLAYER_NONE)
        return library_refuse("the game is not over yet");
    variant_payoffs(state->game->variant, bytes_of(state), out);
    return variant_is_sound(state->game->variant, library_error()) ? 0 : -1;
}

static void add_playouts(const struct variant *variant, const void *from, int count,
                         struct rng *rng, double sums[MAX_SEATS])
{
    if (variant->more->payoffs || count == 1) {
        for (int i = 0; i < count; i++) {
            double payoffs[MAX_SEATS];
            playout_payoffs(variant, from, rng, payoffs);
            for (int seat = 0; seat < variant->players; seat++)
                sums[seat] += payoffs[seat];
        }
        return;
    }
    int8_t outcomes[PLAYOUTS_AT_ONCE];
    playout_many(variant, from, &(struct playouts){rng_next(rng), count, .outcomes = outcomes});
    for (int i = 0; i < count; i++) {
        sums[0] += outcomes[i];
        sums[1] -= outcomes[i];
    }
}

int marathon_state_playouts(struct marathon_state *state, int count, double *out)
{
    if (!meets(state, NEED_WHOLE))
        return -1;
    struct marathon_game *game = state->game;
    struct failure_trap *trap = &game->trial.trap;
    struct budget budget = {0};
    double sums[MAX_SEATS] = {0};
    for (int left = count; left > 0; left -= PLAYOUTS_AT_ONCE) {
        if (left < count && library_is_interrupted())
            return -1;
        failure_trap_begin(trap, NULL, &budget);
        add_playouts(trap->variant, bytes_of(state),
                     left < PLAYOUTS_AT_ONCE ? left : PLAYOUTS_AT_ONCE, &game->rng, sums);
        failure_trap_end(trap);
        if (!failure_trap_is_clear(trap, library_error()))
            return -1;
    }
    for (int seat = 0; seat < game->variant->players; seat++)
        out[seat] = sums[seat] / count;
    return 0;
}

int marathon_state_numbers(struct marathon_state *state, int32_t *out)
{
    if (!meets(state, NEED_SEAT))
        return -1;
    encoding_number_moves(library_encoding(state->game), bytes_of(state), state->moves,
                          state->count, out);
    return 0;
}

int marathon_state_weights(struct marathon_state *state, uint32_t *out)
{
    if (!meets(state, NEED_MOVES))
        return -1;
    const struct variant *variant = state->game->variant;
    bool is_weighted = state->player == PLAYER_CHANCE && variant->steps.weight;
    for (int i = 0; i < state->count; i++)
        out[i] = is_weighted
                     ? variant->steps.weight(variant->rules, bytes_of(state), state->moves[i])
                     : 1;
    return 0;
}
