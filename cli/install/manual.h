/* The man page and bash completion, made from the declarations of commands and parameters. */
#ifndef MARATHON_CLI_INSTALL_MANUAL_H
#define MARATHON_CLI_INSTALL_MANUAL_H

#include "cli/command.h"

/* `commands` ends with NULL, and holds each sub-command ("tspin fit") after its parent. */
void manual_print_page(const struct command *const *commands, const struct registry *registry,
                       FILE *out);
void manual_print_completion(const struct command *const *commands, const struct registry *registry,
                             FILE *out);

#endif
