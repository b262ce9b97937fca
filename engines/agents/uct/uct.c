/* UCT (Kocsis and Szepesvari, 2006) as an agent: its parameters, its tree from move to move, and
 * the final choice. */
#include "engines/agents/uct/uct.h"

#include "base/cpu.h"
#include "base/maths.h"

#include <stdlib.h>

static const struct param uct_params[] = {
    PARAM_COUNT(struct uct_options, playouts, 1000, 1, 1e9, "playouts a move"),
    SEARCH_PARAM_MS(struct uct_options),
    PARAM_REAL(struct uct_options, c, 1.414, 0, 1000, "exploration, on rewards from 0 to 1"),
    SEARCH_PARAM_MEMORY(struct uct_options),
    PARAM_BOOL(struct uct_options, solver, false, "prove wins, draws and losses in the tree"),
    PARAM_BOOL(struct uct_options, reuse, false, "keep the subtree of the moves that are played"),
    PARAM_BOOL(struct uct_options, rave, false, "blend in all-moves-as-first; best with a low c"),
    PARAM_BOOL(struct uct_options, grave, false, "RAVE in which young nodes ask an ancestor"),
    PARAM_BOOL(struct uct_options, mast, false, "playouts prefer moves that have done well"),
    PARAM_BOOL(struct uct_options, decisive, false, "playouts take a win in one move"),
    PARAM_INT(struct uct_options, leaf_playouts, 1, 1, UCT_MAX_LEAF_PLAYOUTS,
              "playouts from each new leaf, in one batch"),
    PARAM_BOOL(struct uct_options, prune, false, "keep the tree to the game's promising moves"),
    PARAM_BOOL(struct uct_options, certain_ends, false,
               "a move that ends the game gets no bonus for exploration, as in OpenSpiel"),
    PARAM_REAL(struct uct_options, rave_bias, 0.001, 0, 1000,
               "RAVE's weight is a half after about 1 / rave_bias visits"),
    PARAM_INT(struct uct_options, grave_visits, 50, 0, 1e9,
              "with grave, a node with no more visits asks an ancestor"),
    PARAM_REAL(struct uct_options, mast_epsilon, 0.4, 0, 1,
               "with mast, the share of playout moves that stay uniform"),
    PARAM_BOOL(struct uct_options, fill_board, false,
               "with rave or grave on hex, playouts fill the board, which is far quicker",
               .flags = PARAM_ADDED),
    PARAM_INT(struct uct_options, steered_plies, PLAYOUT_PLY_CAP, 1, PLAYOUT_PLY_CAP,
              "with mast or decisive, a playout turns uniform, and quick, after so many moves",
              .flags = PARAM_ADDED),
    PARAM_CHOICE(struct uct_options, select, "ucb1", "ucb1 ucb1_tuned ucb_v kl_ucb thompson",
                 "the rule by which it goes down the tree", .flags = PARAM_ADDED),
    PARAM_BOOL(struct uct_options, prove_draws, false,
               "with solver, spend no visit on a proven draw", .flags = PARAM_ADDED),
};

/* Points are 32 bits, and each playout gives up to 2. */
static const int64_t most_playouts = INT32_MAX;

/* What the first search of an agent, or of a trial, has to set up. */
static void prepare(struct agent *agent)
{
    struct uct *uct = agent->data;
    const struct uct_options *options = uct->options;
    for (int i = 1; uct->logs[UCT_LOG_COUNT - 1] == 0; i++) {
        uct->logs[i] = (float)maths_log(i);
        uct->explorations[i] = (float)options->c * sqrtf(uct->logs[i]);
        uct->factors[i] = visit_factors_of(i);
    }
    uct_prepare_playouts(uct, &agent->pool);
}

/* What is cut off is not reclaimed, so a tree that has used half of the memory is given up. What
 * prove_draws has cut off was proven only for the old root. */
static bool can_reuse(const struct uct *uct, const struct turn *turn)
{
    const struct variant *variant = uct->variant;
    return uct->options->reuse && !uct->options->prove_draws && link_is_family(uct->root) &&
           uct->tree.arena.used < uct->tree.full_at / 2 &&
           (int64_t)uct->root_visits * uct->options->leaf_playouts < most_playouts / 2 &&
           variant->steps.hash(variant->rules, uct->root_state) ==
               variant->steps.hash(variant->rules, turn->state);
}

static double mean_of(const struct uct *uct, struct uct_node node)
{
    double most = 2.0 * node.quad->visits[node.lane] * uct->options->leaf_playouts;
    return most > 0 ? node.quad->points[node.lane] / most : 0.5;
}

/* A win at once comes first, then a proven win; a proven loss comes last, after a move that
 * may be worse than a proven draw. Within each kind the most visits decide, and then the mean. */
static const double rank_of_kind = 0x1p32;

static double rank_of(struct uct *uct, const struct family *root, struct uct_node node)
{
    const struct turn *turn = uct->turn;
    int sign = search_sign(turn->player);
    int32_t visits = node.quad->visits[node.lane];
    uint32_t link = node.quad->link[node.lane];
    double mean = mean_of(uct, node);
    double kind = uct->options->solver && link_is_proof(link) ? sign * link_outcome(link) : 0;
    bool is_bound =
        root->has_draw && link == LINK_DRAWN && node.quad->move[node.lane] != uct->drawing_move;
    if (is_bound || uct_prefers_draw(root, node))
        kind = -0.5;
    if (visits == 0 || mean == 1) {
        int next = search_step(uct->variant, turn->state, node.quad->move[node.lane], uct->state);
        if (search_outcome(uct->variant, uct->state, next) == sign)
            kind = 2;
    }
    return kind * rank_of_kind + visits + mean / 2;
}

static void pick(struct uct *uct, struct choice *choice)
{
    struct family *root = tree_at(&uct->tree, uct->root);
    struct best best = {0};
    for (int i = 0; i < root->count; i++) {
        struct uct_node child = family_child(root, (size_t)i);
        best_offer(&best, rank_of(uct, root, child), i, &uct->rng);
        uct->visits[i] =
            (struct move_visits){child.quad->move[child.lane], child.quad->visits[child.lane]};
    }
    choice->visits = uct->visits;
    choice->visit_count = root->count;
    struct uct_node node = family_child(root, (size_t)best.index);
    choice->move = node.quad->move[node.lane];
    bool takes_draw = root->has_draw && choice->move == uct->drawing_move;
    choice->value = takes_draw ? 0 : 2 * mean_of(uct, node) - 1;
    if (best.value >= 2 * rank_of_kind) {
        choice->value = 1;
        choice->proven = search_sees_all(uct->variant);
    } else if (uct->root_proof != LINK_NONE) {
        choice->value = search_sign(uct->turn->player) * link_outcome(uct->root_proof);
        choice->proven = search_sees_all(uct->variant) && !uct->options->prune;
    }
}

static void uct_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    struct uct *uct = agent->data;
    const struct uct_options *options = uct->options;
    if (uct->maxn) {
        maxn_choose(uct->maxn, turn, choice);
        return;
    }
    if (!options->solver && search_is_forced(turn, choice))
        return;
    int64_t playouts = search_start(turn, options->playouts, options->ms);
    prepare(agent);
    uct->turn = turn;
    uct->rng = *turn->rng;
    uct->nodes = 0;
    uct->root_proof = LINK_NONE;
    if (!can_reuse(uct, turn))
        uct_plant(uct);
    int64_t room = most_playouts - (int64_t)uct->root_visits * options->leaf_playouts;
    int64_t limit = (playouts < room ? playouts : room) / options->leaf_playouts;
    choice->playouts = uct_simulate(uct, limit) * options->leaf_playouts;
    choice->nodes = uct->nodes;
    pick(uct, choice);
    *turn->rng = uct->rng;
    memcpy(uct->root_state, turn->state, uct->variant->state_size);
    if (uct->root_proof != LINK_NONE)
        uct->root = LINK_NONE;
}

static void uct_tell(struct agent *agent, const void *state, int player, move_t move)
{
    (void)player;
    struct uct *uct = agent->data;
    if (!uct->options->reuse || !link_is_family(uct->root))
        return;
    struct family *family = tree_at(&uct->tree, uct->root);
    uct->root = LINK_NONE;
    for (int i = 0; i < family->count; i++) {
        struct uct_node child = family_child(family, (size_t)i);
        if (child.quad->move[child.lane] == move) {
            uct->root = child.quad->link[child.lane];
            uct->root_visits = child.quad->visits[child.lane];
        }
    }
    search_step(uct->variant, state, move, uct->root_state);
}

static void uct_reset(struct agent *agent, int player)
{
    (void)player;
    struct uct *uct = agent->data;
    uct->root = LINK_NONE;
    uct->mast_is_stale = true;
}

static bool check_options(const struct uct_options *options, const struct variant *variant,
                          struct error *error)
{
    if (options->prune && !variant->steps.promising)
        return error_set(error, "this game names no promising moves; leave out prune=true");
    if (options->select != SELECT_UCB1 && (options->rave || options->grave))
        return error_set(error, "rave and grave select in their own way; leave out select");
    if (options->steered_plies < PLAYOUT_PLY_CAP && !options->mast && !options->decisive)
        return error_set(error, "steered_plies needs mast=true or decisive=true");
    if (options->fill_board && !variant->more->fill_board)
        return error_set(error, "this game's playouts cannot fill the board; leave out fill_board");
    if (options->fill_board &&
        (!(options->rave || options->grave) || options->mast || options->decisive))
        return error_set(error,
                         "fill_board needs rave=true or grave=true, without mast or decisive");
    if (options->reuse && variant_hides(variant))
        return error_set(error, "this game hides moves, so no subtree can be kept; leave out "
                                "reuse=true");
    if (options->ms == 0 && options->leaf_playouts > options->playouts)
        return error_set(error, "leaf_playouts is above playouts, which counts all the playouts "
                                "of a move; raise playouts");
    if (variant->max_moves >= 1 << SPROUT_INDEX_BITS)
        return error_set(error, "uct takes games with fewer than %d moves at a time",
                         1 << SPROUT_INDEX_BITS);
    return true;
}

static bool open_for_payoffs(struct agent *agent, struct error *error)
{
    struct uct *uct = agent->data;
    const struct uct_options *options = uct->options;
    if (!uct->plain || options->reuse)
        return error_set(error, "with stakes or more than two seats, uct takes only playouts, ms, "
                                "c and memory");
    struct maxn_terms terms = {.playouts = options->playouts,
                               .ms = options->ms,
                               .c = options->c,
                               .memory = options->memory};
    uct->maxn = maxn_open(agent, terms, error);
    return uct->maxn;
}

static bool uct_open(struct agent *agent, struct error *error)
{
    const struct variant *variant = agent->variant;
    const struct uct_options *options = agent->options;
    bool has_amaf = options->rave || options->grave;
    size_t size = (size_t)options->memory << 20;
    struct tree tree = {.has_amaf = has_amaf, .has_squares = options->select != SELECT_UCB1};
    size_t margin = tree_family_size(&tree, variant->max_moves) + TREE_FIRST_OFFSET;
    if (!check_options(options, variant, error))
        return false;
    if (2 * margin > size)
        return error_set(error, "the root's moves alone do not fit; give it a larger memory");
    struct uct *uct = pool_alloc(&agent->pool, 1, sizeof *uct);
    uct->variant = variant;
    uct->options = options;
    uct->tree = tree;
    uct->tree.full_at = size - margin;
    uct->tree.select_wide = family_select_wide;
#ifdef __x86_64__
    if (variant->cpu & CPU_AVX2)
        uct->tree.select_wide = family_select_wide_avx2;
#endif
    uct->plain = !has_amaf && !tree.has_squares && !options->solver && !options->mast &&
                 !options->decisive && !options->prune && !options->certain_ends &&
                 options->leaf_playouts == 1;
    uct->state = variant_new_state(variant, &agent->pool);
    uct->scratch = variant_new_state(variant, &agent->pool);
    uct->root_state = variant_new_state(variant, &agent->pool);
    uct->moves = variant_new_moves(variant, &agent->pool);
    uct->visits = pool_alloc(&agent->pool, (size_t)variant->max_moves, sizeof *uct->visits);
    agent->data = uct;
    agent->stateless = !options->reuse && !options->mast;
    agent->unrepeatable = options->ms > 0;
    if (variant->more->payoffs)
        return open_for_payoffs(agent, error);
    if (!search_reserve(&uct->tree.arena, options->memory, error))
        return false;
    /* A reused root may differ in bytes that its hash leaves out. A game that can fail has its
     * moves made from the root, so that the message can list them. */
    if (!options->reuse && !variant->steps.failure) {
        /* Not cleared, since plans open agents by the thousand. */
        uct->tree.states = aligned_alloc(STATE_ALIGNMENT, TREE_STATE_BYTES);
        uct->tree.states_size = uct->tree.states ? TREE_STATE_BYTES / STATE_ALIGNMENT : 0;
    }
    return true;
}

static void uct_close(struct agent *agent)
{
    struct uct *uct = agent->data;
    if (uct->maxn)
        maxn_close(uct->maxn);
    arena_close(&uct->tree.arena);
    free(uct->tree.states);
}

const struct algorithm uct_algorithm = {
    .about = {.name = "uct",
              .help = "Monte Carlo tree search with UCB1",
              .revision = 1,
              ABOUT_PARAMS(struct uct_options, uct_params)},
    .open = uct_open,
    .choose = uct_choose,
    .reset = uct_reset,
    .tell = uct_tell,
    .close = uct_close,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES,
};
