/* The games of cards and dice, against OpenSpiel's figures and hands worked out from the rules. */
#include "engines/api/playout.h"
#include "engines/play/perft.h"
#include "tests/support/scene.h"

#include <math.h>

enum { STANDARD_ERRORS = 5, LINE_SIZE = 512 };

/* OpenSpiel's names, and ours. */
static const struct twin {
    const char *theirs, *ours;
} twins[] = {
    {"kuhn_poker,", "kuhn"},
    {"leduc_poker(players=2),", "leduc"},
    {"leduc_poker(players=3),", "leduc:players=3"},
    {"liars_dice,", "liars_dice"},
    {"goofspiel(num_cards=13),", "goofspiel"},
    {"hearts,", "hearts"},
};

/* Calls `check` with the rest of each row that is about one of our games. */
static void check_rows(const char *name, int expected, void (*check)(struct scene *, char *))
{
    FILE *file = fopen(testing_data_path(name), "r");
    require(file, "%s cannot be read", name);
    int checked = 0;
    for (char line[LINE_SIZE]; fgets(line, sizeof line, file);) {
        for (const struct twin *twin = twins; twin < twins + COUNT_OF(twins); twin++) {
            if (strncmp(line, twin->theirs, strlen(twin->theirs)) != 0)
                continue;
            struct scene *scene = scene_open(twin->ours, "");
            check(scene, line + strlen(twin->theirs));
            scene_close(scene);
            checked++;
        }
    }
    fclose(file);
    assert_int_equal(checked, expected);
}

static double next_figure(char **row)
{
    double figure = strtod(*row, row);
    ++*row;
    return figure;
}

static void check_perft(struct scene *scene, char *row)
{
    int depth = (int)next_figure(&row);
    int64_t expected = (int64_t)next_figure(&row);
    /* OpenSpiel counts the two bids of a round as one move. */
    depth += scene->variant->simultaneous ? depth / 2 : 0;
    struct error error;
    int64_t count = 0;
    require_ok(perft_count(scene->variant, scene->state, depth, &count, &error), error);
    require(count == expected, "%s at depth %d: %.0f, but OpenSpiel counts %.0f",
            scene->variant->spec, depth, (double)count, (double)expected);
}

TEST(move_counts_are_openspiels)
{
    check_rows("oracles/more/perft.csv", 51, check_perft);
}

/* The figures of a row, in its order, from the shares of sole wins to the number of chance moves.
 */
struct sample {
    double sole_best[MAX_SEATS], tied_best, payoffs[MAX_SEATS], squares[MAX_SEATS];
    double moves, chance_moves;
};

static void add_payoffs(struct sample *sample, const double *payoffs, int seats, double weight)
{
    sample->tied_best += weight;
    for (int seat = 0; seat < seats; seat++) {
        double alone = weight * (payoff_places(payoffs, seats, seat) == 2 * (seats - 1));
        sample->sole_best[seat] += alone;
        sample->tied_best -= alone;
        sample->payoffs[seat] += weight * payoffs[seat];
        sample->squares[seat] += weight * payoffs[seat] * payoffs[seat];
    }
}

static void check_mean(const struct scene *scene, const char *name, double ours, double theirs,
                       double error)
{
    require(fabs(ours - theirs) <= STANDARD_ERRORS * error + 1e-4,
            "%s: %s is %.4f, but OpenSpiel's is %.4f", scene->variant->spec, name, ours, theirs);
}

/* Returns the rest of the row. `error` is that of a mean, for a deviation of 1. */
static char *check_payoffs(const struct scene *scene, const struct sample *sample, char *row,
                           double error)
{
    int seats = scene->variant->players;
    for (int seat = 0; seat <= seats; seat++) {
        double share = next_figure(&row);
        check_mean(scene, "a share of wins",
                   seat < seats ? sample->sole_best[seat] : sample->tied_best, share,
                   error * sqrt(share * (1 - share)));
    }
    double means[MAX_SEATS];
    for (int seat = 0; seat < seats; seat++)
        means[seat] = next_figure(&row);
    for (int seat = 0; seat < seats; seat++) {
        double mean = sample->payoffs[seat];
        double deviation = next_figure(&row);
        check_mean(scene, "a mean payoff", mean, means[seat], error * deviation);
        check_mean(scene, "a payoff's deviation", sqrt(sample->squares[seat] - mean * mean),
                   deviation, error * deviation);
    }
    return row;
}

static void check_random_play(struct scene *scene, char *row)
{
    enum { GAMES = 40000 };
    const struct variant *variant = scene->variant;
    struct sample stepped = {0};
    struct sample tuned = {0};
    struct rng rng = rng_seeded(1);
    for (int game = 0; game < GAMES; game++) {
        double payoffs[MAX_SEATS];
        variant->steps.start(variant->rules, scene->state);
        playout_payoffs(variant, scene->state, &rng, payoffs);
        add_payoffs(&tuned, payoffs, variant->players, 1.0 / GAMES);
        double moves = 0;
        for (int player; (player = scene_player(scene)) != PLAYER_NONE;) {
            moves += player >= 0;
            stepped.chance_moves += (player < 0) / (double)GAMES;
            scene_play_random(scene, &rng);
        }
        variant_payoffs(variant, scene->state, payoffs);
        add_payoffs(&stepped, payoffs, variant->players, 1.0 / GAMES);
        stepped.moves += moves / GAMES;
    }
    next_figure(&row);
    double error = sqrt(1.0 / GAMES + 1 / next_figure(&row));
    assert_int_equal((int)next_figure(&row), variant->players);
    check_payoffs(scene, &tuned, row, error);
    row = check_payoffs(scene, &stepped, row, error);
    double moves = next_figure(&row);
    check_mean(scene, "the mean length", stepped.moves, moves, error * next_figure(&row));
    check_mean(scene, "the mean of chance's moves", stepped.chance_moves,
               strtod(strrchr(row, ',') + 1, NULL), error / 2);
}

TEST(random_play_is_openspiels)
{
    check_rows("oracles/more/random-play.csv", 5, check_random_play);
}

static void check_end(const char *spec, const char *moves, const char *payoffs)
{
    struct scene *scene = scene_open(spec, moves);
    assert_contains(scene_picture(scene), payoffs);
    scene_close(scene);
}

TEST(in_kuhn_the_best_card_among_the_bettors_takes_the_pot)
{
    check_end("kuhn", "K Q check check", "Payoffs: 1, -1\n");
    check_end("kuhn", "K J check bet fold", "Payoffs: -1, 1\n");
    check_end("kuhn:players=3", "K T J pass bet call fold", "Payoffs: -1, -2, 3\n");
    check_end("kuhn:players=3", "Q T J pass pass bet bet pass", "Payoffs: 3, -1, -2\n");
}

TEST(in_leduc_a_pair_wins_and_equal_hands_share)
{
    check_end("leduc", "Kh Js raise raise call Jh raise raise call", "Payoffs: -13, 13\n");
    check_end("leduc", "Kh Ks check check Jh bet call", "Payoffs: 0, 0\n");
    check_end("leduc:players=3", "Kh Qs Qh check bet call fold Th check check",
              "Payoffs: -1, 0.5, 0.5\n");
    check_end("leduc:players=3", "Kh Qs Qh bet fold fold", "Payoffs: 2, -1, -1\n");
    check_end("leduc:players=3", "Kh Qs Th check check check Ts check bet call fold",
              "Payoffs: -1, -5, 6\n");
}

TEST(in_liars_dice_sixes_are_wild_and_only_two_seats_are_paid)
{
    check_end("liars_dice", "3 6 2-3 liar", "Payoffs: 1, -1\n");
    check_end("liars_dice", "3 6 2-6 liar", "Payoffs: -1, 1\n");
    check_end("liars_dice:players=3,dice=2", "1 2 6 4 2 5 1-1 2-5 4-2 liar", "Payoffs: 1, 0, -1\n");
}

TEST(in_goofspiel_a_tie_discards_the_prize_and_the_last_round_plays_itself)
{
    check_end("goofspiel:cards=3", "3 3 3 1 2 1", "Payoffs: -1, 1\n");
    check_end("goofspiel:cards=3,players=3", "3 3 3 1 2 1 2 3", "Payoffs: -0.5, -0.5, 1\n");
    check_end("goofspiel:cards=2,players=3", "2 1 1 1", "Payoffs: 0, 0, 0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(move_counts_are_openspiels),
        cmocka_unit_test(random_play_is_openspiels),
        cmocka_unit_test(in_kuhn_the_best_card_among_the_bettors_takes_the_pot),
        cmocka_unit_test(in_leduc_a_pair_wins_and_equal_hands_share),
        cmocka_unit_test(in_liars_dice_sixes_are_wild_and_only_two_seats_are_paid),
        cmocka_unit_test(in_goofspiel_a_tie_discards_the_prize_and_the_last_round_plays_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
