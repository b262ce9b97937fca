/* Holds a game's tuned playouts to the plain loop over its legal moves. */
#include "engines/api/playout.h"
#include "engines/check/conformance.h"
#include "engines/check/probe.h"

#include <math.h>

enum { STANDARD_ERRORS = 6, TRACED_PLAYOUTS = 5 };

struct comparison {
    const struct variant *variant;
    struct variant plain; /* the same, without its tuned playouts */
    const void *state;
    struct playouts expected;
    struct pool pool;
    struct error *error;
};

/* One of the steps that play a batch. */
struct batch_step {
    const char *name;
    void (*play)(const void *rules, const void *state, const struct playouts *batch);
    unsigned extras;
};

/* Has room for the extras that were not asked for too, to show if they are written. */
static struct playouts batch_new(struct pool *pool, uint64_t seed, int count, unsigned extras)
{
    struct playouts batch = {.seed = seed, .count = count, .extras = extras};
    size_t move_count = extras & PLAYOUT_MOVES ? (size_t)count * PLAYOUT_PLY_CAP : 0;
    batch.outcomes = guarded_alloc(pool, count * sizeof *batch.outcomes);
    batch.plies = guarded_alloc(pool, count * sizeof *batch.plies);
    batch.log_branching = guarded_alloc(pool, count * sizeof *batch.log_branching);
    batch.moves = guarded_alloc(pool, move_count * sizeof *batch.moves);
    memset(batch.outcomes, GUARD_BYTE, count);
    return batch;
}

static bool batch_is_within_bounds(const struct playouts *batch)
{
    size_t count = batch->count;
    return guard_is_whole(batch->outcomes, count) &&
           guard_is_whole(batch->plies, count * sizeof *batch->plies) &&
           guard_is_whole(batch->log_branching, count * sizeof *batch->log_branching);
}

enum statistic {
    WINS,
    LOSSES,
    LENGTH,
    LENGTH_SQUARED,
    FIRST_PLAYERS_LEAD_IN_MOVES,
    FIRST_BRANCHING,
    SECOND_BRANCHING,
};

static const struct {
    const char *name;
    unsigned extras;
} statistics[] = {
    [WINS] = {"share of wins for player 0", 0},
    [LOSSES] = {"share of losses for player 0", 0},
    [LENGTH] = {"mean length", PLAYOUT_LENGTH},
    [LENGTH_SQUARED] = {"mean squared length", PLAYOUT_LENGTH},
    [FIRST_PLAYERS_LEAD_IN_MOVES] = {"mean surplus of player 0's moves", PLAYOUT_LENGTH},
    [FIRST_BRANCHING] = {"mean log branching of player 0", PLAYOUT_BRANCHING},
    [SECOND_BRANCHING] = {"mean log branching of player 1", PLAYOUT_BRANCHING},
};

static double sample_of(const struct playouts *batch, int i, enum statistic statistic)
{
    double length = batch->plies[i][0] + batch->plies[i][1];
    switch (statistic) {
    case WINS:
        return batch->outcomes[i] == 1;
    case LOSSES:
        return batch->outcomes[i] == -1;
    case LENGTH:
        return length;
    case LENGTH_SQUARED:
        return length * length;
    case FIRST_PLAYERS_LEAD_IN_MOVES:
        return batch->plies[i][0] - batch->plies[i][1];
    default:
        return (double)batch->log_branching[i][statistic == SECOND_BRANCHING] / LOG_BRANCHING_ONE;
    }
}

/* The variance is that of both samples together, so a rare value in one raises no false alarm. */
static bool check_statistic(struct comparison *comparison, const char *step,
                            const struct playouts *batch, enum statistic statistic)
{
    int count = batch->count;
    double tuned = 0;
    double plain = 0;
    for (int i = 0; i < count; i++) {
        tuned += sample_of(batch, i, statistic) / count;
        plain += sample_of(&comparison->expected, i, statistic) / count;
    }
    double squares = 0;
    for (int i = 0; i < count; i++) {
        double first = sample_of(batch, i, statistic) - (tuned + plain) / 2;
        double second = sample_of(&comparison->expected, i, statistic) - (tuned + plain) / 2;
        squares += first * first + second * second;
    }
    return fabs(tuned - plain) <= STANDARD_ERRORS * sqrt(squares) / count ||
           error_set(comparison->error,
                     "`%s` is not uniformly random: the %s is %.4g over %d playouts, but %.4g by "
                     "the legal moves",
                     step, statistics[statistic].name, tuned, count, plain);
}

static bool check_distribution(struct comparison *comparison, const char *step,
                               const struct playouts *batch)
{
    for (int i = 0; i < batch->count; i++)
        if (batch->outcomes[i] < -1 || batch->outcomes[i] > 1)
            return error_set(comparison->error, "`%s` gives an outcome that is not 1, 0 or -1",
                             step);
    for (int i = 0; i < COUNT_OF(statistics); i++)
        if (!(statistics[i].extras & ~batch->extras) &&
            !check_statistic(comparison, step, batch, i))
            return false;
    return true;
}

static bool check_single(struct comparison *comparison)
{
    const struct variant *variant = comparison->variant;
    struct playouts batch = batch_new(&comparison->pool, 0, comparison->expected.count, 0);
    struct rng rng = rng_seeded(~comparison->expected.seed);
    for (int i = 0; i < batch.count; i++) {
        struct rng again = rng;
        int outcome = variant->steps.playout(variant->rules, comparison->state, &rng);
        if (i < TRACED_PLAYOUTS &&
            variant->steps.playout(variant->rules, comparison->state, &again) != outcome)
            return error_set(comparison->error, "`playout` depends on more than its arguments");
        batch.outcomes[i] = (int8_t)outcome;
    }
    return check_distribution(comparison, "playout", &batch);
}

static struct playouts play(struct comparison *comparison, struct batch_step step, int count)
{
    struct playouts batch =
        batch_new(&comparison->pool, ~comparison->expected.seed, count, step.extras);
    step.play(comparison->variant->rules, comparison->state, &batch);
    return batch;
}

static bool batch_starts_with(const struct playouts *whole, const struct playouts *part)
{
    size_t count = part->count;
    return memcmp(whole->outcomes, part->outcomes, count) == 0 &&
           (!(part->extras & PLAYOUT_LENGTH) ||
            memcmp(whole->plies, part->plies, count * sizeof *part->plies) == 0) &&
           (!(part->extras & PLAYOUT_BRANCHING) ||
            memcmp(whole->log_branching, part->log_branching,
                   count * sizeof *part->log_branching) == 0);
}

static bool check_batches(struct comparison *comparison, struct batch_step step)
{
    static const int part_counts[] = {1, 3, 13, 70};
    struct playouts whole = play(comparison, step, comparison->expected.count);
    bool within_bounds = batch_is_within_bounds(&whole);
    for (int i = 0; i < COUNT_OF(part_counts) && part_counts[i] < whole.count; i++) {
        struct playouts part = play(comparison, step, part_counts[i]);
        within_bounds &= batch_is_within_bounds(&part);
        if (!batch_starts_with(&whole, &part))
            return error_set(comparison->error,
                             "`%s` plays the first %d otherwise in a batch of %d", step.name,
                             part.count, whole.count);
    }
    if (!within_bounds)
        return error_set(comparison->error, "`%s` writes past the end of the batch", step.name);
    return check_distribution(comparison, step.name, &whole);
}

/* Whether the moves that playout `index` reports are legal, and give all else that it reports. */
static bool replays(struct comparison *comparison, const struct playouts *batch, int index)
{
    const struct variant *variant = comparison->variant;
    const struct game_steps *steps = &variant->steps;
    void *state = variant_new_state(variant, &comparison->pool);
    move_t *moves = variant_new_moves(variant, &comparison->pool);
    memcpy(state, comparison->state, variant->state_size);
    uint16_t plies[2] = {0, 0};
    uint32_t logs[2] = {0, 0};
    int player = steps->player(variant->rules, state);
    for (int ply = 0; player >= 0 && ply < PLAYOUT_PLY_CAP; ply++) {
        struct played_move played = batch->moves[(size_t)index * PLAYOUT_PLY_CAP + ply];
        int count = steps->legal(variant->rules, state, moves);
        if (played.player != player || moves_find(moves, count, played.move) < 0)
            return false;
        plies[player]++;
        logs[player] += playout_log2(count);
        player = steps->apply(variant->rules, state, played.move);
    }
    int outcome = player == PLAYER_NONE ? steps->outcome(variant->rules, state) : 0;
    return outcome == batch->outcomes[index] &&
           memcmp(plies, batch->plies[index], sizeof plies) == 0 &&
           (!(batch->extras & PLAYOUT_BRANCHING) ||
            memcmp(logs, batch->log_branching[index], sizeof logs) == 0);
}

/* Chance's moves are not reported, so a game that has them cannot be replayed. */
static bool check_traces(struct comparison *comparison, struct batch_step step)
{
    if (!(step.extras & PLAYOUT_MOVES) || comparison->variant->has_chance)
        return true;
    struct playouts batch = play(comparison, step, TRACED_PLAYOUTS);
    for (int i = 0; i < batch.count; i++)
        if (!replays(comparison, &batch, i))
            return error_set(comparison->error,
                             "`%s` reports moves that do not give its outcome, length or branching",
                             step.name);
    return true;
}

static bool check_step(struct comparison *comparison, struct batch_step step)
{
    unsigned counted = step.extras & (PLAYOUT_LENGTH | PLAYOUT_BRANCHING);
    for (unsigned extras = 0; extras <= counted; extras++)
        if (!(extras & ~counted) &&
            !check_batches(comparison, (struct batch_step){step.name, step.play, extras}))
            return false;
    return check_traces(comparison, step);
}

static bool filling_has(const struct filling *filling, int player, move_t move)
{
    return move < 64 * FILLING_WORDS && filling->moves[player][move / 64] >> move % 64 & 1;
}

/* Whether the players share the legal moves, and reach the outcome by their shares. */
static bool filling_replays(struct comparison *comparison, const struct filling *filling)
{
    const struct variant *variant = comparison->variant;
    const struct game_steps *steps = &variant->steps;
    void *state = variant_new_state(variant, &comparison->pool);
    move_t *moves = variant_new_moves(variant, &comparison->pool);
    memcpy(state, comparison->state, variant->state_size);
    int shared = 0;
    for (move_t move = 0; move < 64 * FILLING_WORDS; move++)
        shared += filling_has(filling, 0, move) + filling_has(filling, 1, move);
    int count = steps->legal(variant->rules, state, moves);
    for (int i = 0; i < count; i++)
        if (filling_has(filling, 0, moves[i]) == filling_has(filling, 1, moves[i]))
            return false;
    if (shared != count)
        return false;
    int player = steps->player(variant->rules, state);
    for (int ply = 0; player >= 0 && ply < shared; ply++) {
        count = steps->legal(variant->rules, state, moves);
        while (count > 0 && !filling_has(filling, player, moves[count - 1]))
            count--;
        if (count == 0)
            return false;
        player = steps->apply(variant->rules, state, moves[count - 1]);
    }
    return player == PLAYER_NONE && steps->outcome(variant->rules, state) == filling->outcome;
}

static bool check_fillings(struct comparison *comparison)
{
    const struct variant *variant = comparison->variant;
    struct playouts batch = batch_new(&comparison->pool, 0, comparison->expected.count, 0);
    struct rng rng = rng_seeded(comparison->expected.seed + 1);
    for (int i = 0; i < batch.count; i++) {
        struct filling filling = {0};
        if (!variant->more->fill_board(variant->rules, comparison->state, &rng, &filling))
            return true;
        if (i < TRACED_PLAYOUTS && !filling_replays(comparison, &filling))
            return error_set(comparison->error, "`fill_board` does not share out the legal moves "
                                                "in a way that gives its outcome");
        batch.outcomes[i] = (int8_t)filling.outcome;
    }
    return check_distribution(comparison, "fill_board", &batch);
}

static bool compare(struct comparison *comparison)
{
    const struct game_steps *steps = &comparison->variant->steps;
    struct batch_step tuned = {"playouts", steps->playouts, steps->playout_extras};
    struct batch_step traced = {"traced_playouts", steps->traced_playouts,
                                PLAYOUT_LENGTH | PLAYOUT_BRANCHING};
    struct batch_step with_moves = {traced.name, traced.play, traced.extras | PLAYOUT_MOVES};
    playout_many(&comparison->plain, comparison->state, &comparison->expected);
    return (!steps->playout || check_single(comparison)) &&
           (!comparison->variant->more->fill_board || check_fillings(comparison)) &&
           (!tuned.play || check_step(comparison, tuned)) &&
           (!traced.play ||
            (check_batches(comparison, traced) && check_traces(comparison, with_moves)));
}

/* Holds the mean and the mean square of each seat's payoff to those of the plain loop. */
static bool check_finish(const struct variant *variant, const void *state, int count, uint64_t seed,
                         struct error *error)
{
    struct more_steps more = *variant->more;
    struct variant plain = *variant;
    more.finish = NULL;
    plain.more = &more;
    plain.steps.playout = NULL;
    struct rng rng = rng_seeded(seed);
    double sums[2 * MAX_SEATS] = {0};
    double squares[2 * MAX_SEATS] = {0};
    for (int i = 0; i < count; i++) {
        double tuned[MAX_SEATS];
        double expected[MAX_SEATS];
        playout_payoffs(variant, state, &rng, tuned);
        playout_payoffs(&plain, state, &rng, expected);
        for (int k = 0; k < 2 * variant->players; k++) {
            double gap = tuned[k / 2] - expected[k / 2];
            gap *= k % 2 ? tuned[k / 2] + expected[k / 2] : 1;
            sums[k] += gap;
            squares[k] += gap * gap;
        }
    }
    for (int k = 0; k < 2 * variant->players; k++)
        if (!(fabs(sums[k]) <= STANDARD_ERRORS * sqrt(squares[k])))
            return error_set(
                error,
                "`finish` is not uniformly random: the mean %spayoff of seat %d is off "
                "by %.4g over %d playouts",
                k % 2 ? "squared " : "", k / 2, sums[k] / count, count);
    return true;
}

bool conformance_check_playouts(const struct variant *variant, const void *state, int count,
                                uint64_t seed, struct error *error)
{
    const struct game_steps *steps = &variant->steps;
    if (variant->more->finish && !check_finish(variant, state, count, seed, error))
        return false;
    if (!conformance_check_random_play(variant, state, seed, error))
        return false;
    if (!steps->playout && !steps->playouts && !steps->traced_playouts &&
        !variant->more->fill_board)
        return true;
    struct comparison comparison = {variant, *variant, state, .error = error};
    comparison.plain.steps.playout = NULL;
    comparison.plain.steps.playouts = NULL;
    comparison.plain.steps.traced_playouts = NULL;
    comparison.expected =
        batch_new(&comparison.pool, seed, count, PLAYOUT_LENGTH | PLAYOUT_BRANCHING);
    uint64_t before = hash_bytes(0, state, variant->state_size);
    bool agrees = compare(&comparison);
    pool_free(&comparison.pool);
    if (hash_bytes(0, state, variant->state_size) != before)
        return error_set(error, "a playout changes the state that it starts from");
    return agrees;
}
