#ifndef MARATHON_ENGINES_CHECK_DECLARATIONS_H
#define MARATHON_ENGINES_CHECK_DECLARATIONS_H

#include "engines/api/game.h"

/* Checks what `open` has set, without calling any step. */
bool conformance_check_declarations(const struct variant *variant, struct error *error);

#endif
