#include "engines/games/chess/chess.h"
#include "engines/play/perft.h"
#include "tests/support/oracles.h"

#include <string.h>

static struct registry registry;
static struct variant *ordinary, *fischer;

static void *after(struct variant *variant, const char *fen, const char *moves)
{
    struct error error;
    void *state = testing_position(variant, "");
    require_ok(variant->more->position_parse(variant->rules, state, fen, &error), error);
    require_ok(variant_apply_text(variant, state, moves, &error), error);
    return state;
}

static const char *fen_of(const struct variant *variant, const void *state)
{
    static char fen[POSITION_TEXT_SIZE];
    variant->more->position_text(variant->rules, state, fen);
    return fen;
}

/* From the Chess Programming Wiki's "Perft Results". The steps that games are played by count too,
 * since no draw falls within these depths. */
TEST(perft_is_the_published)
{
    static const struct {
        const char *fen;
        int depth;
        int64_t count;
    } rows[] = {
        {CHESS_START_FEN, 4, 197281},
        {"r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4085603},
        {"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674624},
        {"r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 4, 422333},
        {"rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2103487},
        {"bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4, 326672},
    };
    struct variant by_steps = *fischer;
    by_steps.more = &(struct more_steps){MORE_STEPS};
    for (int i = 0; i < 2 * COUNT_OF(rows); i++) {
        struct error error;
        int64_t count = 0;
        require_ok(perft_count(i % 2 ? &by_steps : fischer, after(fischer, rows[i / 2].fen, ""),
                               rows[i / 2].depth, &count, &error),
                   error);
        assert_int_equal(count, rows[i / 2].count);
    }
}

#define THERE_AND_BACK "Nf3 Nf6 Ng1 Ng8 "
#define KINGS_AND_BACK "Kd1 Kd8 Ke1 Ke8 "

TEST(each_rule_ends_the_game_when_it_should)
{
    static const char *const rows[][3] = {
        {CHESS_START_FEN, "f3 e5 g4 Qh4#", "Black mates"},
        {"7k/8/5K2/8/8/8/8/6Q1 w - -", "Qg6", "stalemate"},
        {CHESS_START_FEN, THERE_AND_BACK THERE_AND_BACK, "repetition"},
        {CHESS_START_FEN, THERE_AND_BACK "Nf3 Nf6 Ng1", NULL},
        /* The first of the three had a right to castle, or to capture en passant. */
        {"4k3/8/8/8/8/8/8/4K2R w K -", KINGS_AND_BACK KINGS_AND_BACK, NULL},
        {"4k3/8/8/3pP3/8/8/8/4K3 w - d6", KINGS_AND_BACK KINGS_AND_BACK, NULL},
        /* Here the pawn that could capture is pinned. */
        {"4k3/3pr3/8/4P3/8/8/8/4K3 b - -", "d5 " KINGS_AND_BACK KINGS_AND_BACK, "repetition"},
        {"7k/8/6K1/8/8/8/P7/R7 w - - 98 80", "Rb1", NULL},
        {"7k/8/6K1/8/8/8/P7/R7 w - - 99 80", "Rb1", "fifty"},
        {"7k/8/6K1/8/8/8/P7/R7 w - - 99 80", "a3", NULL},
        {"7k/8/6K1/8/8/8/P7/1R6 w - - 99 80", "Rb8", "White mates"},
        {"7k/8/8/8/8/8/r7/K7 w - -", "Kxa2", "insufficient"},
        {"7k/P7/8/8/8/8/8/K7 w - -", "a8=N", "insufficient"},
        {"5b1k/8/8/8/8/8/8/K1B1B3 w - -", "", "insufficient"},
        {"4b2k/8/8/8/8/8/8/K1B5 w - -", "", NULL},
        {"7k/8/8/8/8/8/8/KNN5 w - -", "", NULL},
        {"4n2k/8/8/8/8/8/8/K1B5 w - -", "", NULL},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        void *state = after(ordinary, rows[i][0], rows[i][1]);
        bool is_over = ordinary->steps.player(ordinary->rules, state) == PLAYER_NONE;
        require(is_over == (rows[i][2] != NULL), "row %d", i);
        if (!is_over)
            continue;
        assert_contains(chess_end_text(state), rows[i][2]);
        assert_int_equal(ordinary->steps.outcome(ordinary->rules, state),
                         (rows[i][2][0] == 'W') - (rows[i][2][0] == 'B'));
    }
}

TEST(moves_are_read_as_people_write_them)
{
    static const char *const rows[][3] = {
        {"O-O", "e1g1", "O-O"},
        {"0-0-0+", "e1c1", "O-O-O"},
        {"e1h1", "e1g1", "O-O"},
        {"E1G1", "e1g1", "O-O"},
        {"bxc3", "b2c3", "bxc3"},
        {"Bxc3!?", "d2c3", "Bxc3"},
        {"be3", "d2e3", "Be3"},
        {"B2B4", "b2b4", "b4"},
        {"exd6e.p.", "e5d6", "exd6"},
        {"g8Q", "g7g8q", "g8=Q+"},
        {"g7-g8=n", "g7g8n", "g8=N"},
        {"g7g8b", "g7g8b", "g8=B"},
        {"Nf3-g5", "f3g5", "Nfg5"},
        {"n3d4", "f3d4", "N3d4"},
        {"Ng5"},
        {"Nd4"},
        {"g8"},
        {"g8=K"},
        {"Kg1"},
        {"d6"},
        {"c3"},
    };
    void *state = after(ordinary, "4k3/6P1/8/3pPN2/8/2p2N1N/1P1B4/R3K2R w KQ d6", "");
    for (int i = 0; i < COUNT_OF(rows); i++) {
        char text[MOVE_TEXT_SIZE];
        move_t move = 0;
        bool read = variant_parse_move(ordinary, state, rows[i][0], &move, &(struct error){0});
        require(read == (rows[i][1] != NULL), "%s", rows[i][0]);
        if (!read)
            continue;
        ordinary->steps.move_text(ordinary->rules, state, move, text);
        assert_string_equal(text, rows[i][1]);
        chess_san(ordinary->rules, state, move, text);
        assert_string_equal(text, rows[i][2]);
    }
}

TEST(chess960_has_960_starts_and_castles_onto_the_rook)
{
    static char seen[960][POSITION_TEXT_SIZE];
    int count = 0;
    struct rng rng = rng_seeded(1);
    void *state = testing_position(fischer, "");
    for (int i = 0; i < 12000; i++) {
        fischer->more->random_start(fischer->rules, state, &rng);
        const char *fen = fen_of(fischer, state);
        int known = 0;
        while (known < count && memcmp(seen[known], fen, 8) != 0)
            known++;
        assert_true(strchr(fen, 'r') < strchr(fen, 'k') && strchr(strchr(fen, 'k'), 'r') < fen + 8);
        assert_int_equal((strchr(strchr(fen, 'b') + 1, 'b') - strchr(fen, 'b')) % 2, 1);
        if (known == count)
            memcpy(seen[count++], fen, 8);
    }
    assert_int_equal(count, 960);
    assert_string_equal(
        fen_of(fischer, after(fischer, "rk6/8/8/8/8/8/8/5KR1 w Kq -", "f1g1 O-O-O")),
        "2kr4/8/8/8/8/8/8/5RK1 w - - 2 2");
}

TEST(a_bad_fen_is_refused_with_its_cause)
{
    static const char *const rows[][2] = {
        {"", "4 to 6 fields"},
        {"4k3/8/8/8/8/8/4K3 w - -", "8 ranks"},
        {"4k4/8/8/8/8/8/8/4K3 w - -", "rank 8 has 9 squares"},
        {"4k3/8/8/8/8/8/8/4X3 w - -", "neither a piece"},
        {"8/8/8/8/8/8/8/4K3 w - -", "Black has 0 kings"},
        {"4k3/8/8/8/8/8/8/P3K3 w - -", "first or last rank"},
        {"4k3/8/8/8/8/8/PPPPPPPP/QQ2K3 w - -", "more than 8"},
        {"4k3/8/8/8/8/8/8/3KR3 w - -", "Black is in check"},
        {"4k3/8/8/8/8/8/8/4K3 x - -", "w or b"},
        {"4k3/8/8/8/8/8/8/4K3 w K -", "no king and rook"},
        {"4k3/8/8/8/8/8/8/4K1R1 w K -", "chess960=true"},
        {"4k3/8/8/8/8/8/8/4K3 w - e6", "no pawn"},
        {"4k3/8/8/8/8/8/8/4K3 w - - -1 1", "counters"},
    };
    void *state = testing_position(ordinary, "");
    for (int i = 0; i < COUNT_OF(rows); i++) {
        struct error error;
        assert_false(ordinary->more->position_parse(ordinary->rules, state, rows[i][0], &error));
        assert_contains(error.message, rows[i][1]);
    }
}

static void check_texts_read_back(void *state, void *copy, struct rng *rng)
{
    move_t moves[fischer->max_moves + MOVE_SLACK], read = 0;
    for (int ply = 0; ply < 30 && fischer->steps.player(fischer->rules, state) >= 0; ply++) {
        struct error error;
        char fen[POSITION_TEXT_SIZE], san[MOVE_TEXT_SIZE];
        fischer->more->position_text(fischer->rules, state, fen);
        require_ok(fischer->more->position_parse(fischer->rules, copy, fen, &error), error);
        assert_string_equal(fen_of(fischer, copy), fen);
        move_t move = moves[rng_below(rng, fischer->steps.legal(fischer->rules, state, moves))];
        chess_san(fischer->rules, state, move, san);
        require_ok(variant_parse_move(fischer, copy, san, &read, &error), error);
        assert_int_equal(read, move);
        san[rng_below(rng, (uint32_t)strlen(san))] = (char)rng_next(rng);
        variant_parse_move(fischer, copy, san, &read, &error);
        fischer->steps.apply(fischer->rules, state, move);
    }
}

TEST(any_damaged_fen_is_refused_or_can_be_played_on)
{
    static const char letters[] = "pnbrqkPNBRQK12345678/ -wHAhaeg\xff";
    struct rng rng = rng_seeded(2);
    void *state = testing_position(fischer, ""), *copy = testing_position(fischer, "");
    int played = 0;
    for (int i = 0; i < 20000; i++) {
        char fen[] = "r3k2r/p1p1qpb1/bn2pnp1/2NpP3/1p2P3/2N2Q1p/PP1BBP1P/R3K2R w KQkq d6 0 9";
        for (uint32_t left = 1 + rng_below(&rng, 3); left > 0; left--)
            fen[rng_below(&rng, sizeof fen - 1)] = letters[rng_below(&rng, sizeof letters)];
        if (fischer->more->position_parse(fischer->rules, state, fen, &(struct error){0})) {
            check_texts_read_back(state, copy, &rng);
            played++;
        }
    }
    assert_true(played > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perft_is_the_published),
        cmocka_unit_test(each_rule_ends_the_game_when_it_should),
        cmocka_unit_test(moves_are_read_as_people_write_them),
        cmocka_unit_test(chess960_has_960_starts_and_castles_onto_the_rook),
        cmocka_unit_test(a_bad_fen_is_refused_with_its_cause),
        cmocka_unit_test(any_damaged_fen_is_refused_or_can_be_played_on),
    };
    registry_open(&registry);
    ordinary = testing_variant(&registry, "chess");
    fischer = testing_variant(&registry, "chess:chess960=true");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    variant_close(ordinary);
    variant_close(fischer);
    registry_close(&registry);
    return failed;
}
