#include "engines/agents/beam/search.h"

#define VALUE_OF_LOSS (-1e9)

struct node {
    struct field field;
    double earned; /* the rewards on the way here */
    double value;  /* with that of the field */
    move_t first;
    int pending;
    struct streak streak;
    uint8_t hold, next;
    bool has_lost;
};

/* The best nodes of one depth. */
struct layer {
    struct node *nodes;
    uint64_t *keys; /* of the nodes: two orders of the same placements should not both be kept */
    int count, worst;
};

struct beam {
    const struct versus_rules *rules;
    const struct beam_weights *weights;
    struct beam_limits limits;
    struct layer layers[2];

    /* Of the search in progress. */
    const uint8_t *queue;
    int queued;
    int64_t nodes;
};

struct beam *beam_create(const struct versus_rules *rules, const struct beam_weights *weights,
                         struct beam_limits limits, struct pool *pool)
{
    struct beam *beam = pool_alloc(pool, 1, sizeof *beam);
    *beam = (struct beam){.rules = rules, .weights = weights, .limits = limits};
    for (struct layer *layer = beam->layers; layer < beam->layers + 2; layer++) {
        layer->nodes = pool_alloc(pool, (size_t)limits.width, sizeof *layer->nodes);
        layer->keys = pool_alloc(pool, (size_t)limits.width, sizeof *layer->keys);
    }
    return beam;
}

static uint64_t node_key(const struct node *node)
{
    uint64_t key = (uint64_t)node->hold << 8 | node->next;
    for (int x = 0; x < FIELD_WIDTH; x++)
        key = (key ^ key >> 29 ^ node->field.columns[x] << 16) * HASH_GOLDEN;
    return key;
}

static void layer_offer(struct layer *layer, int width, const struct node *node)
{
    bool is_full = layer->count == width;
    if (is_full && node->value <= layer->nodes[layer->worst].value)
        return;
    uint64_t key = node_key(node);
    int place = 0;
    while (place < layer->count && layer->keys[place] != key)
        place++;
    if (place < layer->count && node->value <= layer->nodes[place].value)
        return;
    if (place == layer->count)
        place = is_full ? layer->worst : layer->count++;
    layer->nodes[place] = *node;
    layer->keys[place] = key;
    for (int i = 0; i < layer->count && layer->count == width; i++)
        if (layer->nodes[i].value < layer->nodes[layer->worst].value)
            layer->worst = i;
}

static const struct node *layer_best(const struct layer *layer)
{
    const struct node *best = layer->nodes;
    for (int i = 1; i < layer->count; i++)
        if (layer->nodes[i].value > best->value)
            best = &layer->nodes[i];
    return best;
}

/* Garbage has holes that nobody knows yet, so it stays pending and counts as height. */
static void node_play(struct beam *beam, struct node *node, struct placement placement)
{
    uint8_t current = beam->queue[node->next++];
    if (placement.held) {
        node->next += node->hold == MINO_NONE;
        node->hold = current;
    }
    struct clear clear = streak_lock(&node->streak, &node->field, placement);
    node->pending = node->pending > clear.attack ? node->pending - clear.attack : 0;
    int rise = clear.rows ? 0 : node->pending > VERSUS_MAX_RISE ? VERSUS_MAX_RISE : node->pending;
    const uint64_t *entry = node->field.columns + SPAWN_X;
    bool is_blocked = rows_height(entry[-1] | entry[0] | entry[1]) + rise > SPAWN_Y + 1;
    node->has_lost = placement_locks_out(placement);
    node->earned += beam_reward(beam->weights, placement, clear) +
                    (node->has_lost ? 100 : is_blocked) * VALUE_OF_LOSS;
    node->value =
        node->earned + beam_field_value(beam->weights, &node->field, node->streak, node->pending);
    beam->nodes++;
}

static void expand_piece(struct beam *beam, const struct node *parent, int mino, bool held,
                         struct layer *children)
{
    struct placement placements[MAX_PLACEMENTS];
    int count = reach_list(&parent->field, mino, placements);
    for (int i = 0; i < count; i++) {
        struct node child = *parent;
        placements[i].held = held;
        node_play(beam, &child, placements[i]);
        layer_offer(children, beam->limits.width, &child);
    }
}

static void expand(struct beam *beam, const struct node *parent, struct layer *children)
{
    if (parent->has_lost || parent->next >= beam->queued)
        return;
    int current = beam->queue[parent->next];
    expand_piece(beam, parent, current, false, children);
    int held = parent->hold;
    if (held == MINO_NONE && parent->next + 1 < beam->queued)
        held = beam->queue[parent->next + 1];
    if (beam->rules->hold && held != MINO_NONE && parent->hold != current)
        expand_piece(beam, parent, held, true, children);
}

/* False if the budget ran out before all were expanded. */
static bool deepen(struct beam *beam, const struct layer *parents, struct layer *children,
                   struct budget *budget)
{
    children->count = children->worst = 0;
    for (int i = 0; i < parents->count; i++) {
        if (!budget_spend(budget, 1) || (beam->limits.nodes && beam->nodes >= beam->limits.nodes))
            return false;
        expand(beam, &parents->nodes[i], children);
    }
    return children->count > 0;
}

void beam_search(struct beam *beam, const struct turn *turn, struct choice *choice)
{
    const struct versus *versus = turn->state;
    const struct side *side = &versus->sides[turn->player];
    beam->queue = versus->queue + side->next;
    beam->queued = beam->rules->previews + 1;
    beam->nodes = 0;
    struct layer *layer = beam->layers;
    layer->count = layer->worst = 0;
    for (int i = 0; i < turn->move_count; i++) {
        struct node node = {.field = side->field,
                            .earned = beam->limits.noise * rng_unit(turn->rng),
                            .first = turn->moves[i],
                            .pending = side->pending,
                            .streak = side->streak,
                            .hold = side->hold};
        node_play(beam, &node, versus_placement(node.first));
        layer_offer(layer, beam->limits.width, &node);
    }
    for (int depth = 1; depth < beam->limits.depth; depth++) {
        if (!deepen(beam, layer, &beam->layers[depth % 2], turn->budget))
            break;
        layer = &beam->layers[depth % 2];
    }
    choice->move = layer_best(layer)->first;
    choice->nodes = beam->nodes;
}
