/* marathon engine: an agent as an engine for another runner, on standard input and output. */
#include "apps/engine/service.h"
#include "cli/command.h"

#include <string.h>
#include <unistd.h>

static const struct flag engine_flags[] = {
    {"--protocol", "ugi|uci|gtp", "the protocol to speak (default ugi)"},
    {"--swap-word", "swap|swap-pieces|swap-sides",
     "how the agent says that it swaps (default swap)"},
    {"--seed", "N", "seeds the agent until the runner sends a seed (default 1)"},
};

static int engine_run(struct call *call)
{
    int64_t seed = 1;
    if (!call_integer(call, "--seed", 0, INT64_MAX, &seed))
        return call_fail(call);
    const char *protocol = call_text(call, "--protocol");
    struct service_terms terms = {call->operands[0], call->operands[1], (uint64_t)seed,
                                  STDIN_FILENO, stdout};
    const char *swap = call_text(call, "--swap-word");
    if (swap && strcmp(swap, "swap") != 0)
        terms.swap_word = strcmp(swap, "swap-pieces") == 0 ? SWAP_PIECES : SWAP_SIDES;
    struct service service;
    bool opened = service_open(&service, call->registry, terms, &call->error);
    if (opened && service.variant->more->payoffs && protocol && strcmp(protocol, "ugi") != 0)
        opened = error_set(&call->error,
                           "%s is played for payoffs, which %s cannot express; use --protocol ugi",
                           service.variant->spec, protocol);
    if (opened && protocol && strcmp(protocol, "gtp") == 0)
        service_speak_gtp(&service);
    else if (opened && protocol && strcmp(protocol, "uci") == 0)
        service_speak_uci(&service);
    else if (opened)
        service_speak_ugi(&service);
    service_close(&service);
    return opened ? EXIT_DONE : call_fail(call);
}

const struct command engine_command = {
    .name = "engine",
    .operands = "GAME AGENT",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "serve an agent to another program, over UGI, UCI or GTP",
    .details = "Reads requests on standard input, and answers on standard output, until \"quit\".\n"
               "A limit that the runner sends replaces the budget in the agent's spec.",
    .example = "marathon engine connect4 uct:playouts=5000\n"
               "marathon engine reversi alphabeta:depth=6 --protocol gtp",
    COMMAND_FLAGS(engine_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = engine_run,
};
