/* The tables of games with stakes or more than two seats: for each match, and for each variant. */
#include "results/analysis/earnings.h"
#include "results/analysis/payoff_tables.h"
#include "results/analysis/records.h"
#include "results/report/report.h"

static const struct shown of_matches[] = {
    {"match", "match"},
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"seat", "seat"},
    {"agent", "agent"},
    {"payoff", "payoff"},
    {"payoff", "95% interval", STYLE_PLAIN, SHOWN_INTERVAL},
    {"win_share", "wins %", STYLE_PERCENT},
    {"rotations", "rotations"},
    {"forfeits", "forfeits", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
};

static void show_matches(struct report *report, struct sheet *sheet, const char *title)
{
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, of_matches, COUNT_OF(of_matches), report->most_rows);
    sheet->title = title;
    sheet_note(sheet, "A win is a trial in which it alone had the best payoff.");
}

static bool build_seats(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    sheet->table = seats_table(&report->selection);
    show_matches(report, sheet, "Seats: the mean payoff for a trial, whoever sat there");
    return true;
}

static bool build_entrants(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    sheet->table = entrants_table(&report->selection);
    show_matches(report, sheet, "Entrants: the mean payoff for a trial, over all the seats");
    return true;
}

const struct sheet_builder seats_builder = {"seats", "payoff", build_seats};
const struct sheet_builder entrants_builder = {"entrants", "payoff", build_entrants};

struct row {
    int64_t variant, agent, seat, rank, matches, trials, behind;
    struct estimate payoff;
    double win_share, p_corrected;
    const char *source;
};

static const struct record_field variant_field = FIELD(struct row, variant, "row of /variants");
static const struct record_field party_fields[HOLDERS] = {
    [HELD_BY_SIDE] = FIELD(struct row, agent, "row of /agents"),
    [HELD_BY_SEAT] = FIELD(struct row, seat, "in the order of play, from 0"),
};

static const struct record_field fields[] = {
    FIELD(struct row, rank, "by payoff on its variant, from 1"),
    FIELD(struct row, payoff, "mean payoff for a trial; each match counts alike"),
    FIELD(struct row, win_share, "share of the trials in which it alone had the best payoff"),
    FIELD(struct row, p_corrected, "that it gets as much as the first, corrected for all pairs"),
    FIELD(struct row, behind, "1 if p_corrected is at most 0.05, otherwise 0"),
    FIELD(struct row, matches, "that these figures come from"),
    FIELD(struct row, trials, "in those matches"),
    FIELD(struct row, source, "which matches those are: contests or self-play"),
};

static const struct shown of_variants[] = {
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"agent", "agent"},
    {"seat", "seat"},
    {"payoff", "payoff"},
    {"behind", "", STYLE_MARK, SHOWN_UNLESS_ZERO},
    {"payoff", "95% interval", STYLE_PLAIN, SHOWN_INTERVAL},
    {"win_share", "wins %", STYLE_PERCENT},
    {"trials", "trials"},
    {"source", "from", STYLE_PLAIN, SHOWN_IF_VARIED},
};

static struct row row_of(const struct earnings *earnings, int rank)
{
    const struct earning *earning = &earnings->items[rank];
    return (struct row){.variant = earnings->variant,
                        .agent = earning->party,
                        .seat = earning->party,
                        .rank = rank + 1,
                        .matches = earning->matches,
                        .trials = earning->trials,
                        .behind = earning_is_behind(earning),
                        .payoff = earning->payoff,
                        .win_share = earning->win_share,
                        .p_corrected = earning->p_corrected,
                        .source = earnings->of_self_play ? "self-play" : "contests"};
}

/* Agents stand by rank, and seats in their order. */
static void build_earnings(struct report *report, struct sheet *sheet, enum holder holder)
{
    struct earnings_list list = report_earnings(report, holder);
    for (int i = 0; i < list.count; i++)
        sheet->table.row_count += (size_t)list.items[i].count;
    const struct records records[] = {records_open(&sheet->table, &variant_field, 1),
                                      records_open(&sheet->table, &party_fields[holder], 1),
                                      records_open(&sheet->table, fields, COUNT_OF(fields))};
    size_t first = 0;
    for (const struct earnings *one = list.items; one < list.items + list.count; one++) {
        for (int rank = 0; rank < one->count; rank++) {
            struct row row = row_of(one, rank);
            size_t place = first + (size_t)(holder == HELD_BY_SEAT ? row.seat : rank);
            for (int i = 0; i < COUNT_OF(records); i++)
                records_store(&records[i], place, &row);
        }
        first += (size_t)one->count;
    }
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, of_variants, COUNT_OF(of_variants), report->most_rows);
    if (table_column(&sheet->view, ""))
        sheet_note(sheet, "* is significantly behind the best (5%%, corrected for all the pairs).");
}

static bool build_payoffs(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    build_earnings(report, sheet, HELD_BY_SIDE);
    sheet->title = "Payoffs: each agent's mean for a trial";
    return true;
}

static bool build_seat_payoffs(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    build_earnings(report, sheet, HELD_BY_SEAT);
    sheet->title = "Fairness: each seat's mean payoff for a trial";
    return true;
}

const struct sheet_builder payoffs_builder = {"payoffs", "payoff", build_payoffs};
const struct sheet_builder seat_payoffs_builder = {"seat_payoffs", "payoff", build_seat_payoffs};

struct earnings_list report_earnings(struct report *report, enum holder holder)
{
    int variants = 0;
    const struct selection *parts =
        selection_by_variant(&report->selection, &report->pool, &variants);
    struct earnings_list list = {pool_alloc(&report->pool, (size_t)variants, sizeof *list.items)};
    for (int i = 0; i < variants; i++) {
        if (holder == HELD_BY_SEAT && selection_match(&parts[i], 0)->seats == 1)
            continue;
        list.items[list.count] = earnings_on(&parts[i], holder, &report->pool);
        list.count += list.items[list.count].count > 0;
    }
    return list;
}
