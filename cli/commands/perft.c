#include "engines/play/perft.h"
#include "base/text.h"
#include "cli/command.h"
#include "engines/catalog/recipe.h"
#include "engines/play/move_list.h"

#include <inttypes.h>
#include <string.h>

static const struct flag perft_flags[] = {
    {"--moves", "MOVES", "count from the position after these moves, with spaces between them"},
    {"--divide", NULL, "first list the count that follows each legal move"},
};

static bool read_depth(const char *text, int *depth, struct error *error)
{
    int64_t number = 0;
    if (!text_to_integer(text, &number) || number < 0 || number > PERFT_MAX_DEPTH)
        return error_set(error, "DEPTH must be a whole number from 0 to %d, not \"%s\"",
                         PERFT_MAX_DEPTH, text);
    *depth = (int)number;
    return true;
}

static bool print_each_move(struct variant *variant, const void *state, int depth, int64_t *total,
                            struct error *error)
{
    move_t *moves = variant_new_moves(variant, &variant->pool);
    void *next = variant_new_state(variant, &variant->pool);
    for (int i = 0, move_count = variant->steps.legal(variant->rules, state, moves); i < move_count;
         i++) {
        int64_t count = 0;
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, state, moves[i], text);
        memcpy(next, state, variant->state_size);
        variant->steps.apply(variant->rules, next, moves[i]);
        if (!perft_continue(variant, next, depth - 1, &count, error))
            return false;
        printf("%s %" PRId64 "\n", text, count);
        *total += count;
    }
    return true;
}

static bool print_counts(struct call *call, struct variant *variant, int depth)
{
    void *state = variant_new_state(variant, &variant->pool);
    const char *moves = call_text(call, "--moves");
    struct move_list made = {0};
    bool is_legal = !moves || move_list_parse(&made, variant, moves, state, &call->error);
    move_list_free(&made);
    if (!is_legal)
        return false;
    bool divides = call_text(call, "--divide") && depth > 0 &&
                   variant->steps.player(variant->rules, state) >= PLAYER_CHANCE;
    int64_t count = 0;
    if (!(divides ? print_each_move(variant, state, depth, &count, &call->error)
                  : perft_count(variant, state, depth, &count, &call->error)))
        return false;
    printf("%" PRId64 "\n", count);
    return true;
}

static int perft_run(struct call *call)
{
    int depth = 0;
    if (!read_depth(call->operands[1], &depth, &call->error))
        return call_fail(call);
    struct variant *variant = variant_open(call->registry, call->operands[0], &call->error);
    bool done = variant && print_counts(call, variant, depth);
    variant_close(variant);
    return done ? EXIT_DONE : call_fail(call);
}

const struct command perft_command = {
    .name = "perft",
    .operands = "GAME DEPTH",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "count move sequences, to check a game's rules",
    .details = "The last line is the number of sequences of exactly DEPTH moves. A game that ends\n"
               "earlier adds nothing. Chance's moves count like any other. In chess, as in\n"
               "chess programs, only mate and stalemate end a sequence once it has begun.",
    .example = "marathon perft connect4 8\n"
               "marathon perft reversi 6 --moves \"d3 c5\" --divide",
    COMMAND_FLAGS(perft_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = perft_run,
};
