#include "results/store/combine.h"

#include "results/store/groups.h"
#include "results/store/rows.h"
#include "tourney/config/goal.h"
#include "tourney/model/people.h"
#include "tourney/plan/book_check.h"
#include "tourney/plan/resume.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Of the matches that have been moved already. */
static void absorb_rows_and_inputs(struct store *store, struct store *other, const bool *taken)
{
    int count = other->experiment.match_count;
    int *new_rows = memory_alloc(count, sizeof *new_rows);
    for (int row = 0; row < count; row++) {
        uint64_t id = other->experiment.matches[row].id;
        new_rows[row] = !taken || taken[row] ? experiment_find_match(&store->experiment, id) : -1;
    }
    row_sources_absorb(store->sources, other->sources, new_rows, count);
    other->sources = NULL;
    free(new_rows);
    store_add_inputs(store, &other->inputs);
}

/* Takes over all but the experiment. */
static void absorb(struct store *store, struct store *other, const bool *taken)
{
    absorb_rows_and_inputs(store, other, taken);
    for (int i = 0; i < other->checkpoints.count; i++)
        checkpoints_add(&store->checkpoints, *other->checkpoints.items[i]);
    checkpoints_prune(&store->checkpoints, &store->experiment);
    for (int i = 0; i < other->hosts.count; i++)
        host_tallies_join(&store->hosts, other->hosts.items[i]);
    for (int i = 0; i < other->launch_count; i++)
        store_add_launch(store, other->launches[i]);
}

static bool is_related(const struct experiment *plan, const struct experiment *stored)
{
    for (int row = 0; row < stored->match_count; row++)
        if (experiment_find_match(plan, stored->matches[row].id) >= 0)
            return true;
    return strcmp(plan->name, stored->name) == 0 || experiment_is_of_people(stored);
}

static bool is_same_match(const struct match *planned, const struct match *stored)
{
    for (int seat = 0; seat < planned->seats; seat++)
        if (!stored->played[seat] ||
            strcmp(planned->played[seat]->pinned, stored->played[seat]->pinned) != 0)
            return false;
    return planned->id == stored->id && planned->target == stored->target && stored->active &&
           !stored->progress.failure;
}

static bool has_same_plugins(const struct store *store, const struct store *old)
{
    for (int i = 0; i < store->plugin_count && i < old->plugin_count; i++)
        if (strcmp(store->plugins[i].path, old->plugins[i].path) != 0)
            return false;
    return store->plugin_count == old->plugin_count;
}

static bool is_current(const struct store *store, const struct store *old)
{
    const struct experiment *plan = &store->experiment;
    const struct experiment *stored = &old->experiment;
    char *settings[] = {settings_to_text(&plan->settings), settings_to_text(&stored->settings)};
    bool same = !old->has_journal && strcmp(settings[0], settings[1]) == 0 &&
                strcmp(plan->config, stored->config) == 0 &&
                strcmp(plan->name, stored->name) == 0 && store->shard.number == old->shard.number &&
                store->shard.count == old->shard.count &&
                plan->match_count <= stored->match_count && has_same_plugins(store, old);
    free(settings[0]);
    free(settings[1]);
    for (int row = 0; same && row < stored->match_count; row++) {
        const struct match *match = &stored->matches[row];
        same = row >= plan->match_count
                   ? !match->active || match->has_people
                   : is_same_match(&plan->matches[row], match) &&
                         match->progress.referee_key == referee_key(&plan->settings.referee);
    }
    return same;
}

/* Offers the waiting results again, since the settings that they were played under may be gone. */
static void review_waiting(struct store *store)
{
    struct counter counter = store_counter(store);
    for (int row = 0; row < store->experiment.match_count; row++) {
        struct match *match = &store->experiment.matches[row];
        struct batch_result *list = match->active ? match->progress.waiting : NULL;
        if (list)
            match->progress.waiting = NULL;
        for (struct batch_result *at = list; at; at = at->next) {
            struct batch_result moved = *at;
            *at = (struct batch_result){.next = at->next};
            counter_add(counter, &moved);
        }
        batch_result_free_list(&list);
    }
}

static bool is_tuning(const struct experiment *experiment)
{
    return experiment->match_count > 0 && stream_is_of_tuning(experiment->matches[0].stream);
}

static bool load_alike(struct store *old, const struct experiment *plan,
                       const struct resumption *resumption, struct error *error)
{
    const char *path = resumption->path;
    if (!store_load(old, path, resumption->notices, error))
        return error_append(error, "; choose another output with -o, or replace it with --fresh");
    if (!is_related(plan, &old->experiment))
        return error_set(error,
                         "%s holds another experiment, \"%s\"; choose another output with "
                         "-o, or replace it with --fresh",
                         path, old->experiment.name);
    /* Any other plan would move the rows that /tuning refers to. */
    if (is_tuning(&old->experiment) && !is_tuning(plan))
        return error_set(error,
                         "%s holds a tuning; go on with marathon tune, choose another output with "
                         "-o, or replace it with --fresh",
                         path);
    if (!experiment_check_alike(plan, &old->experiment, error))
        return error_set(error,
                         "%s cannot go on: %s, and unlike results are never mixed. Undo "
                         "the change, choose another output with -o, or start again with "
                         "--fresh",
                         path, error->message);
    return store_fetch_waiting(old, error);
}

bool store_resume(struct store *store, const struct registry *registry,
                  struct resumption *resumption, struct error *error)
{
    store_add_inputs(store, &registry->inputs);
    for (int i = 0; i < registry->plugin_count; i++)
        store_add_plugin(store, registry->plugins[i]);
    struct stat status;
    const char *path = resumption->path;
    bool exists = path && stat(path, &status) == 0 && status.st_size > 0;
    struct store old;
    if (!exists)
        store_open(&old);
    bool usable = (!exists || load_alike(&old, &store->experiment, resumption, error)) &&
                  plan_check_whole_book(&store->experiment, &old.experiment, registry, error);
    if (usable) {
        bool is_mended = store_mend_rows(&old, path, resumption->notices);
        resumption->is_current = exists && !is_mended && is_current(store, &old);
        experiment_resume(&store->experiment, &old.experiment, resumption->notices);
        absorb(store, &old, NULL);
        review_waiting(store);
    }
    store_close(&old);
    /* A journal that has lost its file still holds finished trials. */
    return usable &&
           (exists || !path || store_count_journal(store, path, resumption->notices, error));
}

bool store_merge(struct store *merged, struct store *other, struct error *error)
{
    /* The games of people depend on no setting, so a tournament keeps its own, and its names. */
    if (experiment_is_of_people(&merged->experiment) &&
        !experiment_is_of_people(&other->experiment)) {
        struct store people = *merged;
        *merged = *other;
        *other = people;
    }
    struct settings *settings = &merged->experiment.settings;
    const struct settings *others =
        experiment_is_of_people(&other->experiment) ? settings : &other->experiment.settings;
    if (!experiment_check_alike(&merged->experiment, &other->experiment, error))
        return false;
    if (referee_key(&settings->referee) != referee_key(&others->referee))
        return error_set(error, "its trials were measured by another referee");
    if (!store_fetch_waiting(merged, error) || !store_fetch_waiting(other, error))
        return false;
    /* The lesser demands, so that no match that was done becomes unfinished. */
    if (others->measured < settings->measured)
        settings->measured = others->measured;
    if (others->keep < settings->keep)
        settings->keep = others->keep;
    bool *taken = memory_alloc(other->experiment.match_count, sizeof *taken);
    experiment_merge(&merged->experiment, &other->experiment, taken);
    absorb(merged, other, taken);
    free(taken);
    for (int i = 0; i < other->plugin_count; i++)
        store_add_plugin(merged, other->plugins[i]);
    return true;
}

bool store_rescue_people(struct store *store, const char *path, FILE *notices)
{
    struct store old;
    int64_t before = experiment_people(&store->experiment).games;
    if (store_load(&old, path, NULL, &(struct error){0}) &&
        experiment_has_people(&old.experiment)) {
        store_mend_rows(&old, path, NULL);
        bool *taken = memory_alloc(old.experiment.match_count, sizeof *taken);
        experiment_merge_people(&store->experiment, &old.experiment, taken);
        absorb_rows_and_inputs(store, &old, taken);
        free(taken);
    }
    store_close(&old);
    long long games = experiment_people(&store->experiment).games - before;
    if (games > 0)
        fprintf(notices,
                "%s keeps its %lld game%s of people, which cannot be played again. To be rid of "
                "all, delete the file.\n",
                path, games, games == 1 ? "" : "s");
    return games > 0;
}

void store_finish_merging(struct store *merged)
{
    int count = merged->experiment.match_count;
    int *new_rows = memory_alloc(count, sizeof *new_rows);
    struct row_sources *reordered = row_sources_open();
    experiment_put_active_first(&merged->experiment, new_rows);
    row_sources_absorb(reordered, merged->sources, new_rows, count);
    merged->sources = reordered;
    merged->shard = (struct shard){0};
    free(new_rows);
}
