#include "results/report/summary.h"

#include "results/report/findings/findings.h"
#include "results/report/report.h"
#include "tourney/statistics/sprt.h"

enum { MOST_AGENTS = 8, MOST_LINES = 12 };

static void print_title(struct report *report, const struct page *page)
{
    const struct selection *selection = &report->selection;
    struct pool *pool = &report->pool;
    int64_t trials = 0;
    int unfinished = 0;
    int failed = 0;
    for (int i = 0; i < selection->count; i++) {
        const struct match *match = selection_match(selection, i);
        trials += match->progress.outcomes.trials;
        enum match_status status = match_status(selection->experiment, match);
        unfinished += status == MATCH_UNFINISHED;
        failed += status == MATCH_FAILED;
    }
    const char *name = selection->experiment->name;
    const char *title = pool_format(pool, "%s%s%s in %s", name, *name ? ": " : "",
                                    counted(trials, "trial", "trials", pool),
                                    counted(selection->count, "match", "matches", pool));
    if (unfinished)
        title = pool_format(pool, "%s (%s)", title,
                            counted(unfinished, "is not finished", "are not finished", pool));
    if (failed)
        title = pool_format(pool, "%s (%s)", title, counted(failed, "failed", "failed", pool));
    page_heading(page, title);
    if (report->where)
        page_paragraph(page, pool_format(pool, "Only the matches where %s.", report->where));
}

static struct sheet build(struct report *report, const struct sheet_builder *builder, size_t rows)
{
    struct sheet sheet = {0};
    struct error unused; /* only a pivot can fail */
    report->most_rows = rows;
    builder->build(report, &sheet, &unused);
    return sheet;
}

/* Prints a sheet unless it is empty, says how to see what was left out, and frees it. */
static void print_part(struct sheet *sheet, const struct page *page, const char *name, size_t rows)
{
    struct pool *pool = &sheet->table.pool;
    if (sheet->view.row_count < rows)
        sheet_note(sheet, "And %s: see marathon report --table %s.",
                   counted((int64_t)(rows - sheet->view.row_count), "more row", "more rows", pool),
                   name);
    if (sheet->view.row_count > 0 && sheet->view.column_count > 1) {
        page_gap(page);
        sheet_print(sheet, page);
    }
    sheet_free(sheet);
}

static void print_wins(struct report *report, const struct page *page)
{
    struct sheet wins = build(report, &wins_builder, MOST_AGENTS);
    if (report_ratings(report)->count > MOST_AGENTS && !report_ratings(report)->of_rankings) {
        /* Too few of the leaders met each other for a table of them to say anything. */
        if (wins.table.row_count / 2 < MOST_AGENTS - 1)
            table_free(&wins.view);
        sheet_note(&wins, "Only the first %d agents by rating: see marathon report --table wins.",
                   MOST_AGENTS);
    }
    print_part(&wins, page, "wins", 0);
}

/* Ratings and cost list the agents in one order, so they share a table. */
static void print_agents(struct report *report, const struct page *page)
{
    struct sheet cost = build(report, &cost_builder, MOST_LINES);
    if (report_ratings(report)->count <= 2 ||
        cost.table.row_count > (size_t)report_ratings(report)->count) {
        print_part(&cost, page, "cost", cost.table.row_count);
        return;
    }
    struct sheet ratings = build(report, &ratings_overall_builder, MOST_LINES);
    const struct column *times = table_column(&cost.view, "CPU a move");
    if (times) {
        const char **texts = table_add_texts(&ratings.view, times->name, times->description);
        for (size_t row = 0; row < ratings.view.row_count; row++)
            texts[row] = times->texts[row];
    }
    ratings.title = "Ratings and cost";
    print_part(&ratings, page, "ratings_overall", ratings.table.row_count);
    sheet_free(&cost);
}

/* Lists the first of the matches that `wanted` picks. */
static struct sheet list_matches(struct report *report, bool (*wanted)(const struct match *),
                                 size_t *count)
{
    struct selection all = report->selection;
    int rows[MOST_LINES];
    *count = 0;
    for (int i = 0; i < all.count; i++)
        if (wanted(selection_match(&all, i)) && (*count)++ < MOST_LINES)
            rows[*count - 1] = all.rows[i];
    report->selection.rows = rows;
    report->selection.count = *count < MOST_LINES ? (int)*count : MOST_LINES;
    struct sheet sheet = build(report, &matches_builder, 0);
    report->selection = all;
    sheet.note_count = 0;
    return sheet;
}

static bool has_one_player(const struct match *match)
{
    return match->seats == 1 && !match->has_stakes && !match->has_people;
}

static void print_solo(struct report *report, const struct page *page)
{
    static const struct shown shown[] = {
        {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
        {"agent_a", "agent"},
        {"solved_share", "solved %", STYLE_PERCENT},
        {"solved_share", "95% interval", STYLE_PERCENT, SHOWN_INTERVAL},
        {"solved_length_mean", "solution"},
        {"points_a", "points"},
        {"nodes_a", "nodes", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
    };
    size_t count = 0;
    struct sheet sheet = list_matches(report, has_one_player, &count);
    sheet_show(&sheet, shown, COUNT_OF(shown), 0);
    sheet.title = "One player: the share solved, and the means of a trial";
    print_part(&sheet, page, "matches", count);
}

static bool has_verdict(const struct match *match)
{
    return match->progress.judgement.verdict != VERDICT_NONE;
}

static const char *count_verdicts(struct report *report)
{
    int counts[VERDICT_OUTSIDE + 1] = {0};
    for (int i = 0; i < report->selection.count; i++)
        counts[selection_match(&report->selection, i)->progress.judgement.verdict]++;
    const char *text = "";
    for (int verdict = VERDICT_OUTSIDE; verdict > VERDICT_NONE; verdict--) {
        const char *name = verdict_name((enum verdict)verdict);
        if (counts[verdict])
            text = pool_format(&report->pool, "%s%s %s", text, *text ? "," : "Verdicts:",
                               counted(counts[verdict], name, name, &report->pool));
    }
    return text;
}

static void print_verdicts(struct report *report, const struct page *page)
{
    static const struct shown shown[] = {
        {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
        {"agent_a", "A"},
        {"agent_b", "B"},
        {"verdict", "verdict"},
        {"trials", "trials"},
        {"llr", "LLR"},
        {"score_a", "score of A", STYLE_PERCENT, SHOWN_INTERVAL},
        {"payoff_a", "payoff of A", STYLE_PLAIN, SHOWN_INTERVAL},
    };
    const struct stop_rule *rule = &report->selection.experiment->settings.stop;
    size_t count = 0;
    struct sheet sheet = list_matches(report, has_verdict, &count);
    sheet_show(&sheet, shown, COUNT_OF(shown), 0);
    sheet.title = count_verdicts(report);
    if (rule->kind == STOP_SPRT)
        sheet_note(&sheet,
                   "H0 is that A leads by %g %sElo, and H1 by %g. The test ends at an LLR of %.2f "
                   "or %.2f, and that biases the scores and ratings.",
                   rule->elo0, rule->normalized ? "normalised " : "", rule->elo1,
                   sprt_limits(rule).lower, sprt_limits(rule).upper);
    print_part(&sheet, page, "matches", count);
}

static void print_design(struct report *report, const struct page *page)
{
    struct sheet sheet = build(report, &design_builder, MOST_LINES);
    if (sheet.view.row_count == sheet.table.row_count)
        sheet_note(&sheet, "For each parameter's effects, see marathon report --table design.");
    print_part(&sheet, page, "design", sheet.table.row_count);
    report->most_rows = 0;
}

/* The title has said what their caution does. */
static void print_findings(struct report *report, const struct page *page)
{
    struct finding_list findings = report_findings(report);
    if (findings.count == 0)
        return;
    page_gap(page);
    page_heading(page, findings.texts[0]);
    for (int i = 1; i < findings.count; i++)
        page_paragraph(page, findings.texts[i]);
}

void report_overview(struct report *report, const struct page *page)
{
    print_title(report, page);
    print_findings(report, page);
    if (report->selection.experiment->settings.stop.kind == STOP_DESIGN) {
        print_design(report, page);
        return;
    }
    if (report_is_of_tuning(report)) {
        page_paragraph(page, "Its candidates played too little to be ranked. The history is in "
                             "/tuning, and the same marathon tune command prints more.");
        return;
    }
    print_wins(report, page);
    struct sheet people = build(report, &people_builder, MOST_LINES);
    print_part(&people, page, "people", people.table.row_count);
    struct sheet payoffs = build(report, &payoffs_builder, MOST_LINES);
    print_part(&payoffs, page, "payoffs", payoffs.table.row_count);
    struct sheet seats = build(report, &seat_payoffs_builder, MOST_LINES);
    print_part(&seats, page, "seat_payoffs", seats.table.row_count);
    print_solo(report, page);
    print_verdicts(report, page);
    print_agents(report, page);
    struct sheet variants = build(report, &variants_builder, MOST_LINES);
    print_part(&variants, page, "variants", variants.table.row_count);
    struct sheet measures = build(report, &measures_builder, MOST_LINES);
    print_part(&measures, page, "measures", measures.table.row_count);
    report->most_rows = 0;
}

void report_summary(const struct experiment *experiment, FILE *out)
{
    struct report report = report_open(experiment);
    struct page page = page_open(out);
    report_overview(&report, &page);
    report_close(&report);
}
