#include "tourney/play/long_trial.h"

#include "engines/play/trial_save.h"
#include "tourney/model/checkpoints.h"

static const double seconds_worth_saving = 0.25;

bool long_trial_resume(struct trial *trial, struct reader *checkpoints)
{
    struct reader rest = *checkpoints;
    struct checkpoint next;
    if (!checkpoint_take(&rest, &next) || next.trial != trial->seating.trial)
        return false;
    *checkpoints = rest;
    return trial_restore(trial, next.state);
}

static bool save(const struct trial *trial, const struct batch *batch, struct saver saver)
{
    struct bytes state = {0};
    struct bytes encoded = {0};
    trial_save(trial, &state);
    checkpoint_put(&encoded, (struct checkpoint){batch->id, batch->terms, trial->seating.trial,
                                                 trial->moves.count, reader_over(&state)});
    bool goes_on = saver.save(saver.context, &encoded);
    bytes_free(&encoded);
    bytes_free(&state);
    return goes_on;
}

enum trial_status long_trial_play(struct trial *trial, const struct batch *batch,
                                  struct saver saver, struct budget *budget, struct error *error)
{
    double began_at = trial->now;
    for (;;) {
        int saved_plies = trial->plies;
        trial->pause_at = trial->now + saver.interval;
        enum trial_status status = trial_play(trial, budget, error);
        if (status == TRIAL_STOPPED && trial->plies > saved_plies &&
            trial->player >= PLAYER_CHANCE && trial->end == END_RULES &&
            trial->now - began_at > seconds_worth_saving)
            save(trial, batch, saver);
        if (status != TRIAL_CHOOSING)
            return status;
        if (trial->plies > saved_plies && !save(trial, batch, saver))
            return TRIAL_STOPPED;
    }
}
