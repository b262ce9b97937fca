/* What the terminal and the page both say about a session. */
#ifndef MARATHON_APPS_PLAY_WORDS_H
#define MARATHON_APPS_PLAY_WORDS_H

#include "apps/play/session.h"

enum { WORDS_SIZE = 768 };

/* The name of its algorithm. */
const char *words_for_opponent(const struct session *session);

/* The referee's newest value, for the person. NaN if there is none. */
double words_lead_value(const struct session *session);

/* Each of these returns `out`. */

/* Of a game that is over, and has not failed: "You win." */
const char *words_for_result(const struct session *session, char out[WORDS_SIZE]);

/* "You lead (+0.31)", with the points in a game that has them. Empty if there is nothing to say. */
const char *words_for_lead(const struct session *session, char out[WORDS_SIZE]);

/* "d3, which wins" or "d3 (+0.12 for you)". */
const char *words_for_hint(const struct session *session, struct choice hint, char out[WORDS_SIZE]);

#endif
