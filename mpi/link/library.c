#include "mpi/link/library.h"

#include "base/child.h"
#include "base/lines.h"
#include "base/memory.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#ifndef OMPI_MAJOR_VERSION
#define OMPI_MAJOR_VERSION 0
#endif

bool library_is_open_mpi(void)
{
    return OMPI_MAJOR_VERSION > 0;
}

char *library_describe(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    for (char *tab; (tab = strchr(version, '\t'));)
        *tab = ' ';
    return memory_text(version);
}

/* Runs in a child, since Open MPI reads its settings only once. It is kept from loading its
 * components, which takes a quarter of a second, so it knows only where its files are. */
static void send_paths(struct child *parent, void *unused)
{
    (void)unused;
    int level = 0;
    int index = 0;
    int size = 0;
    MPI_T_cvar_handle handle;
    setenv("OMPI_MCA_mca_base_component_path", "/dev/null", true);
    if (MPI_T_init_thread(MPI_THREAD_SINGLE, &level) != MPI_SUCCESS ||
        MPI_T_cvar_get_index("mca_base_param_files", &index) != MPI_SUCCESS ||
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &size) != MPI_SUCCESS)
        return;
    char *paths = memory_alloc(size + 1, 1);
    MPI_T_cvar_read(handle, paths);
    child_send(parent, paths, strlen(paths));
    free(paths);
}

static bool file_has_setting(const char *path, const char *name)
{
    struct lines lines;
    struct error unused;
    bool is_read = lines_from_file(&lines, path, (struct text_kind){.unchecked = true}, &unused);
    bool has_it = false;
    for (char *line; is_read && !has_it && (line = lines_next(&lines));) {
        const char *key = strtok_r(line, " \t=", &line);
        has_it = key && strcmp(key, name) == 0;
    }
    lines_free(&lines);
    return has_it;
}

bool library_has_setting_in_a_file(const char *name)
{
    if (!library_is_open_mpi() || OMPI_MAJOR_VERSION >= 5)
        return false;
    struct child child = {0};
    struct reader answer = {0};
    struct bytes paths = {0};
    if (child_start(&child, send_paths, NULL) &&
        child_receive(&child, INFINITY, &answer) == CHILD_MESSAGE)
        bytes_put(&paths, answer.at, answer.left);
    child_end(&child, 0);
    char *list = memory_text(bytes_text(&paths));
    bool has_it = false;
    for (char *rest = list, *path; !has_it && (path = strsep(&rest, ",:"));)
        has_it = file_has_setting(path, name);
    free(list);
    bytes_free(&paths);
    return has_it;
}
