#include "results/report/findings/findings.h"
#include "results/report/measure_names.h"
#include "results/report/report.h"
#include "tests/support/league.h"
#include "tests/support/testing.h"

#include <string.h>

static char found[4096];

static const char *findings_of(const struct experiment *league)
{
    struct report report = report_open(league);
    struct finding_list findings = report_findings(&report);
    FILE *out = fmemopen(found, sizeof found, "w");
    for (int i = 0; i < findings.count; i++)
        fprintf(out, "%s\n", findings.texts[i]);
    fclose(out);
    report_close(&report);
    return found;
}

/* A wins nearly all, so the first player scores about a half although moving first is worth much.
 */
TEST(unequal_agents_give_the_worth_of_the_first_move_and_no_verdict)
{
    struct experiment league;
    struct rng rng = rng_seeded(1);
    league_open(&league, 1, 2);
    league_play(league_match(&league, 0, 0, 1), (struct odds){600, 100, 0}, 20000, &rng);
    struct report report = report_open(&league);
    struct estimate worth = report_fairness(&report).items[0].advantage;
    assert_true(worth.low < 100 && worth.high > 100 && worth.low > 70);
    struct table ranking = design_variants(&report.selection);
    assert_near(table_column(&ranking, "score_first")->reals[0], 0.5, 0.03);
    assert_string_equal(table_column(&ranking, "verdict")->texts[0], "undecided");
    assert_string_equal(table_column(&ranking, "flag")->texts[0], FLAG_UNEQUAL);
    assert_contains(findings_of(&league), "moving first is worth +");
    assert_null(strstr(found, "clearly fair"));
    assert_null(strstr(found, "fair band"));
    table_free(&ranking);
    report_close(&report);
    experiment_close(&league);
}

/* On v0 the two budgets give 75% and 25%, which would pool to 50%. */
TEST(budgets_are_not_pooled_into_a_verdict)
{
    struct experiment league;
    league_open(&league, 2, 2);
    league_record(league_match(&league, 0, 0, 0), "wlww", 900);
    league_record(league_match(&league, 0, 1, 1), "lwll", 900);
    league_record(league_match(&league, 1, 0, 0), "wllw", 900);
    league_record(league_match(&league, 1, 1, 1), "wllw", 900);
    league_record(league_match(&league, 1, 0, 1), "wl", 900);
    assert_contains(findings_of(&league), "Of 2 variants in self-play, 1 is clearly fair");
    assert_contains(found, "1 is clearly not. The least fair is v0, at ");
    assert_contains(found, "fairness holds on v1.");
    experiment_close(&league);
}

/* Few trials separate no single pair, but together they put most agents far below the leader. */
TEST(only_real_rivals_are_named)
{
    enum { AGENTS = 20 };
    struct experiment league;
    struct rng rng = rng_seeded(2);
    league_open(&league, 1, AGENTS);
    for (int a = 0; a < AGENTS; a++)
        for (int b = a + 1; b < AGENTS; b++)
            league_play(league_match(&league, 0, a, b), (struct odds){a < 2 && b >= 2 ? 300 : 0}, 4,
                        &rng);
    findings_of(&league);
    require(
        strstr(found, "p0 has the highest rating, but the trials do not separate it from p1.") ||
            strstr(found, "p1 has the highest rating, but the trials do not separate it from p0."),
        "%s", found);
    experiment_close(&league);
}

TEST(equal_agents_seldom_get_a_clear_leader)
{
    enum { AGENTS = 5, RUNS = 200 };
    struct rng rng = rng_seeded(3);
    int claims = 0;
    for (int run = 0; run < RUNS; run++) {
        struct experiment league;
        league_open(&league, 1, AGENTS);
        for (int a = 0; a < AGENTS; a++)
            for (int b = a + 1; b < AGENTS; b++)
                league_play(league_match(&league, 0, a, b), (struct odds){0}, 10, &rng);
        claims += strstr(findings_of(&league), "significantly") != NULL;
        experiment_close(&league);
    }
    assert_in_range(claims, 0, RUNS / 20);
}

TEST(measures_have_plain_names)
{
    struct pool pool = {0};
    assert_string_equal(measure_plain_name("score_first", &pool), "first player's score");
    assert_string_equal(measure_plain_name("lines_sent_b", &pool), "lines sent of B");
    assert_string_equal(measure_plain_name("length_mean", &pool), "mean length");
    assert_string_equal(measure_plain_name("AdvantageP1", &pool), "advantage P1");
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unequal_agents_give_the_worth_of_the_first_move_and_no_verdict),
        cmocka_unit_test(budgets_are_not_pooled_into_a_verdict),
        cmocka_unit_test(only_real_rivals_are_named),
        cmocka_unit_test(equal_agents_seldom_get_a_clear_leader),
        cmocka_unit_test(measures_have_plain_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
