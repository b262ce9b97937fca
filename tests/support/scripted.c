#include "tests/support/scripted.h"

#include "tests/support/testing.h"

#include <signal.h>
#include <string.h>

int scripted_agents_open, scripted_agents_opened;

struct script {
    const char *players, *leads;
    bool scored, simultaneous;
    int fails, crashes;
};

static const struct param script_params[] = {
    PARAM_TEXT(struct script, players, "0101", "who makes each move"),
    PARAM_TEXT(struct script, leads, "===+", "who is ahead after it"),
    PARAM_BOOL(struct script, scored, false, "it keeps a score"),
    PARAM_BOOL(struct script, simultaneous, false, "two moves make a round"),
    PARAM_INT(struct script, fails, 0, 0, 99, "the move that fails"),
    PARAM_INT(struct script, crashes, 0, 0, 99, "the move that kills the process"),
};

static const struct measure script_measures[] = {{"total", "moves", false},
                                                 {"made", "moves", true}};

static int made(const void *state)
{
    return *(const int *)state;
}

static void script_start(const void *rules, void *state)
{
    (void)rules;
    *(int *)state = 0;
}

static int script_player(const void *rules, const void *state)
{
    const struct script *script = rules;
    if (script->fails && made(state) == script->fails)
        return PLAYER_FAILED;
    return script->players[made(state)] ? script->players[made(state)] - '0' : PLAYER_NONE;
}

static int script_legal(const void *rules, const void *state, move_t *moves)
{
    (void)rules;
    moves[0] = (move_t)made(state) + 1;
    return 1;
}

static int script_apply(const void *rules, void *state, move_t move)
{
    if ((int)move == ((const struct script *)rules)->crashes)
        raise(SIGKILL);
    *(int *)state = (int)move;
    return script_player(rules, state);
}

static int script_lead(const void *rules, const void *state)
{
    int sign = made(state) ? ((const struct script *)rules)->leads[made(state) - 1] : '=';
    return (sign == '+') - (sign == '-');
}

static int script_playout(const void *rules, const void *state, struct rng *rng)
{
    (void)rng;
    return script_lead(rules, state);
}

static void script_score(const void *rules, const void *state, double points[2])
{
    points[0] = 10 + script_lead(rules, state);
    points[1] = 10;
}

static uint64_t script_hash(const void *rules, const void *state)
{
    return hash_mix((uint64_t)script_lead(rules, state));
}

static void script_move_text(const void *rules, const void *state, move_t move,
                             char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "m%u", move);
}

static void script_failure(const void *rules, const void *state, struct error *error)
{
    (void)rules;
    error_fail(error, "move %d went wrong", made(state));
}

static void script_measure(const void *rules, const void *state, double (*values)[2])
{
    values[0][0] = made(state);
    values[1][0] = values[1][1] = 0;
    for (int i = 0; i < made(state); i++)
        values[1][((const struct script *)rules)->players[i] - '0']++;
}

static bool script_open(struct variant *variant, struct error *error)
{
    const struct script *script = variant->options;
    variant->rules = script;
    variant->state_size = sizeof(int);
    variant->max_moves = 1;
    variant->simultaneous = script->simultaneous;
    variant->score_scale = 100;
    variant->steps = (struct game_steps){.start = script_start,
                                         .player = script_player,
                                         .legal = script_legal,
                                         .apply = script_apply,
                                         .outcome = script_lead,
                                         .hash = script_hash,
                                         .move_text = script_move_text,
                                         .failure = script_failure,
                                         .score = script->scored ? script_score : NULL,
                                         .playout = script_playout,
                                         .measure = script_measure};
    return strlen(script->players) == strlen(script->leads) ||
           error_set(error, "a lead is missing");
}

static const struct game script_game = {
    .about = {.name = "script",
              .revision = 1,
              ABOUT_PARAMS(struct script, script_params),
              .measures = script_measures,
              .measure_count = COUNT_OF(script_measures)},
    .open = script_open,
};

struct quitter {
    int at, end;
    bool outside;
};

struct quitter_memory {
    int seat, choices;
};

static const struct param quitter_params[] = {
    PARAM_INT(struct quitter, at, 0, 0, 99, "the choice at which it gives up"),
    PARAM_INT(struct quitter, end, END_RESIGNED, END_RESIGNED, END_PROTOCOL, "how"),
    PARAM_BOOL(struct quitter, outside, false, "it claims a process, and a second for each move"),
};

static const struct measure quitter_measures[] = {{"seat", "its player", true}};

static bool quitter_open(struct agent *agent, struct error *error)
{
    (void)error;
    agent->data = pool_alloc(&agent->pool, 1, sizeof(struct quitter_memory));
    agent->outside = ((const struct quitter *)agent->options)->outside;
    scripted_agents_open++;
    scripted_agents_opened++;
    return true;
}

static void quitter_close(struct agent *agent)
{
    (void)agent;
    scripted_agents_open--;
}

static void quitter_reset(struct agent *agent, int player)
{
    *(struct quitter_memory *)agent->data = (struct quitter_memory){.seat = player};
}

static void quitter_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct quitter *options = agent->options;
    struct quitter_memory *memory = agent->data;
    choice->move = turn->moves[0];
    choice->nodes = 3;
    choice->playouts = 5;
    choice->outside_cpu_seconds = options->outside;
    if (++memory->choices == options->at) {
        choice->end = (enum trial_end)options->end;
        choice->reason = "it had enough";
    }
}

static void quitter_measure(struct agent *agent, double *values)
{
    values[0] = ((const struct quitter_memory *)agent->data)->seat;
}

static const struct algorithm quitter_algorithm = {
    .about = {.name = "quitter",
              .revision = 1,
              ABOUT_PARAMS(struct quitter, quitter_params),
              .measures = quitter_measures,
              .measure_count = COUNT_OF(quitter_measures)},
    .open = quitter_open,
    .choose = quitter_choose,
    .reset = quitter_reset,
    .measure = quitter_measure,
    .close = quitter_close,
};

void scripted_registry_open(struct registry *registry)
{
    struct error error;
    registry_open(registry);
    struct algorithm *dice = pool_alloc(&registry->pool, 1, sizeof *dice);
    *dice = *(const struct algorithm *)registry_find(registry, ENGINE_ALGORITHM, "random", &error)
                 ->about;
    dice->about.name = "dice";
    const struct about *added[] = {&script_game.about, &quitter_algorithm.about, &dice->about};
    for (int i = 0; i < COUNT_OF(added); i++)
        require_ok(registry_add(registry, i ? ENGINE_ALGORITHM : ENGINE_GAME,
                                (struct registry_entry){added[i]}, &error),
                   error);
}
