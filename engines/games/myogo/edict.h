/* The default word list: the common words of EDICT, with levels estimated from KANJIDIC. Both
 * belong to the Electronic Dictionary Research and Development Group, whose credit heads the list.
 */
#ifndef MARATHON_ENGINES_GAMES_MYOGO_EDICT_H
#define MARATHON_ENGINES_GAMES_MYOGO_EDICT_H

#include "base/input.h"

/* The list that `inputs` holds already, or else a new one from the files in /usr/share/edict or
 * $MARATHON_EDICT. NULL on failure, and the error says how to get a list. */
const struct input *edict_word_list(struct inputs *inputs, struct error *error);

#endif
