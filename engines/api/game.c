#include "engines/api/game.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOVES_SHOWN = 24 };

void *variant_new_state(const struct variant *variant, struct pool *pool)
{
    void *state = pool_alloc(pool, 1, variant_state_stride(variant));
    variant->steps.start(variant->rules, state);
    return state;
}

move_t *variant_new_moves(const struct variant *variant, struct pool *pool)
{
    return pool_alloc(pool, (size_t)variant->max_moves + MOVE_SLACK, sizeof(move_t));
}

void variant_observe(const struct variant *variant, const void *state, int seat, void *out)
{
    memcpy(out, state, variant->state_size);
    if (variant->more->observe)
        variant->more->observe(variant->rules, out, seat);
}

void variant_resample(const struct variant *variant, const void *seen, int seat, struct rng *rng,
                      void *out)
{
    memmove(out, seen, variant->state_size);
    if (variant->more->resample)
        variant->more->resample(variant->rules, out, seat, rng);
}

uint64_t variant_key(const struct variant *variant, const void *state, int seat)
{
    if (!variant->more->observe)
        return variant->steps.hash(variant->rules, state);
    if (variant->more->key)
        return variant->more->key(variant->rules, state, seat);
    _Alignas(STATE_ALIGNMENT) char seen[variant_state_stride(variant)];
    variant_observe(variant, state, seat, seen);
    return hash_bytes((uint64_t)seat, seen, variant->state_size);
}

bool variant_sees(const struct variant *variant, const void *state, move_t move, int seat)
{
    return !variant_hides(variant) || variant->steps.player(variant->rules, state) == seat ||
           (variant->more->sees && variant->more->sees(variant->rules, state, move, seat));
}

const char *variant_warning(const struct variant *variant)
{
    if (!variant->steps.view || variant->simultaneous)
        return NULL;
    return "it hides something with `view`, but cannot resample. Searches will be misled, since "
           "they take the blanked state for the truth; give it `observe` and `resample` instead";
}

bool variant_failure(const struct variant *variant, const void *state, struct error *error)
{
    error_fail(error, "%s failed without saying why", variant->spec);
    if (variant->steps.failure)
        variant->steps.failure(variant->rules, state, error);
    return false;
}

static bool find_move(const struct variant *variant, const void *state, const char *text,
                      move_t *moves, move_t *out, struct error *error)
{
    const struct game_steps *steps = &variant->steps;
    int count = steps->legal(variant->rules, state, moves);
    move_t parsed = 0;
    bool is_parsed = steps->move_parse && steps->move_parse(variant->rules, state, text, &parsed);
    char name[MOVE_TEXT_SIZE];
    for (int i = 0; i < count; i++) {
        if (!is_parsed)
            steps->move_text(variant->rules, state, moves[i], name);
        if (is_parsed ? moves[i] == parsed : strcasecmp(name, text) == 0) {
            *out = moves[i];
            return true;
        }
    }
    error_set(error, "\"%s\" is not a legal move here; the legal moves are", text);
    for (int i = 0; i < count && i < MOVES_SHOWN; i++) {
        steps->move_text(variant->rules, state, moves[i], name);
        error_append(error, " %s", name);
    }
    return count > MOVES_SHOWN && error_append(error, " and %d more", count - MOVES_SHOWN);
}

bool variant_parse_move(const struct variant *variant, const void *state, const char *text,
                        move_t *out, struct error *error)
{
    int player = variant->steps.player(variant->rules, state);
    if (player == PLAYER_FAILED)
        return variant_failure(variant, state, error);
    if (player == PLAYER_NONE)
        return error_set(error, "\"%s\" comes after the end of the game", text);
    move_t moves[variant->max_moves + MOVE_SLACK];
    return find_move(variant, state, text, moves, out, error);
}

bool variant_apply_text(const struct variant *variant, void *state, const char *moves,
                        struct error *error)
{
    char *copy = memory_text(moves);
    char *rest = NULL;
    bool done = true;
    int number = 1;
    for (char *text = strtok_r(copy, " \t\r\n", &rest); text && done;
         text = strtok_r(NULL, " \t\r\n", &rest), number++) {
        move_t move = 0;
        if (!variant_parse_move(variant, state, text, &move, error))
            done = error_prefix(error, "move %d: ", number);
        else if (variant->steps.apply(variant->rules, state, move) == PLAYER_FAILED)
            done = variant_failure(variant, state, error);
    }
    free(copy);
    return done;
}

void variant_set_grid(struct variant *variant, int width, int height, enum row_order order)
{
    struct site *sites = pool_alloc(&variant->pool, (size_t)width * height, sizeof *sites);
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            struct site *site = &sites[row * width + column];
            site->x = (float)column;
            site->y = (float)(order == ROW_1_AT_TOP ? row : height - 1 - row);
            snprintf(site->name, sizeof site->name, "%c%d", 'a' + column, (uint8_t)(row + 1));
        }
    }
    variant->board = (struct board){.site_count = width * height, .sites = sites};
}
