#include "results/report/findings/findings.h"

#include "results/report/findings/finders.h"

#include <math.h>
#include <string.h>

void mentions_add(struct mentions *list, const char *name)
{
    if (list->count < COUNT_OF(list->first))
        list->first[list->count] = name;
    list->count++;
}

const char *mentions_text(const struct mentions *list, struct pool *pool)
{
    const char *const *names = list->first;
    if (list->count <= 1)
        return list->count ? names[0] : "";
    if (list->count == 2)
        return pool_format(pool, "%s and %s", names[0], names[1]);
    return pool_format(pool, "%s, %s and %s", names[0], names[1],
                       list->count == 3 ? names[2]
                                        : counted(list->count - 2, "more", "more", pool));
}

const char *estimate_text(enum style style, struct estimate estimate, struct pool *pool)
{
    const char *unit = style == STYLE_PERCENT ? "%" : style == STYLE_ELO ? " Elo" : "";
    const char *value = pool_format(pool, "%s%s", style_number(style, estimate.value, pool), unit);
    if (isnan(estimate.low))
        return value;
    return pool_format(pool, "%s (%s)", value, style_interval(style, estimate, pool));
}

const char *so_many_are(int count, struct pool *pool)
{
    return count ? counted(count, "is", "are", pool) : "none is";
}

const char *standing_text(enum verdict verdict)
{
    return verdict == VERDICT_UNDECIDED ? "neither clearly inside nor outside"
                                        : verdict_name(verdict);
}

static const char *find_caution(struct report *report)
{
    const struct selection *selection = &report->selection;
    struct pool *pool = &report->pool;
    int counts[MATCH_FAILED + 1] = {0};
    for (int i = 0; i < selection->count; i++)
        counts[match_status(selection->experiment, selection_match(selection, i))]++;
    const char *all = counted(selection->count, "match", "matches", pool);
    const char *text = "";
    if (counts[MATCH_UNFINISHED])
        text = pool_format(pool, "Not finished: %s %s, so these figures may change.",
                           counted(counts[MATCH_UNFINISHED], "of", "of", pool), all);
    if (counts[MATCH_FAILED])
        text = pool_format(pool, "%s%sFailed: %s %s.", text, *text ? " " : "",
                           counted(counts[MATCH_FAILED], "of", "of", pool), all);
    return text;
}

static const char *find_no_trials(struct report *report)
{
    for (int i = 0; i < report->selection.count; i++)
        if (selection_match(&report->selection, i)->progress.outcomes.trials > 0)
            return "";
    return "No trial has finished yet.";
}

/* In the order in which they are printed. */
static const char *(*const finders[])(struct report *report) = {
    find_design_verdicts, find_best_design,    find_winner,
    find_best_payoff,     find_solver,         report_cycle,
    report_doublings,     find_fairness,       find_fairness_by_budget,
    find_first_move,      find_seat_advantage, find_strong_opening,
    find_dead_rule,       find_lack_of_skill,  find_refinement,
};

struct finding_list report_findings(struct report *report)
{
    struct finding_list findings = {pool_alloc(&report->pool, COUNT_OF(finders), sizeof(char *)), 0,
                                    find_caution(report)};
    /* A tuning's candidates played too little for any other finding. */
    const char *only = report_is_of_tuning(report) ? find_winner(report) : find_no_trials(report);
    if (*only)
        findings.texts[findings.count++] = only;
    for (int i = 0; i < COUNT_OF(finders) && !*only; i++) {
        const char *text = finders[i](report);
        if (*text)
            findings.texts[findings.count++] = text;
    }
    return findings;
}
