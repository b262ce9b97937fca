#include "engines/agents/puct/search.h"

#include "base/maths.h"
#include "engines/agents/gamma.h"
#include "engines/play/light_playout.h"

#include <math.h>

struct puct_edge {
    move_t move;
    int32_t number, visits; /* the visits that wait for a value are among them */
    float prior;
    double sum; /* of values, for the player who makes the move */
    struct puct_node *child;
};

struct puct_node {
    struct puct_node *parent;
    struct puct_edge *edge; /* the parent's, which leads here */
    int32_t player, count, visits;
    bool is_waiting;
    struct puct_edge edges[];
};

size_t puct_node_size(const struct variant *variant)
{
    return sizeof(struct puct_node) + (size_t)variant->max_moves * sizeof(struct puct_edge);
}

void puct_prepare(struct puct_search *search, struct pool *pool)
{
    const struct variant *variant = search->variant;
    struct encoding *encoding = &search->encoding;
    size_t most = (size_t)search->terms.batch;
    search->state = variant_new_state(variant, pool);
    search->moves = variant_new_moves(variant, pool);
    search->numbers = pool_alloc(pool, (size_t)variant->max_moves, sizeof *search->numbers);
    search->visits = pool_alloc(pool, (size_t)variant->max_moves, sizeof *search->visits);
    search->leaves = pool_alloc(pool, most, sizeof(struct puct_node *));
    search->batch = (struct puct_batch){.capacity = search->terms.batch,
                                        .values = pool_alloc(pool, most, sizeof(float))};
    if (!search->evaluator.evaluate)
        return;
    encoding_open(encoding, variant, pool);
    struct puct_batch *batch = &search->batch;
    for (int axis = 0; axis < 3; axis++)
        batch->shape[axis] = encoding->shape[axis];
    batch->move_numbers = encoding->move_numbers;
    batch->observations = pool_alloc(pool, most * encoding->size, sizeof(float));
    batch->legal = pool_alloc(pool, most * (size_t)batch->move_numbers, sizeof(bool));
    batch->priors = pool_alloc(pool, most * (size_t)batch->move_numbers, sizeof(float));
}

/* For the moves of `search->state`. The arena must have room. */
static struct puct_node *add_node(struct puct_search *search, int player)
{
    const struct variant *variant = search->variant;
    int count = variant->steps.legal(variant->rules, search->state, search->moves);
    struct puct_node *node =
        arena_take(&search->arena, sizeof *node + (size_t)count * sizeof(struct puct_edge));
    *node = (struct puct_node){.player = player, .count = count};
    for (int i = 0; i < count; i++)
        node->edges[i] = (struct puct_edge){.move = search->moves[i]};
    search->nodes++;
    return node;
}

/* Puts the newest node in the batch. */
static void enqueue(struct puct_search *search, struct puct_node *leaf)
{
    struct puct_batch *batch = &search->batch;
    size_t row = (size_t)batch->count++;
    search->leaves[row] = leaf;
    leaf->is_waiting = true;
    if (!search->evaluator.evaluate) {
        batch->values[row] =
            (float)(search_sign(leaf->player) *
                    light_playout_one(search->variant, search->state, search->rng));
        return;
    }
    struct encoding *encoding = &search->encoding;
    encoding_tensor(encoding, search->state, leaf->player,
                    batch->observations + row * encoding->size);
    encoding_number_moves(encoding, search->state, search->moves, leaf->count, search->numbers);
    bool *legal = batch->legal + row * (size_t)batch->move_numbers;
    memset(legal, 0, (size_t)batch->move_numbers);
    for (int i = 0; i < leaf->count; i++) {
        leaf->edges[i].number = search->numbers[i];
        legal[search->numbers[i]] = true;
    }
}

static struct puct_edge *select_edge(const struct puct_search *search, struct puct_node *node)
{
    float exploration = (float)search->terms.c * sqrtf((float)node->visits + 1);
    struct puct_edge *best = node->edges;
    float most = -INFINITY;
    for (struct puct_edge *edge = node->edges; edge < node->edges + node->count; edge++) {
        float mean = (float)edge->sum / (float)(edge->visits + (edge->visits == 0));
        float bound = mean + exploration * edge->prior / (float)(edge->visits + 1);
        best = bound > most ? edge : best;
        most = bound > most ? bound : most;
    }
    return best;
}

static struct puct_edge *draw_edge(struct puct_search *search, struct puct_node *node)
{
    const struct variant *variant = search->variant;
    for (int i = 0; i < node->count; i++)
        search->moves[i] = node->edges[i].move;
    move_t move = playout_draw(variant->steps.weight, variant->rules, search->state, search->moves,
                               node->count, search->rng);
    struct puct_edge *edge = node->edges;
    while (edge->move != move)
        edge++;
    return edge;
}

/* On the way from `edge` of `node` up to the root, turns each waiting loss into `value`, which is
 * for player 0. */
static void back_up(struct puct_node *node, struct puct_edge *edge, double value)
{
    for (; node; edge = node->edge, node = node->parent)
        edge->sum += 1 + search_sign(node->player) * value;
}

/* Takes the visits of that way back. */
static void retreat(struct puct_node *node, struct puct_edge *edge)
{
    for (; node; edge = node->edge, node = node->parent) {
        edge->sum += 1;
        edge->visits--;
        node->visits--;
    }
}

static bool is_full(const struct puct_search *search)
{
    return search->arena.size - search->arena.used < puct_node_size(search->variant);
}

/* Goes down to a new leaf, or to the game's end. False, with nothing counted, if it meets a leaf
 * that is waiting, or if the memory is full. */
static bool simulate(struct puct_search *search, const struct turn *turn)
{
    const struct variant *variant = search->variant;
    memcpy(search->state, turn->state, variant->state_size);
    for (struct puct_node *node = search->root;;) {
        struct puct_edge *edge =
            node->player == PLAYER_CHANCE ? draw_edge(search, node) : select_edge(search, node);
        node->visits++;
        edge->visits++;
        edge->sum -= 1;
        int player = variant->steps.apply(variant->rules, search->state, edge->move);
        if (player < PLAYER_CHANCE) {
            back_up(node, edge, search_outcome(variant, search->state, player));
            return true;
        }
        if (edge->child ? edge->child->is_waiting : is_full(search)) {
            retreat(node, edge);
            return false;
        }
        if (!edge->child) {
            edge->child = add_node(search, player);
            edge->child->parent = node;
            edge->child->edge = edge;
            if (player != PLAYER_CHANCE) {
                enqueue(search, edge->child);
                return true;
            }
        }
        node = edge->child;
    }
}

/* Scales the priors of the legal moves to a sum of 1. `priors` is NULL for even ones. */
static bool take_priors(struct puct_node *leaf, const float *priors, struct error *error)
{
    double total = 0;
    for (int i = 0; priors && i < leaf->count; i++) {
        float prior = priors[leaf->edges[i].number];
        if (!(prior >= 0) || isinf(prior))
            return error_set(
                error, "the evaluator gave a prior of %g; give probabilities, not logits", prior);
        total += prior;
    }
    bool are_even = !priors || total == 0;
    double scale = 1 / (are_even ? leaf->count : total);
    for (int i = 0; i < leaf->count; i++)
        leaf->edges[i].prior = (float)(are_even ? scale : priors[leaf->edges[i].number] * scale);
    return true;
}

/* Empties the batch, or says how the agent forfeits. */
static enum trial_end evaluate(struct puct_search *search)
{
    struct puct_batch *batch = &search->batch;
    struct puct_evaluator evaluator = search->evaluator;
    if (batch->count && evaluator.evaluate &&
        !evaluator.evaluate(evaluator.context, batch, &search->error))
        return END_CRASH;
    for (size_t row = 0; row < (size_t)batch->count; row++) {
        struct puct_node *leaf = search->leaves[row];
        float value = batch->values[row];
        if (!(fabsf(value) <= 1)) {
            error_set(&search->error, "the evaluator gave a value of %g, not one from -1 to 1",
                      value);
            return END_PROTOCOL;
        }
        if (!take_priors(leaf,
                         batch->priors ? batch->priors + row * (size_t)batch->move_numbers : NULL,
                         &search->error))
            return END_PROTOCOL;
        leaf->is_waiting = false;
        back_up(leaf->parent, leaf->edge, (double)search_sign(leaf->player) * value);
    }
    batch->count = 0;
    return END_RULES;
}

/* Mixes a Dirichlet draw into the root's priors. Until the root is searched, `sum` is free. */
static void add_noise(struct puct_search *search)
{
    struct puct_edge *edges = search->root->edges, *end = edges + search->root->count;
    double share = search->terms.noise, total = 0;
    for (struct puct_edge *edge = edges; edge < end; edge++) {
        edge->sum = gamma_draw(search->rng, search->terms.alpha);
        total += edge->sum;
    }
    for (struct puct_edge *edge = edges; edge < end; edge++) {
        edge->prior = (float)((1 - share) * edge->prior + share * edge->sum / total);
        edge->sum = 0;
    }
}

/* The most visits decide, and then the mean. */
static const struct puct_edge *most_visited(const struct puct_node *root, struct rng *rng)
{
    struct best best = {0};
    for (int i = 0; i < root->count; i++) {
        const struct puct_edge *edge = &root->edges[i];
        best_offer(&best, edge->visits ? edge->visits + edge->sum / edge->visits / 4 : 0, i, rng);
    }
    return &root->edges[best.index];
}

/* In proportion to visits to the power of 1 / temperature. */
static const struct puct_edge *draw_by_visits(const struct puct_node *root, double temperature,
                                              struct rng *rng)
{
    const struct puct_edge *drawn = most_visited(root, rng);
    double most = drawn->visits, total = 0;
    for (const struct puct_edge *edge = root->edges; edge < root->edges + root->count; edge++) {
        if (edge->visits == 0)
            continue;
        double weight = maths_exp(fmax(maths_log(edge->visits / most) / temperature, -700));
        total += weight;
        drawn = rng_unit(rng) * total < weight ? edge : drawn;
    }
    return drawn;
}

static enum trial_end grow(struct puct_search *search, const struct turn *turn)
{
    int64_t limit = search_start(turn, search->terms.playouts, search->terms.ms);
    limit = limit < INT32_MAX ? limit : INT32_MAX;
    arena_rewind(&search->arena);
    search->nodes = search->batch.count = 0;
    memcpy(search->state, turn->state, search->variant->state_size);
    struct puct_node *root = search->root = add_node(search, turn->player);
    enqueue(search, root);
    enum trial_end end = evaluate(search);
    if (search->terms.noise > 0)
        add_noise(search);
    for (bool goes_on = true; goes_on && end == END_RULES;) {
        for (int i = 0; i < search->terms.batch && root->visits < limit; i++)
            if (!simulate(search, turn))
                break;
        end = evaluate(search);
        goes_on = root->visits < limit && !is_full(search) && budget_spend(turn->budget, 1);
    }
    return end;
}

void puct_search(struct puct_search *search, const struct turn *turn, double temperature,
                 struct choice *choice)
{
    if (search_is_forced(turn, choice))
        return;
    search->rng = turn->rng;
    choice->end = grow(search, turn);
    if (choice->end != END_RULES) {
        choice->reason = search->error.message;
        return;
    }
    const struct puct_node *root = search->root;
    const struct puct_edge *chosen = temperature > 0 ? draw_by_visits(root, temperature, turn->rng)
                                                     : most_visited(root, turn->rng);
    for (int i = 0; i < root->count; i++)
        search->visits[i] = (struct move_visits){root->edges[i].move, root->edges[i].visits};
    choice->move = chosen->move;
    choice->value = chosen->visits ? fmax(-1, fmin(1, chosen->sum / chosen->visits)) : NAN;
    choice->playouts = root->visits;
    choice->nodes = search->nodes;
    choice->visits = search->visits;
    choice->visit_count = root->count;
}
