/* An agent that plays at random, but now and then takes its worker with it. The random stream
 * decides when, so it is the same trials every time, but others with another compiler: the stream
 * follows from the library's hash. It spares the empty 3 by 3 board, so that a replay has moves. */
#include <marathon/plugin.h>

#include <signal.h>
#include <unistd.h>

enum fault { FAULT_NONE, FAULT_CRASH, FAULT_KILL, FAULT_HANG };

struct faulty {
    int fault;
};

static const struct param params[] = {
    PARAM_CHOICE(struct faulty, fault, "none", "none crash kill hang", "what goes wrong"),
};

static bool faulty_open(struct agent *agent, struct error *error)
{
    (void)agent;
    (void)error;
    return true;
}

static void faulty_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct faulty *options = agent->options;
    choice->move = turn->moves[rng_below(turn->rng, (uint32_t)turn->move_count)];
    if (options->fault == FAULT_NONE || turn->move_count == 9 || rng_below(turn->rng, 50) != 0)
        return;
    while (options->fault == FAULT_HANG)
        pause();
    raise(options->fault == FAULT_CRASH ? SIGSEGV : SIGKILL);
}

static const struct algorithm faulty_algorithm = {
    .about = {.name = "faulty",
              .help = "kills its worker",
              .revision = 1,
              ABOUT_PARAMS(struct faulty, params)},
    .open = faulty_open,
    .choose = faulty_choose,
};

static const struct algorithm *const algorithms[] = {&faulty_algorithm};
MARATHON_PLUGIN(PLUGIN_ALGORITHMS(algorithms));
