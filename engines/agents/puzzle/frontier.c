/* Breadth-first search, depth-first search and A*. They differ only in which waiting state is
 * expanded next: the newest of the lowest rank, where the rank is the depth, nothing, or the depth
 * plus the distance. */
#include "engines/agents/puzzle/puzzle.h"

enum { RANK_COUNT = 1 << 13 };

/* Its state follows it. */
struct node {
    const struct node *parent;
    struct node *older; /* of the same rank */
    move_t move;
    uint32_t depth;
};

struct frontier {
    struct puzzle *puzzle;
    struct node **newest; /* by rank; those from `rank_end` on are unset */
    int lowest_rank, rank_end;
    const struct node *nearest;
};

static void push(struct frontier *frontier, struct node *node, int distance)
{
    enum puzzle_method method = frontier->puzzle->method;
    int64_t rank = method == PUZZLE_DFS ? 0 : node->depth;
    rank += method == PUZZLE_ASTAR ? distance : 0;
    rank = rank < RANK_COUNT ? rank : RANK_COUNT - 1;
    while (frontier->rank_end <= rank)
        frontier->newest[frontier->rank_end++] = NULL;
    node->older = frontier->newest[rank];
    frontier->newest[rank] = node;
    if (rank < frontier->lowest_rank)
        frontier->lowest_rank = (int)rank;
}

static const struct node *pop(struct frontier *frontier)
{
    for (; frontier->lowest_rank < frontier->rank_end; frontier->lowest_rank++) {
        struct node *node = frontier->newest[frontier->lowest_rank];
        if (node) {
            frontier->newest[frontier->lowest_rank] = node->older;
            return node;
        }
    }
    return NULL;
}

static void plan_way_to(struct puzzle *puzzle, const struct node *node)
{
    puzzle->plan_length = node ? node->depth : 0;
    for (; node && node->parent; node = node->parent)
        puzzle->plan[node->depth - 1] = node->move;
}

/* Queues `puzzle->child` unless it is known. Only A* can meet a state again by a shorter way that
 * matters. False at the memory cap. */
static bool add(struct frontier *frontier, struct node way)
{
    struct puzzle *puzzle = frontier->puzzle;
    const struct variant *variant = puzzle->variant;
    struct seen_state *seen =
        seen_meet(&puzzle->seen, variant->steps.hash(variant->rules, puzzle->child));
    if (!seen)
        return false;
    if (seen->depth <= way.depth || (seen->depth != UINT32_MAX && puzzle->method != PUZZLE_ASTAR))
        return true;
    seen->depth = way.depth;
    struct node *node = arena_take(&puzzle->arena, sizeof *node + variant->state_size);
    if (!node)
        return false;
    *node = way;
    memcpy(node + 1, puzzle->child, variant->state_size);
    int distance = puzzle->method == PUZZLE_ASTAR ? puzzle_distance(puzzle, puzzle->child) : 1;
    if (way.parent && puzzle_is_nearest(puzzle, distance, (int)way.depth))
        frontier->nearest = node;
    push(frontier, node, distance);
    return true;
}

/* A win is taken when it is generated. For A* that is still a shortest one, since its parent's
 * distance was at least 1. */
static enum puzzle_end expand(struct frontier *frontier, const struct node *node)
{
    struct puzzle *puzzle = frontier->puzzle;
    const struct variant *variant = puzzle->variant;
    memcpy(puzzle->state, node + 1, variant->state_size);
    int count = variant->steps.legal(variant->rules, puzzle->state, puzzle->moves);
    for (int i = 0; i < count; i++) {
        if (!puzzle_spend(puzzle))
            return PUZZLE_CUT_SHORT;
        struct node way = {.parent = node, .move = puzzle->moves[i], .depth = node->depth + 1};
        int player = search_step(variant, puzzle->state, way.move, puzzle->child);
        if (puzzle_is_won(puzzle, puzzle->child, player)) {
            plan_way_to(puzzle, &way);
            return PUZZLE_SOLVED;
        }
        if (player >= PLAYER_CHANCE && !add(frontier, way))
            return PUZZLE_CUT_SHORT;
    }
    return PUZZLE_EXHAUSTED;
}

enum puzzle_end puzzle_search_frontier(struct puzzle *puzzle)
{
    struct frontier frontier = {
        .puzzle = puzzle,
        .newest = arena_take(&puzzle->arena, RANK_COUNT * sizeof *frontier.newest),
    };
    memcpy(puzzle->child, puzzle->turn->state, puzzle->variant->state_size);
    if (!frontier.newest || !add(&frontier, (struct node){0}))
        return PUZZLE_CUT_SHORT;
    enum puzzle_end end = PUZZLE_EXHAUSTED;
    for (const struct node *node; end == PUZZLE_EXHAUSTED && (node = pop(&frontier));)
        end = expand(&frontier, node);
    if (end == PUZZLE_CUT_SHORT)
        plan_way_to(puzzle, frontier.nearest);
    return end;
}
