/* Information set Monte Carlo tree search (Cowling, Powley and Whitehouse, 2012). Each simulation
 * begins from a fresh resample, and each seat in it chooses by what that seat would know. */
#include "engines/agents/maxn.h"

static const struct param ismcts_params[] = {
    PARAM_COUNT(struct maxn_terms, playouts, 1000, 1, 1e9, "playouts a move"),
    SEARCH_PARAM_MS(struct maxn_terms),
    PARAM_REAL(struct maxn_terms, c, 0.7, 0, 1000, "exploration, on rewards from 0 to 1"),
    SEARCH_PARAM_MEMORY(struct maxn_terms),
};

static bool ismcts_open(struct agent *agent, struct error *error)
{
    struct maxn_terms terms = *(const struct maxn_terms *)agent->options;
    terms.by_knowledge = true;
    agent->stateless = true;
    agent->data = maxn_open(agent, terms, error);
    return agent->data;
}

static void ismcts_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    maxn_choose(agent->data, turn, choice);
}

static void ismcts_close(struct agent *agent)
{
    maxn_close(agent->data);
}

const struct algorithm ismcts_algorithm = {
    .about = {.name = "ismcts",
              .help = "Monte Carlo tree search over information sets, for hidden cards and dice",
              .revision = 1,
              ABOUT_PARAMS(struct maxn_terms, ismcts_params)},
    .open = ismcts_open,
    .choose = ismcts_choose,
    .close = ismcts_close,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES | ABLE_HIDDEN,
};
