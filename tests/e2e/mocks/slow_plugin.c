/* An agent that plays at random, and sleeps over each move while the file GATE exists. It appends a
 * line to LOG, if that exists, when it has chosen: its process, its number on the host, and a word
 * of its random stream, which is the same only if that move of that trial is played again. */
#include <marathon/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef FOLDER
#define FOLDER "."
#endif
#define GATE FOLDER "/gate"
#define LOG FOLDER "/moves.log"

enum memory { MEMORY_NONE, MEMORY_SOME, MEMORY_UNREPEATABLE };

struct slow {
    double seconds;
    int memory, leak;
};

static const struct param params[] = {
    PARAM_REAL(struct slow, seconds, 0.1, 0, 1000, "of each move, in which it never polls"),
    PARAM_CHOICE(struct slow, memory, "none", "none some unrepeatable", "what it says it keeps"),
    PARAM_INT(struct slow, leak, 0, 0, 1000, "megabytes that it loses in each move"),
};

static bool slow_open(struct agent *agent, struct error *error)
{
    (void)error;
    const struct slow *options = agent->options;
    agent->stateless = options->memory == MEMORY_NONE;
    agent->unrepeatable = options->memory == MEMORY_UNREPEATABLE;
    return true;
}

static void slow_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct slow *options = agent->options;
    size_t leak = (size_t)options->leak << 20;
    if (leak && (agent->data = malloc(leak)))
        memset(agent->data, 1, leak);
    if (access(GATE, F_OK) == 0)
        usleep((useconds_t)(1e6 * options->seconds));
    choice->move = turn->moves[rng_below(turn->rng, (uint32_t)turn->move_count)];
    FILE *log = access(LOG, F_OK) == 0 ? fopen(LOG, "a") : NULL;
    if (!log)
        return;
    fprintf(log, "%d %s/%s %llx\n", (int)getpid(), getenv("MARATHON_WORKER"),
            getenv("MARATHON_HOST_WORKERS"), (unsigned long long)turn->rng->words[0]);
    fclose(log);
}

static const struct algorithm slow_algorithm = {
    .about = {.name = "slow",
              .help = "sleeps over each move",
              .revision = 1,
              ABOUT_PARAMS(struct slow, params)},
    .open = slow_open,
    .choose = slow_choose,
};

static const struct algorithm *const algorithms[] = {&slow_algorithm};
MARATHON_PLUGIN(PLUGIN_ALGORITHMS(algorithms));
