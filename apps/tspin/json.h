/* Problems as JSON. Results are new references. */
#ifndef MARATHON_APPS_TSPIN_JSON_H
#define MARATHON_APPS_TSPIN_JSON_H

#include "apps/tspin/features.h"
#include "apps/tspin/json_lines.h"

/* {"piece": "L", "facing": "2", "x": 2, "y": 1, "cells": [[2, 1], ...]} */
json_t *placement_to_json(struct placement placement);
json_t *placements_to_json(const struct placement *placements, int count);
bool placement_from_json(const json_t *object, struct placement *out, struct error *error);

/* Rows from the top, of "#" and ".". */
json_t *field_to_json(const struct field *field);

/* The first `count` pieces as a string of letters. */
json_t *queue_to_json(const uint8_t *queue, int count);

/* All that problem_from_json reads, and the id. */
json_t *problem_to_json(const struct problem *problem);

/* The same, with the features, the number of solutions and the fumen. */
json_t *problem_describe(const struct problem *problem, const struct features *features);

/* Reads "field" or "fumen", and "queue", "goal" and "solution". `problem` comes with the queue and
 * the goal that hold where those are absent. */
bool problem_from_json(const json_t *object, struct problem *problem, struct error *error);

#endif
