#include "tourney/model/experiment.h"

#include "tourney/model/batch_result.h"
#include "tourney/model/people.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void experiment_open(struct experiment *experiment)
{
    *experiment = (struct experiment){.name = "", .config = "", .settings = settings_default()};
}

void progress_clear(struct progress *progress)
{
    tally_free(&progress->played);
    tally_free(&progress->measured);
    bytes_free(&progress->loose);
    batch_result_free_list(&progress->waiting);
    *progress = (struct progress){.judgement = {VERDICT_NONE, NAN}};
}

void experiment_close(struct experiment *experiment)
{
    for (int row = 0; row < experiment->match_count; row++)
        progress_clear(&experiment->matches[row].progress);
    free(experiment->variants);
    free(experiment->agents);
    free(experiment->matches);
    free(experiment->measures);
    free(experiment->engine_names);
    free(experiment->rows_by_id);
    pool_free(&experiment->pool);
    experiment_open(experiment);
}

static int add_listing(struct listing **listings, int *count, struct listing listing)
{
    *listings = memory_extend(*listings, *count, sizeof listing);
    (*listings)[*count] = listing;
    return (*count)++;
}

int experiment_add_variant(struct experiment *experiment, struct listing variant)
{
    return add_listing(&experiment->variants, &experiment->variant_count, variant);
}

int experiment_add_agent(struct experiment *experiment, struct listing agent)
{
    return add_listing(&experiment->agents, &experiment->agent_count, agent);
}

/* The slot that holds the row of `id` plus one, or the empty slot where it would go. */
static int *find_slot(const struct experiment *experiment, uint64_t id)
{
    for (size_t at = id;; at++) {
        int *slot = &experiment->rows_by_id[at & (experiment->id_slots - 1)];
        if (*slot == 0 || experiment->matches[*slot - 1].id == id)
            return slot;
    }
}

int experiment_find_match(const struct experiment *experiment, uint64_t id)
{
    return experiment->id_slots ? *find_slot(experiment, id) - 1 : -1;
}

static void index_newest_match(struct experiment *experiment)
{
    int row = experiment->match_count - 1;
    if (experiment->id_slots < 2 * (size_t)experiment->match_count) {
        free(experiment->rows_by_id);
        experiment->id_slots = experiment->id_slots ? 4 * experiment->id_slots : 64;
        experiment->rows_by_id = memory_alloc(experiment->id_slots, sizeof(int));
        row = 0;
    }
    for (; row < experiment->match_count; row++)
        *find_slot(experiment, experiment->matches[row].id) = row + 1;
}

int experiment_add_match(struct experiment *experiment, struct match match)
{
    const char *identities[MAX_SEATS];
    for (int entrant = 0; entrant < match.seats; entrant++)
        identities[entrant] = match.played[entrant]->identity;
    for (int entrant = match.seats; entrant < MAX_SEATS; entrant++)
        match.agents[entrant] = AGENT_NONE;
    match.stream = match.stream ? match.stream : "";
    match.has_people = stream_is_of_sitting(match.stream);
    match.order = seating_sort(identities, match.seats);
    match.id = hash_text(0, experiment->variants[match.variant].recipe->identity);
    for (int side = 0; side < match.seats; side++)
        match.id = hash_text(match.id, match_side(&match, side)->identity);
    match.id = hash_text(match.id, match.stream);
    if (experiment_find_match(experiment, match.id) >= 0)
        return -1;
    if (match.progress.judgement.verdict == VERDICT_NONE)
        match.progress.judgement.llr = NAN;
    experiment->matches = memory_extend(experiment->matches, experiment->match_count, sizeof match);
    experiment->matches[experiment->match_count++] = match;
    index_newest_match(experiment);
    return experiment->match_count - 1;
}

const char *experiment_engine_name(const struct experiment *experiment, const char *identity)
{
    for (int i = 0; i < experiment->engine_name_count; i++)
        if (strcmp(experiment->engine_names[i].identity, identity) == 0)
            return experiment->engine_names[i].name;
    return NULL;
}

void experiment_name_engine(struct experiment *experiment, struct engine_name engine)
{
    if (!*engine.name || experiment_engine_name(experiment, engine.identity))
        return;
    experiment->engine_names =
        memory_extend(experiment->engine_names, experiment->engine_name_count, sizeof engine);
    experiment->engine_names[experiment->engine_name_count++] = (struct engine_name){
        pool_text(&experiment->pool, engine.identity), pool_text(&experiment->pool, engine.name)};
}

void experiment_put_active_first(struct experiment *experiment, int *new_rows)
{
    struct match *old = experiment->matches;
    int count = experiment->match_count;
    free(experiment->rows_by_id);
    experiment->rows_by_id = NULL;
    experiment->id_slots = 0;
    experiment->matches = NULL;
    experiment->match_count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int row = 0; row < count; row++)
            if (old[row].active == (pass == 0))
                new_rows[row] = experiment_add_match(experiment, old[row]);
    free(old);
}

void experiment_add_measure(struct experiment *experiment, struct measure measure, bool own)
{
    for (int i = 0; i < experiment->measure_count; i++)
        if (strcmp(experiment->measures[i].measure.name, measure.name) == 0)
            return;
    measure.name = pool_text(&experiment->pool, measure.name);
    measure.help = pool_text(&experiment->pool, measure.help ? measure.help : measure.name);
    experiment->measures = memory_extend(experiment->measures, experiment->measure_count,
                                         sizeof *experiment->measures);
    experiment->measures[experiment->measure_count++] = (struct known_measure){measure, own};
}

bool experiment_has_payoffs(const struct experiment *experiment)
{
    for (int row = 0; row < experiment->match_count; row++)
        if (match_goes_by_payoffs(&experiment->matches[row]))
            return true;
    return false;
}

int experiment_entrant_columns(const struct experiment *experiment)
{
    int most = 2;
    for (int row = 0; row < experiment->match_count; row++)
        most = experiment->matches[row].seats > most ? experiment->matches[row].seats : most;
    return most;
}

const char *entrant_column(const char *stem, int entrant, struct pool *pool)
{
    return pool_format(pool, "%s_%c", stem, 'a' + entrant);
}

int experiment_format(const struct experiment *experiment)
{
    const struct settings *settings = &experiment->settings;
    bool is_new = experiment_has_payoffs(experiment) || settings_adjudicate(settings) ||
                  settings_change_book(settings) || *settings->referee.agent ||
                  settings->keep == KEEP_SEARCH;
    for (int row = 0; row < experiment->match_count && !is_new; row++) {
        const struct match *match = &experiment->matches[row];
        is_new = match->has_people || match->progress.keep == KEEP_SEARCH ||
                 match_keep(experiment, match) == KEEP_SEARCH;
    }
    return is_new ? 2 : 1;
}

const char *match_id_text(const struct match *match, char out[MATCH_ID_TEXT_SIZE])
{
    /* Letters alone, so that no spreadsheet reads an id as a number, and no command as a row. */
    for (int i = 0; i < MATCH_ID_TEXT_SIZE - 1; i++)
        out[i] = "bcdfghjkmnpqrstv"[match->id >> (60 - 4 * i) & 15];
    out[MATCH_ID_TEXT_SIZE - 1] = '\0';
    return out;
}

char *match_describe(const struct experiment *experiment, const struct match *match)
{
    struct bytes text = {0};
    for (int entrant = 0; entrant < match->seats; entrant++) {
        const char *link = entrant == 1                  ? " against "
                           : entrant + 1 == match->seats ? " and "
                                                         : ", ";
        bytes_printf(&text, "%s%s", entrant ? link : "", match_label(experiment, match, entrant));
    }
    char *description =
        memory_format("%s on %s", bytes_text(&text), experiment->variants[match->variant].label);
    bytes_free(&text);
    return description;
}

enum keep match_keep(const struct experiment *experiment, const struct match *match)
{
    if (match->has_people)
        return KEEP_MOVES;
    enum keep keep = experiment->settings.keep;
    if (!match->reproducible && keep < KEEP_SEARCH)
        keep = match->progress.keep == KEEP_SEARCH ? KEEP_SEARCH : KEEP_MOVES;
    return keep == KEEP_MOVES && match->keeps_searches ? KEEP_SEARCH : keep;
}

struct trial_range match_redo_range(const struct experiment *experiment, const struct match *match)
{
    const struct progress *progress = &match->progress;
    int64_t played = progress->outcomes.trials;
    if (match->has_people)
        return (struct trial_range){played, played};
    int64_t to_measure = experiment->settings.measured;
    if (to_measure > played)
        to_measure = played;
    if (match->active && progress->measured_trials < to_measure)
        return (struct trial_range){progress->measured_trials, to_measure};
    if (match->active && match_keep(experiment, match) != KEEP_SUMMARY)
        return (struct trial_range){progress->kept_trials, played};
    return (struct trial_range){played, played};
}

enum match_status match_status(const struct experiment *experiment, const struct match *match)
{
    const struct progress *progress = &match->progress;
    struct trial_range redo = match_redo_range(experiment, match);
    int64_t next = redo.first < redo.limit ? redo.first : progress->outcomes.trials;
    bool over = progress->judgement.verdict > VERDICT_UNDECIDED || next >= match->target;
    if (redo.first == redo.limit && over)
        return MATCH_DONE;
    return progress->failure && next >= progress->failed_trial ? MATCH_FAILED : MATCH_UNFINISHED;
}

const char *match_status_name(enum match_status status)
{
    static const char *const names[] = {"unfinished", "done", "failed"};
    return names[status];
}

static const char *const verdict_names[] = {"",        "undecided", "H0",     "H1",
                                            "precise", "inside",    "outside"};

const char *verdict_name(enum verdict verdict)
{
    return verdict_names[verdict];
}

bool verdict_from_name(const char *name, enum verdict *out)
{
    for (int i = 0; i < COUNT_OF(verdict_names); i++) {
        if (strcasecmp(verdict_names[i], name) == 0) {
            *out = (enum verdict)i;
            return true;
        }
    }
    return false;
}
