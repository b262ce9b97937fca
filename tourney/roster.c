#include "tourney/roster.h"

#include <stdlib.h>
#include <string.h>

static void close_agent(struct open_agent *open)
{
    agent_close(open->agent);
    free(open->pinned);
    *open = (struct open_agent){0};
}

static void close_variant(struct roster *roster, struct open_variant *open)
{
    for (struct open_agent *agent = roster->agents; agent < roster->agents + ROSTER_AGENTS; agent++)
        if (agent->agent && agent->agent->variant == open->variant)
            close_agent(agent);
    trial_close(&open->trial);
    trace_close(&open->trace);
    sprint_close(&open->sprint);
    variant_close(open->variant);
    free(open->pinned);
    *open = (struct open_variant){0};
}

/* Closes the outside agents that were last used before `time`. */
static void close_outside(struct roster *roster, uint64_t time)
{
    for (struct open_agent *open = roster->agents; open < roster->agents + ROSTER_AGENTS; open++)
        if (open->agent && open->agent->outside && open->used_at < time)
            close_agent(open);
}

void roster_rest(struct roster *roster)
{
    close_outside(roster, UINT64_MAX);
}

void roster_close(struct roster *roster)
{
    for (int i = 0; i < ROSTER_VARIANTS; i++)
        close_variant(roster, &roster->variants[i]);
}

static struct open_variant *take_variant(struct roster *roster, const char *pinned,
                                         struct error *error)
{
    struct open_variant *oldest = roster->variants;
    for (struct open_variant *open = oldest; open < roster->variants + ROSTER_VARIANTS; open++) {
        if (open->pinned && strcmp(open->pinned, pinned) == 0)
            return open;
        oldest = open->used_at < oldest->used_at ? open : oldest;
    }
    close_variant(roster, oldest);
    oldest->variant = variant_open_pinned(roster->registry, pinned, error);
    if (!oldest->variant)
        return NULL;
    oldest->pinned = memory_text(pinned);
    trial_open(&oldest->trial, oldest->variant);
    return oldest;
}

/* An instance that this task has not taken yet, or NULL. */
static struct agent *find_agent(struct roster *roster, const struct variant *variant,
                                const char *pinned)
{
    for (struct open_agent *open = roster->agents; open < roster->agents + ROSTER_AGENTS; open++) {
        if (open->agent && open->agent->variant == variant && open->used_at < roster->clock &&
            strcmp(open->pinned, pinned) == 0) {
            open->used_at = roster->clock;
            return open->agent;
        }
    }
    return NULL;
}

static struct agent *add_agent(struct roster *roster, const struct variant *variant,
                               const char *pinned, struct error *error)
{
    struct open_agent *oldest = roster->agents;
    for (struct open_agent *open = oldest; open < roster->agents + ROSTER_AGENTS; open++)
        oldest = open->used_at < oldest->used_at ? open : oldest;
    close_agent(oldest);
    struct agent *agent = agent_open_pinned(roster->registry, pinned, variant, error);
    if (agent)
        *oldest = (struct open_agent){memory_text(pinned), roster->clock, agent};
    return agent;
}

bool roster_line_up(struct roster *roster, const struct task *task, struct lineup *lineup,
                    struct error *error)
{
    roster->clock++;
    *lineup = (struct lineup){.open = take_variant(roster, task->variant, error)};
    if (!lineup->open)
        return false;
    lineup->open->used_at = roster->clock;
    const struct variant *variant = lineup->open->variant;
    int sides = task->stored_rows.left ? 0 : variant->players;
    for (int side = 0; side < sides; side++)
        lineup->agents[side] = find_agent(roster, variant, task->agents[side]);
    close_outside(roster, roster->clock);
    for (int side = 0; side < sides; side++) {
        if (!lineup->agents[side])
            lineup->agents[side] = add_agent(roster, variant, task->agents[side], error);
        if (!lineup->agents[side])
            return false;
    }
    return true;
}
