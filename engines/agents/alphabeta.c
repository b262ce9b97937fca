/* Alpha-beta with iterative deepening. */
#include "engines/agents/negamax.h"

#include <math.h>
#include <stdlib.h>

struct alphabeta_options {
    int depth;
    int64_t nodes;
    double ms;
    bool heuristic, prove;
    int memory;
};

static const struct param alphabeta_params[] = {
    PARAM_INT(struct alphabeta_options, depth, 0, 0, NEGAMAX_MAX_DEPTH,
              "moves to look ahead, chance's aside; 0 for no limit"),
    PARAM_COUNT(struct alphabeta_options, nodes, 0, 0, 1e15,
                "states searched a move; 0 for 10000, or no limit with depth or prove"),
    SEARCH_PARAM_MS(struct alphabeta_options),
    PARAM_BOOL(struct alphabeta_options, heuristic, true,
               "value leaves and order moves by the game's heuristic, if it has one"),
    PARAM_BOOL(struct alphabeta_options, prove, false,
               "ask only whether the game is won, drawn or lost, and search to its end"),
    SEARCH_PARAM_MEMORY(struct alphabeta_options),
};

enum { USUAL_NODES = 10000, DIVE_SHARE = 32 };

struct alphabeta {
    struct negamax search;
    move_t *moves; /* of the root, the best first */
    int64_t node_limit;
};

static bool is_settled(struct search_verdict verdict)
{
    return verdict.final || (abs(verdict.value) > VALUE_ONE && verdict.value > -VALUE_INFINITE);
}

/* Deepening finds a short proof in a long game, but most proofs are cheapest in one search to the
 * end. So that is tried between depths, for some times as long as all before it. What a failed try
 * has proved stays in the table. */
static bool dive(struct alphabeta *alphabeta, const struct turn *turn, int64_t nodes,
                 struct search_verdict *out)
{
    struct negamax *search = &alphabeta->search;
    if (nodes < alphabeta->node_limit - search->nodes)
        search->node_limit = search->nodes + nodes;
    struct search_verdict verdict =
        negamax_search(search, turn, alphabeta->moves, NEGAMAX_MAX_DEPTH, (struct window){-1, 1});
    search->node_limit = alphabeta->node_limit;
    if (search->aborted || !is_settled(verdict))
        return false;
    *out = verdict;
    return true;
}

static struct search_verdict deepen(struct agent *agent, const struct turn *turn, int *reached)
{
    const struct alphabeta_options *options = agent->options;
    struct alphabeta *alphabeta = agent->data;
    struct negamax *search = &alphabeta->search;
    /* A dive finds any win, and in a puzzle a series of those could go round in circles. */
    bool dives = options->prove && options->depth == 0 && agent->variant->players == 2 &&
                 !agent->variant->has_chance;
    int last_depth = options->depth ? options->depth : NEGAMAX_MAX_DEPTH;
    struct search_verdict best = {-VALUE_INFINITE, false};
    int64_t deepening_nodes = 0;
    for (int depth = 1; depth <= last_depth; depth++) {
        /* One move ahead is always searched whole. */
        search->node_limit = depth == 1 ? INT64_MAX : alphabeta->node_limit;
        int64_t nodes_before = search->nodes;
        struct search_verdict verdict =
            negamax_search(search, turn, alphabeta->moves, depth,
                           (struct window){-VALUE_INFINITE, VALUE_INFINITE});
        /* A loss among some of the moves says nothing of the position. */
        if (!search->aborted || verdict.value >= -VALUE_ONE)
            best = verdict;
        *reached = depth - search->aborted;
        if (search->aborted || is_settled(best))
            break;
        deepening_nodes += search->nodes - nodes_before;
        if (dives && depth > 1 && dive(alphabeta, turn, DIVE_SHARE * deepening_nodes, &best))
            break;
    }
    return best;
}

static void alphabeta_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct alphabeta_options *options = agent->options;
    struct alphabeta *alphabeta = agent->data;
    if (!options->prove && search_is_forced(turn, choice))
        return;
    bool usual = options->nodes == 0 && options->depth == 0 && !options->prove;
    alphabeta->node_limit = search_start(turn, usual ? USUAL_NODES : options->nodes, options->ms);
    /* The first of equal moves stays in front, so this breaks ties at random. */
    search_shuffle(turn, alphabeta->moves);
    negamax_start(&alphabeta->search, turn->budget);
    struct search_verdict best = deepen(agent, turn, &choice->depth);
    choice->move = alphabeta->moves[0];
    choice->nodes = alphabeta->search.nodes;
    if (best.value == -VALUE_INFINITE)
        return;
    choice->value = fmax(-1, fmin(1, (double)best.value / VALUE_ONE));
    /* With chance, a final value between the ends is an expectation, and no outcome. */
    bool drawn = best.final && !agent->variant->has_chance;
    choice->proven = search_sees_all(agent->variant) && (drawn || abs(best.value) > VALUE_ONE);
}

static bool alphabeta_open(struct agent *agent, struct error *error)
{
    const struct alphabeta_options *options = agent->options;
    struct alphabeta *alphabeta = pool_alloc(&agent->pool, 1, sizeof *alphabeta);
    alphabeta->moves = variant_new_moves(agent->variant, &agent->pool);
    alphabeta->search.heuristic = options->heuristic && agent->variant->steps.heuristic;
    agent->data = alphabeta;
    agent->unrepeatable = options->ms > 0;
    return negamax_open(&alphabeta->search, agent, options->memory, error);
}

static void alphabeta_close(struct agent *agent)
{
    struct alphabeta *alphabeta = agent->data;
    negamax_close(&alphabeta->search);
}

const struct algorithm alphabeta_algorithm = {
    .about = {.name = "alphabeta",
              .help = "alpha-beta with iterative deepening and a transposition table",
              .revision = 1,
              ABOUT_PARAMS(struct alphabeta_options, alphabeta_params)},
    .open = alphabeta_open,
    .choose = alphabeta_choose,
    .close = alphabeta_close,
};
