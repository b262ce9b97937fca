#include "results/store/store.h"

#include "engines/catalog/plugin_loader.h"
#include "results/store/groups.h"
#include "results/store/rows.h"

#include <stdlib.h>
#include <string.h>

void store_open(struct store *store)
{
    *store = (struct store){.sources = row_sources_open()};
    experiment_open(&store->experiment);
}

void store_close(struct store *store)
{
    experiment_close(&store->experiment);
    inputs_free(&store->inputs);
    table_free(&store->tuning);
    row_sources_close(store->sources);
    checkpoints_free(&store->checkpoints);
    host_tallies_free(&store->hosts);
    free(store->plugins);
    free(store->launches);
    *store = (struct store){0};
}

static void note_rows(void *sources, int match, const struct batch_result *result)
{
    row_sources_add_batch_result(sources, match, result);
}

struct counter store_counter(struct store *store)
{
    return (struct counter){&store->experiment, note_rows, store->sources};
}

bool store_read_rows(struct store *store, int match, struct trial_range trials, struct bytes *rows,
                     struct error *error)
{
    const struct progress *progress = &store->experiment.matches[match].progress;
    struct row_walk walk = row_walk_open(store->sources, match, trials);
    struct trial_row row;
    int64_t trial = trials.first;
    for (; row_walk_next(&walk, &row); trial++) {
        row.swings = trial < progress->measured_trials ? row.swings : -1;
        row.moves = progress->keep >= KEEP_MOVES ? row.moves : NULL;
        trial_row_put(rows, &row);
    }
    row_walk_close(&walk);
    return trial >= trials.limit || error_fail(error,
                                               "the stored row of trial %lld of match %d "
                                               "cannot be read",
                                               (long long)trial, match);
}

static void copy_inputs(struct inputs *to, const struct inputs *from)
{
    for (int i = 0; i < from->count; i++)
        inputs_add(to, from->items[i]->name, from->items[i]->content, from->items[i]->size);
}

void store_share_inputs(const struct store *store, struct registry *registry)
{
    copy_inputs(&registry->inputs, &store->inputs);
}

void store_add_inputs(struct store *store, const struct inputs *inputs)
{
    copy_inputs(&store->inputs, inputs);
}

bool store_load_plugins(const struct store *store, struct registry *registry, struct error *error)
{
    for (int i = 0; i < store->plugin_count; i++)
        if (!plugin_load(registry, store->plugins[i], error))
            return false;
    return true;
}

/* The store's own strings are kept with its inputs, since its experiment may be replaced. */
static const char *keep_text(struct store *store, const char *text)
{
    return pool_text(&store->inputs.pool, text);
}

void store_add_plugin(struct store *store, struct plugin_file plugin)
{
    for (int i = 0; i < store->plugin_count; i++)
        if (strcmp(store->plugins[i].sha256, plugin.sha256) == 0)
            return;
    store->plugins = memory_extend(store->plugins, store->plugin_count, sizeof plugin);
    store->plugins[store->plugin_count++] =
        (struct plugin_file){keep_text(store, plugin.path), keep_text(store, plugin.sha256)};
}

void store_add_launch(struct store *store, struct launch_record launch)
{
    for (int i = 0; i < store->launch_count; i++)
        if (strcmp(store->launches[i].started, launch.started) == 0 &&
            strcmp(store->launches[i].hosts, launch.hosts) == 0)
            return;
    store->launches = memory_extend(store->launches, store->launch_count, sizeof launch);
    store->launches[store->launch_count++] = (struct launch_record){
        keep_text(store, launch.started), keep_text(store, launch.hosts),
        keep_text(store, launch.version), launch.ranks, keep_text(store, launch.machines)};
}

void launch_record_put(struct bytes *out, struct launch_record launch)
{
    bytes_put_text(out, launch.started);
    bytes_put_text(out, launch.hosts);
    bytes_put_text(out, launch.version);
    bytes_put_integer(out, launch.ranks);
    bytes_put_text(out, launch.machines);
}
