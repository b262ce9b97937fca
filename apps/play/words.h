/* What the terminal and the page both say about a session. */
#ifndef MARATHON_APPS_PLAY_WORDS_H
#define MARATHON_APPS_PLAY_WORDS_H

#include "apps/play/session.h"

enum { WORDS_SIZE = 768 };

/* The seat that "first", "second" and so on name, in any letter case, or -1. */
int words_read_seat(const char *word);

/* "You", or the player's name if a rival reads it too. */
const char *words_for_you(const struct session *session);

/* The name of their algorithm, or the rival's. */
const char *words_for_opponent(const struct session *session);

/* The referee's newest value, for the person. NaN if there is none. */
double words_lead_value(const struct session *session);

/* Each of these returns `out`. */

/* "second" for seat 1. */
const char *words_for_seat(int seat, char out[WORDS_SIZE]);

/* "You", or an opponent: "uct", or at a larger table "Third (uct)". */
const char *words_for_player(const struct session *session, int seat, char out[WORDS_SIZE]);

/* Of a game that is over, and has not failed: "You win." */
const char *words_for_result(const struct session *session, char out[WORDS_SIZE]);

/* "You lead (+0.31)", with the points in a game that has them. Empty if there is nothing to say. */
const char *words_for_lead(const struct session *session, char out[WORDS_SIZE]);

/* "d3, which wins" or "d3 (+0.12 for you)". */
const char *words_for_hint(const struct session *session, struct choice hint, char out[WORDS_SIZE]);

#endif
