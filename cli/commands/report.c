#include "results/report/report.h"

#include "base/file.h"
#include "cli/command.h"
#include "results/html/html.h"
#include "results/report/summary.h"

#include <string.h>

static const struct flag flags[] = {
    {"--table", "NAME", "print this table, and not the summary"},
    {"--rows", "KEY", "make it a grid, with a row for each value of KEY"},
    {"--columns", "KEY", "and a column for each value of this one"},
    {"--value", "COLUMN", "what the grid shows, such as elo or gr_swing"},
    {"--where", "KEY=VALUE", "only these matches; may be repeated"},
    {"--format", PAGE_FORMAT_NAMES, "text by default; csv and json hold every column and digit"},
    {"--html", "PAGE", "write a page of charts and trials, in one file; - for standard output"},
};

static const char *usual_table(const struct report *report)
{
    bool all_self_play = true;
    for (int i = 0; i < report->selection.count; i++) {
        const struct match *match = selection_match(&report->selection, i);
        if (match->seats == 2 && !match_is_self_play(match))
            return "wins";
        all_self_play &= match_is_self_play(match);
    }
    return all_self_play ? "variants" : "matches";
}

static bool print_report(struct call *call, struct report *report)
{
    struct page page = page_open(stdout);
    page.format = page_format_named(call_text(call, "--format"));
    const char *name = call_text(call, "--table");
    struct pivot pivot = {call_text(call, "--rows"), call_text(call, "--columns"),
                          call_text(call, "--value")};
    if (!name && !pivot.rows && !pivot.columns && !pivot.value && page_is_for_people(&page)) {
        report_overview(report, &page);
        return true;
    }
    report->pivot = pivot;
    struct sheet sheet = {0};
    bool built = report_build(report, name ? name : usual_table(report), &sheet, &call->error);
    if (built)
        sheet_print(&sheet, &page);
    sheet_free(&sheet);
    return built;
}

static bool check_html(struct call *call)
{
    static const char *const of_tables[] = {"--table", "--rows", "--columns", "--value",
                                            "--format"};
    const char *page = call_text(call, "--html");
    if (!page)
        return true;
    for (int i = 0; i < COUNT_OF(of_tables); i++)
        if (call_text(call, of_tables[i]))
            return error_set(&call->error,
                             "%s is for one table, and --html writes them all; "
                             "give one or the other",
                             of_tables[i]);
    if (file_is_same(page, call->operands[0]))
        return error_set(&call->error,
                         "--html would overwrite the results in %s; name a page, "
                         "such as report.html",
                         page);
    return strcmp(page, "-") == 0 || store_check_output(page, &call->error);
}

/* The file's plugins are not loaded: a report must be safe to make from a stranger's file. */
static bool write_html(struct call *call, struct report *report, struct store *store)
{
    const char *page = call_text(call, "--html");
    store_share_inputs(store, call->registry);
    struct bytes html = {0};
    html_write((struct html_source){report, store, call->registry, call->operands[0]}, &html);
    bool written = true;
    if (strcmp(page, "-") == 0)
        fwrite(html.data, 1, html.size, stdout);
    else if ((written = file_replace(page, html.data, html.size, &call->error)))
        fprintf(stderr, "Wrote %s.\n", page);
    bytes_free(&html);
    return written;
}

/* NULL without --where. */
static const char *describe_conditions(struct text_list conditions, struct pool *pool)
{
    const char *text = NULL;
    for (int i = 0; i < conditions.count; i++)
        text = text ? pool_format(pool, "%s, %s", text, conditions.items[i]) : conditions.items[i];
    return text;
}

static bool report_on(struct call *call, struct store *store)
{
    const struct experiment *experiment = &store->experiment;
    struct report report = report_open(experiment);
    report.tuning = &store->tuning;
    report.where = describe_conditions(call_list(call, "--where"), &report.pool);
    int inactive = experiment->match_count - report.selection.count;
    bool done = selection_filter(&report.selection, call_list(call, "--where"), &report.pool,
                                 &call->error) &&
                (call_text(call, "--html") ? write_html(call, &report, store)
                                           : print_report(call, &report));
    if (done) {
        fflush(stdout);
        report_warnings(experiment, call->operands[0], stderr);
        report_forfeit_reasons(store, stderr);
    }
    if (done && inactive)
        fprintf(stderr, "Left out: %s that the config no longer names.\n",
                counted(inactive, "match", "matches", &report.pool));
    report_close(&report);
    return done;
}

static int run(struct call *call)
{
    struct store store = {0};
    bool done = check_html(call) && store_load(&store, call->operands[0], stderr, &call->error) &&
                report_on(call, &store);
    store_close(&store);
    return done ? EXIT_DONE : call_fail(call);
}

const struct command report_command = {
    .name = "report",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "say who won, print a table, or write a page of charts",
    .details = "The file may be that of a run that is still going. The tables are wins, matches,\n"
               "variants, concepts, ratings, ratings_overall, measures, cost, design,\n"
               "design_effects and design_budgets.\n\n"
               "A KEY is a parameter of the games or agents, or one of the words variant, game,\n"
               "agent, name, algorithm and opponent. Put game., agent. or opponent. before a\n"
               "parameter to say whose it is. --where also takes status and verdict.",
    .example = "marathon report budgets.h5\n"
               "marathon report budgets.h5 --html budgets.html\n"
               "marathon report budgets.h5 --table ratings --where game=hex\n"
               "marathon report budgets.h5 --rows playouts --columns width --format csv",
    COMMAND_FLAGS(flags),
    .uses_engines = true,
    .run = run,
};
