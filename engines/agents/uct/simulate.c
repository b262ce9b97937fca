/* One simulation: down the tree, one new node, a playout, and back up. It is compiled twice, so
 * that plain UCT tests for no option. */
#include "engines/agents/uct/back_up.h"
#include "engines/play/light_playout.h"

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

/* Keeps `uct->state` for a new family, and returns where, or 0. The kept families are the top of
 * the tree: none is chance's, or at the limit of depth, or made after one that was not kept. */
static uint16_t keep_state(struct uct *uct, int player)
{
    struct tree *tree = &uct->tree;
    size_t units = variant_state_stride(uct->variant) / STATE_ALIGNMENT;
    if (tree->states_used + units > tree->states_size || uct->depth == UCT_MAX_DEPTH ||
        player == PLAYER_CHANCE) {
        tree->states_used = tree->states_size;
        return 0;
    }
    uint16_t kept = (uint16_t)(tree->states_used + 1);
    tree->states_used += units;
    memcpy(tree_state(tree, kept), uct->state, uct->variant->state_size);
    return kept;
}

/* A family with every move of `uct->state`, all untried and in random order. */
static uint32_t add_whole_family(struct uct *uct, int player)
{
    const struct variant *variant = uct->variant;
    move_t *moves = uct->moves;
    int count = player == PLAYER_CHANCE ? variant->steps.legal(variant->rules, uct->state, moves)
                                        : list_moves(uct, (uint32_t)rng_next(&uct->rng), false);
    uint32_t link = tree_add_family(&uct->tree, count);
    struct family *family = tree_at(&uct->tree, link);
    family->player = (int8_t)player;
    family->kept = keep_state(uct, player);
    for (int i = 0; player == PLAYER_CHANCE && i < count; i++)
        family->total_weight += search_weight(variant, uct->state, moves[i]);
    struct rng rng = uct->rng;
    for (int i = 0; i < count; i++) {
        move_t move = moves[i], *other = &moves[rng_below(&rng, (uint32_t)i + 1)];
        moves[i] = *other;
        *other = move;
    }
    uct->rng = rng;
    memset(moves + count, 0, sizeof family->quads->move);
    for (int i = 0; i < count; i += 4)
        memcpy(family->quads[i / 4].move, moves + i, sizeof family->quads->move);
    return link;
}

void uct_plant(struct uct *uct)
{
    uct->tree.arena.used = TREE_FIRST_OFFSET;
    uct->tree.states_used = 0;
    uct->depth = 0;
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

SIMULATE_INLINE size_t select_child(struct uct *uct, struct family *family, int32_t visits)
{
    if (family->player == PLAYER_CHANCE)
        return draw_chance(uct, family);
    float exploration = exploration_at(uct, visits);
    if (uct->tree.has_amaf)
        return uct_rave_select(uct, family, family->player, visits, exploration);
    if (uct->tree.has_squares)
        return uct_rule_select(uct, family, exploration);
    return family_select(&uct->tree, family, exploration);
}

/* Fills in a step to a child of the family, and returns its place without the player. In plain UCT
 * the child is chosen already. */
SIMULATE_INLINE struct place step_down(struct uct *uct, struct uct_step *step,
                                       struct family *family, int32_t visits, bool plain)
{
    step->family = family;
    if (!plain) {
        size_t index = select_child(uct, family, visits);
        family_choose(family, index);
        *step = (struct uct_step){family_child(family, index), family, family->player};
    }
    return (struct place){CHOSEN(family, link), (int32_t)*CHOSEN(family, visits)};
}

/* Follows families from the one at `place`, and adds them to the path. It makes their moves in
 * `uct->state` from the last state that was kept, unless plain UCT knows the end that they reach.
 */
SIMULATE_INLINE struct place descend(struct uct *uct, struct place place, bool plain)
{
    const struct variant *variant = uct->variant;
    const struct tree *tree = &uct->tree;
    struct uct_step *step = &uct->path[uct->depth];
    struct family *family = tree_family(tree, *place.link);
    if (family->kept) {
        for (;; family = tree_family(tree, *place.link)) {
            place = step_down(uct, step++, family, place.visits, plain);
            if (!link_is_family(*place.link) || !tree_family(tree, *place.link)->kept)
                break;
        }
        if (!(plain && link_is_proof(*place.link))) {
            memcpy(uct->state, tree_state(tree, family->kept), variant->state_size);
            place.player = variant->steps.apply(variant->rules, uct->state, *CHOSEN(family, move));
        }
    }
    for (; link_is_family(*place.link) && step < uct->path + UCT_MAX_DEPTH; step++) {
        family = tree_family(tree, *place.link);
        if (plain && family->player == PLAYER_CHANCE)
            family_choose(family, draw_chance(uct, family));
        place = step_down(uct, step, family, place.visits, plain);
        place.player = variant->steps.apply(variant->rules, uct->state, *CHOSEN(family, move));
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

/* Tries one more move of a node, which has tried one at each visit but the first. */
SIMULATE_INLINE uint32_t sprout(struct uct *uct, struct place place, bool plain)
{
    uint32_t seed = node_seed(uct, place.link);
    int count = list_moves(uct, seed, plain);
    const struct sprout *older = tree_at(&uct->tree, *place.link);
    uint32_t last = *place.link == LINK_NONE ? (uint32_t)(rng_next(&uct->rng) >> 34) : older->index;
    uint32_t index = next_untried(seed, last, count);
    uint16_t kept = place.visits == count ? keep_state(uct, place.player) : 0;
    int next = uct->variant->steps.apply(uct->variant->rules, uct->state, uct->moves[index]);
    uint32_t points = roll_out(uct, next, plain);
    *place.link =
        tree_add_sprout(&uct->tree, (struct sprout){*place.link, index,
                                                    points_of(uct, place.player, points, plain)});
    if (place.visits == count) {
        *place.link = gather_sprouts(uct, *place.link, count);
        struct family *family = tree_family(&uct->tree, *place.link);
        family->player = (int8_t)place.player;
        family->kept = kept;
    }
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
        if (plain && link_is_proof(*place.link))
            return (struct result){(uint32_t)(1 + link_outcome(*place.link)), NO_PROOF};
        int proof = !plain && uct->options->solver ? known_outcome(uct, place) : NO_PROOF;
        if (proof != NO_PROOF) {
            uct_learn(uct, NULL, 0, proof);
            return (struct result){(uint32_t)((1 + proof) * uct->options->leaf_playouts), proof};
        }
        if (place.player < PLAYER_CHANCE || place.visits == 0 || link_is_family(*place.link) ||
            tree_is_full(&uct->tree)) {
            uct->nodes += place.visits == 0;
            uint32_t points = roll_out(uct, place.player, plain);
            if (plain && place.player == PLAYER_NONE)
                *place.link = link_of_outcome((int)points - 1);
            return (struct result){points, NO_PROOF};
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

SIMULATE_INLINE int64_t simulate(struct uct *uct, int64_t limit, bool plain)
{
    const struct turn *turn = uct->turn;
    struct family *root = tree_family(&uct->tree, uct->root);
    if (plain)
        choose_by_ucb(uct, root, uct->root_visits);
    int64_t done = 0;
    do {
        if (!root->kept)
            memcpy(uct->state, turn->state, uct->variant->state_size);
        uct->depth = 0;
        if (!plain)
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

/* Apart and aligned, so that changes to the options do not move its loops. */
static __attribute__((noinline, aligned(64))) int64_t simulate_plain(struct uct *uct, int64_t limit)
{
    return simulate(uct, limit, true);
}

int64_t uct_simulate(struct uct *uct, int64_t limit)
{
    return uct->plain ? simulate_plain(uct, limit) : simulate(uct, limit, false);
}
