#include "cli/tspin/tspin.h"

#include "base/text.h"
#include "cli/companion.h"

#include <string.h>

static const struct command *const parts[] = {&tspin_generate_command, &tspin_features_command,
                                              &tspin_fit_command, &tspin_predict_command,
                                              &tspin_train_command};

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run_part(const struct command *part, struct call *call)
{
    bool runs_here = part->run != NULL;
    for (int i = 1; i < call->rest_count && strcmp(call->rest[i], "--") != 0; i++)
        runs_here |= is_help(call->rest[i]);
    if (runs_here)
        return command_execute(part, call->rest_count - 1, call->rest + 1);
    struct companion companion = {"marathon-tspin", "libcivetweb-dev and libxgboost-dev"};
    companion_exec(companion, call->rest_count, call->rest, &call->error);
    return call_fail(call);
}

static int run(struct call *call)
{
    if (call->rest_count == 0 || is_help(call->rest[0])) {
        command_print_help(call->command, call->rest_count ? stdout : stderr);
        return call->rest_count ? EXIT_DONE : EXIT_BAD_INPUT;
    }
    struct suggestion suggestion = {.typed = call->rest[0]};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        const char *name = strchr(parts[i]->name, ' ') + 1;
        if (strcmp(name, call->rest[0]) == 0)
            return run_part(parts[i], call);
        suggestion_offer(&suggestion, name);
    }
    error_set(&call->error, "tspin has no command \"%s\"", call->rest[0]);
    suggestion_append(&suggestion, "see marathon tspin --help", &call->error);
    return call_fail(call);
}

const struct command tspin_command = {
    .name = "tspin",
    .operands = "generate|features|fit|predict|train ...",
    .summary = "make T-spin problems, learn which ones players enjoy, and train on them",
    .details = "  generate  make problems, as JSON Lines\n"
               "  features  solve problems or fumens, and print their features\n"
               "  fit       learn interest and difficulty from ratings\n"
               "  predict   rank problems by their predicted ratings\n"
               "  train     serve the trainer's page to a browser on this machine\n\n"
               "Each takes --help.",
    .example = "marathon tspin train\n"
               "marathon tspin generate --steps 2 --count 100 --seed 1 > problems.jsonl",
    .passes_all = true,
    .run = run,
};
