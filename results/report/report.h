/* The tables of a report, by name. To add one, write its builder and list it in report.c. */
#ifndef MARATHON_RESULTS_REPORT_REPORT_H
#define MARATHON_RESULTS_REPORT_REPORT_H

#include "results/analysis/earnings.h"
#include "results/analysis/fairness.h"
#include "results/report/pivot.h"

/* What is asked for. */
struct report {
    struct selection selection; /* narrow it before anything is built */
    const char *where;          /* the conditions that narrowed it, or NULL */
    struct pivot pivot;
    const char *select;               /* the columns to keep, or NULL */
    size_t most_rows;                 /* that a view shows, the strongest agents first; 0 for all */
    const struct table *tuning;       /* the file's /tuning, or NULL */
    const struct host_tallies *hosts; /* the file's, or NULL */
    struct pool pool;

    struct ratings *ratings; /* see report_ratings */
    struct fairnesses fairnesses;
};

/* On all the active matches. The experiment outlives the report, and the report its sheets. */
struct report report_open(const struct experiment *experiment);
void report_close(struct report *report);

/* Over all the selected variants; fitted once. */
const struct ratings *report_ratings(struct report *report);

/* The positions of those ratings: group by group, the strongest first. */
const int *report_ranking(struct report *report);

/* Of each selected variant; found once. */
struct fairnesses report_fairness(struct report *report);

struct earnings_list {
    struct earnings *items;
    int count;
};

/* By agent or by seat, on each selected variant that has any. */
struct earnings_list report_earnings(struct report *report, enum holder holder);

struct sheet_builder {
    const char *name;
    const char *value; /* the column that a pivot shows by default; NULL if it pivots itself */
    bool (*build)(struct report *report, struct sheet *sheet, struct error *error);
};

/* NULL past the last. */
const struct sheet_builder *sheet_builder_at(int index);

/* Builds the named table into a zeroed sheet, and pivots it if that is asked for. Free the sheet
 * even after a failure. */
bool report_build(struct report *report, const char *name, struct sheet *sheet,
                  struct error *error);

/* Its agents are a tuning's candidates, which played too little to be ranked. */
bool report_is_of_tuning(const struct report *report);

/* Two findings that are also notes of their tables: a cycle among the agents, and what doubling a
 * budget buys. "" if there is none. */
const char *report_cycle(struct report *report);
const char *report_doublings(struct report *report);

/* The default report, for people. */
void report_overview(struct report *report, const struct page *page);

extern const struct sheet_builder wins_builder, matches_builder, variants_builder, concepts_builder,
    ratings_builder, ratings_overall_builder, cost_builder, measures_builder, design_builder,
    design_effects_builder, design_budgets_builder, hosts_builder, payoffs_builder,
    seat_payoffs_builder, entrants_builder, people_builder, seats_builder, first_moves_builder,
    sites_builder, endings_builder, depth_builder;

#endif
