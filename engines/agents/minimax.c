/* The two minimax agents of S3Games: a tree grows breadth first until the budget ends, and one
 * pass backs its values up. The stochastic one drops moves below the root at random. */
#include "engines/agents/search.h"

#include <math.h>

struct minimax_options {
    int64_t nodes;
    double ms, discount, keep_own, keep_other;
    bool heuristic;
    int memory;
};

#define MINIMAX_PARAMS                                                              \
    PARAM_COUNT(struct minimax_options, nodes, 30000, 1, 1e15,                      \
                "states generated a move, below the root's children"),              \
        SEARCH_PARAM_MS(struct minimax_options),                                    \
        PARAM_REAL(struct minimax_options, discount, 1, 0, 1,                       \
                   "a win or loss d moves ahead is worth this to the power of d"),  \
        PARAM_BOOL(struct minimax_options, heuristic, false,                        \
                   "value unfinished leaves by the game's heuristic instead of 0"), \
        SEARCH_PARAM_MEMORY(struct minimax_options)

static const struct param minimax_params[] = {MINIMAX_PARAMS};

static const struct param stochastic_params[] = {
    MINIMAX_PARAMS,
    PARAM_REAL(struct minimax_options, keep_own, 0.3, 0, 1,
               "chance that one of its own moves below the root is kept"),
    PARAM_REAL(struct minimax_options, keep_other, 0.3, 0, 1,
               "chance that one of the opponent's moves is kept"),
};

/* The tree is an array of these in the order of creation, which is also the queue. */
struct node {
    double value;  /* for the agent */
    double worth;  /* of a win here, after the discount */
    double chance; /* that a parent of chance comes here */
    uint32_t parent;
    int player;
    char state[];
};

struct minimax {
    const struct variant *variant;
    const struct minimax_options *options;
    double keep_own, keep_other;
    struct arena arena;
    size_t node_size;
    uint32_t capacity;
    void *state, *child;
    move_t *moves, *root_moves;

    const struct turn *turn;
    uint32_t count;
    bool failed; /* some step of the game did */
};

static struct node *node_at(const struct minimax *minimax, uint32_t index)
{
    return (struct node *)(minimax->arena.bytes + index * minimax->node_size);
}

/* `minimax->state` is that of `parent`. */
static struct node *add_child(struct minimax *minimax, uint32_t parent, move_t move)
{
    const struct variant *variant = minimax->variant;
    const struct node *above = node_at(minimax, parent);
    struct node *node = node_at(minimax, minimax->count++);
    node->parent = parent;
    node->player = search_step(variant, minimax->state, move, minimax->child);
    node->worth = above->worth * (above->player == PLAYER_CHANCE ? 1 : minimax->options->discount);
    double value = 0;
    if (node->player >= PLAYER_CHANCE) {
        memcpy(node->state, minimax->child, variant->state_size);
        if (minimax->options->heuristic)
            value = variant->steps.heuristic(variant->rules, minimax->child);
    } else {
        value = node->worth * search_outcome(variant, minimax->child, node->player);
        minimax->failed |= node->player == PLAYER_FAILED;
    }
    node->value = search_sign(minimax->turn->player) * value;
    return node;
}

static void expand_chance(struct minimax *minimax, uint32_t index, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += search_weight(minimax->variant, minimax->state, minimax->moves[i]);
    for (int i = 0; i < count; i++)
        add_child(minimax, index, minimax->moves[i])->chance =
            search_weight(minimax->variant, minimax->state, minimax->moves[i]) / total;
}

/* Leaves the node with the value that backing up starts from. False at the memory cap. */
static bool expand(struct minimax *minimax, uint32_t index)
{
    const struct variant *variant = minimax->variant;
    struct node *node = node_at(minimax, index);
    memcpy(minimax->state, node->state, variant->state_size);
    int count = variant->steps.legal(variant->rules, minimax->state, minimax->moves);
    if ((uint32_t)count > minimax->capacity - minimax->count)
        return false;
    node->value = 0;
    if (node->player == PLAYER_CHANCE) {
        expand_chance(minimax, index, count);
        return true;
    }
    bool own = node->player == minimax->turn->player;
    double keep = own ? minimax->keep_own : minimax->keep_other;
    for (int i = 0; i < count; i++) {
        if (keep < 1 && rng_unit(minimax->turn->rng) >= keep)
            continue;
        add_child(minimax, index, minimax->moves[i]);
        node->value = own ? -INFINITY : INFINITY;
    }
    return true;
}

/* True if no leaf was left to expand. */
static bool grow(struct minimax *minimax, int64_t limit)
{
    const struct turn *turn = minimax->turn;
    /* The last level is cut short, so a fixed order would always search the same moves deeper. */
    search_shuffle(turn, minimax->root_moves);
    *node_at(minimax, 0) = (struct node){.worth = 1, .player = turn->player};
    minimax->count = 1;
    memcpy(minimax->state, turn->state, minimax->variant->state_size);
    for (int i = 0; i < turn->move_count; i++)
        add_child(minimax, 0, minimax->root_moves[i]);
    uint32_t first_counted = minimax->count;
    for (uint32_t next = 1; next < minimax->count; next++) {
        if (node_at(minimax, next)->player < PLAYER_CHANCE)
            continue;
        bool in_time = budget_spend(turn->budget, 1);
        bool spent = !in_time || minimax->count - first_counted >= limit;
        if (turn->budget->stopped || (spent && next >= first_counted) || !expand(minimax, next))
            return false;
    }
    return true;
}

static void back_up(struct minimax *minimax)
{
    const struct turn *turn = minimax->turn;
    for (uint32_t index = minimax->count - 1; index > (uint32_t)turn->move_count; index--) {
        const struct node *node = node_at(minimax, index);
        struct node *parent = node_at(minimax, node->parent);
        if (parent->player == PLAYER_CHANCE)
            parent->value += node->chance * node->value;
        else if (parent->player == turn->player)
            parent->value = node->value > parent->value ? node->value : parent->value;
        else
            parent->value = node->value < parent->value ? node->value : parent->value;
    }
}

static bool can_prove(const struct minimax *minimax)
{
    return minimax->keep_own == 1 && minimax->keep_other == 1 && minimax->options->discount == 1 &&
           !minimax->failed && !minimax->variant->has_chance && search_sees_all(minimax->variant);
}

static void minimax_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    struct minimax *minimax = agent->data;
    if (search_is_forced(turn, choice))
        return;
    minimax->turn = turn;
    minimax->failed = false;
    bool whole = grow(minimax, search_start(turn, minimax->options->nodes, minimax->options->ms));
    back_up(minimax);
    struct best best = {0};
    for (int i = 0; i < turn->move_count; i++)
        best_offer(&best, node_at(minimax, (uint32_t)i + 1)->value, i, turn->rng);
    choice->move = minimax->root_moves[best.index];
    choice->value = fmax(-1, fmin(1, best.value));
    choice->proven = can_prove(minimax) && (whole || fabs(best.value) == 1);
    choice->nodes = minimax->count - 1 - turn->move_count;
}

static bool open_keeping(struct agent *agent, double keep_own, double keep_other,
                         struct error *error)
{
    const struct variant *variant = agent->variant;
    const struct minimax_options *options = agent->options;
    size_t node_size = sizeof(struct node) + (variant->state_size + 7) / 8 * 8;
    size_t capacity = ((size_t)options->memory << 20) / node_size;
    if (options->heuristic && !variant->steps.heuristic)
        return error_set(error, "this game has no heuristic; leave out heuristic=true");
    if (capacity <= (size_t)variant->max_moves)
        return error_set(error, "the root's moves alone do not fit; give it a larger memory");
    struct minimax *minimax = pool_alloc(&agent->pool, 1, sizeof *minimax);
    *minimax = (struct minimax){
        .variant = variant,
        .options = options,
        .keep_own = keep_own,
        .keep_other = keep_other,
        .node_size = node_size,
        .capacity = (uint32_t)capacity,
        .state = variant_new_state(variant, &agent->pool),
        .child = variant_new_state(variant, &agent->pool),
        .moves = variant_new_moves(variant, &agent->pool),
        .root_moves = variant_new_moves(variant, &agent->pool),
    };
    agent->data = minimax;
    agent->unrepeatable = options->ms > 0;
    return search_reserve(&minimax->arena, options->memory, error);
}

static bool minimax_open(struct agent *agent, struct error *error)
{
    return open_keeping(agent, 1, 1, error);
}

static bool stochastic_open(struct agent *agent, struct error *error)
{
    const struct minimax_options *options = agent->options;
    return open_keeping(agent, options->keep_own, options->keep_other, error);
}

static void minimax_close(struct agent *agent)
{
    struct minimax *minimax = agent->data;
    arena_close(&minimax->arena);
}

const struct algorithm minimax_algorithm = {
    .about = {.name = "minimax",
              .help = "breadth-first minimax without pruning",
              .revision = 1,
              ABOUT_PARAMS(struct minimax_options, minimax_params)},
    .open = minimax_open,
    .choose = minimax_choose,
    .close = minimax_close,
};

const struct algorithm minimax_stochastic_algorithm = {
    .about = {.name = "minimax_stochastic",
              .help = "minimax that drops moves below the root at random",
              .revision = 1,
              ABOUT_PARAMS(struct minimax_options, stochastic_params)},
    .open = stochastic_open,
    .choose = minimax_choose,
    .close = minimax_close,
};
