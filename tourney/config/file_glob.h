/* A sweep over files: { glob = "PATTERN"; }. */
#ifndef MARATHON_TOURNEY_CONFIG_FILE_GLOB_H
#define MARATHON_TOURNEY_CONFIG_FILE_GLOB_H

#include "tourney/config/node.h"

/* The array that such a group stands for: the paths that match, as the config would write them,
 * with numbers in the order of their values. NULL on failure, as when none matches. */
const struct node *file_glob_expand(const struct node *group, const char *folder, struct pool *pool,
                                    struct error *error);

#endif
