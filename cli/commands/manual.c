#include "cli/install/manual.h"
#include "cli/commands.h"
#include "cli/tspin/tspin.h"

#include <string.h>

static const struct command *const tspin_parts[] = {&tspin_generate_command,
                                                    &tspin_features_command, &tspin_fit_command,
                                                    &tspin_predict_command, &tspin_train_command};

static const struct command *const *shown_commands(struct pool *pool)
{
    int most = COUNT_OF(tspin_parts) + 1;
    for (int i = 0; commands_at(i); i++)
        most++;
    const struct command **shown = pool_alloc(pool, (size_t)most, sizeof(const struct command *));
    const struct command *command = NULL;
    for (int i = 0, count = 0; (command = commands_at(i)); i++) {
        if (command->summary)
            shown[count++] = command;
        if (strcmp(command->name, "tspin") == 0)
            for (int k = 0; k < COUNT_OF(tspin_parts); k++)
                shown[count++] = tspin_parts[k];
    }
    return shown;
}

static int run(struct call *call)
{
    const struct command *const *commands = shown_commands(&call->registry->pool);
    const char *format = call_text(call, "--format");
    if (format && strcmp(format, "bash") == 0)
        manual_print_completion(commands, call->registry, stdout);
    else
        manual_print_page(commands, call->registry, stdout);
    return EXIT_DONE;
}

static const struct flag flags[] = {
    {"--format", "man|bash", "the man page (the default), or the completion script for bash"},
};

const struct command manual_command = {
    .name = "manual",
    .operands = "",
    .example = "marathon manual | man -l -\n"
               "source <(marathon manual --format bash)",
    COMMAND_FLAGS(flags),
    .run = run,
};
