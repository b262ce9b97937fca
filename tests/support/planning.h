/* Plans configs in tests, with a few engines of its own beside the built-in ones.
 *
 * The game `toy` has `width` and `height` (3, from 1 to 1000), `komi` (0) and `alone`, and rejects
 * a width of 13. The algorithm `mock` has `playouts` (1000), `c` (1), `cores` (1), `max_instances`,
 * `ms` (which makes it unrepeatable), `options` (a list) and `book` (a file), and refuses to play
 * with 13 playouts. */
#ifndef MARATHON_TESTS_SUPPORT_PLANNING_H
#define MARATHON_TESTS_SUPPORT_PLANNING_H

#include "tests/support/testing.h"
#include "tourney/plan/plan.h"

struct planned {
    struct registry registry;
    struct experiment plan;
    struct error error;
    char notices[4096];
    int agent_openings; /* of `mock` */
};

/* Starts afresh, and ends the previous one. */
struct planned *planned_start(void);

/* Plans `text` as the scratch file test.cfg. */
bool planned_try(struct planned *planned, const char *text);

/* Both start afresh, and fail the test unless the config is planned, or refused with a message
 * that begins "test.cfg:LINE: " and holds `cause`. */
struct planned *planned_config(const char *text);
void planned_refusal(const char *text, int line, const char *cause);

/* These join their parts with "|". Valid until the next start. */
const char *planned_labels(struct planned *planned, enum engine_kind kind);
const char *planned_pairs(struct planned *planned); /* "A/B", by labels */

#endif
