/* The kinds of move that a game has, where only play can show them. */
#ifndef MARATHON_ENGINES_PLAY_TAGS_IN_PLAY_H
#define MARATHON_ENGINES_PLAY_TAGS_IN_PLAY_H

#include "engines/api/game.h"

/* Those in some random games, which are the same ones every time. */
uint32_t tags_in_play(const struct variant *variant);

#endif
