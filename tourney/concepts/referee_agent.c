#include "tourney/concepts/referee_agent.h"

#include "engines/games/chess/chess.h"
#include "engines/play/time_control.h"

bool referee_agent_open(struct referee_agent *referee, const struct registry *registry,
                        const char *pinned, const struct variant *variant, struct error *error)
{
    referee->agent = agent_open_pinned(registry, pinned, variant, error);
    if (!referee->agent)
        return error_prefix(error, "the referee: ");
    trial_open(&referee->trial, variant);
    return !time_control_is_set(&referee->agent->clock) ||
           error_set(error, "the referee plays no game, so it takes no clock; give it a budget");
}

void referee_agent_close(struct referee_agent *referee)
{
    trial_close(&referee->trial);
    agent_close(referee->agent);
    referee->agent = NULL;
}

/* It sits in one seat at a time, so that it is told each move once. */
static struct choice ask(struct referee_agent *referee, struct rng *rng, struct budget *budget)
{
    struct trial *trial = &referee->trial;
    for (int seat = 0; seat < trial->seating.seats; seat++)
        trial->terms.agents[seat] = seat == trial->player ? referee->agent : NULL;
    struct choice choice = trial_ask(trial, rng, budget);
    choice.value = choice.end == END_RESIGNED ? -1 : choice.value;
    return choice;
}

static enum trial_status annotate(struct referee_agent *referee, const struct move_list *moves,
                                  uint64_t seed, struct budget *budget, struct error *error)
{
    struct trial *trial = &referee->trial;
    struct rng rng = rng_seeded(seed);
    trial_start(trial, &(struct trial_terms){.agents = {referee->agent}, .keeps_notes = true}, 0);
    trial_reserve_notes(trial, moves->count + 1);
    if (*moves->position && !trial_set_position(trial, moves->position, error))
        return TRIAL_FAILED;
    for (int i = 0; i < moves->count; i++) {
        bool is_asked = trial->player >= 0;
        struct choice choice = is_asked ? ask(referee, &rng, budget) : (struct choice){0};
        if (budget->stopped)
            return TRIAL_STOPPED;
        if (!failure_trap_is_clear(&trial->trap, error))
            return TRIAL_FAILED;
        if (choice.end > END_RESIGNED) {
            error_fail(error, "the referee failed: %s",
                       choice.reason ? choice.reason : "it gave no reason");
            return TRIAL_FAILED;
        }
        trial_apply(trial, moves->items[i]);
        if (is_asked)
            trial->notes[i] = move_note_of(&choice);
    }
    return TRIAL_FINISHED;
}

bool referee_hears_players(const struct variant *variant)
{
    return chess_is(variant);
}

enum trial_status referee_gather_notes(struct referee_agent *referee, const struct trial *trial,
                                       struct traced_trial *traced, struct budget *budget,
                                       struct error *error)
{
    if (referee) {
        enum trial_status status = annotate(referee, &trial->moves, traced->seed, budget, error);
        traced->notes = referee->trial.notes;
        return status;
    }
    if (trial->terms.keeps_notes && referee_hears_players(trial->variant))
        for (int i = 0; i < trial->moves.count; i++)
            if (trial->notes[i].score.unit != ENGINE_SCORE_NONE)
                traced->notes = trial->notes;
    return TRIAL_FINISHED;
}
