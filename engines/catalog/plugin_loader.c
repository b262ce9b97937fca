#include "engines/catalog/plugin_loader.h"

#include "base/file.h"
#include "engines/catalog/plugin_tables.h"

#include <dlfcn.h>
#include <link.h>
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

/* A library may look beside its own file for others that it needs, or for data. So a copy that does
 * not load is tried again with the file loaded, and dladdr names the file. */
static void *open_library(struct plugin_file file)
{
    char *path = path_of_descriptor(file.copy);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *original = library ? NULL : dlopen(file.path, RTLD_NOW | RTLD_LOCAL);
    if (original && (library = dlopen(path, RTLD_NOW | RTLD_LOCAL)))
        dlclose(original);
    free(path);
    struct link_map *map = NULL;
    if (library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0) {
        free(map->l_name);
        map->l_name = memory_text(file.path);
    }
    return library ? library : original;
}

/* Python loads Marathon privately, lest its HDF5 and MPI stand in for those of the user's packages.
 * A plugin needs its names, though. In the program itself this does nothing. */
static void share_own_names(void)
{
    static const char here = 0;
    Dl_info self;
    if (dladdr(&here, &self) && strstr(self.dli_fname, "/libmarathon"))
        dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

/* A library that loads is never closed, since variants and agents point into it. */
static bool add_library(struct registry *registry, struct plugin_file file, struct error *error)
{
    share_own_names();
    void *library = open_library(file);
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

bool plugin_read(struct plugin_file file, struct bytes *content, struct error *error)
{
    char sha256[SHA256_TEXT_SIZE];
    char *path = file.copy > 0 ? path_of_descriptor(file.copy) : memory_text(file.path);
    bool is_read = file_check_plain(path, error) && file_read(path, content, error);
    free(path);
    if (!is_read)
        return error_prefix(error, "plugin: ");
    if (!file.sha256)
        return true;
    sha256_of_bytes(content->data, content->size, sha256);
    return strcmp(file.sha256, sha256) == 0 ||
           error_set(error,
                     "plugin %s: it differs from the one that the run began with; a replay takes "
                     "that build with --plugin",
                     file.path);
}

static bool make_copy(const struct registry *registry, struct plugin_file *file,
                      char sha256[SHA256_TEXT_SIZE], struct error *error)
{
    struct bytes content = {0};
    bool is_read = plugin_read(*file, &content, error);
    sha256_of_bytes(content.data, content.size, sha256);
    file->sha256 = sha256;
    if (is_read && !is_loaded(registry, sha256))
        file->copy = file_in_memory(content.data, content.size, error);
    bytes_free(&content);
    return is_read && file->copy >= 0;
}

bool plugin_load(struct registry *registry, struct plugin_file file, struct error *error)
{
    char sha256[SHA256_TEXT_SIZE];
    if (!is_loaded(registry, file.sha256) && !file.copy &&
        !make_copy(registry, &file, sha256, error))
        return false;
    if (is_loaded(registry, file.sha256))
        return true;
    /* Given a bare name, dlopen would search the system's folders. */
    char *path = path_absolute(file.path);
    struct plugin_file kept = {pool_text(&registry->pool, path),
                               pool_text(&registry->pool, file.sha256), file.copy};
    free(path);
    return add_library(registry, kept, error) || error_prefix(error, "plugin %s: ", file.path);
}
