/* The sub-commands of `marathon tspin`. */
#ifndef MARATHON_CLI_TSPIN_TSPIN_H
#define MARATHON_CLI_TSPIN_TSPIN_H

#include "apps/tspin/json_lines.h"
#include "cli/command.h"

#define TSPIN_DEFAULT_LOG "tspin-log.jsonl"
#define TSPIN_DEFAULT_MODEL "tspin-model.json"

extern const struct command tspin_generate_command, tspin_features_command;

/* These have no `run`: the companion program supplies it. Their help works without that program. */
extern const struct command tspin_fit_command, tspin_predict_command, tspin_train_command;

/* Prints an object as a line of standard output. */
bool tspin_print_line(const json_t *object, struct error *error);

#endif
