/* The finders, and the words that they share. A finder returns a sentence or a few in the report's
 * pool, or "" if it has nothing to say. */
#ifndef MARATHON_RESULTS_REPORT_FINDINGS_FINDERS_H
#define MARATHON_RESULTS_REPORT_FINDINGS_FINDERS_H

#include "results/report/report.h"

/* winner.c. Who won, or that the trials do not say, or a tuning's answer. */
const char *find_winner(struct report *report);
const char *find_solver(struct report *report);

/* payoffs.c */
const char *find_best_payoff(struct report *report);
const char *find_seat_advantage(struct report *report);

/* fairness.c */
const char *find_fairness(struct report *report);
const char *find_first_move(struct report *report);
const char *find_fairness_by_budget(struct report *report);

/* design.c */
const char *find_design_verdicts(struct report *report);
const char *find_best_design(struct report *report);
const char *find_refinement(struct report *report);

/* playtest.c */
const char *find_strong_opening(struct report *report);
const char *find_dead_rule(struct report *report);
const char *find_lack_of_skill(struct report *report);

/* Names that are being gathered. A zeroed one is empty. */
struct mentions {
    const char *first[3];
    int count;
};

void mentions_add(struct mentions *list, const char *name);

/* "a", "a, b and c", or "a, b and 5 more" */
const char *mentions_text(const struct mentions *list, struct pool *pool);

/* "62.5% (55.0 to 69.4)", "+89 Elo (+35 to +142)" or "0.071 (0.065 to 0.077)" */
const char *estimate_text(enum style style, struct estimate estimate, struct pool *pool);

/* "none is", "1 is" or "2 are" */
const char *so_many_are(int count, struct pool *pool);

/* Of a band: "inside", "outside" or "neither clearly inside nor outside" */
const char *standing_text(enum verdict verdict);

static inline const char *variant_label(const struct report *report, const struct match *match)
{
    return report->selection.experiment->variants[match->variant].label;
}

#endif
