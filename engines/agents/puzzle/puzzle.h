/* What the searches for one player share. Each leaves a plan: the way to a win or, if it found
 * none, to the state that seemed nearest to one. The agent searches again when the plan is over. */
#ifndef MARATHON_ENGINES_AGENTS_PUZZLE_PUZZLE_H
#define MARATHON_ENGINES_AGENTS_PUZZLE_PUZZLE_H

#include "engines/agents/puzzle/seen.h"
#include "engines/agents/search.h"

enum puzzle_method { PUZZLE_BFS, PUZZLE_DFS, PUZZLE_ASTAR, PUZZLE_IDASTAR };

enum puzzle_end {
    PUZZLE_CUT_SHORT, /* by the budget or the memory */
    PUZZLE_SOLVED,
    PUZZLE_EXHAUSTED,
};

struct puzzle {
    const struct variant *variant;
    enum puzzle_method method;
    struct arena arena;
    void *state, *child;
    move_t *moves;

    /* The search in progress. */
    const struct turn *turn;
    struct seen seen;
    int64_t nodes, node_limit;
    bool met_loss, met_draw, met_failure, met_chance;
    int nearest_distance, nearest_depth;

    move_t *plan;
    size_t plan_length, plan_next;
    enum puzzle_end plan_end;
    void *expected; /* the state in which the plan's next move is due */
};

/* These fill in the plan. They take chance's moves as if they could choose them. */
enum puzzle_end puzzle_search_frontier(struct puzzle *puzzle);
enum puzzle_end puzzle_search_deepening(struct puzzle *puzzle);

/* Counts a node. False once the search must end. */
static inline bool puzzle_spend(struct puzzle *puzzle)
{
    return budget_spend(puzzle->turn->budget, 1) && puzzle->nodes < puzzle->node_limit &&
           ++puzzle->nodes;
}

/* Notes what kind of state a move led to, given its next `player`. True if it is a win. */
static inline bool puzzle_is_won(struct puzzle *puzzle, const void *state, int player)
{
    if (player == 0)
        return false;
    int outcome = search_outcome(puzzle->variant, state, player);
    puzzle->met_chance |= player == PLAYER_CHANCE;
    puzzle->met_failure |= player == PLAYER_FAILED;
    puzzle->met_loss |= outcome < 0;
    puzzle->met_draw |= player == PLAYER_NONE && outcome == 0;
    return outcome > 0;
}

/* Of a running game, so at least 1. */
static inline int puzzle_distance(const struct puzzle *puzzle, const void *state)
{
    const struct variant *variant = puzzle->variant;
    int distance = variant->steps.distance ? variant->steps.distance(variant->rules, state) : 0;
    return distance > 1 ? distance : 1;
}

/* Whether a state is the nearest to a win so far, or as near and further on. */
static inline bool puzzle_is_nearest(struct puzzle *puzzle, int distance, int depth)
{
    if (distance > puzzle->nearest_distance ||
        (distance == puzzle->nearest_distance && depth <= puzzle->nearest_depth))
        return false;
    puzzle->nearest_distance = distance;
    puzzle->nearest_depth = depth;
    return true;
}

#endif
