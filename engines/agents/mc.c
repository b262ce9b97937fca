/* The three flat Monte Carlo agents of S3Games. Each playout starts with a uniformly random move,
 * and the move with the best weighted mean is played. They differ in the weights. With hidden
 * information, each playout has a resample of its own. */
#include "base/maths.h"
#include "engines/agents/search.h"
#include "engines/play/light_playout.h"

struct mc_options {
    int64_t playouts;
    double ms, factor;
};

#define MC_PARAMS                                                               \
    PARAM_COUNT(struct mc_options, playouts, 1000, 1, 1e15, "playouts a move"), \
        SEARCH_PARAM_MS(struct mc_options)

static const struct param mc_params[] = {MC_PARAMS};

static const struct param mcr2_params[] = {
    MC_PARAMS,
    PARAM_REAL(struct mc_options, factor, 0.9, 0.001, 1,
               "multiplies a playout's weight at each of the opponent's moves"),
};

enum { BATCH_SIZE = 256, NEGLIGIBLE_HALVINGS = 63 };

/* A playout weighs 2 to the power of minus its halvings, which are in the units of playout_log2.
 * On a large board that is too small for a double, so sums are relative to the heaviest playout. */
struct root_move {
    double sums[3]; /* of losses, draws and wins */
    int64_t least_halvings;
    int64_t due; /* playouts in this round */
};

struct mc {
    unsigned extras;
    int64_t halvings_per_move;
    struct root_move *roots;
    void *state;
    move_t *moves;
    int8_t outcomes[BATCH_SIZE];
    uint16_t plies[BATCH_SIZE][2];
    uint32_t log_branching[BATCH_SIZE][2];
};

/* Within 1e-6, and several times as fast as maths_exp. */
static double weight_after(int64_t halvings)
{
    int64_t whole = halvings / LOG_BRANCHING_ONE;
    if (whole >= NEGLIGIBLE_HALVINGS)
        return 0;
    double x = (double)(halvings % LOG_BRANCHING_ONE) * (MATHS_LN2 / LOG_BRANCHING_ONE);
    /* The Pade approximant of exp(-x), of degree 3. */
    double even = 120 + 12 * x * x;
    double odd = x * (60 + x * x);
    return (even - odd) / ((even + odd) * (double)((int64_t)1 << whole));
}

/* The weight of a playout that is about to be added. */
static double weigh(struct root_move *root, int64_t halvings)
{
    if (halvings < root->least_halvings) {
        double scale = weight_after(root->least_halvings - halvings);
        for (int i = 0; i < 3; i++)
            root->sums[i] *= scale;
        root->least_halvings = halvings;
    }
    return weight_after(halvings - root->least_halvings);
}

static void add_weighted(struct root_move *root, int outcome, int64_t halvings)
{
    double weight = weigh(root, halvings);
    root->sums[outcome + 1] += weight;
}

/* Plays `mc->state` on, and returns the halvings for the moves of all seats but `seat`. */
static int64_t play_weighed(struct mc *mc, const struct variant *variant, int player, int seat,
                            struct rng *rng)
{
    int64_t halvings = 0;
    for (int ply = 0; player >= PLAYER_CHANCE && ply < PLAYOUT_PLY_CAP; ply += player >= 0) {
        int count = variant->steps.legal(variant->rules, mc->state, mc->moves);
        if (player != PLAYER_CHANCE && player != seat)
            halvings += mc->extras == PLAYOUT_BRANCHING ? playout_log2((uint32_t)count)
                                                        : mc->halvings_per_move;
        move_t move = playout_draw(player == PLAYER_CHANCE ? variant->steps.weight : NULL,
                                   variant->rules, mc->state, mc->moves, count, rng);
        player = variant->steps.apply(variant->rules, mc->state, move);
    }
    return halvings;
}

/* One playout, where batches do not serve. Its payoff counts as part of a win and part of a loss.
 */
static void add_single(struct agent *agent, const struct turn *turn, int index)
{
    const struct variant *variant = agent->variant;
    struct mc *mc = agent->data;
    struct root_move *root = &mc->roots[index];
    variant_resample(variant, turn->state, turn->player, turn->rng, mc->state);
    int next = variant->steps.apply(variant->rules, mc->state, turn->moves[index]);
    double weight =
        mc->extras ? weigh(root, play_weighed(mc, variant, next, turn->player, turn->rng)) : 1;
    double payoffs[MAX_SEATS];
    playout_payoffs(variant, mc->state, turn->rng, payoffs);
    double share = search_share(variant, payoffs[turn->player]);
    root->sums[mc->extras ? 0 : 1] += weight * (1 - share);
    root->sums[2] += weight * share;
}

static void add_batch(const struct mc *mc, struct root_move *root, int player, int count)
{
    int sign = search_sign(player);
    if (mc->extras == 0) {
        int wins = 0;
        for (int i = 0; i < count; i++)
            wins += mc->outcomes[i] == sign;
        root->sums[1] += count - wins; /* to mc, a loss is no worse than a draw */
        root->sums[2] += wins;
        return;
    }
    for (int i = 0; i < count; i++)
        add_weighted(root, sign * mc->outcomes[i],
                     mc->extras == PLAYOUT_BRANCHING
                         ? mc->log_branching[i][!player]
                         : mc->plies[i][!player] * mc->halvings_per_move);
}

/* Deals `count` playouts to the moves, and plays each move's share in batches. */
static bool play_round(struct agent *agent, const struct turn *turn, int64_t count,
                       struct choice *choice)
{
    struct mc *mc = agent->data;
    bool singly = agent->variant->more->payoffs || agent->variant->more->observe;
    struct rng rng = *turn->rng;
    for (int64_t i = 0; i < count; i++)
        mc->roots[rng_below(&rng, (uint32_t)turn->move_count)].due++;
    *turn->rng = rng;
    /* The clock may end the round, so no move is always last. */
    int first = (int)rng_below(turn->rng, (uint32_t)turn->move_count);
    for (int i = 0; i < turn->move_count; i++) {
        int index = (first + i) % turn->move_count;
        struct root_move *root = &mc->roots[index];
        for (; singly && root->due > 0; root->due--) {
            add_single(agent, turn, index);
            choice->playouts++;
            if (!budget_spend(turn->budget, 1))
                return false;
        }
        if (root->due > 0)
            search_step(agent->variant, turn->state, turn->moves[index], mc->state);
        while (root->due > 0) {
            struct playouts batch = {
                .seed = rng_next(turn->rng),
                .count = root->due < BATCH_SIZE ? (int)root->due : BATCH_SIZE,
                .extras = mc->extras,
                .outcomes = mc->outcomes,
                .plies = mc->plies,
                .log_branching = mc->log_branching,
            };
            light_playout_many(agent->variant, mc->state, &batch);
            add_batch(mc, root, turn->player, batch.count);
            root->due -= batch.count;
            choice->playouts += batch.count;
            if (!budget_spend(turn->budget, batch.count))
                return false;
        }
    }
    return true;
}

static void mc_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct mc_options *options = agent->options;
    struct mc *mc = agent->data;
    if (search_is_forced(turn, choice))
        return;
    for (int i = 0; i < turn->move_count; i++)
        mc->roots[i] = (struct root_move){.least_halvings = INT64_MAX};
    int64_t limit = search_start(turn, options->playouts, options->ms);
    for (bool go_on = true; go_on && choice->playouts < limit;) {
        int64_t count = (int64_t)4 * BATCH_SIZE * turn->move_count;
        /* On the clock, rounds start small, so that a slow game does not overrun. */
        if (options->ms > 0 && count > choice->playouts / 2 + turn->move_count)
            count = choice->playouts / 2 + turn->move_count;
        if (count > limit - choice->playouts)
            count = limit - choice->playouts;
        go_on = play_round(agent, turn, count, choice);
    }
    struct best best = {0};
    for (int i = 0; i < turn->move_count; i++) {
        const double *sums = mc->roots[i].sums;
        double total = sums[0] + sums[1] + sums[2];
        best_offer(&best, total > 0 ? (sums[2] - sums[0]) / total : 0, i, turn->rng);
    }
    choice->move = turn->moves[best.index];
    choice->value = mc->extras == 0 ? 2 * best.value - 1 : best.value;
}

static struct mc *open_with(struct agent *agent, unsigned extras)
{
    const struct mc_options *options = agent->options;
    struct mc *mc = pool_alloc(&agent->pool, 1, sizeof *mc);
    mc->extras = extras;
    mc->roots = pool_alloc(&agent->pool, (size_t)agent->variant->max_moves, sizeof *mc->roots);
    mc->state = variant_new_state(agent->variant, &agent->pool);
    mc->moves = variant_new_moves(agent->variant, &agent->pool);
    agent->data = mc;
    agent->unrepeatable = options->ms > 0;
    return mc;
}

static bool mc_open(struct agent *agent, struct error *error)
{
    (void)error;
    open_with(agent, 0);
    return true;
}

static bool mcr_open(struct agent *agent, struct error *error)
{
    (void)error;
    open_with(agent, PLAYOUT_BRANCHING);
    return true;
}

static bool mcr2_open(struct agent *agent, struct error *error)
{
    (void)error;
    const struct mc_options *options = agent->options;
    open_with(agent, PLAYOUT_LENGTH)->halvings_per_move =
        (int64_t)(0.5 - maths_log(options->factor) / MATHS_LN2 * LOG_BRANCHING_ONE);
    return true;
}

const struct algorithm mc_algorithm = {
    .about = {.name = "mc",
              .help = "flat Monte Carlo: the move whose playouts win most often",
              .revision = 1,
              ABOUT_PARAMS(struct mc_options, mc_params)},
    .open = mc_open,
    .choose = mc_choose,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES | ABLE_HIDDEN,
};

const struct algorithm mcr_algorithm = {
    .about = {.name = "mcr",
              .help = "flat Monte Carlo; a playout's weight is divided by the opponent's choices",
              .revision = 1,
              ABOUT_PARAMS(struct mc_options, mc_params)},
    .open = mcr_open,
    .choose = mc_choose,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES | ABLE_HIDDEN,
};

const struct algorithm mcr2_algorithm = {
    .about = {.name = "mcr2",
              .help = "flat Monte Carlo; a playout's weight shrinks at each opponent's move",
              .revision = 1,
              ABOUT_PARAMS(struct mc_options, mcr2_params)},
    .open = mcr2_open,
    .choose = mc_choose,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES | ABLE_HIDDEN,
};
