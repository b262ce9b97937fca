/* What a run ends with, and what `marathon report` prints unless it is asked for one table. */
#ifndef MARATHON_RESULTS_REPORT_SUMMARY_H
#define MARATHON_RESULTS_REPORT_SUMMARY_H

#include "tourney/model/experiment.h"

/* The win table, a line for each variant, and any verdicts. It stays short for any experiment. */
void report_summary(const struct experiment *experiment, FILE *out);

/* What a user must know before trusting those: repeated trials, forfeits, and failed matches with
 * the command that replays them from the file at `path`. */
void report_warnings(const struct experiment *experiment, const char *path, FILE *out);

/* The first reason for a forfeit, in each of the first few matches that have any. */
struct store;
void report_forfeit_reasons(struct store *store, FILE *out);
void report_odd_hosts(const struct store *store, FILE *out);

#endif
