/* Plays a uniformly random legal move. */
#include "engines/api/agent.h"

static bool random_open(struct agent *agent, struct error *error)
{
    (void)agent;
    (void)error;
    return true;
}

static void random_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    (void)agent;
    choice->move = turn->moves[rng_below(turn->rng, (uint32_t)turn->move_count)];
}

const struct algorithm random_algorithm = {
    .about = {.name = "random", .help = "a uniformly random legal move", .revision = 1},
    .open = random_open,
    .choose = random_choose,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES | ABLE_HIDDEN,
};
