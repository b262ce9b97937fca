#include "cli/companion.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *path_beside_program(const char *name)
{
    char *program = path_of_program();
    char *folder = path_folder(program);
    char *path = memory_format("%s/%s", folder, name);
    free(folder);
    free(program);
    return path;
}

bool companion_exec(struct companion companion, int count, char *const *words, struct error *error)
{
    char *path = path_beside_program(companion.program);
    char **arguments = memory_alloc((size_t)count + 2, sizeof *arguments);
    arguments[0] = path;
    for (int i = 0; i < count; i++)
        arguments[i + 1] = words[i];
    fflush(NULL);
    execv(path, arguments);
    if (errno == ENOENT)
        error_fail(error,
                   "this needs %s, which is built only where its libraries are found; "
                   "install %s, and run make again",
                   path, companion.packages);
    else
        error_fail(error, "cannot run %s: %s", path, strerror(errno));
    free(arguments);
    free(path);
    return false;
}
