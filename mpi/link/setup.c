#include "mpi/link/setup.h"

#include "base/version.h"
#include "engines/catalog/plugin_loader.h"

#include <inttypes.h>
#include <stdlib.h>

/* Raised when a message changes. */
enum { PROTOCOL = 1 };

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

void setup_put(struct bytes *out, const struct store *store, const struct setup *setup)
{
    char *settings = settings_to_text(&setup->settings);
    bytes_put_real(out, setup->patience);
    bytes_put_integer(out, setup->is_guarded);
    bytes_put_text(out, settings);
    free(settings);
    bytes_put_integer(out, store->inputs.count);
    for (int i = 0; i < store->inputs.count; i++) {
        bytes_put_text(out, store->inputs.items[i]->name);
        bytes_put_block(out, store->inputs.items[i]->content, store->inputs.items[i]->size);
    }
    bytes_put_integer(out, store->plugin_count);
    for (int i = 0; i < store->plugin_count; i++) {
        bytes_put_text(out, store->plugins[i].path);
        bytes_put_text(out, store->plugins[i].sha256);
    }
}

bool setup_take(struct reader *in, struct setup *setup, struct registry *registry,
                struct error *error)
{
    setup->patience = reader_real(in);
    setup->is_guarded = reader_integer(in);
    if (!settings_from_text(&setup->settings, reader_text(in), error))
        return false;
    for (int64_t left = reader_integer(in); left > 0; left--) {
        const char *name = reader_text(in);
        struct reader content = reader_block(in);
        inputs_add(&registry->inputs, name, content.at, content.left);
    }
    for (int64_t left = reader_integer(in); left > 0; left--) {
        struct plugin_file plugin = {.path = reader_text(in)};
        plugin.sha256 = reader_text(in);
        if (!plugin_load(registry, plugin, error))
            return false;
    }
    return true;
}
