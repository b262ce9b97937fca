#include "results/html/picks.h"

#include "results/analysis/design.h"

#include <string.h>

enum { TRIALS_LOOKED_AT = 200, ENOUGH_PICKS = 6 };

enum merit { MERIT_SWINGS, MERIT_SHORT, MERIT_LONG, MERIT_COUNT };

/* The agents' CPU seconds for playing a trial again. */
static double replay_cost(const struct match *match)
{
    const struct progress *progress = &match->progress;
    if (progress->keep >= KEEP_MOVES && progress->kept_trials > 0)
        return 0;
    double seconds = 0;
    for (int side = 0; side < match->seats; side++)
        seconds += progress->cpu[side];
    return seconds / (double)progress->outcomes.trials;
}

/* A file could claim that an outside engine repeats itself, to have its command run. */
static bool would_start_engine(const struct match *match)
{
    for (int side = 0; side < match->seats && match->reproducible; side++)
        if (strcmp(match_side(match, side)->name, "external") == 0)
            return true;
    return false;
}

/* The rating of the weaker agent or, where there is none, what the trials show of effort. */
static double strength_of(const struct ratings *ratings, const struct match *match)
{
    if (match->seats == 1 && !match->has_stakes)
        return match_score(match).value;
    const struct rating *a = ratings_find(ratings, match->agents[0]);
    const struct rating *b = ratings_find(ratings, match->agents[1]);
    if (!a || !b)
        return match->progress.cpu[0] / (double)match->progress.outcomes.trials;
    return a->elo.value < b->elo.value ? a->elo.value : b->elo.value;
}

/* A row, or -1. */
static int best_match(struct picks *picks, const struct ratings *ratings,
                      const struct selection *matches)
{
    const struct match *best = NULL;
    bool too_slow = false;
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        if (match->progress.outcomes.trials == 0 || would_start_engine(match))
            continue;
        if (replay_cost(match) > PICKS_SECONDS / 2)
            too_slow = true;
        else if (!best || strength_of(ratings, match) > strength_of(ratings, best))
            best = match;
    }
    picks->some_too_slow |= too_slow && !best;
    return best ? (int)(best - matches->experiment->matches) : -1;
}

static const char *game_of(const struct experiment *experiment, int match)
{
    return experiment->variants[experiment->matches[match].variant].name;
}

/* The matches of each variant: in the config's order or, in a design search, the best first. */
static const struct selection *list_variants(struct report *report, int *count)
{
    const struct experiment *experiment = report->selection.experiment;
    const struct selection *parts = selection_by_variant(&report->selection, &report->pool, count);
    if (experiment->settings.stop.kind != STOP_DESIGN)
        return parts;
    int *places = pool_alloc(&report->pool, (size_t)experiment->variant_count, sizeof *places);
    struct table ranking = design_variants(&report->selection);
    for (int rank = 0; rank < *count; rank++)
        places[table_column(&ranking, "variant")->integers[rank]] = rank;
    table_free(&ranking);
    struct selection *ranked = pool_alloc(&report->pool, (size_t)*count, sizeof *ranked);
    for (int i = 0; i < *count; i++)
        ranked[places[selection_match(&parts[i], 0)->variant]] = parts[i];
    return ranked;
}

/* Returns how many rows it has put in `chosen`. */
static int choose_matches(struct picks *picks, struct report *report, int chosen[MOST_PICKS])
{
    const struct experiment *experiment = report->selection.experiment;
    int variant_count = 0;
    const struct selection *parts = list_variants(report, &variant_count);
    int count = 0;
    int spares[ENOUGH_PICKS];
    int spare_count = 0;
    for (int i = 0; i < variant_count && count < MOST_PICKS; i++) {
        int row = best_match(picks, report_ratings(report), &parts[i]);
        if (row < 0)
            continue;
        bool known = false;
        for (int j = 0; j < count; j++)
            known |= strcmp(game_of(experiment, chosen[j]), game_of(experiment, row)) == 0;
        if (!known)
            chosen[count++] = row;
        else if (spare_count < ENOUGH_PICKS)
            spares[spare_count++] = row;
    }
    for (int i = 0; i < spare_count && count < ENOUGH_PICKS; i++)
        chosen[count++] = spares[i];
    return count;
}

/* Without stored rows there is nothing to choose by, and the first trials serve. */
static struct pick choose_trial(struct store *store, int match, enum merit merit)
{
    static const char *const reasons[] = {"many swings", "short", "long"};
    const struct progress *progress = &store->experiment.matches[match].progress;
    struct pick pick = {match, merit < progress->outcomes.trials ? merit : 0, ""};
    struct trial_range range = {0, progress->kept_trials < TRIALS_LOOKED_AT ? progress->kept_trials
                                                                            : TRIALS_LOOKED_AT};
    struct bytes rows = {0};
    struct error unused; /* the replay meets the same fault, and tells of it */
    if (range.limit > 0 && store_read_rows(store, match, range, &rows, &unused)) {
        struct reader reader = reader_over(&rows);
        int best = merit == MERIT_SHORT ? INT32_MIN : 0;
        for (int64_t trial = 0; trial < range.limit; trial++) {
            struct trial_row row;
            trial_row_take(&reader, &row);
            const int merits[] = {trial < progress->measured_trials ? row.swings : 0, -row.length,
                                  row.length};
            if (merits[merit] > best) {
                best = merits[merit];
                pick = (struct pick){match, trial, reasons[merit]};
            }
        }
    }
    bytes_free(&rows);
    return pick;
}

static void add_pick(struct picks *picks, struct pick pick)
{
    for (int i = 0; i < picks->count; i++)
        if (picks->items[i].match == pick.match && picks->items[i].trial == pick.trial)
            return;
    picks->items[picks->count++] = pick;
}

struct picks picks_choose(struct html_source source)
{
    struct picks picks = {0};
    int matches[MOST_PICKS];
    int count = choose_matches(&picks, source.report, matches);
    for (enum merit merit = MERIT_SWINGS; merit < MERIT_COUNT; merit++)
        for (int i = 0; i < count && (merit == MERIT_SWINGS || picks.count < ENOUGH_PICKS); i++)
            add_pick(&picks, choose_trial(source.store, matches[i], merit));
    return picks;
}
