#include "engines/check/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void *guarded_alloc(struct pool *pool, size_t size)
{
    char *memory = pool_alloc(pool, 1, size + GUARD_SIZE);
    memset(memory + size, GUARD_BYTE, GUARD_SIZE);
    return memory;
}

bool guard_is_whole(const void *memory, size_t size)
{
    const uint8_t *guard = (const uint8_t *)memory + size;
    return guard[0] == GUARD_BYTE && memcmp(guard, guard + 1, GUARD_SIZE - 1) == 0;
}

static size_t moves_size(const struct variant *variant)
{
    return ((size_t)variant->max_moves + MOVE_SLACK) * sizeof(move_t);
}

void probe_open(struct probe *probe, const struct variant *variant, struct pool *pool,
                struct error *error)
{
    *probe = (struct probe){
        .variant = variant,
        .steps = &variant->steps,
        .rules = variant->rules,
        .error = error,
        .state = guarded_alloc(pool, variant->state_size),
        .next = guarded_alloc(pool, variant->state_size),
        .seen = guarded_alloc(pool, variant->state_size),
        .other_seen = guarded_alloc(pool, variant->state_size),
        .sample_moves = guarded_alloc(pool, moves_size(variant)),
        .moves = guarded_alloc(pool, moves_size(variant)),
        .other_moves = guarded_alloc(pool, moves_size(variant)),
        .texts = pool_alloc(pool, (size_t)variant->max_moves + 1, MOVE_TEXT_SIZE),
        .pieces = guarded_alloc(pool, variant->board.site_count * sizeof(struct piece)),
    };
}

int moves_find(const move_t *moves, int count, move_t move)
{
    for (int i = 0; i < count; i++)
        if (moves[i] == move)
            return i;
    return -1;
}

static bool check_payoffs(const struct probe *probe, const void *state)
{
    const struct variant *variant = probe->variant;
    struct payoff_range range = variant->payoff_range;
    double payoffs[MAX_SEATS];
    for (int seat = 0; seat < MAX_SEATS; seat++)
        payoffs[seat] = NAN;
    variant_payoffs(variant, state, payoffs);
    for (int seat = 0; seat < variant->players; seat++)
        if (!(payoffs[seat] >= range.least && payoffs[seat] <= range.most))
            return error_set(probe->error,
                             "`payoffs` gives seat %d %g, but `payoff_range` is from %g to %g",
                             seat, payoffs[seat], range.least, range.most);
    return true;
}

static bool check_player(const struct probe *probe, const void *state, int player)
{
    if (player == PLAYER_FAILED)
        return variant_failure(probe->variant, state, probe->error);
    if (player < PLAYER_FAILED || player >= probe->variant->players)
        return error_set(probe->error, "`player` gives %d, but `players` is %d", player,
                         probe->variant->players);
    if (player == PLAYER_CHANCE && !probe->variant->has_chance)
        return error_set(probe->error, "chance is to move, but `has_chance` is false");
    if (player == PLAYER_NONE && probe->variant->more->payoffs)
        return check_payoffs(probe, state);
    int outcome = player == PLAYER_NONE ? probe->steps->outcome(probe->rules, state) : 0;
    return abs(outcome) <= 1 ||
           error_set(probe->error, "`outcome` gives %d, not 1, 0 or -1", outcome);
}

bool probe_try(struct probe *probe, move_t move, int *player)
{
    memcpy(probe->next, probe->state, probe->variant->state_size);
    int returned = probe->steps->apply(probe->rules, probe->next, move);
    *player = probe->steps->player(probe->rules, probe->next);
    if (!guard_is_whole(probe->next, probe->variant->state_size))
        error_set(probe->error, "`apply` writes past `state_size`");
    else if (returned != *player)
        error_set(probe->error, "`apply` returns %d, but `player` then gives %d", returned,
                  *player);
    else if (check_player(probe, probe->next, *player))
        return true;
    else if (strstr(probe->error->message, ", after the moves "))
        return false;
    char text[MOVE_TEXT_SIZE];
    probe->steps->move_text(probe->rules, probe->state, move, text);
    return error_append(probe->error, ", for the move %.*s", MOVE_TEXT_SIZE, text);
}

static int compare_moves(const void *first, const void *second)
{
    move_t a = *(const move_t *)first;
    move_t b = *(const move_t *)second;
    return (a > b) - (a < b);
}

static bool read_moves(struct probe *probe)
{
    const struct variant *variant = probe->variant;
    int count = probe->move_count = probe->steps->legal(probe->rules, probe->state, probe->moves);
    if (count < 1 || count > variant->max_moves)
        return error_set(probe->error, "`legal` gives %d moves, not from 1 to `max_moves` (%d)",
                         count, variant->max_moves);
    if (!guard_is_whole(probe->moves, moves_size(variant)))
        return error_set(probe->error, "`legal` writes past `max_moves` + MOVE_SLACK");

    move_t *again = probe->other_moves;
    memcpy(probe->next, probe->state, variant->state_size);
    if (probe->steps->legal(probe->rules, probe->next, again) != count ||
        memcmp(again, probe->moves, count * sizeof *again) != 0)
        return error_set(probe->error, "`legal` gives another list for a copy of the state");

    qsort(again, count, sizeof *again, compare_moves);
    for (int i = 1; i < count; i++)
        if (again[i] == again[i - 1])
            return error_set(probe->error, "`legal` lists the move %u twice", again[i]);
    if (probe->player >= 0 && variant->move_range && again[count - 1] >= variant->move_range)
        return error_set(probe->error, "the move %u is not below `move_range` (%u)",
                         again[count - 1], variant->move_range);
    return true;
}

bool probe_read(struct probe *probe)
{
    probe->player = probe->steps->player(probe->rules, probe->state);
    probe->move_count = 0;
    return check_player(probe, probe->state, probe->player) &&
           (probe->player == PLAYER_NONE || read_moves(probe));
}
