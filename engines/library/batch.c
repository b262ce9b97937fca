#include "engines/api/playout.h"
#include "engines/library/handle.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_CHANCE_RUN = 1 << 20 };

struct marathon_batch {
    struct marathon_game *game;
    int count, max_plies;
    size_t stride, room; /* of a state in bytes, and of its moves */
    struct rng rng;
    bool has_failed;

    /* A row for each state. */
    char *states;
    move_t *moves; /* listed row after row, so `legal` scribbles only on rows still to come */
    struct batch_row {
        int player, plies, move_count;
    } * rows;
    int32_t *numbers; /* the same memory as `moves`, where those are their own numbers */
    move_t *chosen;
};

static bool is_usable(const struct marathon_batch *batch)
{
    return library_is_open(batch->game) &&
           (!batch->has_failed || error_set(library_error(), "a step of this batch has failed"));
}

static void *state_at(const struct marathon_batch *batch, int row)
{
    return batch->states + (size_t)row * batch->stride;
}

static int let_chance_move(struct marathon_batch *batch, int row, int player)
{
    const struct variant *variant = batch->game->variant;
    void *state = state_at(batch, row);
    move_t *moves = batch->moves + (size_t)row * batch->room;
    for (int run = 0; player == PLAYER_CHANCE && run < LONGEST_CHANCE_RUN; run++) {
        int count = variant->steps.legal(variant->rules, state, moves);
        move_t move =
            playout_draw(variant->steps.weight, variant->rules, state, moves, count, &batch->rng);
        player = variant->steps.apply(variant->rules, state, move);
    }
    return player;
}

static int start_row(struct marathon_batch *batch, int row)
{
    const struct variant *variant = batch->game->variant;
    variant->steps.start(variant->rules, state_at(batch, row));
    batch->rows[row].plies = 0;
    return let_chance_move(batch, row, variant->steps.player(variant->rules, state_at(batch, row)));
}

static bool fail_row(struct marathon_batch *batch, int row, int player)
{
    batch->has_failed = true;
    if (player != PLAYER_FAILED)
        return error_fail(library_error(), "no seat's turn came in this game");
    variant_failure(batch->game->variant, state_at(batch, row), library_error());
    library_error()->bad_input = false;
    return false;
}

static inline bool settle_row(struct marathon_batch *batch, int row, int player)
{
    if (player < 0)
        return fail_row(batch, row, player);
    const struct variant *variant = batch->game->variant;
    size_t first = (size_t)row * batch->room;
    int count = variant->steps.legal(variant->rules, state_at(batch, row), batch->moves + first);
    batch->rows[row].player = player;
    batch->rows[row].move_count = count;
    if ((void *)batch->numbers != batch->moves)
        encoding_number_moves(&batch->game->encoding, state_at(batch, row), batch->moves + first,
                              count, batch->numbers + first);
    return true;
}

void marathon_batch_free(struct marathon_batch *batch)
{
    if ((void *)batch->numbers != batch->moves)
        free(batch->numbers);
    free(batch->moves);
    free(batch->states);
    free(batch->rows);
    free(batch->chosen);
    free(batch);
}

struct marathon_batch *marathon_batch_open(struct marathon_game *game, int count, int max_plies)
{
    if (!library_is_open(game))
        return NULL;
    const struct variant *variant = game->variant;
    size_t rows = (size_t)count;
    struct marathon_batch *batch = memory_alloc(1, sizeof *batch);
    *batch = (struct marathon_batch){game,
                                     count,
                                     max_plies,
                                     variant_state_stride(variant),
                                     (size_t)variant->max_moves,
                                     rng_seeded(rng_next(&game->rng))};
    bool are_own_numbers = library_encoding(game)->move_numbers == (int)variant->move_range &&
                           !variant->more->move_number;
    batch->states = aligned_alloc(STATE_ALIGNMENT, rows * batch->stride);
    batch->moves = calloc(rows * batch->room + MOVE_SLACK, sizeof *batch->moves);
    batch->numbers =
        are_own_numbers ? (void *)batch->moves : calloc(rows * batch->room, sizeof *batch->numbers);
    batch->rows = calloc(rows, sizeof *batch->rows);
    batch->chosen = calloc(rows, sizeof *batch->chosen);
    bool is_ready = batch->states && batch->moves && batch->numbers && batch->rows && batch->chosen;
    if (!is_ready)
        error_set(library_error(), "there is no memory for %d states", count);
    for (int row = 0; is_ready && row < count; row++)
        is_ready = settle_row(batch, row, start_row(batch, row));
    if (is_ready)
        return batch;
    marathon_batch_free(batch);
    return NULL;
}

int marathon_batch_players(struct marathon_batch *batch, int8_t *out)
{
    if (!is_usable(batch))
        return -1;
    for (int row = 0; row < batch->count; row++)
        out[row] = (int8_t)batch->rows[row].player;
    return 0;
}

int marathon_batch_legal(struct marathon_batch *batch, bool *out)
{
    if (!is_usable(batch))
        return -1;
    size_t width = (size_t)batch->game->encoding.move_numbers;
    const int32_t *numbers = batch->numbers;
    size_t room = batch->room;
    for (int row = 0; row < batch->count; row++, out += width, numbers += room)
        for (int i = 0, count = batch->rows[row].move_count; i < count; i++)
            if ((size_t)numbers[i] < width) /* a plugin gives its own */
                out[numbers[i]] = true;
    return 0;
}

int marathon_batch_tensors(struct marathon_batch *batch, float *out)
{
    if (!is_usable(batch))
        return -1;
    struct encoding *encoding = &batch->game->encoding;
    for (int row = 0; row < batch->count; row++, out += encoding->size)
        encoding_tensor(encoding, state_at(batch, row), batch->rows[row].player, out);
    return 0;
}

int marathon_batch_draw(struct marathon_batch *batch, int64_t *numbers)
{
    if (!is_usable(batch))
        return -1;
    struct rng rng = batch->rng;
    for (int row = 0; row < batch->count; row++)
        numbers[row] = batch->numbers[(size_t)row * batch->room +
                                      rng_below(&rng, (uint32_t)batch->rows[row].move_count)];
    batch->rng = rng;
    return 0;
}

int marathon_batch_state(struct marathon_batch *batch, int row, struct marathon_state *out)
{
    return is_usable(batch) ? marathon_state_load(batch->game, state_at(batch, row), out) : -1;
}

static bool find_moves(struct marathon_batch *batch, const int64_t *numbers)
{
    for (int row = 0; row < batch->count; row++) {
        size_t first = (size_t)row * batch->room;
        const int32_t *legal = batch->numbers + first;
        int64_t wanted = numbers[row];
        int count = batch->rows[row].move_count;
        /* While no earlier move is missing, as in most of Connect Four, a number is its place. */
        int found = wanted >= 0 && wanted < count && legal[wanted] == wanted ? (int)wanted : -1;
        for (int i = found < 0 ? 0 : count; i < count; i++)
            found = legal[i] == wanted ? i : found;
        if (found < 0)
            return error_set(library_error(), "move number %" PRId64 " is not legal in state %d",
                             wanted, row);
        batch->chosen[row] = batch->moves[first + (size_t)found];
    }
    return true;
}

static void take_payoffs(const struct marathon_batch *batch, int row, int player, float *out)
{
    const struct variant *variant = batch->game->variant;
    double payoffs[MAX_SEATS] = {0};
    if (player == PLAYER_NONE)
        variant_payoffs(variant, state_at(batch, row), payoffs);
    for (int seat = 0; seat < variant->players; seat++)
        out[(size_t)row * (size_t)variant->players + (size_t)seat] =
            (float)(player == PLAYER_NONE ? payoffs[seat] : variant->payoff_range.even);
}

int marathon_batch_step(struct marathon_batch *batch, const int64_t *numbers, float *payoffs,
                        bool *ended)
{
    if (!is_usable(batch) || !find_moves(batch, numbers))
        return -1;
    const struct variant *variant = batch->game->variant;
    for (int row = 0; row < batch->count; row++) {
        int player = variant->steps.apply(variant->rules, state_at(batch, row), batch->chosen[row]);
        if (player == PLAYER_CHANCE)
            player = let_chance_move(batch, row, player);
        if (player == PLAYER_NONE ||
            (++batch->rows[row].plies >= batch->max_plies && player >= 0)) {
            take_payoffs(batch, row, player, payoffs);
            ended[row] = true;
            player = start_row(batch, row);
        }
        if (!settle_row(batch, row, player))
            return -1;
    }
    return 0;
}
