/* Syzygy tablebases, read through the Fathom library where that is installed. Fathom keeps one set
 * of tables for the whole process. */
#ifndef MARATHON_ENGINES_GAMES_CHESS_TABLEBASES_H
#define MARATHON_ENGINES_GAMES_CHESS_TABLEBASES_H

#include "engines/play/adjudication.h"

/* `folders` have colons between them. Gives a number, never 0, for the set of endings that they
 * hold with at most so many pieces. Fails without Fathom, or without a table. */
bool tablebases_identify(const char *folders, int pieces, uint64_t *identity, struct error *error);

/* An arbiter for states of `chess`, which speaks after each capture or pawn's move. Fails unless
 * the folders hold the endings that `identity` stands for. Release its context with free(). */
bool tablebases_open(struct arbiter *arbiter, const char *folders, int pieces, uint64_t identity,
                     struct error *error);

#endif
