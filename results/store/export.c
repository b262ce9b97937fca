#include "base/file.h"
#include "base/output.h"
#include "base/version.h"
#include "results/analysis/matches.h"
#include "results/analysis/payoff_tables.h"
#include "results/analysis/people.h"
#include "results/analysis/tables.h"
#include "results/store/groups.h"
#include "results/store/journal.h"
#include "results/store/rows.h"
#include "tourney/model/people.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_attributes(struct hdf *hdf, const struct store *store)
{
    const struct experiment *experiment = &store->experiment;
    struct standing standing = count_standing(experiment, store->shard);
    char *settings = settings_to_text(&experiment->settings);
    hdf_set_integer(hdf, "/", "format_version", experiment_format(experiment));
    hdf_set_text(hdf, "/", "marathon_version", MARATHON_VERSION);
    hdf_set_text(hdf, "/", "name", experiment->name);
    hdf_set_integer(hdf, "/", "seed", experiment->settings.seed);
    hdf_set_text(hdf, "/", "config", experiment->config);
    hdf_set_text(hdf, "/", "settings", settings);
    hdf_set_integer(hdf, "/", "settings_crc32", hdf_checksum(HDF_TEXT, &settings, 1));
    hdf_set_integer(hdf, "/", "complete",
                    standing.matches[MATCH_UNFINISHED] + standing.matches[MATCH_FAILED] == 0);
    free(settings);
}

/* A table with a row for each match, so wide that it is made in parts. */
struct wide_table {
    struct selection all;
    struct table (*build)(const struct selection *selection);
};

static struct table part_of(const void *context, size_t first, size_t count)
{
    const struct wide_table *table = context;
    struct selection some = table->all;
    some.rows += first;
    some.count = (int)count;
    return table->build(&some);
}

static void write_analysis(struct hdf *hdf, const struct experiment *experiment)
{
    struct pool pool = {0};
    struct selection active = selection_of_active(experiment, &pool);
    struct selection all = selection_of_all(&active, &pool);
    size_t count = (size_t)all.count;
    hdf_write_in_parts(hdf, "/matches", count, part_of, &(struct wide_table){all, matches_table});
    if (experiment_has_payoffs(experiment)) {
        hdf_write_and_free(hdf, "/seats", seats_table(&all));
        hdf_write_and_free(hdf, "/entrants", entrants_table(&all));
    }
    if (experiment_has_people(experiment))
        hdf_write_and_free(hdf, "/people", people_table(&active));
    hdf_write_and_free(hdf, "/ratings", analysis_ratings(experiment));
    hdf_write_and_free(hdf, "/ratings_overall", analysis_ratings_overall(experiment));
    hdf_write_in_parts(hdf, "/concepts", count, part_of, &(struct wide_table){all, concepts_table});
    pool_free(&pool);
}

bool store_fetch_waiting(struct store *store, struct error *error)
{
    for (int row = 0; row < store->experiment.match_count; row++)
        for (struct batch_result *at = store->experiment.matches[row].progress.waiting; at;
             at = at->next)
            if (!row_sources_fetch(store->sources, at))
                return error_fail(error, "a record of the journal can no longer be read");
    return true;
}

static bool write_file(struct store *store, const char *temporary, const char *path,
                       struct error *error)
{
    const struct experiment *experiment = &store->experiment;
    struct hdf hdf;
    hdf_create(&hdf, temporary);
    write_attributes(&hdf, store);
    listings_write(&hdf, experiment);
    static_concepts_write(&hdf, experiment);
    write_analysis(&hdf, experiment);
    attachments_write(&hdf, store);
    progress_write(&hdf, experiment);
    tallies_write(&hdf, experiment);
    repeats_write(&hdf, experiment);
    if (store->tuning.column_count > 0)
        hdf_write_table(&hdf, "/tuning", &store->tuning);
    bool rows_read = trials_write(&hdf, experiment, store->sources);
    row_sources_carry_additions(store->sources, &hdf, stderr);
    if (!hdf_close(&hdf))
        return error_fail(error, "cannot write %s: %s", path, strerror(hdf.cause));
    return rows_read ||
           error_fail(error, "cannot write %s: stored trials were damaged during the run", path);
}

static char *temporary_path(const char *path)
{
    return memory_format("%s.export", path);
}

void store_remove_temporary(const char *path)
{
    char *temporary = temporary_path(path);
    unlink(temporary);
    free(temporary);
}

bool store_check_output(const char *path, struct error *error)
{
    return output_check_writable(path, error);
}

static bool replace_file(struct store *store, const char *path, struct error *error)
{
    char *temporary = temporary_path(path);
    struct stat old;
    unlink(temporary);
    bool written = store_fetch_waiting(store, error) && write_file(store, temporary, path, error);
    if (written && stat(path, &old) == 0)
        chmod(temporary, old.st_mode & 0777);
    bool replaced = written && file_publish(temporary, path, error);
    if (!replaced)
        unlink(temporary);
    free(temporary);
    return replaced;
}

bool store_save(struct store *store, const char *path, struct error *error)
{
    if (!replace_file(store, path, error))
        return false;
    journal_remove(path, JOURNAL_CLOSED);
    journal_remove(path, JOURNAL_OPEN);
    store->has_journal = false;
    return true;
}

bool store_refresh(const char *path, FILE *notices, struct error *error)
{
    struct store store;
    bool refreshed = store_load_parts(&store, path, JOURNAL_CLOSED + 1, notices, error) &&
                     replace_file(&store, path, error);
    if (refreshed)
        journal_remove(path, JOURNAL_CLOSED);
    store_close(&store);
    return refreshed;
}
