#include "apps/tspin/fumen.h"
#include "apps/tspin/generator.h"
#include "apps/tspin/json.h"
#include "apps/tspin/log.h"
#include "base/file.h"
#include "tests/support/testing.h"
#include "tests/support/tetris_fields.h"

#include <string.h>

static struct problem example(const char *queue)
{
    struct problem problem = {tetris_field("#.....#### #....##### #.######.#"), GOAL_DOUBLE};
    struct error error;
    require_ok(problem_set_queue(&problem, queue, &error), error);
    return problem;
}

TEST(the_worked_example_has_one_solution_in_one_order)
{
    struct problem problem = example("LS");
    struct features features = features_by_solving(&problem);
    static const double expected[FEATURE_SOLUTIONS + 1] = {
        [FEATURE_CONTACT] = 2,   [FEATURE_STACKED] = 4,     [FEATURE_IN_ROWS] = 5,
        [FEATURE_BELOW] = 1,     [FEATURE_STEPS] = 2,       [FEATURE_GOAL_ROWS] = 2,
        [FEATURE_HEIGHT] = 3,    [FEATURE_CELLS] = 19,      [FEATURE_HOLES] = 1,
        [FEATURE_BUMPINESS] = 6, [FEATURE_SLOT_ROW] = 1,    [FEATURE_SLOT_MARGIN] = 4,
        [FEATURE_NEAR_SLOT] = 2, [FEATURE_SPREAD] = 3,      [FEATURE_TURNED] = 1,
        [FEATURE_TUCKED] = 0,    [FEATURE_SKEW_PIECES] = 1, [FEATURE_SOLUTIONS] = 1};
    assert_memory_equal(features.values, expected, sizeof expected);
    problem = example("SL");
    assert_int_equal(solver_census(&problem).solutions, 0);
}

/* Counts solutions with the naive move generator, and with no test for ready rows. */
static int64_t naive_solutions(const struct field *field, const uint8_t *queue, int steps,
                               enum problem_goal goal)
{
    struct placement found[MAX_PLACEMENTS];
    int count = tetris_naive_placements(field, steps ? queue[0] : goal_piece(goal), found);
    int64_t solutions = 0;
    for (int i = 0; i < count; i++) {
        struct field next = *field;
        int rows = field_lock(&next, found[i]);
        if (!steps && rows == (int)goal && (goal == GOAL_TETRIS || found[i].spin == SPIN_FULL))
            return 1;
        bool repeats = false;
        for (int j = 0; j < i && steps; j++)
            repeats |=
                placement_matches(placement_canonical(found[i]), placement_canonical(found[j]));
        if (steps && !rows && !repeats)
            solutions += naive_solutions(&next, queue + 1, steps - 1, goal);
    }
    return solutions;
}

static void check_against_naive(const struct problem *problem, const struct census *census)
{
    const struct field *field = &problem->field;
    assert_true(census->solutions > 0);
    assert_int_equal(census->solutions,
                     naive_solutions(field, problem->queue, problem->steps, problem->goal));
    assert_int_equal(naive_solutions(field, NULL, 0, problem->goal), 0);
    for (int i = 0; problem->steps == 2 && i < 2; i++)
        assert_int_equal(naive_solutions(field, problem->queue + i, 1, problem->goal), 0);
}

TEST(generated_problems_are_solved_and_counted_as_a_naive_solver_does)
{
    static const int counts[] = {0, 20, 3, 2, 1};
    struct key_set made = {0};
    struct error error;
    for (enum problem_goal goal = GOAL_DOUBLE; goal <= GOAL_TETRIS; goal++) {
        for (int steps = 1; steps <= PROBLEM_MAX_STEPS; steps++) {
            struct generator generator = {goal, steps, false, rng_seeded(7), &made};
            for (int i = 0; i < counts[steps]; i++) {
                struct problem problem;
                struct census census;
                require_ok(generator_next(&generator, &problem, &census, &error), error);
                struct solution reference = problem.solution;
                require_ok(solver_adopt(&problem, reference.steps, &error), error);
                if (steps <= 2)
                    check_against_naive(&problem, &census);
            }
        }
    }
    key_set_free(&made);
}

TEST(an_upright_t_makes_a_double_too)
{
    struct field field = tetris_field("##........ #......... #.######## #..####### #.######.#");
    struct placement finish;
    assert_true(solver_finish(&field, GOAL_DOUBLE, &finish));
    assert_int_equal(finish.facing, FACING_R);
    assert_false(solver_finish(&field, GOAL_TRIPLE, &finish));
}

TEST(a_spare_piece_is_a_shortcut)
{
    struct problem spare = example("LOS");
    struct problem tight = example("LS");
    assert_true(solver_has_shortcut(&spare));
    assert_false(solver_has_shortcut(&tight));
}

/* Logs name problems by this id, so it must never change. */
TEST(mirror_images_share_an_id)
{
    char id[PROBLEM_ID_SIZE];
    struct problem plain = example("LS");
    struct problem mirror = example("JZ");
    assert_string_equal(problem_id(&plain, id), "4302332564748314");
    assert_true(problem_key(&plain) != problem_key(&mirror));
    mirror.field = tetris_field("####.....# #####....# #.######.#");
    assert_true(problem_key(&plain) == problem_key(&mirror));
}

static void assert_encodes(struct fumen fumen, const char *expected)
{
    struct bytes text = {0};
    fumen_encode(&fumen, &text);
    assert_string_equal(bytes_text(&text), expected);
    bytes_free(&text);
}

TEST(fumens_are_those_of_the_npm_package)
{
    struct problem problem = example("LS");
    assert_encodes((struct fumen){0}, "v115@vhAAgH");
    assert_encodes(fumen_of_problem(&problem), "v115@HhA8EeE8DeF8AeF8AeA8JeAgH");
    features_by_solving(&problem);
    assert_encodes(fumen_of_problem(&problem), "v115@HhA8EeE8DeF8AeF8AeA8JeCKJvhCXgBFmBAAA");
}

TEST(a_damaged_fumen_is_refused_or_still_a_sound_problem)
{
    struct rng rng = rng_seeded(3);
    int refused = 0;
    for (int trial = 0; trial < 20000; trial++) {
        char text[] = "v115@HhA8EeE8DeF8AeF8AeA8JeCKJvhCXgBFmBAAA";
        for (int i = 0; i <= trial % 3; i++)
            text[5 + rng_below(&rng, sizeof text - 6)] = (char)rng_below(&rng, 128);
        struct fumen fumen;
        struct problem problem = {.goal = GOAL_DOUBLE};
        struct error error = {0};
        if (fumen_decode(text, &fumen, &error) && fumen_to_problem(&fumen, &problem, &error))
            assert_true(!problem.is_solved || solver_census(&problem).solutions > 0);
        refused += error.bad_input;
    }
    assert_in_range(refused, 10000, 19999);
}

static size_t reopen_and_append(const char *path)
{
    struct log log;
    struct error error;
    require_ok(log_open(&log, path, &error), error);
    size_t count = json_array_size(log.records);
    json_t *details = json_pack("{s:f, s:n, s:b, s:i, s:s}", "seconds", 1.5e-7, "limit", "shown", 0,
                                "lead", -3, "note", "\x01\"");
    require_ok(log_append(&log, "attempt", "Zoë 及川 🙂", details, &error), error);
    log_close(&log);
    return count;
}

TEST(a_log_cut_at_any_byte_keeps_its_whole_records_and_goes_on)
{
    const char *path = testing_scratch_path("whole.jsonl");
    struct bytes whole = {0};
    struct error error;
    reopen_and_append(path);
    reopen_and_append(path);
    require_ok(file_read(path, &whole, &error), error);
    for (size_t size = whole.size / 2; size <= whole.size; size++) {
        FILE *file = fopen(path, "w");
        require(file, "cannot write %s", path);
        fwrite(whole.data, 1, size, file);
        bool is_whole = size + 1 >= whole.size;
        if (size % 8 == 0)
            fwrite("\0\0\0", 1, 3, file); /* blocks that never reached the disk */
        fclose(file);
        size_t kept = reopen_and_append(path);
        assert_int_equal(kept, is_whole ? 2 : 1);
        struct json_lines lines;
        require_ok(json_lines_read_whole(path, &lines, &error), error);
        assert_int_equal(json_array_size(lines.objects), kept + 1);
        json_lines_free(&lines);
    }
    bytes_free(&whole);
}

TEST(what_is_no_torn_log_is_left_alone)
{
    static const char *const cases[][2] = {
        {"my notes", "1: each line must hold"},
        {"{\"kind\": \"rat\n{\"kind\": \"rating\"}\n", "1: each line must hold"},
        {"{kind: 'rating', interest: 3}", "1: each line must hold"},
        {"\n{\"field\": []}\n", "2: this is no record of the trainer"},
        {"{\"version\": 3, \"kind\": \"rating\"}\n{\"ver", "1: this record is of version 3"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *path = testing_scratch_file("other.txt", cases[i][0]);
        struct log log;
        struct error error;
        struct bytes after = {0};
        assert_false(log_open(&log, path, &error));
        assert_contains(error.message, cases[i][1]);
        require_ok(file_read(path, &after, &error), error);
        assert_string_equal(bytes_text(&after), cases[i][0]);
        bytes_free(&after);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_example_has_one_solution_in_one_order),
        cmocka_unit_test(generated_problems_are_solved_and_counted_as_a_naive_solver_does),
        cmocka_unit_test(an_upright_t_makes_a_double_too),
        cmocka_unit_test(a_spare_piece_is_a_shortcut),
        cmocka_unit_test(mirror_images_share_an_id),
        cmocka_unit_test(fumens_are_those_of_the_npm_package),
        cmocka_unit_test(a_damaged_fumen_is_refused_or_still_a_sound_problem),
        cmocka_unit_test(a_log_cut_at_any_byte_keeps_its_whole_records_and_goes_on),
        cmocka_unit_test(what_is_no_torn_log_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
