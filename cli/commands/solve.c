/* marathon solve: the value and best move of a position, or the solution of a puzzle. */
#include "cli/command.h"
#include "engines/agents/cfr/cfr.h"
#include "engines/catalog/recipe.h"
#include "engines/play/trial.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

static const struct flag solve_flags[] = {
    {"--agent", "AGENT",
     "who searches (default alphabeta; idastar or bfs for a puzzle; cfr for cards)"},
    {"--moves", "MOVES", "the moves that lead to the position, with spaces between them"},
    {"--seed", "N", "draws the moves of chance that are due, and breaks ties (default 1)"},
    {"--format", "text|json", "how to print the answer (default text)"},
};

/* Settings that make an algorithm search until it has a proof, unless the user gives others. */
static const struct {
    const char *algorithm, *key, *value;
} proving_settings[] = {
    {"alphabeta", "prove", "true"},  {"uct", "solver", "true"},   {"uct", "prove_draws", "true"},
    {"uct", "playouts", "10000000"}, {"bfs", "nodes", "0"},       {"dfs", "nodes", "0"},
    {"astar", "nodes", "0"},         {"idastar", "nodes", "0"},   {"bfs", "memory", "2048"},
    {"dfs", "memory", "2048"},       {"astar", "memory", "2048"},
};

struct answer {
    double value; /* for the side to move */
    bool proven;
    json_t *moves;
    int64_t nodes;
};

static struct agent *open_solver(struct call *call, struct variant *variant)
{
    const char *text = call_text(call, "--agent");
    if (variant->more->payoffs && !variant->more->observe) {
        error_set(&call->error,
                  "%s is played for payoffs, so there is no win to prove; "
                  "marathon match estimates them",
                  variant->spec);
        return NULL;
    }
    if (!text && variant->more->observe)
        text = "cfr";
    if (!text)
        text = variant->players == 2 ? "alphabeta" : variant->steps.distance ? "idastar" : "bfs";
    struct spec spec;
    if (!spec_parse(&spec, &variant->pool, text, &call->error))
        return NULL;
    const struct registry_entry *entry =
        registry_find(call->registry, ENGINE_ALGORITHM, spec.name, &call->error);
    for (int i = 0; entry && !entry->origin && i < COUNT_OF(proving_settings); i++)
        if (strcmp(spec.name, proving_settings[i].algorithm) == 0 &&
            !spec_get(&spec, proving_settings[i].key) &&
            !spec_set(&spec, proving_settings[i].key, proving_settings[i].value, &call->error))
            return NULL;
    return agent_open(call->registry, spec_text(&spec), variant, &call->error);
}

static bool is_sound(const struct trial *trial, struct error *error)
{
    return trial->player != PLAYER_FAILED || variant_failure(trial->variant, trial->state, error);
}

/* The moves go through the trial, since an outside engine has to be told them. */
static bool play_given_moves(struct call *call, struct trial *trial, struct pool *pool)
{
    const char *moves = call_text(call, "--moves");
    char *rest = pool_text(pool, moves ? moves : "");
    for (const char *word; (word = strtok_r(rest, " \t\n", &rest));) {
        move_t move = 0;
        if (!variant_parse_move(trial->variant, trial->state, word, &move, &call->error))
            return error_prefix(&call->error, "--moves: ");
        trial_apply(trial, move);
        if (!is_sound(trial, &call->error))
            return false;
    }
    return true;
}

/* Brings a trial with the agent in `seat` to the position that is asked about. */
static bool set_up(struct call *call, struct trial *trial, struct agent *agent, int seat,
                   struct rng rng)
{
    trial_start_with(trial, seat >= 0 ? agent : NULL, seat);
    trial->chance = rng;
    if (!play_given_moves(call, trial, &agent->pool))
        return false;
    if (trial->player == PLAYER_CHANCE && !call_text(call, "--seed"))
        return error_set(&call->error, "chance is to move; add its moves to --moves, or give "
                                       "--seed to draw them");
    return trial_advance(trial, &(struct budget){0}, &call->error) != TRIAL_FAILED;
}

/* One move; in a puzzle, as long as they are proven to win, all of them. */
static bool find_answer(struct trial *trial, struct rng *rng, struct answer *answer,
                        struct error *error)
{
    const struct variant *variant = trial->variant;
    struct budget budget = {0};
    do {
        struct choice choice = trial_ask(trial, rng, &budget);
        if (choice.end != END_RULES)
            return error_fail(error, "the agent gave no move: %s",
                              choice.reason ? choice.reason : "it resigned");
        /* A forced move needs no search, and the first move's proof covers it. */
        bool covered = answer->proven && isnan(choice.value) && trial_legal(trial) == 1;
        answer->proven = choice.proven || covered;
        answer->value = covered ? answer->value : choice.value;
        answer->nodes += choice.nodes ? choice.nodes : choice.playouts;
        char text[MOVE_TEXT_SIZE];
        variant->steps.move_text(variant->rules, trial->state, choice.move, text);
        if (variant->players == 2 || !answer->proven || answer->value == 1)
            json_array_append_new(answer->moves, json_string(text));
        trial_apply(trial, choice.move);
    } while (variant->players == 1 && trial->player == 0 && answer->proven && answer->value == 1);
    return is_sound(trial, error);
}

static void print_json(const struct answer *answer)
{
    json_t *object =
        json_pack("{s:o, s:O, s:I, s:b}", "value",
                  answer->proven ? json_integer((json_int_t)answer->value) : json_null(), "moves",
                  answer->moves, "nodes", (json_int_t)answer->nodes, "proven", answer->proven);
    if (!answer->proven && isfinite(answer->value))
        json_object_set_new(object, "estimate", json_real(answer->value));
    json_dumpf(object, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(object);
}

static void print_text(const struct answer *answer, bool puzzle)
{
    static const char *const results[2][3] = {
        {"the side to move loses", "a draw", "the side to move wins"},
        {"no solution", "no solution", "solved"},
    };
    size_t count = json_array_size(answer->moves);
    if (answer->proven)
        printf("value   %d (%s)\n", (int)answer->value, results[puzzle][(int)answer->value + 1]);
    else if (isfinite(answer->value))
        printf("value   not proven; estimated at %.3f\n", answer->value);
    else
        puts("value   not proven");
    if (puzzle && answer->proven && answer->value == 1)
        printf("length  %zu\n", count);
    for (size_t i = 0; i < count; i++)
        printf("%s%s%c", i ? "" : "moves   ", json_string_value(json_array_get(answer->moves, i)),
               i + 1 < count ? ' ' : '\n');
    printf("nodes   %" PRId64 "\n", answer->nodes);
}

static bool solve(struct call *call, struct trial *trial, struct agent *agent,
                  struct answer *answer)
{
    const struct variant *variant = trial->variant;
    const char *format = call_text(call, "--format");
    bool json = format && strcmp(format, "json") == 0;
    int64_t seed = 1;
    if (!call_integer(call, "--seed", 0, INT64_MAX, &seed))
        return false;
    struct rng rng = rng_seeded((uint64_t)seed);
    /* The first pass, with empty seats, finds out who is to move. */
    if (!set_up(call, trial, agent, PLAYER_NONE, rng) ||
        !set_up(call, trial, agent, trial->player, rng))
        return false;
    if (trial->player == PLAYER_NONE && variant->players == 2)
        return error_set(&call->error, "the game is over in this position; take back a move");
    if (!json)
        variant->steps.print(variant->rules, trial->state, stdout);
    fflush(stdout);
    if (trial->player == PLAYER_NONE) {
        answer->value = trial->payoffs[0];
        answer->proven = true;
    } else if (!find_answer(trial, &rng, answer, &call->error)) {
        return false;
    }
    if (json)
        print_json(answer);
    else
        print_text(answer, variant->players == 1);
    fflush(stdout);
    return answer->proven ||
           error_fail(&call->error, "%s proved no outcome; %s", agent->spec,
                      variant->has_chance && variant->players == 2
                          ? "it may depend on chance"
                          : "give it a larger budget or memory, or leave out --agent");
}

static void print_worth(const struct cfr_worth *worth, int seats, bool as_json)
{
    json_t *object =
        json_pack("{s[] s[] si}", "payoffs", "gains", "information_sets", worth->information_sets);
    if (!as_json)
        puts("seat     payoff  gain of a best reply");
    for (int seat = 0; seat < seats; seat++) {
        json_array_append_new(json_object_get(object, "payoffs"), json_real(worth->payoffs[seat]));
        json_array_append_new(json_object_get(object, "gains"), json_real(worth->gains[seat]));
        if (!as_json)
            printf("%4d %10.5f  %.5f\n", seat, worth->payoffs[seat], worth->gains[seat]);
    }
    if (as_json && json_dumpf(object, stdout, JSON_REAL_PRECISION(10)) == 0)
        putchar('\n');
    json_decref(object);
}

/* With hidden information a position has no value of its own, but the whole game has. */
static bool solve_whole_game(struct call *call, struct agent *agent)
{
    const char *format = call_text(call, "--format");
    if (agent->algorithm != &cfr_algorithm || call_text(call, "--moves"))
        return error_set(&call->error,
                         "%s has hidden information, so only cfr solves it, and only "
                         "as a whole; leave out %s",
                         agent->variant->spec,
                         agent->algorithm == &cfr_algorithm ? "--moves" : "--agent");
    struct cfr_worth worth = cfr_worth_of(agent);
    print_worth(&worth, agent->variant->players, format && strcmp(format, "json") == 0);
    return true;
}

static int solve_run(struct call *call)
{
    struct variant *variant = variant_open(call->registry, call->operands[0], &call->error);
    struct agent *agent = variant ? open_solver(call, variant) : NULL;
    struct answer answer = {.moves = json_array()};
    struct trial trial = {0};
    if (agent)
        trial_open(&trial, variant);
    bool solved = agent && (variant->more->observe ? solve_whole_game(call, agent)
                                                   : solve(call, &trial, agent, &answer));
    trial_close(&trial);
    json_decref(answer.moves);
    agent_close(agent);
    variant_close(variant);
    return solved ? EXIT_DONE : call_fail(call);
}

const struct command solve_command = {
    .name = "solve",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the value and best move of a position, or solve a puzzle",
    .details = "The value is 1, 0 or -1 for the side to move, under perfect play. The search runs\n"
               "until it has a proof, unless the agent is given a budget. Without a proof, the\n"
               "value is null, the move is a guess, and the exit code is 1. A small game with\n"
               "hidden cards is solved as a whole, for the payoff of each seat.",
    .example = "marathon solve connect4 --moves \"4 4 3 3\"\n"
               "marathon solve \"slide:tiles=8 6 7 2 5 4 3 0 1\" --format json",
    COMMAND_FLAGS(solve_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = solve_run,
};
