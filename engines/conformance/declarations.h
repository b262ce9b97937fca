#ifndef MARATHON_ENGINES_CONFORMANCE_DECLARATIONS_H
#define MARATHON_ENGINES_CONFORMANCE_DECLARATIONS_H

#include "engines/game.h"

/* Checks what `open` has set, without calling any step. */
bool conformance_check_declarations(const struct variant *variant, struct error *error);

#endif
