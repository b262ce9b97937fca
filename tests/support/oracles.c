#include "tests/support/oracles.h"

#include "base/bytes.h"
#include "engines/api/playout.h"
#include "engines/play/perft.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_FIGURES = 6, STANDARD_ERRORS = 5, MAX_NAIVE_MOVES = 4096 };

/* A line of an oracle: a spec, in quotes if it has a comma, and then numbers. */
struct row {
    char spec[256];
    double figures[MAX_FIGURES];
};

static bool read_row(FILE *file, const char *game, struct row *row)
{
    char line[sizeof row->spec];
    while (fgets(line, sizeof line, file)) {
        bool quoted = line[0] == '"';
        const char *spec = line + quoted;
        if (strcspn(spec, ":,") != strlen(game) || strncmp(spec, game, strlen(game)) != 0)
            continue;
        int length = (int)strcspn(spec, quoted ? "\"" : ",");
        *row = (struct row){0};
        memcpy(row->spec, spec, length);
        char *at = line + length + 2 * quoted;
        for (int i = 0; i < MAX_FIGURES && *at == ','; i++)
            row->figures[i] = strtod(at + 1, &at);
        return true;
    }
    return false;
}

static FILE *open_oracle(const char *name)
{
    FILE *file = fopen(testing_data_path(name), "r");
    require(file, "%s cannot be read", name);
    return file;
}

void oracle_check_perft(struct registry *registry, const char *game, int64_t max_count)
{
    FILE *file = open_oracle("oracles/perft.csv");
    int checked = 0;
    for (struct row row; read_row(file, game, &row);) {
        int depth = (int)row.figures[0];
        if (row.figures[1] > (double)max_count)
            continue;
        struct variant *variant = testing_variant(registry, row.spec);
        struct error error;
        int64_t count = 0;
        require_ok(perft_count(variant, testing_position(variant, ""), depth, &count, &error),
                   error);
        require((double)count == row.figures[1], "%s at depth %d: %.0f, but OpenSpiel counts %.0f",
                row.spec, depth, (double)count, row.figures[1]);
        variant_close(variant);
        checked++;
    }
    fclose(file);
    require(checked > 0, "perft.csv has no such row for %s", game);
}

enum { GAMES, FIRST_WIN, SECOND_WIN, DRAW, MEAN_PLIES, SD_PLIES };

static void check_figure(const struct row *row, const char *name, double ours, double theirs,
                         double deviation, int count)
{
    double tolerance = STANDARD_ERRORS * deviation * sqrt(1.0 / count + 1 / row->figures[GAMES]);
    require(fabs(ours - theirs) <= tolerance + 1e-9, "%s: %s is %.4f, but OpenSpiel's is %.4f",
            row->spec, name, ours, theirs);
}

static void check_outcomes(const struct row *row, const char *name, const struct playouts *batch)
{
    static const int outcomes[] = {[FIRST_WIN] = 1, [SECOND_WIN] = -1, [DRAW] = 0};
    for (int figure = FIRST_WIN; figure <= DRAW; figure++) {
        double share = 0;
        for (int i = 0; i < batch->count; i++)
            share += (batch->outcomes[i] == outcomes[figure]) / (double)batch->count;
        double middle = (share + row->figures[figure]) / 2;
        check_figure(row, name, share, row->figures[figure], sqrt(middle * (1 - middle)),
                     batch->count);
    }
}

static void check_lengths(const struct row *row, const struct playouts *batch)
{
    double mean = row->figures[MEAN_PLIES];
    double moments[5] = {0};
    for (int i = 0; i < batch->count; i++) {
        double excess = batch->plies[i][0] + batch->plies[i][1] - mean;
        double term = 1.0 / batch->count;
        for (int power = 0; power < COUNT_OF(moments); power++, term *= excess)
            moments[power] += term;
    }
    double deviation = row->figures[SD_PLIES];
    check_figure(row, "the mean length", mean + moments[1], mean, deviation, batch->count);
    check_figure(row, "the variance of the length", moments[2], deviation * deviation,
                 sqrt(moments[4]), batch->count);
}

void oracle_check_random_play(struct registry *registry, const char *game, int count)
{
    FILE *file = open_oracle("oracles/random-play.csv");
    int checked = 0;
    for (struct row row; read_row(file, game, &row); checked++) {
        struct variant *variant = testing_variant(registry, row.spec);
        const void *start = testing_position(variant, "");
        struct playouts batch = {.seed = 1, .count = count};
        batch.outcomes = pool_alloc(&variant->pool, count, sizeof *batch.outcomes);
        batch.plies = pool_alloc(&variant->pool, count, sizeof *batch.plies);
        struct rng rng = rng_seeded(2);
        for (int i = 0; i < count; i++)
            batch.outcomes[i] = (int8_t)playout_one(variant, start, &rng);
        check_outcomes(&row, "a share of single playouts", &batch);
        playout_many(variant, start, &batch);
        check_outcomes(&row, "a share of a batch", &batch);
        batch.extras = PLAYOUT_LENGTH;
        playout_many(variant, start, &batch);
        check_outcomes(&row, "a share of a batch with lengths", &batch);
        check_lengths(&row, &batch);
        variant_close(variant);
    }
    fclose(file);
    require(checked > 0, "random-play.csv has no row for %s", game);
}

/* A variant and its naive twin in the same position. */
struct twins {
    const struct variant *variant;
    const struct naive_game *naive;
    void *state;
    move_t *moves;
    char (*texts)[MOVE_TEXT_SIZE];
    struct bytes history;
};

static void require_same(struct twins *twins, bool same, const char *what)
{
    require(same, "%s differs from the naive game in %s, after \"%s\"", twins->variant->spec, what,
            bytes_text(&twins->history));
}

static void compare_hooks(struct twins *twins)
{
    const struct variant *variant = twins->variant;
    const struct naive_game *naive = twins->naive;
    if (naive->score) {
        double ours[2] = {0, 0};
        double theirs[2] = {0, 0};
        variant->steps.score(variant->rules, twins->state, ours);
        naive->score(naive->self, theirs);
        require_same(twins, ours[0] == theirs[0] && ours[1] == theirs[1], "its score");
    }
    if (naive->pieces) {
        int count = variant->board.site_count;
        struct piece *ours = memory_alloc(2 * (size_t)count, sizeof *ours);
        struct piece *theirs = ours + count;
        variant->steps.pieces(variant->rules, twins->state, ours);
        naive->pieces(naive->self, theirs);
        bool same = true;
        for (int i = 0; i < count; i++)
            same &= ours[i].count == theirs[i].count && ours[i].owner == theirs[i].owner;
        free(ours);
        require_same(twins, same, "its pieces");
    }
}

/* Sums of hashes compare the two lists as sets. */
static int compare_moves(struct twins *twins)
{
    const struct variant *variant = twins->variant;
    int count = variant->steps.legal(variant->rules, twins->state, twins->moves);
    require_same(twins, twins->naive->legal(twins->naive->self, twins->texts) == count,
                 "its number of moves");
    uint64_t difference = 0;
    for (int i = 0; i < count; i++) {
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, twins->state, twins->moves[i], text);
        difference += hash_text(0, text) - hash_text(0, twins->texts[i]);
    }
    require_same(twins, difference == 0, "its moves");
    return count;
}

static void compare_game(struct twins *twins, struct rng *rng)
{
    const struct game_steps *steps = &twins->variant->steps;
    const void *rules = twins->variant->rules;
    const struct naive_game *naive = twins->naive;
    steps->start(rules, twins->state);
    naive->start(naive->self);
    twins->history.size = 0;
    for (int ply = 0; ply < PLAYOUT_PLY_CAP; ply++) {
        int player = steps->player(rules, twins->state);
        require_same(twins, player == naive->player(naive->self), "the player to move");
        compare_hooks(twins);
        if (player == PLAYER_NONE) {
            require_same(twins, steps->outcome(rules, twins->state) == naive->outcome(naive->self),
                         "its outcome");
            return;
        }
        move_t move = twins->moves[rng_below(rng, compare_moves(twins))];
        char text[MOVE_TEXT_SIZE];
        steps->move_text(rules, twins->state, move, text);
        bytes_printf(&twins->history, "%s%s", ply ? " " : "", text);
        steps->apply(rules, twins->state, move);
        naive->apply(naive->self, text);
    }
}

void oracle_check_naive(struct variant *variant, const struct naive_game *naive, int games)
{
    struct twins twins = {
        .variant = variant,
        .naive = naive,
        .state = variant_new_state(variant, &variant->pool),
        .moves = variant_new_moves(variant, &variant->pool),
        .texts = memory_resize(NULL, variant->max_moves + MAX_NAIVE_MOVES, MOVE_TEXT_SIZE),
    };
    struct rng rng = rng_seeded(hash_text(0, variant->spec));
    for (int i = 0; i < games; i++)
        compare_game(&twins, &rng);
    free(twins.texts);
    bytes_free(&twins.history);
}
