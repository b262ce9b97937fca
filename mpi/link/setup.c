#include "mpi/link/setup.h"

#include "base/cpu.h"
#include "base/file.h"
#include "base/version.h"
#include "engines/catalog/plugin_loader.h"
#include "engines/python/interpreter.h"
#include "engines/python/python_file.h"
#include "mpi/link/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Raised when a message changes. */
enum { PROTOCOL = 3 };

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

char *machine_describe(void)
{
    char *processor = cpu_name();
    char *mpi = library_describe();
    char *text =
        memory_format("%s\t%s\t%s\t%s", processor, cpu_path_name(cpu_detect()), COMPILER, mpi);
    free(mpi);
    free(processor);
    return text;
}

char *build_describe(const struct registry *registry)
{
    uint64_t hash = hash_join(PROTOCOL, referee_key(&(struct referee){0}));
    for (int kind = ENGINE_GAME; kind <= ENGINE_ALGORITHM; kind++) {
        for (int i = 0; i < registry->counts[kind]; i++) {
            const struct registry_entry *entry = &registry->entries[kind][i];
            if (!entry->origin)
                hash = hash_join(hash_text(hash, entry->about->name), entry->about->revision);
        }
    }
    return memory_format("marathon " MARATHON_VERSION " (engines %08" PRIx64 ")", hash >> 32);
}

void hello_put(struct bytes *out, struct hello hello)
{
    bytes_put_text(out, hello.host);
    bytes_put_text(out, hello.build);
    bytes_put_integer(out, hello.workers);
    bytes_put_text(out, hello.machine);
}

struct hello hello_take(struct reader *in, struct pool *pool)
{
    struct hello hello = {.host = pool_text(pool, reader_text(in))};
    hello.build = pool_text(pool, reader_text(in));
    hello.workers = (int)reader_integer(in);
    hello.machine = pool_text(pool, reader_text(in));
    return hello;
}

void worker_share_put(struct bytes *out, struct worker_share share)
{
    bytes_put_integer(out, share.count);
    bytes_put_integer(out, share.first);
    bytes_put_integer(out, share.on_host);
}

struct worker_share worker_share_take(struct reader *in)
{
    struct worker_share share = {.count = (int)reader_integer(in)};
    share.first = (int)reader_integer(in);
    share.on_host = (int)reader_integer(in);
    return share;
}

static bool needs_python(const struct experiment *experiment)
{
    bool is_needed = python_file_is_in(experiment->settings.referee.agent);
    for (int row = 0; row < experiment->match_count && !is_needed; row++) {
        const struct match *match = &experiment->matches[row];
        if (!match->active || match->has_people)
            continue;
        is_needed |= python_file_is_in(experiment->variants[match->variant].recipe->pinned);
        for (int entrant = 0; entrant < match->seats; entrant++)
            is_needed |= python_file_is_in(match->played[entrant]->pinned);
    }
    return is_needed;
}

bool setup_put(struct bytes *out, const struct store *store, struct limits limits,
               const struct plugin_file *copies, int copy_count, struct error *error)
{
    bytes_put_real(out, limits.patience);
    bytes_put_real(out, limits.move_limit);
    const char *interpreter = needs_python(&store->experiment) ? python_choose(NULL, error) : "";
    bool is_read = interpreter;
    bytes_put_text(out, interpreter ? interpreter : "");
    bytes_put_integer(out, store->plugin_count);
    for (int i = 0; is_read && i < store->plugin_count; i++) {
        struct plugin_file plugin = store->plugins[i];
        struct bytes content = {0};
        for (int k = 0; k < copy_count; k++)
            if (strcmp(copies[k].sha256, plugin.sha256) == 0)
                plugin.copy = copies[k].copy;
        is_read = plugin_read(plugin, &content, error);
        bytes_put_text(out, plugin.path);
        bytes_put_text(out, plugin.sha256);
        bytes_put_block(out, content.data, content.size);
        bytes_free(&content);
    }
    char *settings = settings_to_text(&store->experiment.settings);
    bytes_put_text(out, settings);
    free(settings);
    for (int i = 0; i < store->inputs.count; i++) {
        bytes_put_text(out, store->inputs.items[i]->name);
        bytes_put_block(out, store->inputs.items[i]->content, store->inputs.items[i]->size);
    }
    return is_read;
}

static bool share_file(struct setup *setup, struct reader content, struct error *error)
{
    int file = file_in_memory(content.at, content.left, error);
    setup->files = memory_extend(setup->files, setup->file_count, sizeof file);
    setup->files[setup->file_count++] = file;
    bytes_put_integer(&setup->for_workers, file);
    return file >= 0;
}

bool setup_open(struct setup *setup, struct reader in, struct error *error)
{
    *setup = (struct setup){.limits.patience = reader_real(&in)};
    setup->limits.move_limit = reader_real(&in);
    const char *interpreter = reader_text(&in);
    if (*interpreter && !python_command(&setup->python, interpreter, error))
        return false;
    if (*interpreter)
        words_split(&setup->python, "rank --worker");
    int64_t plugins = reader_integer(&in);
    bytes_put_integer(&setup->for_workers, plugins);
    for (; plugins > 0; plugins--) {
        bytes_put_text(&setup->for_workers, reader_text(&in));
        bytes_put_text(&setup->for_workers, reader_text(&in));
        if (!share_file(setup, reader_block(&in), error))
            return false;
    }
    return share_file(setup, in, error);
}

void setup_close(struct setup *setup)
{
    for (int i = 0; i < setup->file_count; i++)
        close(setup->files[i]);
    free(setup->files);
    words_free(&setup->python);
    bytes_free(&setup->for_workers);
    *setup = (struct setup){0};
}

bool setup_apply(struct reader *for_workers, struct settings *settings, struct registry *registry,
                 struct error *error)
{
    for (int64_t left = reader_integer(for_workers); left > 0; left--) {
        struct plugin_file plugin = {.path = reader_text(for_workers)};
        plugin.sha256 = reader_text(for_workers);
        plugin.copy = (int)reader_integer(for_workers);
        if (!plugin_load(registry, plugin, error))
            return false;
    }
    python_trust();
    struct bytes rest = {0};
    char *path = path_of_descriptor((int)reader_integer(for_workers));
    bool is_read = file_read(path, &rest, error);
    struct reader in = reader_over(&rest);
    is_read = is_read && settings_from_text(settings, reader_text(&in), error);
    while (is_read && in.left > 0) {
        const char *name = reader_text(&in);
        struct reader content = reader_block(&in);
        inputs_add(&registry->inputs, name, content.at, content.left);
    }
    free(path);
    bytes_free(&rest);
    return is_read;
}
