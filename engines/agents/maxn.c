#include "engines/agents/maxn.h"

#include "base/maths.h"
#include "engines/play/light_playout.h"

#include <math.h>

enum { MAX_DEPTH = 512, BUCKETS_ON_THE_CLOCK = 1 << 16, BYTES_FOR_A_BUCKET = 64 };

struct edge {
    move_t move;
    uint32_t visits;
    double shares; /* the sum of the mover's payoffs, each scaled to run from 0 to 1 */
};

/* Its first visits try its edges, which are in a random order. */
struct node {
    uint64_t key;
    struct node *next; /* in its bucket */
    uint32_t visits, count;
    struct edge edges[];
};

struct step {
    struct edge *edge;
    int player;
};

struct maxn {
    const struct variant *variant;
    struct maxn_terms terms;
    struct arena arena; /* the buckets, then the nodes */
    struct node **buckets;
    size_t bucket_count;
    void *state;
    move_t *moves;
    struct move_visits *visits;
    struct rng *rng;
    int64_t nodes;
    struct step path[MAX_DEPTH];
};

/* For the moves of `maxn->state`. NULL once the memory is full. */
static struct node *add_node(struct maxn *maxn, uint64_t key)
{
    const struct variant *variant = maxn->variant;
    uint32_t count = (uint32_t)variant->steps.legal(variant->rules, maxn->state, maxn->moves);
    struct node *node = arena_take(&maxn->arena, sizeof *node + count * sizeof(struct edge));
    if (!node)
        return NULL;
    struct node **bucket = &maxn->buckets[key & (maxn->bucket_count - 1)];
    *node = (struct node){key, *bucket, 0, count};
    *bucket = node;
    for (uint32_t i = 0; i < count; i++)
        node->edges[i] = (struct edge){maxn->moves[i]};
    maxn->nodes++;
    return node;
}

static struct node *node_for(struct maxn *maxn, uint64_t key)
{
    struct node *node = maxn->buckets[key & (maxn->bucket_count - 1)];
    while (node && node->key != key)
        node = node->next;
    return node ? node : add_node(maxn, key);
}

static struct edge *select_edge(struct maxn *maxn, struct node *node)
{
    if (node->visits < node->count) {
        struct edge *next = &node->edges[node->visits];
        struct edge *drawn = next + rng_below(maxn->rng, node->count - node->visits);
        move_t move = drawn->move;
        drawn->move = next->move;
        next->move = move;
        return next;
    }
    double exploration = maxn->terms.c * sqrt(maths_log(node->visits));
    struct edge *best = node->edges;
    double most = -INFINITY;
    for (struct edge *edge = node->edges; edge < node->edges + node->count; edge++) {
        double bound = (edge->shares + exploration * sqrt(edge->visits)) / edge->visits;
        best = bound > most ? edge : best;
        most = bound > most ? bound : most;
    }
    return best;
}

/* Plays `maxn->state` down the tree, as far as a move that was never tried. Returns the depth. */
static int descend(struct maxn *maxn, struct node *root, int player)
{
    const struct variant *variant = maxn->variant;
    uint64_t line = 0;
    uint64_t turns[MAX_SEATS] = {0}; /* in the key, so that no node is met twice */
    int depth = 0;
    for (int made = 0; player >= PLAYER_CHANCE && made < MAX_DEPTH; made++) {
        move_t move = 0;
        bool is_new = false;
        if (player == PLAYER_CHANCE) {
            int count = variant->steps.legal(variant->rules, maxn->state, maxn->moves);
            move = playout_draw(variant->steps.weight, variant->rules, maxn->state, maxn->moves,
                                count, maxn->rng);
        } else {
            if (maxn->terms.by_knowledge && depth > 0)
                line = hash_join(variant_key(variant, maxn->state, player),
                                 MAX_SEATS * turns[player]++ + (uint64_t)player);
            struct node *node = depth == 0 ? root : node_for(maxn, line);
            if (!node)
                break;
            struct edge *edge = select_edge(maxn, node);
            maxn->path[depth++] = (struct step){edge, player};
            node->visits++;
            is_new = edge->visits++ == 0 && node->count > 1;
            move = edge->move;
        }
        line = hash_join(line, move);
        player = variant->steps.apply(variant->rules, maxn->state, move);
        if (is_new)
            break;
    }
    return depth;
}

static void simulate(struct maxn *maxn, struct node *root, const struct turn *turn)
{
    const struct variant *variant = maxn->variant;
    if (maxn->terms.by_knowledge)
        variant_resample(variant, turn->state, turn->player, maxn->rng, maxn->state);
    else
        memcpy(maxn->state, turn->state, variant->state_size);
    int depth = descend(maxn, root, turn->player);
    double payoffs[MAX_SEATS];
    if (variant->more->light_playouts && !variant->more->payoffs) {
        payoffs[0] = light_playout_one(variant, maxn->state, maxn->rng);
        payoffs[1] = -payoffs[0];
    } else {
        playout_payoffs(variant, maxn->state, maxn->rng, payoffs);
    }
    for (const struct step *step = maxn->path; step < maxn->path + depth; step++)
        step->edge->shares += search_share(variant, payoffs[step->player]);
}

static struct node *plant(struct maxn *maxn, const struct turn *turn)
{
    size_t size = maxn->bucket_count * sizeof(struct node *);
    arena_rewind(&maxn->arena);
    maxn->buckets = memset(arena_take(&maxn->arena, size), 0, size);
    maxn->rng = turn->rng;
    maxn->nodes = 0;
    memcpy(maxn->state, turn->state, maxn->variant->state_size);
    return add_node(maxn, 0);
}

void maxn_choose(struct maxn *maxn, const struct turn *turn, struct choice *choice)
{
    if (search_is_forced(turn, choice))
        return;
    int64_t limit = search_start(turn, maxn->terms.playouts, maxn->terms.ms);
    struct node *root = plant(maxn, turn);
    do
        simulate(maxn, root, turn);
    while (root->visits < limit && root->visits < INT32_MAX && budget_spend(turn->budget, 1));
    /* The most visits decide, and then the mean. */
    struct best best = {0};
    choice->visit_count = 0;
    for (uint32_t i = 0; i < root->count && root->edges[i].visits; i++) {
        const struct edge *edge = &root->edges[i];
        maxn->visits[choice->visit_count++] =
            (struct move_visits){edge->move, (int32_t)edge->visits};
        best_offer(&best, edge->visits + edge->shares / edge->visits / 2, (int)i, turn->rng);
    }
    const struct edge *chosen = &root->edges[best.index];
    choice->move = chosen->move;
    choice->value = 2 * chosen->shares / chosen->visits - 1;
    choice->playouts = root->visits;
    choice->nodes = maxn->nodes;
    choice->visits = maxn->visits;
}

struct maxn *maxn_open(struct agent *agent, struct maxn_terms terms, struct error *error)
{
    const struct variant *variant = agent->variant;
    size_t size = (size_t)terms.memory << 20;
    if ((size_t)variant->max_moves * sizeof(struct edge) > size / 2) {
        error_set(error, "the root's moves alone do not fit; give it a larger memory");
        return NULL;
    }
    struct maxn *maxn = pool_alloc(&agent->pool, 1, sizeof *maxn);
    maxn->variant = variant;
    maxn->terms = terms;
    maxn->state = variant_new_state(variant, &agent->pool);
    maxn->moves = variant_new_moves(variant, &agent->pool);
    maxn->visits = pool_alloc(&agent->pool, (size_t)variant->max_moves, sizeof *maxn->visits);
    size_t wanted = terms.ms > 0 ? BUCKETS_ON_THE_CLOCK : (size_t)terms.playouts;
    maxn->bucket_count = 1;
    while (maxn->bucket_count < wanted && maxn->bucket_count < size / BYTES_FOR_A_BUCKET)
        maxn->bucket_count *= 2;
    agent->unrepeatable = terms.ms > 0;
    return search_reserve(&maxn->arena, terms.memory, error) ? maxn : NULL;
}

void maxn_close(struct maxn *maxn)
{
    arena_close(&maxn->arena);
}
