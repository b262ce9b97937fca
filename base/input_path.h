/* Where an input was read. Plugins see neither this nor the field, since struct input cannot grow.
 */
#ifndef MARATHON_BASE_INPUT_PATH_H
#define MARATHON_BASE_INPUT_PATH_H

#include "base/input.h"

/* Of one that a struct inputs holds: absolute, if this process read it there; NULL if it was only
 * handed over, by a results file or a master. */
const char *input_path(const struct input *input);

#endif
