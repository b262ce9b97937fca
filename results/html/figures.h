/* The page's figures as JSON. page/data.js gives their types. Results are new references. */
#ifndef MARATHON_RESULTS_HTML_FIGURES_H
#define MARATHON_RESULTS_HTML_FIGURES_H

#include "results/html/board_json.h"
#include "results/html/html.h"

/* All of them. */
json_t *figures_to_json(struct html_source source);

/* Null unless it is finite. */
json_t *real_to_json(double value);

/* {"columns": [[name, values], ...]}, with the columns among `names`, or all if that is NULL. Frees
 * the table. */
json_t *take_table(struct table table, const char *names);

/* First moves, sites and endings for the first panels, and the table of depth. */
json_t *playtest_to_json(struct report *report);

/* For each parameter that differs among the variants or agents of one name: scores by its value. */
json_t *sweeps_to_json(struct report *report);

/* Each agent's score over all its matches, by row of /agents. */
json_t *scores_to_json(struct report *report);

/* Of length and swings: first over all the matches, then for each of the first variants. */
json_t *histograms_to_json(struct report *report);

/* Trials and hosts, and the path of each sequential test. */
json_t *run_progress_to_json(struct html_source source);

/* A few trials, move by move, and why any others are missing. */
json_t *showcase_to_json(struct html_source source);

#endif
