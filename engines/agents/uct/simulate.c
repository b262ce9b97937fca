/* One simulation: down the tree, one new node, a playout, and back up. It is compiled twice, so
 * that plain UCT tests for no option. */
#include "base/maths.h"
#include "engines/agents/uct/uct.h"
#include "engines/play/light_playout.h"

#define SIMULATE_INLINE static inline __attribute__((always_inline))

enum { NO_PROOF = 2 };

/* Where a descent stands. */
struct place {
    uint32_t *link;
    int32_t visits;
    int player;
};

struct result {
    uint32_t points; /* of player 0 */
    int proof;       /* the outcome of the path's last node, or NO_PROOF */
};

/* c sqrt(ln visits). Beyond the table, the logarithm comes from the leading ten bits. */
SIMULATE_INLINE float exploration_at(const struct uct *uct, int32_t visits)
{
    if (visits < UCT_LOG_COUNT)
        return uct->explorations[visits];
    int shift = __builtin_clz(UCT_LOG_COUNT - 1) - __builtin_clz((unsigned)visits);
    float log = uct->logs[visits >> shift] + (float)shift * (float)MATHS_LN2;
    return (float)uct->options->c * sqrtf(log);
}

/* The same for a node on every visit, and as good as random. */
SIMULATE_INLINE uint32_t node_seed(const struct uct *uct, const uint32_t *link)
{
    return ((uint32_t)((const char *)link - uct->tree.arena.bytes) ^ uct->salt) * 0x9e3779b1U;
}

/* A node tries its moves from a random one on, in steps of a prime that is above their number.
 * That meets each once, and needs no list of those that remain. */
SIMULATE_INLINE uint32_t next_untried(uint32_t seed, uint32_t last, int count)
{
    static const uint32_t primes[16] = {
        1048583,  2750159,   5800079,   8960453,   15485863,  32452843,  49979687,  67867967,
        86028121, 104395301, 122949823, 141650939, 160481183, 179424673, 198491317, 217645177,
    };
    return (last + primes[seed >> 28]) % (uint32_t)count;
}

/* The moves of `uct->state` that the tree keeps to. A seed always gives the same list. */
SIMULATE_INLINE int list_moves(struct uct *uct, uint32_t seed, bool plain)
{
    const struct variant *variant = uct->variant;
    if (plain || !uct->options->prune)
        return variant->steps.legal(variant->rules, uct->state, uct->moves);
    struct rng rng = rng_seeded(seed);
    return variant->steps.promising(variant->rules, uct->state, &rng, uct->moves);
}

/* A family with every move of `uct->state`, all untried and in random order. */
static uint32_t add_whole_family(struct uct *uct, int player)
{
    const struct variant *variant = uct->variant;
    int count = player == PLAYER_CHANCE
                    ? variant->steps.legal(variant->rules, uct->state, uct->moves)
                    : list_moves(uct, (uint32_t)rng_next(&uct->rng), false);
    uint32_t link = tree_add_family(&uct->tree, count);
    struct family *family = tree_at(&uct->tree, link);
    for (int i = 0; i < count; i++) {
        struct uct_node last = family_child(family, (size_t)i);
        struct uct_node other = family_child(family, rng_below(&uct->rng, (uint32_t)i + 1));
        last.quad->move[last.lane] = other.quad->move[other.lane];
        other.quad->move[other.lane] = uct->moves[i];
        if (player == PLAYER_CHANCE)
            family->total_weight += search_weight(variant, uct->state, uct->moves[i]);
    }
    return link;
}

void uct_plant(struct uct *uct)
{
    uct->tree.arena.used = TREE_FIRST_OFFSET;
    uct->salt = (uint32_t)rng_next(&uct->rng);
    uct->root_visits = 0;
    memcpy(uct->state, uct->turn->state, uct->variant->state_size);
    uct->root = add_whole_family(uct, uct->turn->player);
}

/* Turns the sprouts of all `count` moves in `uct->moves` into a family. */
static uint32_t gather_sprouts(struct uct *uct, uint32_t newest, int count)
{
    float share = 0.5F / (float)uct->options->leaf_playouts;
    uint32_t link = tree_add_family(&uct->tree, count);
    struct family *family = tree_at(&uct->tree, link);
    for (int i = 0; i < count; i++) {
        const struct sprout *sprout = tree_at(&uct->tree, newest);
        struct uct_node child = family_child(family, (size_t)i);
        child.quad->move[child.lane] = uct->moves[sprout->index];
        child.quad->visits[child.lane] = 1;
        child.quad->points[child.lane] = sprout->points;
        child.quad->mean[child.lane] = (float)sprout->points * share;
        if (uct->tree.has_squares)
            family_squares(family)[i] = child.quad->mean[child.lane] * child.quad->mean[child.lane];
        newest = sprout->older;
    }
    return link;
}

static size_t draw_chance(struct uct *uct, struct family *family)
{
    int64_t ticket = rng_below(&uct->rng, family->total_weight);
    if (!uct->variant->steps.weight)
        return (size_t)ticket;
    size_t index = 0;
    for (; index + 1 < (size_t)family->count; index++) {
        struct uct_node child = family_child(family, index);
        ticket -= search_weight(uct->variant, uct->state, child.quad->move[child.lane]);
        if (ticket < 0)
            break;
    }
    return index;
}

/* Follows families, making their moves in `uct->state` and adding them to the path. */
SIMULATE_INLINE struct place descend(struct uct *uct, struct place place, bool plain)
{
    int (*apply)(const void *, void *, move_t) = uct->variant->steps.apply;
    const void *rules = uct->variant->rules;
    struct uct_step *step = &uct->path[uct->depth];
    for (; link_is_family(*place.link) && step < uct->path + UCT_MAX_DEPTH; step++) {
        struct family *family = tree_at(&uct->tree, *place.link);
        float exploration = exploration_at(uct, place.visits);
        size_t index = 0;
        if (place.player == PLAYER_CHANCE)
            index = draw_chance(uct, family);
        else if (!plain && uct->tree.has_amaf)
            index = uct_rave_select(uct, family, place.player, place.visits, exploration);
        else if (!plain && uct->tree.has_squares)
            index = uct_rule_select(uct, family, exploration);
        else
            index = family_select(family, exploration);
        struct uct_node node = family_child(family, index);
        *step = (struct uct_step){node, family, place.player};
        place.link = &node.quad->link[node.lane];
        place.visits = node.quad->visits[node.lane];
        place.player = apply(rules, uct->state, node.quad->move[node.lane]);
    }
    uct->depth = (int)(step - uct->path);
    return place;
}

SIMULATE_INLINE uint32_t roll_out(struct uct *uct, int player, bool plain)
{
    const struct variant *variant = uct->variant;
    if (!plain)
        return uct_roll_out(uct);
    if (player < PLAYER_CHANCE)
        return (uint32_t)(1 + search_outcome(variant, uct->state, player));
    if (variant->steps.playout && !variant->more->light_playouts)
        return (uint32_t)(1 + variant->steps.playout(variant->rules, uct->state, &uct->rng));
    return (uint32_t)(1 + light_playout_one(variant, uct->state, &uct->rng));
}

SIMULATE_INLINE uint32_t points_of(const struct uct *uct, int player, uint32_t points, bool plain)
{
    uint32_t most = plain ? 2 : 2 * (uint32_t)uct->options->leaf_playouts;
    return player == 1 ? most - points : points;
}

/* Tries one more move of a node, which has tried one at each visit but the first. */
SIMULATE_INLINE uint32_t sprout(struct uct *uct, struct place place, bool plain)
{
    uint32_t seed = node_seed(uct, place.link);
    int count = list_moves(uct, seed, plain);
    const struct sprout *older = tree_at(&uct->tree, *place.link);
    uint32_t last = *place.link == LINK_NONE ? (uint32_t)(rng_next(&uct->rng) >> 34) : older->index;
    uint32_t index = next_untried(seed, last, count);
    int next = uct->variant->steps.apply(uct->variant->rules, uct->state, uct->moves[index]);
    uint32_t points = roll_out(uct, next, plain);
    *place.link =
        tree_add_sprout(&uct->tree, (struct sprout){*place.link, index,
                                                    points_of(uct, place.player, points, plain)});
    if (place.visits == count)
        *place.link = gather_sprouts(uct, *place.link, count);
    uct->nodes++;
    return points;
}

/* What the solver knows of the node where a descent ended. */
static int known_outcome(struct uct *uct, struct place place)
{
    const struct variant *variant = uct->variant;
    if (link_is_proof(*place.link))
        return link_outcome(*place.link);
    if (place.player == PLAYER_NONE)
        return variant->steps.outcome(variant->rules, uct->state);
    /* Without the game's help, looking for a win is too dear for a node that is seen only once. */
    bool quick = variant->steps.winning_move != NULL;
    if (place.player < 0 || *place.link != LINK_NONE || (place.visits == 0 && !quick))
        return NO_PROOF;
    int count = quick ? 0 : variant->steps.legal(variant->rules, uct->state, uct->moves);
    move_t move = 0;
    bool wins =
        search_find_win(variant, uct->state, place.player, uct->moves, count, uct->scratch, &move);
    return wins ? search_sign(place.player) : NO_PROOF;
}

SIMULATE_INLINE struct result explore(struct uct *uct, bool plain)
{
    struct place place = {&uct->root, uct->root_visits, uct->turn->player};
    for (;;) {
        place = descend(uct, place, plain);
        int proof = !plain && uct->options->solver ? known_outcome(uct, place) : NO_PROOF;
        if (proof != NO_PROOF) {
            uct_learn(uct, NULL, 0, proof);
            return (struct result){(uint32_t)((1 + proof) * uct->options->leaf_playouts), proof};
        }
        if (place.player < PLAYER_CHANCE || place.visits == 0 || link_is_family(*place.link) ||
            tree_is_full(&uct->tree)) {
            uct->nodes += place.visits == 0;
            return (struct result){roll_out(uct, place.player, plain), NO_PROOF};
        }
        /* Chance may repeat a move before it has tried them all, and so may RAVE. A sprout cannot
         * note that it ended the game. */
        bool whole = !plain && (uct->tree.has_amaf || uct->options->certain_ends);
        if (place.player != PLAYER_CHANCE && !whole)
            return (struct result){sprout(uct, place, plain), NO_PROOF};
        *place.link = add_whole_family(uct, place.player);
    }
}

/* `uct->state` is still that of the path's last node, since playouts work on a copy. */
static void stop_exploring_an_end(struct uct *uct)
{
    struct uct_node last = uct->path[uct->depth - 1].node;
    if (uct->variant->steps.player(uct->variant->rules, uct->state) == PLAYER_NONE)
        last.quad->spread[last.lane] = 0;
}

/* Counts a visit to each node of the path, from the last to the first. A proven draw stands in
 * for a move that had looked worse. */
static void back_up(struct uct *uct, uint32_t points)
{
    float share = 0.5F / (float)uct->options->leaf_playouts;
    for (int depth = uct->depth - 1; depth >= 0; depth--) {
        const struct uct_step *step = &uct->path[depth];
        uint32_t own = points_of(uct, step->player, points, false);
        if (step->family->has_draw && uct_prefers_draw(step->family, step->node))
            points = (uint32_t)uct->options->leaf_playouts;
        node_visit(step->node, own, share);
        if (uct->tree.has_squares)
            uct_note_square(step, (float)own * share);
    }
}

SIMULATE_INLINE void back_up_plain(struct uct *uct, uint32_t points)
{
    for (const struct uct_step *step = uct->path; step < uct->path + uct->depth; step++)
        node_visit(step->node, points_of(uct, step->player, points, true), 0.5F);
}

SIMULATE_INLINE int64_t simulate(struct uct *uct, int64_t limit, bool plain)
{
    const struct turn *turn = uct->turn;
    int64_t done = 0;
    do {
        memcpy(uct->state, turn->state, uct->variant->state_size);
        uct->depth = 0;
        uct->lenders[0] = uct->lenders[1] = NULL;
        struct result result = explore(uct, plain);
        if (plain)
            back_up_plain(uct, result.points);
        else
            back_up(uct, result.points);
        uct->root_visits++;
        if (!plain && uct->options->certain_ends)
            stop_exploring_an_end(uct);
        if (result.proof != NO_PROOF)
            uct_prove(uct, result.proof);
    } while (++done < limit && (plain || uct->root_proof == LINK_NONE) &&
             budget_spend(turn->budget, 1));
    return done;
}

int64_t uct_simulate(struct uct *uct, int64_t limit)
{
    return uct->plain ? simulate(uct, limit, true) : simulate(uct, limit, false);
}
