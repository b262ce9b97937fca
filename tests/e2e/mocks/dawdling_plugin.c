/* An agent that plays at random, and sleeps over each move while the file GATE exists. A test so
 * keeps a run going for as long as it likes, at no cost in CPU time and with the same results. */
#include <marathon/plugin.h>

#include <unistd.h>

#ifndef GATE
#define GATE "gate"
#endif

static bool dawdler_open(struct agent *agent, struct error *error)
{
    (void)agent;
    (void)error;
    return true;
}

static void dawdler_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    (void)agent;
    choice->move = turn->moves[rng_below(turn->rng, (uint32_t)turn->move_count)];
    if (access(GATE, F_OK) == 0 && budget_poll(turn->budget))
        usleep(20000);
}

static const struct algorithm dawdler_algorithm = {
    .about = {.name = "dawdler", .help = "sleeps while a file exists", .revision = 1},
    .open = dawdler_open,
    .choose = dawdler_choose,
};

static const struct algorithm *const algorithms[] = {&dawdler_algorithm};
MARATHON_PLUGIN(PLUGIN_ALGORITHMS(algorithms));
