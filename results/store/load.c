#include "base/file.h"
#include "results/store/groups.h"
#include "results/store/journal.h"
#include "results/store/rows.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool read_groups(struct hdf *hdf, struct store *store, const char *path, struct error *error)
{
    struct experiment *experiment = &store->experiment;
    int64_t format = hdf_integer(hdf, "/", "format_version");
    const char *version = hdf_text(hdf, "/", "marathon_version", &experiment->pool);
    if (hdf->failed)
        return error_set(error, "%s is an HDF5 file, but not one of Marathon's", path);
    if (format > FILE_FORMAT)
        return error_set(error,
                         "%s is of format %" PRId64 ", from Marathon %s; this version reads "
                         "formats up to %d",
                         path, format, version, FILE_FORMAT);
    experiment->name = hdf_text(hdf, "/", "name", &experiment->pool);
    experiment->config = hdf_text(hdf, "/", "config", &experiment->pool);
    const char *settings = hdf_text(hdf, "/", "settings", &experiment->pool);
    hdf->is_damaged =
        hdf_has_attribute(hdf, "/", "settings_crc32") &&
        hdf_integer(hdf, "/", "settings_crc32") != hdf_checksum(HDF_TEXT, &settings, 1);
    if (hdf->is_damaged || !settings_from_text(&experiment->settings, settings, error))
        hdf_reject(hdf, "settings");
    listings_read(hdf, experiment);
    static_concepts_read(hdf, experiment);
    progress_read(hdf, experiment);
    tallies_read(hdf, experiment);
    attachments_read(hdf, store);
    repeats_read(hdf, store);
    if (hdf_has(hdf, "/tuning"))
        store->tuning = hdf_read_table(hdf, "/tuning", NULL);
    return !hdf->failed ||
           error_set(error, "%s is damaged: %s %s", path, hdf->missing,
                     hdf->is_damaged ? "does not match its checksum" : "cannot be read");
}

static bool read_file(struct store *store, const char *path, struct error *error)
{
    struct hdf hdf;
    if (access(path, R_OK) != 0)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0)
        return error_set(error, "%s is not a results file: it is empty", path);
    if (!hdf_open(&hdf, path))
        return error_set(error, "%s is not a results file, or is damaged", path);
    bool read = read_groups(&hdf, store, path, error);
    int file = row_sources_add_file(store->sources, hdf);
    int64_t row = 0;
    for (int match = 0; match < store->experiment.match_count; match++) {
        row_sources_add_stored(store->sources, file, &store->experiment.matches[match], match, row);
        row += store->experiment.matches[match].progress.kept_trials;
    }
    return read;
}

/* One part of the journal, being counted. */
struct part {
    struct journal_reader reader;
    int source;
    int64_t foreign_trials;
    char host[256]; /* that played the record at hand, or "" */
};

static void count_batch_result(struct store *store, struct part *part)
{
    struct batch_result result;
    struct reader rows;
    if (!batch_result_take(&part->reader.body, &result, &rows))
        return;
    int64_t size = (int64_t)rows.left;
    int64_t trials = result.count;
    result.place = (struct rows_place){part->source, part->reader.end_offset - size, size};
    struct counter counter = store_counter(store);
    checkpoints_drop(&store->checkpoints, result.id,
                     (struct trial_range){result.first, result.first + trials});
    struct host_tally share =
        host_tally_of(&store->experiment, store->shard.number, part->host, &result);
    enum count_answer answer = counter_add(counter, &result);
    if (answer == COUNT_FOREIGN)
        part->foreign_trials += trials;
    if (answer == COUNT_TAKEN && *part->host)
        host_tallies_add(&store->hosts, share);
}

static void count_launch(struct store *store, struct reader *body)
{
    struct launch_record launch = {.started = reader_text(body)};
    launch.hosts = reader_text(body);
    launch.version = reader_text(body);
    launch.ranks = (int)reader_integer(body);
    launch.machines = body->left ? reader_text(body) : "";
    store_add_launch(store, launch);
}

static void print_drops(const struct part *part, const char *path, FILE *notices)
{
    const struct journal_reader *reader = &part->reader;
    if (reader->dropped_places == 1 && reader->is_torn)
        fprintf(notices, "%s: dropped a torn last record of %" PRId64 " bytes", path,
                reader->dropped_bytes);
    else if (reader->dropped_places > 0)
        fprintf(notices, "%s: dropped %" PRId64 " damaged bytes in %d place%s, from byte %" PRId64,
                path, reader->dropped_bytes, reader->dropped_places,
                reader->dropped_places == 1 ? "" : "s", reader->first_drop);
    if (reader->dropped_places > 0)
        fputs("; the good records are kept, and a run plays the missing trials again\n", notices);
    if (part->foreign_trials > 0)
        fprintf(notices, "%s: dropped %" PRId64 " trials that were played under other settings\n",
                path, part->foreign_trials);
}

static bool count_part(struct store *store, struct part *part, const char *path, FILE *notices,
                       struct error *error)
{
    struct journal_reader *reader = &part->reader;
    struct checkpoint checkpoint;
    bool is_known = true;
    while (is_known && journal_reader_next(reader)) {
        if (reader->kind == RECORD_BATCH_RESULT)
            count_batch_result(store, part);
        else if (reader->kind == RECORD_CHECKPOINT && checkpoint_take(&reader->body, &checkpoint))
            checkpoints_add(&store->checkpoints, checkpoint);
        else if (reader->kind == RECORD_LAUNCH)
            count_launch(store, &reader->body);
        else if (reader->kind == RECORD_FORMAT)
            is_known = reader->body.left > 0 && reader->body.at[0] <= JOURNAL_FORMAT;
        size_t named = reader->kind == RECORD_HOST ? reader->body.left : 0;
        snprintf(part->host, sizeof part->host, "%.*s", (int)named,
                 named ? (const char *)reader->body.at : "");
    }
    journal_reader_finish(reader);
    if (notices)
        print_drops(part, path, notices);
    return is_known || error_set(error, "%s was written by a later version of Marathon", path);
}

/* A running master moves records from the open part to the closed one, and from there to the file.
 * Opening them in that order misses none. */
static bool open_parts(struct store *store, const char *path, struct part *parts, int count,
                       struct error *error)
{
    for (int i = count - 1; i >= 0; i--) {
        parts[i] = (struct part){0};
        bool opened = journal_reader_open(&parts[i].reader, path, (enum journal_part)i, error);
        parts[i].source = row_sources_add_journal(store->sources, parts[i].reader.descriptor);
        store->has_journal |= parts[i].reader.descriptor >= 0;
        if (!opened)
            return false;
    }
    return true;
}

static bool count_parts(struct store *store, const char *path, struct part *parts, int count,
                        FILE *notices, struct error *error)
{
    bool counted = true;
    for (int i = 0; i < count && counted; i++) {
        char *name = journal_path(path, (enum journal_part)i);
        counted = count_part(store, &parts[i], name, notices, error);
        free(name);
    }
    checkpoints_prune(&store->checkpoints, &store->experiment);
    return counted;
}

bool store_count_journal(struct store *store, const char *path, FILE *notices, struct error *error)
{
    struct part parts[JOURNAL_PARTS];
    return open_parts(store, path, parts, JOURNAL_PARTS, error) &&
           count_parts(store, path, parts, JOURNAL_PARTS, notices, error);
}

bool store_load_parts(struct store *store, const char *path, int part_count, FILE *notices,
                      struct error *error)
{
    struct part parts[JOURNAL_PARTS];
    char *real_path = store_resolve_path(path);
    store_open(store);
    bool loaded = open_parts(store, real_path, parts, part_count, error) &&
                  read_file(store, path, error) &&
                  count_parts(store, real_path, parts, part_count, notices, error);
    free(real_path);
    return loaded;
}

bool store_load(struct store *store, const char *path, FILE *notices, struct error *error)
{
    return store_load_parts(store, path, JOURNAL_PARTS, notices, error);
}

/* False if the file does not say, as those of release 1.0 do not. */
static bool read_standing(struct store *store, const char *path, struct standing *standing)
{
    struct hdf hdf;
    if (hdf_open(&hdf, path) && hdf_integer(&hdf, "/", "format_version") <= FILE_FORMAT)
        attachments_read_standing(&hdf, store, standing);
    else
        hdf_reject(&hdf, "format_version");
    return hdf_close(&hdf);
}

bool store_glance(struct store *store, const char *path, struct standing *standing, FILE *notices,
                  struct error *error)
{
    store_open(store);
    if (!journal_exists(path, JOURNAL_OPEN) && !journal_exists(path, JOURNAL_CLOSED) &&
        read_standing(store, path, standing))
        return true;
    store_close(store);
    if (!store_load(store, path, notices, error))
        return false;
    *standing = count_standing(&store->experiment, store->shard);
    return true;
}

char *store_resolve_path(const char *path)
{
    /* Not by realpath, since a link may be made before the file that it leads to. */
    char *resolved = memory_text(path);
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX] = "";
        if (readlink(resolved, target, sizeof target - 1) <= 0)
            break;
        char *folder = path_folder(resolved);
        free(resolved);
        resolved = path_join(folder, target);
        free(folder);
    }
    return resolved;
}
