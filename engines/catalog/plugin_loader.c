#include "engines/catalog/plugin_loader.h"

#include "base/file.h"
#include "engines/catalog/plugin_tables.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool refuse_library(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size == 0)
        return error_set(error, "the file is empty");
    const char *cause = dlerror();
    size_t length = strlen(path);
    cause = cause ? cause : "";
    if (strncmp(cause, path, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
        cause += length + 2;
    if (strstr(cause, "ELF") || strstr(cause, "too short") || strstr(cause, "only ET_DYN"))
        return error_set(error,
                         "it is no shared library for this machine (%s); build one with cc -shared "
                         "-fPIC",
                         cause);
    return error_set(error, "%s", cause);
}

/* A library that loads is never closed, since variants and agents point into it. */
static bool add_library(struct registry *registry, struct plugin_file file, struct error *error)
{
    void *library = dlopen(file.path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return refuse_library(file.path, error);
    const struct marathon_plugin *plugin = dlsym(library, "marathon_plugin");
    if (!plugin)
        error_set(error, "it has no entry point; end its source with MARATHON_PLUGIN(...)");
    if (!plugin || !plugin_register(registry, plugin, file.sha256, error)) {
        dlclose(library);
        return false;
    }
    registry->plugins = memory_extend(registry->plugins, registry->plugin_count, sizeof file);
    registry->plugins[registry->plugin_count++] = file;
    return true;
}

static bool is_loaded(const struct registry *registry, const char *sha256)
{
    for (int i = 0; sha256 && i < registry->plugin_count; i++)
        if (strcmp(registry->plugins[i].sha256, sha256) == 0)
            return true;
    return false;
}

bool plugin_load(struct registry *registry, struct plugin_file file, struct error *error)
{
    if (is_loaded(registry, file.sha256))
        return true;
    char sha256[SHA256_TEXT_SIZE];
    if (!sha256_of_file(file.path, sha256, error))
        return error_prefix(error, "plugin: ");
    if (file.sha256 && strcmp(file.sha256, sha256) != 0)
        return error_set(error,
                         "plugin %s: it differs from the one that the run began with; every "
                         "host needs that build, and a replay takes it with --plugin",
                         file.path);
    if (is_loaded(registry, sha256))
        return true;
    /* Given a bare name, dlopen would search the system's folders. */
    char *path = path_absolute(file.path);
    struct plugin_file kept = {pool_text(&registry->pool, path),
                               pool_text(&registry->pool, sha256)};
    free(path);
    return add_library(registry, kept, error) || error_prefix(error, "plugin %s: ", file.path);
}
