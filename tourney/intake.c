#include "tourney/intake.h"

#include "tourney/stop.h"

#include <inttypes.h>
#include <stdlib.h>

/* An agent that has forfeited this many trials, and half of all, stops its match. */
enum { FORFEIT_LIMIT = 10 };

struct trial_range intake_wanted(const struct experiment *experiment, const struct match *match)
{
    const struct progress *progress = &match->progress;
    struct trial_range range = match_redo_range(experiment, match);
    if (range.first == range.limit && match->active &&
        progress->judgement.verdict <= VERDICT_UNDECIDED)
        range.limit = match->target;
    if (progress->failure && progress->failed_trial < range.limit)
        range.limit = progress->failed_trial;
    if (range.limit < range.first)
        range.limit = range.first;
    return range;
}

int64_t intake_boundary(const struct settings *settings, int64_t first)
{
    int64_t look = stop_next_look(&settings->stop, first);
    return first < settings->measured && settings->measured < look ? settings->measured : look;
}

void intake_judge(const struct experiment *experiment, struct match *match)
{
    struct judgement judgement = stop_judge(experiment, match);
    struct trial_range redo = match_redo_range(experiment, match);
    if (redo.first < redo.limit && judgement.verdict > VERDICT_UNDECIDED)
        judgement.verdict = VERDICT_UNDECIDED;
    match->progress.judgement = judgement;
}

static void note_failure(struct experiment *experiment, struct progress *progress, int64_t trial,
                         const char *cause)
{
    if (progress->failure && progress->failed_trial <= trial)
        return;
    progress->failure = pool_text(&experiment->pool, cause);
    progress->failed_trial = trial;
}

bool intake_is_over_forfeit_limit(const struct outcomes *outcomes, int side)
{
    int64_t forfeits = outcomes->forfeits[side];
    return forfeits >= FORFEIT_LIMIT && 2 * forfeits >= outcomes->trials;
}

static void check_forfeits(struct experiment *experiment, struct match *match, int side)
{
    const struct outcomes *outcomes = &match->progress.outcomes;
    int64_t forfeits = outcomes->forfeits[side];
    if (!intake_is_over_forfeit_limit(outcomes, side) || outcomes->trials >= match->target)
        return;
    char *cause = memory_format("%s forfeited %" PRId64 " of %" PRId64 " trials",
                                experiment->agents[match->agents[side ^ match->side_a]].label,
                                forfeits, outcomes->trials);
    note_failure(experiment, &match->progress, outcomes->trials, cause);
    free(cause);
}

static void count(struct experiment *experiment, struct match *match, const struct harvest *harvest)
{
    struct progress *progress = &match->progress;
    int64_t end = harvest->first + harvest->count;
    if (!harvest->redo) {
        outcomes_merge(&progress->outcomes, &harvest->outcomes, harvest->first,
                       match_players(match));
        tally_merge(&progress->played, &harvest->played);
        for (int side = 0; side < match_players(match); side++) {
            progress->cpu[side] += harvest->cpu[side];
            if (harvest->outcomes.forfeits[side] > 0)
                check_forfeits(experiment, match, side);
        }
    }
    if (harvest->is_measured) {
        tally_merge(&progress->measured, &harvest->measured);
        progress->measured_trials = end;
    }
    if (harvest->keep != KEEP_SUMMARY && end > progress->kept_trials)
        progress->kept_trials = end;
    intake_judge(experiment, match);
}

static void count_waiting(struct intake intake, int row)
{
    struct match *match = &intake.experiment->matches[row];
    struct progress *progress = &match->progress;
    while (progress->waiting) {
        struct trial_range wanted = intake_wanted(intake.experiment, match);
        struct harvest *harvest = progress->waiting;
        if (harvest->first != wanted.first || wanted.first == wanted.limit)
            break;
        progress->waiting = harvest->next;
        harvest->next = NULL;
        count(intake.experiment, match, harvest);
        if (intake.counted)
            intake.counted(intake.context, row, harvest);
        harvest_free_list(&harvest);
    }
    if (match_status(intake.experiment, match) == MATCH_DONE) {
        harvest_free_list(&progress->waiting);
        progress->failure = NULL;
    }
}

static bool fits_settings(const struct experiment *experiment, const struct match *match,
                          const struct harvest *harvest)
{
    const struct settings *settings = &experiment->settings;
    return harvest->terms == match_terms(experiment, match) &&
           harvest->keep == match_keep(experiment, match) &&
           harvest->is_measured == (harvest->first < settings->measured) &&
           harvest->count <= intake_boundary(settings, harvest->first) - harvest->first;
}

static bool is_needed(const struct experiment *experiment, const struct match *match,
                      const struct harvest *harvest)
{
    if (!match->active || match_status(experiment, match) == MATCH_DONE)
        return false;
    struct trial_range range = match_redo_range(experiment, match);
    if (!harvest->redo)
        range = (struct trial_range){match->progress.outcomes.trials, match->target};
    return harvest->first >= range.first && harvest->first < range.limit &&
           harvest->first + harvest->count <= range.limit;
}

/* False if it overlaps a harvest that is waiting already. */
static bool join_waiting(struct progress *progress, struct harvest *harvest)
{
    struct harvest **link = &progress->waiting;
    while (*link && (*link)->first + (*link)->count <= harvest->first)
        link = &(*link)->next;
    if (*link && (*link)->first < harvest->first + harvest->count)
        return false;
    struct harvest *kept = memory_alloc(1, sizeof *kept);
    *kept = *harvest;
    *harvest = (struct harvest){0};
    kept->next = *link;
    *link = kept;
    return true;
}

static enum intake_answer take(struct intake intake, struct harvest *harvest)
{
    struct experiment *experiment = intake.experiment;
    int row = experiment_find_match(experiment, harvest->id);
    if (row < 0 || !fits_settings(experiment, &experiment->matches[row], harvest))
        return INTAKE_FOREIGN;
    struct match *match = &experiment->matches[row];
    if (!is_needed(experiment, match, harvest))
        return INTAKE_NEEDLESS;
    if (harvest->failure) {
        note_failure(experiment, &match->progress, harvest->first + harvest->count,
                     harvest->failure);
        free(harvest->failure);
        harvest->failure = NULL;
    }
    if (harvest->count > 0 && !join_waiting(&match->progress, harvest))
        return INTAKE_NEEDLESS;
    count_waiting(intake, row);
    return INTAKE_TAKEN;
}

enum intake_answer intake_add(struct intake intake, struct harvest *harvest)
{
    enum intake_answer answer = take(intake, harvest);
    harvest_free(harvest);
    return answer;
}

bool shard_holds(struct shard shard, const struct experiment *experiment, int row)
{
    return experiment->matches[row].active &&
           (shard.count == 0 || row % shard.count == shard.number - 1);
}

struct standing intake_match_standing(const struct experiment *experiment,
                                      const struct match *match)
{
    const struct progress *progress = &match->progress;
    int64_t played = progress->outcomes.trials;
    enum match_status status = match_status(experiment, match);
    struct standing standing = {.trials_counted = played};
    standing.matches[status] = 1;
    if (status != MATCH_UNFINISHED)
        return standing;
    struct trial_range redo = match_redo_range(experiment, match);
    if (match_keep(experiment, match) != KEEP_SUMMARY && progress->kept_trials < played)
        redo.limit = played;
    standing.trials_to_redo = redo.limit - redo.first;
    standing.trials_to_play = match->target > played ? match->target - played : 0;
    for (const struct harvest *harvest = progress->waiting; harvest; harvest = harvest->next) {
        standing.trials_to_redo -= harvest->redo ? harvest->count : 0;
        standing.trials_waiting += harvest->redo ? 0 : harvest->count;
    }
    standing.trials_to_play -= standing.trials_waiting;
    return standing;
}

struct standing intake_standing(const struct experiment *experiment, struct shard shard)
{
    struct standing total = {0};
    for (int row = 0; row < experiment->match_count; row++) {
        if (!shard_holds(shard, experiment, row))
            continue;
        struct standing part = intake_match_standing(experiment, &experiment->matches[row]);
        for (int status = 0; status < COUNT_OF(part.matches); status++)
            total.matches[status] += part.matches[status];
        total.trials_counted += part.trials_counted;
        total.trials_waiting += part.trials_waiting;
        total.trials_to_play += part.trials_to_play;
        total.trials_to_redo += part.trials_to_redo;
    }
    return total;
}
