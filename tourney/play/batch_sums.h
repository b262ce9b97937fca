/* Sums a batch's measures as its trials finish, and packs them into tallies at its end. */
#ifndef MARATHON_TOURNEY_PLAY_BATCH_SUMS_H
#define MARATHON_TOURNEY_PLAY_BATCH_SUMS_H

#include "engines/play/trial.h"
#include "tourney/concepts/trace.h"
#include "tourney/model/batch_result.h"
#include "tourney/model/row.h"

struct batch_sums *batch_sums_open(void);
void batch_sums_close(struct batch_sums *batch_sums);

/* Begins a batch. The agents are by side, and may be NULL. */
void batch_sums_begin(struct batch_sums *batch_sums, const struct variant *variant,
                      struct agent *const agents[MAX_SEATS]);

/* Adds a trial that was just played, with its row. */
void batch_sums_add_played(struct batch_sums *batch_sums, const struct trial *trial,
                           const struct trial_row *row);
void batch_sums_add_measured(struct batch_sums *batch_sums, const struct trace *trace);

/* Ends the batch: adds to the result's two tallies. */
void batch_sums_settle(struct batch_sums *batch_sums, struct batch_result *result);

#endif
