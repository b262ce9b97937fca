/* Sums a batch's measures as its trials finish, and packs them into tallies at its end. */
#ifndef MARATHON_TOURNEY_LEDGER_H
#define MARATHON_TOURNEY_LEDGER_H

#include "tourney/concepts/trace.h"
#include "tourney/harvest.h"
#include "tourney/trial.h"

struct ledger *ledger_open(void);
void ledger_close(struct ledger *ledger);

/* Begins a batch. The agents are by side, and may be NULL. */
void ledger_begin(struct ledger *ledger, const struct variant *variant,
                  struct agent *const agents[2]);

/* Adds a trial that was just played, with its row. */
void ledger_add_played(struct ledger *ledger, const struct trial *trial,
                       const struct trial_row *row);
void ledger_add_measured(struct ledger *ledger, const struct trace *trace);

/* Ends the batch: adds to the harvest's two tallies. */
void ledger_settle(struct ledger *ledger, struct harvest *harvest);

#endif
