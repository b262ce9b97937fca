#include "tourney/count/count.h"

#include "tourney/count/stop.h"
#include "tourney/model/summary.h"

#include <inttypes.h>
#include <stdlib.h>

/* An agent that has forfeited this many trials, and half of all, stops its match. */
enum { FORFEIT_LIMIT = 10 };

struct trial_range count_wanted(const struct experiment *experiment, const struct match *match)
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

int64_t count_boundary(const struct settings *settings, int seats, int64_t first)
{
    int64_t look = stop_next_look(&settings->stop, seats, first);
    return first < settings->measured && settings->measured < look ? settings->measured : look;
}

void count_judge(const struct experiment *experiment, struct match *match)
{
    repeats_judge(&experiment->settings, match);
    if (match->has_people)
        return;
    struct judgement judgement = stop_judge(experiment, match);
    struct trial_range redo = match_redo_range(experiment, match);
    if (redo.first < redo.limit && judgement.verdict > VERDICT_UNDECIDED)
        judgement.verdict = VERDICT_UNDECIDED;
    match->progress.judgement = judgement;
    int64_t trials = match->progress.outcomes.trials;
    if (trials < match->target && repeats_are_all_that_is_left(&match->progress) &&
        trials == stop_next_look(&experiment->settings.stop, match->seats, trials - 1))
        match->target = trials;
}

static void note_failure(struct experiment *experiment, struct progress *progress, int64_t trial,
                         const char *cause)
{
    if (progress->failure && progress->failed_trial <= trial)
        return;
    progress->failure = pool_text(&experiment->pool, cause);
    progress->failed_trial = trial;
}

bool count_is_over_forfeit_limit(const struct outcomes *outcomes, int side)
{
    int64_t forfeits = outcomes->forfeits[side];
    return forfeits >= FORFEIT_LIMIT && 2 * forfeits >= outcomes->trials;
}

static void check_forfeits(struct experiment *experiment, struct match *match, int side)
{
    const struct outcomes *outcomes = &match->progress.outcomes;
    int64_t forfeits = outcomes->forfeits[side];
    if (!count_is_over_forfeit_limit(outcomes, side) || outcomes->trials >= match->target)
        return;
    char *cause = memory_format("%s forfeited %" PRId64 " of %" PRId64 " trials",
                                match_label(experiment, match, match->order.entrant_of[side]),
                                forfeits, outcomes->trials);
    note_failure(experiment, &match->progress, outcomes->trials, cause);
    free(cause);
}

static void count(struct experiment *experiment, struct match *match,
                  const struct batch_result *result)
{
    struct progress *progress = &match->progress;
    int64_t end = result->first + result->count;
    if (!result->redo) {
        if (match->seats == 2 && !match->has_people &&
            settings_have_openings(&experiment->settings))
            repeats_join(progress, result);
        if (match->has_people)
            outcomes_pool(&progress->outcomes, &result->outcomes);
        else
            outcomes_merge(&progress->outcomes, &result->outcomes, result->first, match->seats);
        tally_merge(&progress->played, &result->played);
        if (result->loose.size)
            rotations_join(match_payoff_terms(match), result->first, &result->loose,
                           &progress->loose, &progress->played);
        for (int side = 0; side < match->seats; side++) {
            progress->cpu[side] += result->cpu[side];
            if (result->outcomes.forfeits[side] > 0)
                check_forfeits(experiment, match, side);
        }
    }
    if (result->is_measured) {
        tally_merge(&progress->measured, &result->measured);
        progress->measured_trials = end;
    }
    if (result->keep != KEEP_SUMMARY && end > progress->kept_trials)
        progress->kept_trials = end;
    count_judge(experiment, match);
}

static void count_waiting(struct counter counter, int row)
{
    struct match *match = &counter.experiment->matches[row];
    struct progress *progress = &match->progress;
    while (progress->waiting) {
        struct trial_range wanted = count_wanted(counter.experiment, match);
        struct batch_result *result = progress->waiting;
        if (result->first != wanted.first || wanted.first == wanted.limit)
            break;
        progress->waiting = result->next;
        result->next = NULL;
        count(counter.experiment, match, result);
        if (counter.counted)
            counter.counted(counter.context, row, result);
        batch_result_free_list(&result);
    }
    if (match_status(counter.experiment, match) == MATCH_DONE) {
        batch_result_free_list(&progress->waiting);
        progress->failure = NULL;
    }
}

static bool fits_settings(const struct experiment *experiment, const struct match *match,
                          const struct batch_result *result)
{
    const struct settings *settings = &experiment->settings;
    return result->terms == match_terms(experiment, match) &&
           result->keep == match_keep(experiment, match) &&
           (match->has_people ||
            result->is_measured == (result->first < match_measured(experiment, match))) &&
           result->count <= count_boundary(settings, match->seats, result->first) - result->first;
}

static bool is_needed(const struct experiment *experiment, const struct match *match,
                      const struct batch_result *result)
{
    if (!match->active || match_status(experiment, match) == MATCH_DONE)
        return false;
    struct trial_range range = match_redo_range(experiment, match);
    if (!result->redo)
        range = (struct trial_range){match->progress.outcomes.trials, match->target};
    return result->first >= range.first && result->first < range.limit &&
           result->first + result->count <= range.limit;
}

static bool ends_by(const struct batch_result *result, int64_t trial)
{
    return result && result->first + result->count <= trial;
}

/* The link after all that end by this trial. With 100,000 workers the list is as long, so each walk
 * leaves shortcuts over two of its steps. They stay valid, since only the first is ever removed. */
static struct batch_result **place_in_waiting(struct progress *progress, int64_t trial)
{
    struct batch_result *at = progress->waiting;
    if (!ends_by(at, trial))
        return &progress->waiting;
    for (struct batch_result *before = NULL;;) {
        bool is_cut = at->shortcut && at->shortcut_limit <= trial;
        if (!is_cut && !ends_by(at->next, trial))
            return &at->next;
        struct batch_result *step = is_cut ? at->shortcut : at->next;
        if (before) {
            before->shortcut = step;
            before->shortcut_limit = is_cut ? at->shortcut_limit : step->first + step->count;
        }
        before = before ? NULL : at;
        at = step;
    }
}

/* False if it overlaps a result that is waiting already. */
static bool join_waiting(struct progress *progress, struct batch_result *result)
{
    struct batch_result **link = place_in_waiting(progress, result->first);
    if (*link && (*link)->first < result->first + result->count)
        return false;
    struct batch_result *kept = memory_alloc(1, sizeof *kept);
    *kept = *result;
    *result = (struct batch_result){0};
    kept->next = *link;
    kept->shortcut = NULL;
    *link = kept;
    return true;
}

/* Nobody asks for the games of people: their match is as long as they make it. Each comes in its
 * turn, and may come once more with its measures. */
static enum count_answer take_from_people(struct counter counter, int row,
                                          struct batch_result *result)
{
    struct match *match = &counter.experiment->matches[row];
    int64_t played = match->progress.outcomes.trials;
    bool is_in_turn = result->redo ? result->is_measured && result->count <= played - result->first
                                   : result->first == played;
    if (!is_in_turn || (result->is_measured && result->first != match->progress.measured_trials))
        return COUNT_NEEDLESS;
    count(counter.experiment, match, result);
    match->target = match->progress.outcomes.trials;
    if (counter.counted)
        counter.counted(counter.context, row, result);
    return COUNT_TAKEN;
}

static enum count_answer take(struct counter counter, struct batch_result *result)
{
    struct experiment *experiment = counter.experiment;
    int row = experiment_find_match(experiment, result->id);
    if (row < 0 || !fits_settings(experiment, &experiment->matches[row], result))
        return COUNT_FOREIGN;
    struct match *match = &experiment->matches[row];
    if (match->has_people)
        return take_from_people(counter, row, result);
    if (!is_needed(experiment, match, result))
        return COUNT_NEEDLESS;
    if (result->failure) {
        note_failure(experiment, &match->progress, result->first + result->count, result->failure);
        free(result->failure);
        result->failure = NULL;
    }
    if (result->count > 0 && !join_waiting(&match->progress, result))
        return COUNT_NEEDLESS;
    count_waiting(counter, row);
    return COUNT_TAKEN;
}

enum count_answer counter_add(struct counter counter, struct batch_result *result)
{
    enum count_answer answer = take(counter, result);
    batch_result_free(result);
    return answer;
}

bool shard_holds(struct shard shard, const struct experiment *experiment, int row)
{
    return experiment->matches[row].active && !experiment->matches[row].has_people &&
           (shard.count == 0 || row % shard.count == shard.number - 1);
}

struct standing count_match_standing(const struct experiment *experiment, const struct match *match)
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
    for (const struct batch_result *result = progress->waiting; result; result = result->next) {
        standing.trials_to_redo -= result->redo ? result->count : 0;
        standing.trials_waiting += result->redo ? 0 : result->count;
    }
    standing.trials_to_play -= standing.trials_waiting;
    return standing;
}

struct standing count_standing(const struct experiment *experiment, struct shard shard)
{
    struct standing total = {0};
    for (int row = 0; row < experiment->match_count; row++) {
        if (!shard_holds(shard, experiment, row))
            continue;
        struct standing part = count_match_standing(experiment, &experiment->matches[row]);
        for (int status = 0; status < COUNT_OF(part.matches); status++)
            total.matches[status] += part.matches[status];
        total.trials_counted += part.trials_counted;
        total.trials_waiting += part.trials_waiting;
        total.trials_to_play += part.trials_to_play;
        total.trials_to_redo += part.trials_to_redo;
    }
    return total;
}
