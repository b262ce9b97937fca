/* A game and an agent that do as their parameters say, for the tests of trials.
 *
 * In the game `script`, move i is made by the player `players`[i], and there is one legal move.
 * `leads`[i] says who is ahead after it: +, - or =. With `scored` that is the running score, and
 * otherwise the outcome of every playout from there. `fails` is the move that fails, and `crashes`
 * the one that kills the process. It measures `total` (its length) and `made` (by seat).
 *
 * The agent `quitter` plays the first legal move, but gives up at its choice number `at` with the
 * trial_end `end`. It measures `seat`. The agent `dice` is `random` under another name. */
#ifndef MARATHON_TESTS_SUPPORT_SCRIPTED_H
#define MARATHON_TESTS_SUPPORT_SCRIPTED_H

#include "engines/catalog/registry.h"

/* Opens a registry with those three added. */
void scripted_registry_open(struct registry *registry);

/* The instances of `quitter` that are open now, and that were ever opened. */
extern int scripted_agents_open, scripted_agents_opened;

#endif
