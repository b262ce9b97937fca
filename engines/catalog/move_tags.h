/* The kinds of move of any variant. */
#ifndef MARATHON_ENGINES_CATALOG_MOVE_TAGS_H
#define MARATHON_ENGINES_CATALOG_MOVE_TAGS_H

#include "engines/api/game.h"

/* Its `move_tags` or, if those are guessed, the ones that play shows. */
uint32_t variant_move_tags(const struct variant *variant);

#endif
