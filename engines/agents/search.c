#include "engines/agents/search.h"

enum { MOST_KEYS = 1 << 16, HASHED_KEYS = 1 << 14 };

bool search_reserve(struct arena *arena, int megabytes, struct error *error)
{
    return arena_open(arena, (size_t)megabytes << 20, error) ||
           error_append(error, "; give it a smaller memory");
}

int64_t search_start(const struct turn *turn, int64_t count, double ms)
{
    budget_start(turn->budget, ms);
    return ms > 0 || count == 0 ? INT64_MAX : count;
}

bool search_is_forced(const struct turn *turn, struct choice *choice)
{
    choice->move = turn->moves[0];
    return turn->move_count == 1;
}

bool search_sees_all(const struct variant *variant)
{
    return !variant_hides(variant) && !variant->simultaneous;
}

void search_shuffle(const struct turn *turn, move_t *moves)
{
    for (int i = 0; i < turn->move_count; i++) {
        uint32_t other = rng_below(turn->rng, (uint32_t)i + 1);
        moves[i] = moves[other];
        moves[other] = turn->moves[i];
    }
}

bool search_find_win(const struct variant *variant, const void *state, int player,
                     const move_t *moves, int count, void *scratch, move_t *out)
{
    if (variant->steps.winning_move)
        return variant->steps.winning_move(variant->rules, state, out);
    for (int i = 0; i < count; i++) {
        int next = search_step(variant, state, moves[i], scratch);
        if (search_outcome(variant, scratch, next) == search_sign(player)) {
            *out = moves[i];
            return true;
        }
    }
    return false;
}

uint32_t search_key_count(const struct variant *variant)
{
    if (variant->move_range == 0 || variant->move_range > MOST_KEYS)
        return HASHED_KEYS;
    uint32_t count = 1;
    while (count < variant->move_range)
        count *= 2;
    return count;
}
