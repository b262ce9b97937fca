/* The tables of playtesting: first moves, sites, endings and depth. */
#include "results/analysis/playtest.h"

#include "results/analysis/depth.h"
#include "results/report/report.h"

#define PANEL_COLUMNS                                     \
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED}, \
    {                                                     \
        "agent", "agent", STYLE_PLAIN, SHOWN_IF_VARIED    \
    }

#define WITH_INTERVAL(column, heading, style)         \
    {column, heading, style},                         \
    {                                                 \
        column, "95% interval", style, SHOWN_INTERVAL \
    }

/* Says what the figures rest on. */
static void add_notes(struct sheet *sheet, struct report *report, struct panels panels)
{
    int64_t trials = 0;
    int64_t measured = 0;
    bool is_mixed = false;
    bool repeats = false;
    for (int i = 0; i < report->selection.count; i++)
        measured += selection_match(&report->selection, i)->progress.measured_trials;
    for (int i = 0; i < panels.count; i++) {
        struct playtest playtest = playtest_open(&panels.items[i]);
        trials += playtest.trials;
        is_mixed |= playtest.agent == AGENT_NONE;
        repeats |= playtest.repeats;
        playtest_close(&playtest);
    }
    if (is_mixed)
        sheet_note(sheet, "Rows without an agent pool the matches between different ones. There, "
                          "what the stronger "
                          "agent likes looks good; self-play has no such bias.");
    if (repeats)
        sheet_note(sheet, "Where the same few games were played over and over, there are no "
                          "intervals.");
    if (trials == measured && trials > 0)
        return;
    const char *text = "No trial was measured: raise measured in the config, and run it again.";
    if (measured > trials)
        text = pool_format(&report->pool,
                           "Left out: %s, which release 1.0 measured. To count them, run the "
                           "config once with measured = 0, and then as it was.",
                           counted(measured - trials, "trial", "trials", &report->pool));
    sheet_note(sheet, "%s", text);
    sheet->why_empty = text;
}

static void build_of_panels(struct report *report, struct sheet *sheet,
                            struct table (*make)(struct panels panels))
{
    struct panels panels = panels_of(&report->selection, &report->pool);
    sheet->table = make(panels);
    sheet_label_listings(sheet, report->selection.experiment);
    add_notes(sheet, report, panels);
}

static bool build_first_moves(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    static const struct shown shown[] = {
        PANEL_COLUMNS,
        {"move", "move"},
        {"trials", "trials"},
        WITH_INTERVAL("score", "score %", STYLE_PERCENT),
        WITH_INTERVAL("payoff", "payoff", STYLE_PLAIN),
    };
    build_of_panels(report, sheet, playtest_first_moves);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "First moves, and how their maker fared";
    if (!sheet->why_empty)
        sheet->why_empty = "No measured trial began with a move at the game's own start.";
    if (*report->selection.experiment->settings.openings)
        sheet_note(sheet, "The book chose these moves, and the lines that follow them.");
    return true;
}

static bool build_sites(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    static const struct shown shown[] = {
        PANEL_COLUMNS,
        {"site", "site"},
        WITH_INTERVAL("share", "played in %", STYLE_PERCENT),
        {"moves_per_trial", "moves a trial"},
        WITH_INTERVAL("score", "score %", STYLE_PERCENT),
        WITH_INTERVAL("payoff", "payoff", STYLE_PLAIN),
    };
    build_of_panels(report, sheet, playtest_sites);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "Sites, and how the first to move there fared";
    if (!sheet->why_empty)
        sheet->why_empty = "No move of the measured trials went to a site of a board.";
    return true;
}

static bool build_endings(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    static const struct shown shown[] = {
        PANEL_COLUMNS,
        {"kind", "kind"},
        {"name", "name"},
        {"never", "never", STYLE_MARK, SHOWN_UNLESS_ZERO},
        {"trials", "trials"},
        WITH_INTERVAL("share", "share %", STYLE_PERCENT),
        {"moves_per_trial", "moves a trial"},
    };
    build_of_panels(report, sheet, playtest_endings);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "How trials end, and the kinds of move in them";
    if (table_column(&sheet->view, "never"))
        sheet_note(sheet, "* The rules provide for it, but no measured trial had it.");
    return true;
}

static bool build_depth(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    static const struct shown shown[] = {
        {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
        {"agent", "agent"},
        {"agent_b", "against"},
        {"trials", "trials"},
        {"score", "score %", STYLE_PERCENT},
        WITH_INTERVAL("depth", "Elo", STYLE_ELO),
        WITH_INTERVAL("gain", "gain", STYLE_PLAIN),
    };
    sheet->table = depth_table(&report->selection);
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "Depth: what each doubling of the budget is worth";
    sheet->why_empty = "Depth needs agents that differ in a budget alone, such as playouts = "
                       "[100, 200], or a design with a band on depth.";
    const struct column *score = table_column(&sheet->table, "score");
    bool is_perfect = false;
    for (size_t row = 0; row < sheet->table.row_count; row++)
        is_perfect |= score->reals[row] == 0 || score->reals[row] == 1;
    if (is_perfect)
        sheet_note(sheet, "After a perfect score, only the nearer limit of the Elo says anything.");
    return true;
}

const struct sheet_builder first_moves_builder = {"first_moves", "score", build_first_moves};
const struct sheet_builder sites_builder = {"sites", "share", build_sites};
const struct sheet_builder endings_builder = {"endings", "share", build_endings};
const struct sheet_builder depth_builder = {"depth", "depth", build_depth};
