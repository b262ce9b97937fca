/* The five agents of S3Games, and textbook UCT, against naive versions written from their
 * descriptions. The two draw different random numbers, so they are compared over many decisions:
 * how often each move is chosen, and the mean of the value. */
#include "tests/support/sitting.h"

#include <math.h>
#include <string.h>

enum { DECISIONS = 1500, MOST_MOVES = 7, MOST_NODES = 1000, STATE_SIZE = 64 };

enum method { MINIMAX, MC, MCR, MCR2, UCT };

struct naive {
    const char *spec;
    enum method method;
    int budget;
    double keep_own, keep_other, discount;
};

struct node {
    _Alignas(STATE_ALIGNMENT) char state[STATE_SIZE];
    int player, depth, move_count, child_count;
    move_t move, moves[MOST_MOVES + MOVE_SLACK];
    struct node *children[MOST_MOVES];
    double wins, losses, others; /* of playouts, for the player who moved here */
};

struct search {
    struct naive naive;
    const struct variant *variant;
    struct rng *rng;
    struct node *nodes;
    int count;
};

static void list_moves(const struct search *search, struct node *node)
{
    const struct variant *variant = search->variant;
    node->player = variant->steps.player(variant->rules, node->state);
    node->move_count =
        node->player < 0 ? 0 : variant->steps.legal(variant->rules, node->state, node->moves);
}

static struct node *add_child(struct search *search, struct node *parent, move_t move)
{
    require(search->count < MOST_NODES, "the tree is too large");
    struct node *child = &search->nodes[search->count++];
    *child = (struct node){.depth = parent->depth + 1, .move = move};
    memcpy(child->state, parent->state, STATE_SIZE);
    search->variant->steps.apply(search->variant->rules, child->state, move);
    list_moves(search, child);
    return parent->children[parent->child_count++] = child;
}

static struct node *add_random_child(struct search *search, struct node *parent)
{
    int untried = parent->move_count - parent->child_count;
    move_t *drawn = &parent->moves[rng_below(search->rng, (uint32_t)untried)];
    move_t move = *drawn;
    *drawn = parent->moves[untried - 1];
    return add_child(search, parent, move);
}

static int outcome_for(const struct search *search, const struct node *node, int player)
{
    return (player ? -1 : 1) * search->variant->steps.outcome(search->variant->rules, node->state);
}

static double back_up(const struct search *search, const struct node *node)
{
    int agent = search->nodes->player;
    if (node->player == PLAYER_NONE)
        return outcome_for(search, node, agent) * pow(search->naive.discount, node->depth);
    double best = 0;
    for (int i = 0; i < node->child_count; i++) {
        double value = back_up(search, node->children[i]);
        if (i == 0 || (node->player == agent ? value > best : value < best))
            best = value;
    }
    return best;
}

static void grow_minimax(struct search *search)
{
    int uncounted = search->count;
    for (int next = 1; next < search->count; next++) {
        struct node *node = &search->nodes[next];
        if (node->depth > 1 && search->count - uncounted >= search->naive.budget)
            return;
        bool own = node->player == search->nodes->player;
        for (int i = 0; i < node->move_count; i++)
            if (rng_unit(search->rng) < (own ? search->naive.keep_own : search->naive.keep_other))
                add_child(search, node, node->moves[i]);
    }
}

/* Returns the outcome for `player`, and multiplies `weight` at each move of the other. */
static int play_out(const struct search *search, const struct node *from, int player,
                    double *weight)
{
    struct node node = *from;
    for (list_moves(search, &node); node.player >= 0; list_moves(search, &node)) {
        if (node.player != player && search->naive.method == MCR)
            *weight /= node.move_count;
        if (node.player != player && search->naive.method == MCR2)
            *weight *= search->naive.discount;
        move_t move = node.moves[rng_below(search->rng, (uint32_t)node.move_count)];
        search->variant->steps.apply(search->variant->rules, node.state, move);
    }
    return outcome_for(search, &node, player);
}

static void tally(struct node *node, int outcome, double weight)
{
    *(outcome > 0 ? &node->wins : outcome < 0 ? &node->losses : &node->others) += weight;
}

static double total_of(const struct node *node)
{
    return node->wins + node->losses + node->others;
}

static double mean_of(const struct node *node)
{
    return total_of(node) > 0 ? (node->wins - node->losses) / total_of(node) : 0;
}

/* Returns the outcome for player 0. */
static int simulate_uct(struct search *search, struct node *node)
{
    double weight = 1;
    if (node->player == PLAYER_NONE)
        return outcome_for(search, node, 0);
    struct node *best = NULL;
    int outcome = 0;
    if (node->child_count < node->move_count) {
        best = add_random_child(search, node);
        outcome = play_out(search, best, 0, &weight);
    } else {
        double best_bound = -1;
        for (int i = 0; i < node->child_count; i++) {
            struct node *child = node->children[i];
            double bound =
                (1 + mean_of(child)) / 2 + 1.414 * sqrt(log(total_of(node)) / total_of(child));
            best = bound > best_bound ? child : best;
            best_bound = fmax(bound, best_bound);
        }
        require(best, "no child");
        outcome = simulate_uct(search, best);
    }
    tally(best, node->player ? -outcome : outcome, 1);
    return outcome;
}

static void grow(struct search *search)
{
    struct node *root = search->nodes;
    enum method method = search->naive.method;
    while (method != UCT && root->child_count < root->move_count)
        add_random_child(search, root);
    if (method == MINIMAX)
        grow_minimax(search);
    for (int i = 0; method == UCT && i < search->naive.budget; i++)
        tally(root, simulate_uct(search, root), 1);
    for (int i = 0; method != UCT && method != MINIMAX && i < search->naive.budget; i++) {
        struct node *child = root->children[rng_below(search->rng, (uint32_t)root->child_count)];
        double weight = 1;
        int outcome = play_out(search, child, root->player, &weight);
        tally(child, outcome, weight);
    }
}

static struct choice choose_naively(struct search *search, const void *state)
{
    struct node *root = search->nodes;
    *root = (struct node){0};
    memcpy(root->state, state, search->variant->state_size);
    list_moves(search, root);
    search->count = 1;
    grow(search);
    struct choice best = {0};
    double best_rank = -INFINITY;
    for (int i = 0; i < root->child_count; i++) {
        const struct node *child = root->children[i];
        double value = search->naive.method == MINIMAX ? back_up(search, child) : mean_of(child);
        if (search->naive.method == MC)
            value = child->wins > 0 ? 2 * child->wins / total_of(child) - 1 : -1;
        double rank = search->naive.method == UCT ? total_of(child) + value / 4 : value;
        /* Ties fall at random. */
        rank += 1e-12 * rng_unit(search->rng);
        if (rank > best_rank)
            best = (struct choice){.move = child->move, .value = value};
        best_rank = fmax(rank, best_rank);
    }
    return best;
}

/* The difference of two samples: by move, and last by value. */
struct gaps {
    double sums[MOST_MOVES + 1], squares[MOST_MOVES + 1];
};

static void gaps_add(struct gaps *gaps, struct choice ours, struct choice naive)
{
    for (move_t i = 0; i <= MOST_MOVES; i++) {
        double gap =
            i < MOST_MOVES ? (ours.move == i) - (naive.move == i) : ours.value - naive.value;
        gaps->sums[i] += gap;
        gaps->squares[i] += gap * gap;
    }
}

/* The largest, in standard errors. */
static double compare(const char *spec, struct naive naive)
{
    struct sitting sitting;
    sitting_open(&sitting, "connect4:width=5,height=4");
    sitting_play(&sitting, "3 3 2 4 3 2 5 5 4");
    require(sitting.variant->state_size <= STATE_SIZE, "the state has grown");
    struct agent *agent = testing_agent(&sitting.registry, spec, sitting.variant);
    struct search search = {naive, sitting.variant, &sitting.rng,
                            pool_alloc(&agent->pool, MOST_NODES, sizeof(struct node))};
    struct gaps gaps = {0};
    for (int i = 0; i < DECISIONS; i++) {
        struct choice ours = sitting_ask_agent(&sitting, agent);
        gaps_add(&gaps, ours, choose_naively(&search, sitting.trial.state));
    }
    double largest = 0;
    for (int i = 0; i <= MOST_MOVES; i++)
        largest = fmax(largest, fabs(gaps.sums[i]) / sqrt(gaps.squares[i] + 1e-6));
    agent_close(agent);
    sitting_close(&sitting);
    return largest;
}

static const struct naive agents[] = {
    {"minimax:nodes=250", MINIMAX, 250, 1, 1, 1},
    {"minimax_stochastic:nodes=100", MINIMAX, 100, 0.3, 0.3, 1},
    {"minimax_stochastic:nodes=200,keep_own=0.4,keep_other=0.9,discount=0.8", MINIMAX, 200, 0.4,
     0.9, 0.8},
    {"mc:playouts=40", MC, 40},
    {"mcr:playouts=40", MCR, 40},
    {"mcr2:playouts=40", MCR2, 40, .discount = 0.9},
    {"mcr2:playouts=40,factor=0.5", MCR2, 40, .discount = 0.5},
    {"uct:playouts=80", UCT, 80},
};

static const double most_standard_errors = 4;

TEST(agents_choose_as_their_naive_versions_do)
{
    for (int i = 0; i < COUNT_OF(agents); i++) {
        double gap = compare(agents[i].spec, agents[i]);
        require(gap < most_standard_errors, "%s is %.1f errors off", agents[i].spec, gap);
    }
}

TEST(the_comparison_tells_each_agent_from_the_next)
{
    for (int i = 1; i < COUNT_OF(agents); i++) {
        double gap = compare(agents[i - 1].spec, agents[i]);
        require(gap > most_standard_errors, "%s passes for %s", agents[i - 1].spec, agents[i].spec);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_choose_as_their_naive_versions_do),
        cmocka_unit_test(the_comparison_tells_each_agent_from_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
