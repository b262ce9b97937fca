/* Asks an agent for a move, on its clock if it has one. */
#include "base/clock.h"
#include "engines/play/time_control.h"
#include "engines/play/trial.h"

#include <math.h>

static void choose(struct trial *trial, struct agent *agent, const struct turn *turn,
                   struct choice *choice)
{
    failure_trap_begin(&trial->trap, agent->own_variant, turn->budget);
    agent->algorithm->choose(agent, turn, choice);
    failure_trap_end(&trial->trap);
}

static void choose_on_clock(struct trial *trial, struct agent *agent, struct turn turn,
                            struct choice *choice)
{
    struct seat_clock clocks[MAX_SEATS] = {0};
    for (int seat = 0; seat < trial->seating.seats; seat++)
        if (trial_agent(trial, seat))
            clocks[seat] =
                time_control_show(&trial_agent(trial, seat)->clock, trial->efforts[seat].clock_left,
                                  trial->efforts[seat].choices);
    double until_flag = clocks[turn.player].left + agent->clock.margin;
    bool divides_own_time = agent->algorithm->abilities & ABLE_CLOCKS;
    struct move_timer timer;
    move_timer_start(&timer, turn.budget,
                     divides_own_time ? until_flag : seat_clock_share(clocks[turn.player]),
                     agent->outside);
    turn.clocks = clocks;
    turn.budget = &timer.budget;
    choose(trial, agent, &turn, choice);
    choice->seconds = move_timer_read(&timer);
    if (choice->seconds >= until_flag && choice->end == END_RULES)
        choice->end = END_LOST_ON_TIME;
    if (choice->end != END_LOST_ON_TIME)
        return;
    snprintf(trial->remark, sizeof trial->remark, "%.0f ms passed, with %.0f ms on its clock",
             1000 * choice->seconds, 1000 * clocks[turn.player].left);
    choice->reason = trial->remark;
}

static void ask_agent(struct trial *trial, const struct turn *turn, struct choice *choice)
{
    struct agent *agent = trial_agent(trial, trial->player);
    if (agent->algorithm->get_ready)
        agent->algorithm->get_ready(agent, turn, choice);
    if (choice->end != END_RULES)
        return;
    if (time_control_is_set(&agent->clock)) {
        choose_on_clock(trial, agent, *turn, choice);
        return;
    }
    double asked_at = trial->terms.keeps_notes ? clock_now() : 0;
    choose(trial, agent, turn, choice);
    choice->seconds = trial->terms.keeps_notes ? clock_now() - asked_at : 0;
}

struct choice trial_ask(struct trial *trial, struct rng *rng, struct budget *budget)
{
    int count = trial_legal(trial);
    struct turn turn = {trial_view(trial), trial->player, trial->legal, count, rng, budget};
    /* It is drawn from the observation alone, so it cannot depend on what is hidden. */
    if (trial->variant->more->resample &&
        !(trial_agent(trial, trial->player)->algorithm->abilities & ABLE_HIDDEN))
        variant_resample(trial->variant, trial->scratch, trial->player, rng, trial->scratch);
    struct choice choice = {.value = NAN};
    budget_start(budget, 0);
    ask_agent(trial, &turn, &choice);
    budget_start(budget, 0); /* its clock must not end the caller's own work */
    if (trial->trap.failed)
        return (struct choice){.move = turn.moves[0], .value = NAN};
    if (choice.end != END_RULES)
        return choice;
    for (int i = 0; i < count; i++)
        if (turn.moves[i] == choice.move)
            return choice;
    choice.end = END_ILLEGAL_MOVE;
    choice.reason = "it chose a move that is not legal";
    return choice;
}
