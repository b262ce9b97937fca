/* A game for testing searches: a random graph with transpositions, extra turns and, if asked for,
 * weighted chance, loops, one player or very many moves. Each `seed` gives another graph. */
#ifndef MARATHON_TESTS_SUPPORT_THICKET_H
#define MARATHON_TESTS_SUPPORT_THICKET_H

#include "engines/catalog/registry.h"

/* Opens the registry, with the game `thicket` added. Its promising moves are the even ones. */
void thicket_registry_open(struct registry *registry);

#endif
