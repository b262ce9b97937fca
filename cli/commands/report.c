#include "results/report/report.h"

#include "base/file.h"
#include "base/output.h"
#include "cli/command.h"
#include "results/html/html.h"
#include "results/replay/replay.h"
#include "results/report/appendix.h"
#include "results/report/summary.h"

#include <string.h>

static const struct flag flags[] = {
    {"--table", "NAME", "print this table, and not the summary"},
    {"--rows", "KEY", "make it a grid, with a row for each value of KEY"},
    {"--columns", "KEY", "and a column for each value of this one"},
    {"--value", "COLUMN", "what the grid shows, such as elo or gr_swing"},
    {"--of", "AGENT", "the win table shows only this agent's scores, against all others"},
    {"--intervals", NULL, "put 95% intervals in the grid, or beside the selected columns"},
    {"--select", "COLUMN,...", "print only these columns, in this order"},
    {"--where", "KEY=VALUE", "only these matches; may be repeated"},
    {"--inactive", NULL, "also count the matches that the config no longer names"},
    {"--appendix", NULL, "print what a reader needs to repeat the experiment"},
    {"--format", PAGE_FORMAT_NAMES, "text by default; csv and json hold every column and digit"},
    {"--html", "PAGE", "write a page of charts and trials, in one file; - for standard output"},
    {"--fresh", NULL, "let the page replace a file that is no report page"},
};

static const char *const table_flags[] = {"--table", "--rows",      "--columns", "--value",
                                          "--of",    "--intervals", "--select"};

/* The first of those that was given, or NULL. */
static const char *given_table_flag(const struct call *call)
{
    for (int i = 0; i < COUNT_OF(table_flags); i++)
        if (call_text(call, table_flags[i]))
            return table_flags[i];
    return NULL;
}

static const char *usual_table(const struct report *report)
{
    bool all_self_play = true;
    bool has_payoffs = false;
    for (int i = 0; i < report->selection.count; i++) {
        const struct match *match = selection_match(&report->selection, i);
        if (match->seats == 2 && !match->has_stakes && !match_is_self_play(match))
            return "wins";
        has_payoffs |= match_goes_by_payoffs(match);
        all_self_play &= match_is_self_play(match);
    }
    if (has_payoffs)
        return all_self_play ? "seat_payoffs" : "payoffs";
    return all_self_play ? "variants" : "matches";
}

static bool print_report(struct call *call, struct report *report, const struct store *store)
{
    struct page page = page_open(stdout);
    page.format = page_format_named(call_text(call, "--format"));
    const char *name = call_text(call, "--table");
    if (call_text(call, "--appendix")) {
        if (given_table_flag(call) || !page_is_for_people(&page))
            return error_set(&call->error, "--appendix is several tables and a text, so it takes "
                                           "no flag of one table, and neither csv nor json");
        report_appendix(report, store, &page);
        return true;
    }
    if (!given_table_flag(call) && page_is_for_people(&page)) {
        report_overview(report, &page);
        return true;
    }
    report->pivot = (struct pivot){.rows = call_text(call, "--rows"),
                                   .columns = call_text(call, "--columns"),
                                   .value = call_text(call, "--value"),
                                   .of = call_text(call, "--of"),
                                   .intervals = call_text(call, "--intervals")};
    report->select = call_text(call, "--select");
    if (report->pivot.of) {
        const char *condition = pool_format(&report->pool, "agent=%s", report->pivot.of);
        if (!selection_filter(&report->selection, (struct text_list){1, &condition}, &report->pool,
                              &call->error))
            return false;
    }
    struct sheet sheet = {0};
    bool built = report_build(report, name ? name : usual_table(report), &sheet, &call->error);
    if (built)
        sheet_print(&sheet, &page);
    sheet_free(&sheet);
    return built;
}

static bool check_html(struct call *call)
{
    const char *page = call_text(call, "--html");
    if (!page)
        return true;
    const char *flag = call_text(call, "--format") ? "--format" : given_table_flag(call);
    if (flag)
        return error_set(&call->error,
                         "%s is for one table, and --html writes them all; give one or the other",
                         flag);
    if (call_text(call, "--appendix"))
        return error_set(&call->error, "--appendix is printed, and is no part of the page");
    if (file_is_same(page, call->operands[0]))
        return error_set(&call->error,
                         "--html would overwrite the results in %s; name a page, "
                         "such as report.html",
                         page);
    return strcmp(page, "-") == 0 ||
           output_check(page, OUTPUT_REPORT_PAGE, call_text(call, "--fresh"), &call->error);
}

/* The file's plugins are not loaded: a report must be safe to make from a stranger's file. */
static bool write_html(struct call *call, struct report *report, struct store *store)
{
    const char *page = call_text(call, "--html");
    store_share_inputs(store, call->registry);
    replay_allow_python_games(store, call->registry, stderr);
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

/* Makes the played ones active, in this copy of the experiment. Returns how many. */
static int recall_inactive(struct experiment *experiment)
{
    int count = 0;
    for (int row = 0; row < experiment->match_count; row++) {
        struct match *match = &experiment->matches[row];
        match->recalled = !match->active && match->progress.outcomes.trials > 0;
        match->active |= match->recalled;
        count += match->recalled;
    }
    return count;
}

static bool report_on(struct call *call, struct store *store)
{
    const struct experiment *experiment = &store->experiment;
    int recalled = call_text(call, "--inactive") ? recall_inactive(&store->experiment) : 0;
    struct report report = report_open(experiment);
    report.tuning = &store->tuning;
    report.hosts = &store->hosts;
    report.where = describe_conditions(call_list(call, "--where"), &report.pool);
    int inactive = experiment->match_count - report.selection.count;
    bool done = selection_filter(&report.selection, call_list(call, "--where"), &report.pool,
                                 &call->error) &&
                (call_text(call, "--html") ? write_html(call, &report, store)
                                           : print_report(call, &report, store));
    if (done) {
        fflush(stdout);
        report_warnings(experiment, call->operands[0], stderr);
        report_forfeit_reasons(store, stderr);
        report_odd_hosts(store, stderr);
    }
    if (done && recalled)
        fprintf(stderr, "Counted: %s that the config no longer names.\n",
                counted(recalled, "match", "matches", &report.pool));
    else if (done && inactive)
        fprintf(stderr, "Left out: %s that the config no longer names; --inactive counts %s.\n",
                counted(inactive, "match", "matches", &report.pool), inactive > 1 ? "them" : "it");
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
               "design_effects, design_budgets, payoffs, seat_payoffs, entrants and seats,\n"
               "and for playtesting first_moves, sites, endings and depth.\n\n"
               "A KEY is a parameter of the games or agents, or one of the words variant, game,\n"
               "agent, name, algorithm and opponent. Put game., agent. or opponent. before a\n"
               "parameter to say whose it is. --where also takes status and verdict.",
    .example = "marathon report budgets.h5\n"
               "marathon report budgets.h5 --html budgets.html\n"
               "marathon report budgets.h5 --table ratings --where game=hex\n"
               "marathon report budgets.h5 --rows playouts --columns width --format csv\n"
               "marathon report budgets.h5 --of UCT --rows game --columns playouts --intervals",
    COMMAND_FLAGS(flags),
    .plays_here = true,
    .uses_engines = true,
    .run = run,
};
