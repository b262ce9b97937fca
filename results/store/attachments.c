#include "results/store/groups.h"

#include "base/text.h"
#include "tourney/model/batch_result.h"

#include <stdlib.h>
#include <string.h>

static const char hex_digits[] = "0123456789abcdef";

static const char *to_hex(const void *data, size_t size, struct pool *pool)
{
    const uint8_t *bytes = data;
    char *text = pool_alloc(pool, 2 * size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        text[2 * i] = hex_digits[bytes[i] >> 4];
        text[2 * i + 1] = hex_digits[bytes[i] & 15];
    }
    return text;
}

static bool from_hex(const char *text, struct bytes *out)
{
    for (; text[0]; text += 2) {
        const char *high = strchr(hex_digits, text[0]);
        const char *low = text[1] ? strchr(hex_digits, text[1]) : NULL;
        if (!high || !low)
            return false;
        *bytes_extend(out, 1) = (uint8_t)((high - hex_digits) << 4 | (low - hex_digits));
    }
    return true;
}

static int compare_inputs(const void *a, const void *b)
{
    return strcmp((*(const struct input *const *)a)->sha256,
                  (*(const struct input *const *)b)->sha256);
}

static bool is_used(const struct experiment *experiment, const char *sha256)
{
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        if (strstr(experiment->variants[match->variant].recipe->pinned, sha256))
            return true;
        for (int seat = 0; seat < match->seats; seat++)
            if (strstr(match->played[seat]->pinned, sha256))
                return true;
    }
    return strstr(experiment->settings.referee.agent, sha256) ||
           strcmp(experiment->settings.openings, sha256) == 0;
}

static void write_inputs(struct hdf *hdf, const struct store *store)
{
    struct table table = {0};
    const struct input **used = pool_alloc(&table.pool, store->inputs.count, sizeof *used);
    for (int i = 0; i < store->inputs.count; i++)
        if (is_used(&store->experiment, store->inputs.items[i]->sha256))
            used[table.row_count++] = store->inputs.items[i];
    qsort(used, table.row_count, sizeof *used, compare_inputs);
    const char **name = table_add_texts(&table, "name", "the file's name, as the config gave it");
    const char **sha256 = table_add_texts(&table, "sha256", "hash of its bytes");
    const char **content = table_add_texts(&table, "content", "its bytes, in that encoding");
    const char **encoding = table_add_texts(&table, "encoding", "utf-8, or hex for any other file");
    for (size_t row = 0; row < table.row_count; row++) {
        const struct input *input = used[row];
        bool is_text = text_valid_prefix(input->content, strlen(input->content)) == input->size;
        name[row] = input->name;
        sha256[row] = input->sha256;
        content[row] = is_text ? input->content : to_hex(input->content, input->size, &table.pool);
        encoding[row] = is_text ? "utf-8" : "hex";
    }
    hdf_write_table(hdf, "/inputs", &table);
    table_free(&table);
}

static void read_inputs(struct hdf *hdf, struct store *store)
{
    struct table table = hdf_read_table(hdf, "/inputs", NULL);
    const char *const *name = hdf_texts(hdf, &table, "name");
    const char *const *sha256 = hdf_texts(hdf, &table, "sha256");
    const char *const *content = hdf_texts(hdf, &table, "content");
    const char *const *encoding = hdf_texts(hdf, &table, "encoding");
    for (size_t row = 0; row < table.row_count; row++) {
        struct bytes bytes = {0};
        if (strcmp(encoding[row], "hex") == 0)
            from_hex(content[row], &bytes);
        else
            bytes_put(&bytes, content[row], strlen(content[row]));
        const struct input *input = inputs_add(&store->inputs, name[row], bytes.data, bytes.size);
        if (strcmp(input->sha256, sha256[row]) != 0)
            hdf_reject(hdf, "/inputs/content");
        bytes_free(&bytes);
    }
    table_free(&table);
}

static const struct {
    const char *name, *description;
} machine_columns[] = {
    {"host", "a host that played"},
    {"processor", "its processor"},
    {"vector_path", "the instructions that it used: avx512, avx2 or portable"},
    {"compiler", "the compiler of its Marathon"},
    {"mpi", "its MPI library"},
};

enum { MACHINE_COLUMNS = COUNT_OF(machine_columns) };

static void write_machines(struct hdf *hdf, const struct store *store)
{
    struct table table = {0};
    for (int launch = 0; launch < store->launch_count; launch++)
        for (const char *at = store->launches[launch].machines; *at; at++)
            table.row_count += *at == '\n';
    int64_t *launches = table_add_integers(&table, "launch", "row of /run");
    const char **columns[MACHINE_COLUMNS];
    for (int i = 0; i < MACHINE_COLUMNS; i++)
        columns[i] =
            table_add_texts(&table, machine_columns[i].name, machine_columns[i].description);
    for (int launch = 0, row = 0; launch < store->launch_count; launch++) {
        char *rest = pool_text(&table.pool, store->launches[launch].machines);
        for (char *line; (line = strsep(&rest, "\n")) && rest; row++) {
            launches[row] = launch;
            for (int i = 0; i < MACHINE_COLUMNS; i++)
                columns[i][row] = line ? strsep(&line, "\t") : "";
        }
    }
    if (table.row_count > 0)
        hdf_write_table(hdf, "/run/machines", &table);
    table_free(&table);
}

/* Returns the text for each of so many launches. */
static struct bytes *read_machines(struct hdf *hdf, size_t launch_count)
{
    struct bytes *texts = memory_alloc(launch_count, sizeof *texts);
    if (!hdf_has(hdf, "/run/machines"))
        return texts;
    struct table table = hdf_read_table(hdf, "/run/machines", NULL);
    const int64_t *launches = hdf_integers(hdf, &table, "launch");
    const char *const *columns[MACHINE_COLUMNS];
    for (int i = 0; i < MACHINE_COLUMNS; i++)
        columns[i] = hdf_texts(hdf, &table, machine_columns[i].name);
    for (size_t row = 0; row < table.row_count; row++)
        for (int i = 0; (uint64_t)launches[row] < launch_count && i < MACHINE_COLUMNS; i++)
            bytes_printf(&texts[launches[row]], "%s%c", columns[i][row],
                         i + 1 < MACHINE_COLUMNS ? '\t' : '\n');
    table_free(&table);
    return texts;
}

static void write_launches(struct hdf *hdf, const struct store *store)
{
    struct table table = {.row_count = (size_t)store->launch_count};
    const char **started =
        table_add_texts(&table, "started", "when a launch began to play, in UTC");
    const char **hosts = table_add_texts(&table, "hosts", "its hosts, each with its workers");
    const char **version =
        table_add_texts(&table, "version", "the version of Marathon that played");
    int64_t *ranks = table_add_integers(&table, "ranks", "its ranks, the master included");
    for (int row = 0; row < store->launch_count; row++) {
        started[row] = store->launches[row].started;
        hosts[row] = store->launches[row].hosts;
        version[row] = store->launches[row].version;
        ranks[row] = store->launches[row].ranks;
    }
    hdf_write_table(hdf, "/run", &table);
    hdf_set_integer(hdf, "/run", "shard", store->shard.number);
    hdf_set_integer(hdf, "/run", "shards", store->shard.count);
    table_free(&table);
    write_machines(hdf, store);
}

static void read_launches(struct hdf *hdf, struct store *store)
{
    struct table table = hdf_read_table(hdf, "/run", NULL);
    const char *const *started = hdf_texts(hdf, &table, "started");
    const char *const *hosts = hdf_texts(hdf, &table, "hosts");
    const char *const *version = hdf_texts(hdf, &table, "version");
    const int64_t *ranks = hdf_integers(hdf, &table, "ranks");
    struct bytes *machines = read_machines(hdf, table.row_count);
    for (size_t row = 0; row < table.row_count; row++) {
        store_add_launch(store,
                         (struct launch_record){started[row], hosts[row], version[row],
                                                (int)ranks[row], bytes_text(&machines[row])});
        bytes_free(&machines[row]);
    }
    free(machines);
    store->shard.number = (int)hdf_integer(hdf, "/run", "shard");
    store->shard.count = (int)hdf_integer(hdf, "/run", "shards");
    table_free(&table);
}

static void write_plugins(struct hdf *hdf, const struct store *store)
{
    struct table table = {.row_count = (size_t)store->plugin_count};
    const char **path = table_add_texts(&table, "path", "where the plugin was");
    const char **sha256 = table_add_texts(&table, "sha256", "hash of its bytes");
    for (int row = 0; row < store->plugin_count; row++) {
        path[row] = store->plugins[row].path;
        sha256[row] = store->plugins[row].sha256;
    }
    hdf_write_table(hdf, "/run/plugins", &table);
    table_free(&table);
}

static void read_plugins(struct hdf *hdf, struct store *store)
{
    struct table table = hdf_read_table(hdf, "/run/plugins", NULL);
    const char *const *path = hdf_texts(hdf, &table, "path");
    const char *const *sha256 = hdf_texts(hdf, &table, "sha256");
    for (size_t row = 0; row < table.row_count; row++)
        store_add_plugin(store, (struct plugin_file){path[row], sha256[row]});
    table_free(&table);
}

static void write_waiting(struct hdf *hdf, const struct experiment *experiment)
{
    struct table table = {0};
    for (int match = 0; match < experiment->match_count; match++)
        for (struct batch_result *at = experiment->matches[match].progress.waiting; at;
             at = at->next)
            table.row_count++;
    int64_t *matches = table_add_integers(&table, "match", "row of /matches");
    int64_t *first = table_add_integers(&table, "first",
                                        "first trial of a batch that finished "
                                        "ahead of an earlier one");
    int64_t *count = table_add_integers(&table, "trials", "its trials, which are not counted yet");
    const char **record = table_add_texts(&table, "record", "its journal record, in hex");
    size_t row = 0;
    for (int match = 0; match < experiment->match_count; match++) {
        for (struct batch_result *at = experiment->matches[match].progress.waiting; at;
             at = at->next) {
            struct bytes bytes = {0};
            batch_result_put(&bytes, at);
            matches[row] = match;
            first[row] = at->first;
            count[row] = at->count;
            record[row++] = to_hex(bytes.data, bytes.size, &table.pool);
            bytes_free(&bytes);
        }
    }
    hdf_write_table(hdf, "/run/waiting", &table);
    table_free(&table);
}

static void read_waiting(struct hdf *hdf, struct experiment *experiment)
{
    struct table table = hdf_read_table(hdf, "/run/waiting", NULL);
    const char *const *record = hdf_texts(hdf, &table, "record");
    for (size_t row = table.row_count; row-- > 0;) {
        struct bytes bytes = {0};
        struct batch_result *result = memory_alloc(1, sizeof *result);
        struct reader rows;
        bool is_hex = from_hex(record[row], &bytes);
        struct reader reader = reader_over(&bytes);
        int match = is_hex && batch_result_take(&reader, result, &rows)
                        ? experiment_find_match(experiment, result->id)
                        : -1;
        if (match >= 0) {
            bytes_put(&result->rows, rows.at, rows.left);
            result->next = experiment->matches[match].progress.waiting;
            experiment->matches[match].progress.waiting = result;
        } else {
            batch_result_free_list(&result);
            hdf_reject(hdf, "/run/waiting");
        }
        bytes_free(&bytes);
    }
    table_free(&table);
}

static void write_checkpoints(struct hdf *hdf, const struct store *store)
{
    struct table table = {.row_count = (size_t)store->checkpoints.count};
    int64_t *match = table_add_integers(&table, "match", "row of /matches");
    int64_t *trial = table_add_integers(&table, "trial", "a trial that is under way");
    int64_t *moves = table_add_integers(&table, "moves", "its moves so far, with those of chance");
    const char **record = table_add_texts(&table, "record", "its journal record, in hex");
    for (int row = 0; row < store->checkpoints.count; row++) {
        const struct checkpoint *checkpoint = store->checkpoints.items[row];
        struct bytes bytes = {0};
        checkpoint_put(&bytes, *checkpoint);
        match[row] = experiment_find_match(&store->experiment, checkpoint->id);
        trial[row] = checkpoint->trial;
        moves[row] = checkpoint->moves;
        record[row] = to_hex(bytes.data, bytes.size, &table.pool);
        bytes_free(&bytes);
    }
    hdf_write_table(hdf, "/run/checkpoints", &table);
    table_free(&table);
}

/* The trial of one that is damaged begins again. */
static void read_checkpoints(struct hdf *hdf, struct store *store)
{
    struct hdf lenient = {.file = hdf->file}; /* each record has a checksum of its own */
    struct table table = hdf_read_table(&lenient, "/run/checkpoints", NULL);
    const char *const *record = hdf_texts(&lenient, &table, "record");
    for (size_t row = 0; row < table.row_count; row++) {
        struct bytes bytes = {0};
        struct checkpoint checkpoint;
        from_hex(record[row], &bytes);
        struct reader reader = reader_over(&bytes);
        if (checkpoint_take(&reader, &checkpoint))
            checkpoints_add(&store->checkpoints, checkpoint);
        bytes_free(&bytes);
    }
    table_free(&table);
}

static const char *const match_counts[] = {[MATCH_UNFINISHED] = "matches_unfinished",
                                           [MATCH_DONE] = "matches_done",
                                           [MATCH_FAILED] = "matches_failed"};

static void write_standing(struct hdf *hdf, const struct store *store)
{
    struct standing standing = count_standing(&store->experiment, store->shard);
    for (int status = 0; status < COUNT_OF(match_counts); status++)
        hdf_set_integer(hdf, "/run", match_counts[status], standing.matches[status]);
    hdf_set_integer(hdf, "/run", "trials_counted", standing.trials_counted);
    hdf_set_integer(hdf, "/run", "trials_waiting", standing.trials_waiting);
    hdf_set_integer(hdf, "/run", "trials_to_play", standing.trials_to_play);
    hdf_set_integer(hdf, "/run", "trials_to_redo", standing.trials_to_redo);
}

void attachments_read_standing(struct hdf *hdf, struct store *store, struct standing *standing)
{
    read_launches(hdf, store);
    for (int status = 0; status < COUNT_OF(match_counts); status++)
        standing->matches[status] = (int)hdf_integer(hdf, "/run", match_counts[status]);
    standing->trials_counted = hdf_integer(hdf, "/run", "trials_counted");
    standing->trials_waiting = hdf_integer(hdf, "/run", "trials_waiting");
    standing->trials_to_play = hdf_integer(hdf, "/run", "trials_to_play");
    standing->trials_to_redo = hdf_integer(hdf, "/run", "trials_to_redo");
    if (hdf_has(hdf, "/run/checkpoints"))
        read_checkpoints(hdf, store);
}

void attachments_write(struct hdf *hdf, const struct store *store)
{
    write_inputs(hdf, store);
    write_launches(hdf, store);
    host_tallies_write(hdf, &store->hosts);
    write_standing(hdf, store);
    write_plugins(hdf, store);
    write_waiting(hdf, &store->experiment);
    if (store->checkpoints.count > 0)
        write_checkpoints(hdf, store);
}

void attachments_read(struct hdf *hdf, struct store *store)
{
    read_inputs(hdf, store);
    read_launches(hdf, store);
    host_tallies_read(hdf, &store->hosts);
    read_plugins(hdf, store);
    read_waiting(hdf, &store->experiment);
    if (hdf_has(hdf, "/run/checkpoints"))
        read_checkpoints(hdf, store);
}
