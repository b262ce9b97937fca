/* A line for each person, variant and opponent. */
#include "results/analysis/people.h"

#include "results/report/report.h"

/* The summary has room for the first BRIEF of these. */
enum { BRIEF = 11 };
static const struct shown shown[] = {
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"agent", "person"},
    {"opponent", "against"},
    {"games", "games"},
    {"by_seat", "by seat"},
    {"wins", "wins"},
    {"draws", "draws", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
    {"score", "score %", STYLE_PERCENT},
    {"payoff", "payoff"},
    {"length_mean", "length"},
    {"swing_mean", "swings"},
    {"gr_swing", "gr_swing"},
    {"score", "score's interval", STYLE_PERCENT, SHOWN_INTERVAL},
    {"payoff", "payoff's interval", STYLE_PLAIN, SHOWN_INTERVAL},
};

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    sheet->table = people_table(&report->selection);
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, shown, report->most_rows ? BRIEF : COUNT_OF(shown), report->most_rows);
    sheet->title = "People";
    if (table_column(&sheet->view, "by seat"))
        sheet_note(sheet, "A score or payoff counts each seat alike, so it needs a game in each.");
    return true;
}

const struct sheet_builder people_builder = {"people", "score", build};
