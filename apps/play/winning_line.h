/* Finds the pieces that decided a game, from its drawn board alone. */
#ifndef MARATHON_APPS_PLAY_WINNING_LINE_H
#define MARATHON_APPS_PLAY_WINNING_LINE_H

#include "apps/play/session.h"

/* Hears the sites of a stroke, from one end to the other. */
struct pen {
    void (*draw)(void *context, const int *sites, int count);
    void *context;
};

/* Of a game that the rules have decided. If a line ended it, draws the longest through the piece
 * that moved last. If a connection did, draws the links of that piece's group.
 *
 * A game without an `ending` step, as from a rule file, is first played at random, to see whether
 * lines are what ends it. */
void winning_line_draw(const struct session *session, struct pen pen);

#endif
