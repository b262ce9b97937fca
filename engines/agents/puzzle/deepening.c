/* IDA* (Korf, 1985): depth-first searches under a rising bound on depth plus distance. While memory
 * lasts, a state is expanded only by its shortest known way, once a round. After that, only loops
 * are cut. */
#include "engines/agents/puzzle/puzzle.h"

#include <limits.h>

enum { MOST_DEPTH = 4096 };

/* The memory of one depth. A state and its moves follow. */
struct level {
    _Alignas(STATE_ALIGNMENT) uint64_t hash;
    move_t move; /* the one being tried */
};

struct deepening {
    struct puzzle *puzzle;
    char *levels;
    size_t level_size;
    int level_count;
    uint32_t round;
    int bound, next_bound;
};

static struct level *level_at(const struct deepening *search, int depth)
{
    return (struct level *)(search->levels + (size_t)depth * search->level_size);
}

static void plan_way_to(const struct deepening *search, int depth)
{
    search->puzzle->plan_length = (size_t)depth;
    for (int i = 0; i < depth; i++)
        search->puzzle->plan[i] = level_at(search, i)->move;
}

/* Whether the state at `depth` is reached better in another way. */
static bool is_repeat(struct deepening *search, int depth)
{
    const struct variant *variant = search->puzzle->variant;
    struct level *level = level_at(search, depth);
    level->hash = variant->steps.hash(variant->rules, level + 1);
    /* The commonest repeat is a move taken back, which needs no look at the table. */
    if (depth >= 2 && level_at(search, depth - 2)->hash == level->hash)
        return true;
    struct seen_state *seen = seen_meet(&search->puzzle->seen, level->hash);
    if (!seen) {
        for (int above = 0; above < depth; above++)
            if (level_at(search, above)->hash == level->hash)
                return true;
        return false;
    }
    if (seen->depth < (uint32_t)depth ||
        (seen->depth == (uint32_t)depth && seen->round == search->round))
        return true;
    seen->depth = (uint32_t)depth;
    seen->round = search->round;
    return false;
}

static enum puzzle_end expand(struct deepening *search, int depth)
{
    struct puzzle *puzzle = search->puzzle;
    const struct variant *variant = puzzle->variant;
    if (is_repeat(search, depth))
        return PUZZLE_EXHAUSTED;
    if (depth + 1 >= search->level_count)
        return PUZZLE_CUT_SHORT;
    struct level *level = level_at(search, depth);
    const void *state = level + 1;
    void *child = level_at(search, depth + 1) + 1;
    move_t *moves = (move_t *)((char *)(level + 1) + variant_state_stride(variant));
    int count = variant->steps.legal(variant->rules, state, moves);
    enum puzzle_end end = PUZZLE_EXHAUSTED;
    for (int i = 0; i < count && end == PUZZLE_EXHAUSTED; i++) {
        if (!puzzle_spend(puzzle))
            return PUZZLE_CUT_SHORT;
        level->move = moves[i];
        int player = search_step(variant, state, moves[i], child);
        if (puzzle_is_won(puzzle, child, player)) {
            plan_way_to(search, depth + 1);
            return PUZZLE_SOLVED;
        }
        if (player < PLAYER_CHANCE)
            continue;
        int distance = puzzle_distance(puzzle, child);
        if (puzzle_is_nearest(puzzle, distance, depth + 1))
            plan_way_to(search, depth + 1);
        int length = depth + 1 + distance;
        if (length <= search->bound)
            end = expand(search, depth + 1);
        else if (length < search->next_bound)
            search->next_bound = length;
    }
    return end;
}

enum puzzle_end puzzle_search_deepening(struct puzzle *puzzle)
{
    const struct variant *variant = puzzle->variant;
    size_t moves = ((size_t)variant->max_moves + MOVE_SLACK) * sizeof(move_t);
    struct deepening search = {
        .puzzle = puzzle,
        .level_size =
            sizeof(struct level) + variant_state_stride(variant) + moves + -moves % STATE_ALIGNMENT,
        .next_bound = puzzle_distance(puzzle, puzzle->turn->state),
    };
    size_t fitting = (puzzle->arena.size - puzzle->arena.used) / 2 / search.level_size;
    search.level_count = fitting < MOST_DEPTH ? (int)fitting : MOST_DEPTH;
    search.levels = arena_take(&puzzle->arena, (size_t)search.level_count * search.level_size);
    if (search.level_count == 0)
        return PUZZLE_CUT_SHORT;
    memcpy(level_at(&search, 0) + 1, puzzle->turn->state, variant->state_size);
    enum puzzle_end end = PUZZLE_EXHAUSTED;
    while (end == PUZZLE_EXHAUSTED && search.next_bound != INT_MAX) {
        search.round++;
        search.bound = search.next_bound;
        search.next_bound = INT_MAX;
        end = expand(&search, 0);
    }
    return end;
}
