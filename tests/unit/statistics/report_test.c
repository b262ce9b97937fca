#include "base/text.h"
#include "results/report/csv.h"
#include "results/report/findings/findings.h"
#include "results/report/report.h"
#include "results/report/summary.h"
#include "tests/support/league.h"
#include "tests/support/testing.h"
#include "tourney/count/stop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char printed[1 << 16];

static FILE *start_printing(void)
{
    printed[0] = '\0';
    return fmemopen(printed, sizeof printed, "w");
}

static const char *summarise(const struct experiment *league)
{
    FILE *out = start_printing();
    report_summary(league, out);
    fclose(out);
    return printed;
}

static const char *headline_of(const struct experiment *league)
{
    struct report report = report_open(league);
    snprintf(printed, sizeof printed, "%s", report_findings(&report).texts[0]);
    report_close(&report);
    return printed;
}

/* The table, or the error's message. */
static const char *ask(const struct experiment *league, const char *name, struct pivot pivot,
                       const char *where, enum page_format format)
{
    struct report report = report_open(league);
    struct sheet sheet = {0};
    struct error error = {0};
    struct text_list conditions;
    struct page page = {start_printing(), format, 0, false};
    report.pivot = pivot;
    if (text_list_parse(&conditions, &report.pool, where, &error) &&
        selection_filter(&report.selection, conditions, &report.pool, &error) &&
        report_build(&report, name, &sheet, &error))
        sheet_print(&sheet, &page);
    fputs(error.message, page.out);
    fclose(page.out);
    sheet_free(&sheet);
    report_close(&report);
    return printed;
}

/* On v0 each agent beats the earlier ones 3 to 1; on v1 all is level. */
static void open_ladder(struct experiment *league)
{
    league_open(league, 2, 3);
    for (int variant = 0; variant < 2; variant++)
        for (int a = 0; a < 3; a++)
            for (int b = a + 1; b < 3; b++)
                league_record(league_match(league, variant, a, b), variant ? "wlwl" : "llwl", 20);
}

TEST(thirty_wins_to_twenty_seven_is_too_close_to_call)
{
    struct experiment league;
    league_open(&league, 1, 2);
    struct match *match = league_match(&league, 0, 0, 1);
    league_record(match, "wwllwl", 9);
    league_record(match, "wwwd", 1);
    assert_contains(summarise(&league), "Too close to call");
    league_record(match, "ll", 40);
    assert_contains(summarise(&league), "p1 beats p0");
    experiment_close(&league);
}

TEST(the_summary_names_a_winner_or_a_cycle)
{
    struct experiment league;
    open_ladder(&league);
    assert_contains(summarise(&league), "p2 wins");
    assert_contains(printed, "Each doubling of playouts");
    league_record(&league.matches[1], "ww", 60);
    assert_contains(summarise(&league), "No clear winner");
    assert_contains(printed, "A cycle");
    experiment_close(&league);
}

TEST(a_headline_owns_up_to_a_defeat_on_one_variant_and_to_agents_never_met)
{
    struct experiment league;
    league_open(&league, 2, 4);
    league_record(league_match(&league, 0, 0, 1), "ww", 60);
    league_record(league_match(&league, 1, 0, 1), "ll", 2);
    assert_null(strstr(summarise(&league), "But on"));
    league_record(&league.matches[1], "ll", 10);
    assert_contains(headline_of(&league), "p0 beats p1");
    assert_contains(printed, "But on v1, p1 beats it.");
    league_record(league_match(&league, 0, 1, 2), "ww", 10);
    league_record(league_match(&league, 0, 0, 3), "wwwl", 1);
    assert_contains(headline_of(&league), "from p3. It never met 1 agent.");
    experiment_close(&league);
}

TEST(an_accepted_h0_claims_no_lead)
{
    struct experiment league;
    league_open(&league, 1, 2);
    league.settings.stop = (struct stop_rule){STOP_SPRT, .elo1 = 10, .alpha = 0.05, .beta = 0.05};
    struct match *match = league_match(&league, 0, 0, 1);
    league_record(match, "ll", 128);
    match->progress.judgement = stop_judge(&league, match);
    assert_string_equal(headline_of(&league), "H0 is accepted: against p1, p0 is below +10 Elo.");
    experiment_close(&league);
}

TEST(a_match_that_stopped_early_counts_in_full_in_a_grid)
{
    struct experiment league;
    struct pivot by_agent = {"agent", .value = "score_first"};
    league_open(&league, 2, 1);
    league_record(league_match(&league, 0, 0, 0), "wl", 10);
    league_record(league_match(&league, 1, 0, 0), "dd", 30);
    assert_contains(ask(&league, "matches", by_agent, "", FORMAT_CSV), "p0,0.625\n");
    league.settings.stop = (struct stop_rule){STOP_PRECISION, .precision = 0.1};
    assert_contains(ask(&league, "matches", by_agent, "", FORMAT_CSV), "p0,0.75\n");
    experiment_close(&league);
}

TEST(equal_values_of_a_measure_give_no_interval)
{
    struct sums sums = {0};
    sums_add_integer(&sums, 3, 20);
    assert_near(sums_estimate(sums).value, 3, 0);
    assert_true(isnan(sums_estimate(sums).high));
    sums_add_integer(&sums, 4, 1);
    assert_near(sums_estimate(sums).high, 3 + (1 + Z_95) / 21, 1e-9);
}

TEST(the_summary_of_ten_thousand_matches_is_short_and_narrow)
{
    struct experiment league;
    struct rng rng = rng_seeded(1);
    league_open(&league, 25, 29);
    for (int variant = 0; variant < 25; variant++)
        for (int a = 0; a < 29; a++)
            for (int b = a + 1; b < 29; b++)
                league_play(league_match(&league, variant, a, b),
                            (struct odds){20 * (a - b), 50, 0}, 2, &rng);
    summarise(&league);
    int lines = 0;
    for (char *line = strtok(printed, "\n"); line; line = strtok(NULL, "\n"), lines++)
        require(text_width(line) <= 80, "too wide: %s", line);
    assert_in_range(lines, 20, 55);
    experiment_close(&league);
}

TEST(pivots_and_conditions_pool_the_right_matches)
{
    struct experiment league;
    open_ladder(&league);
    assert_string_equal(ask(&league, "wins", (struct pivot){0}, "", FORMAT_CSV),
                        "agent,p0,p1,p2\np0,,0.375,0.375\np1,0.625,,0.375\np2,0.625,0.625,\n");
    assert_string_equal(ask(&league, "wins", (struct pivot){"playouts", "width"}, "", FORMAT_CSV),
                        "playouts,width=4,width=5\nplayouts=100,0.25,0.5\nplayouts=200,0.5,0.5\n"
                        "playouts=400,0.75,0.5\n");
    assert_string_equal(
        ask(&league, "wins", (struct pivot){0}, "width=4.0 playouts=1e2 playouts=400", FORMAT_CSV),
        "agent,p0,p2\np0,,0.25\np2,0.75,\n");
    assert_string_equal(ask(&league, "variants", (struct pivot){"width"}, "", FORMAT_CSV),
                        "width,score_first\nwidth=4,0.75\nwidth=5,1\n");
    assert_contains(ask(&league, "wins", (struct pivot){0}, "variant=v0", FORMAT_TEXT), "75.0*");
    assert_null(strstr(ask(&league, "wins", (struct pivot){0}, "variant=v1", FORMAT_TEXT), "0*"));
    experiment_close(&league);
}

TEST(bad_requests_say_what_would_do)
{
    struct experiment league;
    struct pivot none = {0};
    open_ladder(&league);
    assert_contains(ask(&league, "rating", none, "", FORMAT_TEXT), "did you mean \"ratings\"");
    assert_contains(ask(&league, "x", none, "", FORMAT_TEXT), "wins, matches");
    assert_contains(ask(&league, "wins", none, "widht=4", FORMAT_TEXT), "did you mean \"width\"");
    assert_contains(ask(&league, "wins", none, "width=9", FORMAT_TEXT), "has \"4\", \"5\"");
    assert_contains(ask(&league, "wins", none, "width", FORMAT_TEXT), "KEY=VALUE");
    assert_contains(ask(&league, "wins", none, "playouts=100", FORMAT_TEXT), "agent.KEY=VALUE");
    assert_contains(ask(&league, "variants", (struct pivot){"playouts"}, "", FORMAT_TEXT),
                    "no agent");
    assert_contains(ask(&league, "cost", (struct pivot){.value = "elo"}, "", FORMAT_TEXT),
                    "--rows");
    assert_contains(ask(&league, "wins", (struct pivot){.value = "scor"}, "", FORMAT_TEXT),
                    "\"score\"");
    experiment_close(&league);
}

TEST(no_table_shows_nan_in_any_format)
{
    struct experiment league;
    league_open(&league, 2, 4);
    league_match(&league, 0, 0, 1);
    for (int stage = 0; stage < 2; stage++) {
        for (int i = 0; sheet_builder_at(i); i++) {
            for (int format = FORMAT_TEXT; format <= FORMAT_LATEX; format++) {
                ask(&league, sheet_builder_at(i)->name, (struct pivot){0}, "", format);
                require(*printed && !strstr(printed, "nan") && !strstr(printed, "inf"), "%s",
                        printed);
            }
        }
        require(!strstr(summarise(&league), "nan"), "%s", printed);
        league_record(league_match(&league, 0, stage, 2), "ww", 1);
        league_record(league_match(&league, 0, stage, stage), "dd", 3);
        league_record(league_match(&league, 1, stage, AGENT_NONE), "wl", 3);
    }
    experiment_close(&league);
}

TEST(a_spreadsheet_reads_every_name_as_text)
{
    static const char *const cases[][2] = {
        {"=1+1", "'=1+1"}, {"@A1", "'@A1"},       {"-x", "'-x"},      {" =1", "\"' =1\""},
        {"007", "'007"},   {"1e5", "'1e5"},       {"1-2", "'1-2"},    {"MAR1", "'MAR1"},
        {"3 pm", "'3 pm"}, {"Sept 2", "'Sept 2"}, {"true", "'true"},  {"€5", "'€5"},
        {"＝1", "'＝1"},   {"'a", "''a"},         {"3x3", "3x3"},     {"a1", "a1"},
        {"mcr2", "mcr2"},  {"a;=b", "\"a;=b\""},  {"探索2", "探索2"}, {"a\"b", "\"a\"\"b\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        FILE *out = start_printing();
        csv_put_text(out, cases[i][0]);
        fclose(out);
        assert_string_equal(printed, cases[i][1]);
    }
}

static const char *print_names(enum page_format format, int width, const char *name)
{
    struct table table = {.row_count = 2};
    const char **names = table_add_texts(&table, "name", "");
    names[0] = name;
    names[1] = "ab";
    table_add_integers(&table, "first", "")[0] = 1234;
    table_add_reals(&table, "second", "")[1] = 0.5;
    struct page page = {start_printing(), format, width, false};
    page_table(&page, &table);
    fclose(page.out);
    table_free(&table);
    return printed;
}

TEST(names_stay_text_and_line_up)
{
    assert_string_equal(print_names(FORMAT_TEXT, 0, "将棋盤"), "  name    first  second\n"
                                                               "  将棋盤  1,234       -\n"
                                                               "  ab          -   0.500\n");
    assert_contains(print_names(FORMAT_TEXT, 20, "将棋盤"), "\n\n  name    second\n");
    assert_null(strchr(print_names(FORMAT_TEXT, 0, "\033[2J"), '\033'));
    assert_contains(print_names(FORMAT_MARKDOWN, 0, "a|*b*<i>"), "a\\|\\*b\\*\\<i\\>");
    assert_contains(print_names(FORMAT_LATEX, 0, "[5%_\\x--"), "{[}5\\%\\_\\textbackslash{}x{-}-");
    assert_contains(print_names(FORMAT_JSON, 0, "a\"\n"),
                    "{\"name\": \"a\\\"\\u000a\", \"first\": 1234, \"second\": null}");
}

TEST(warnings_name_forfeits_and_how_to_replay_a_failure)
{
    struct experiment league;
    open_ladder(&league);
    league.matches[0].progress.outcomes.forfeits[league.matches[0].order.side_of[0]] = 2;
    league.matches[1].target = 100;
    league.matches[1].progress.failure = "no legal move";
    league.matches[1].progress.failed_trial = 80;
    FILE *out = start_printing();
    report_warnings(&league, "my run.h5", out);
    fclose(out);
    assert_contains(printed, "p0 forfeited 2 trials");
    assert_contains(printed, "marathon replay 'my run.h5' --match 1 --trial 80");
    experiment_close(&league);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirty_wins_to_twenty_seven_is_too_close_to_call),
        cmocka_unit_test(the_summary_names_a_winner_or_a_cycle),
        cmocka_unit_test(a_headline_owns_up_to_a_defeat_on_one_variant_and_to_agents_never_met),
        cmocka_unit_test(an_accepted_h0_claims_no_lead),
        cmocka_unit_test(a_match_that_stopped_early_counts_in_full_in_a_grid),
        cmocka_unit_test(equal_values_of_a_measure_give_no_interval),
        cmocka_unit_test(the_summary_of_ten_thousand_matches_is_short_and_narrow),
        cmocka_unit_test(pivots_and_conditions_pool_the_right_matches),
        cmocka_unit_test(bad_requests_say_what_would_do),
        cmocka_unit_test(no_table_shows_nan_in_any_format),
        cmocka_unit_test(a_spreadsheet_reads_every_name_as_text),
        cmocka_unit_test(names_stay_text_and_line_up),
        cmocka_unit_test(warnings_name_forfeits_and_how_to_replay_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
