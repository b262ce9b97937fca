#include "mpi/launch/scratch.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/rng.h"

#include <errno.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static char *prefix_for(const char *output)
{
    const char *root = getenv("TMPDIR");
    char *absolute = path_absolute(output ? output : "");
    char *prefix = memory_format("%s/marathon-%010llx-", root && *root ? root : "/tmp",
                                 (unsigned long long)(hash_text(0, absolute) >> 24));
    free(absolute);
    return prefix;
}

void scratch_remove_leftovers(const char *output)
{
    char *prefix = prefix_for(output);
    char *pattern = memory_format("%s??????", prefix);
    glob_t found = {0};
    bool any = glob(pattern, GLOB_NOSORT, NULL, &found) == 0;
    for (size_t i = 0; any && i < found.gl_pathc; i++) {
        struct stat status;
        if (lstat(found.gl_pathv[i], &status) == 0 && status.st_uid == getuid())
            remove_folder(found.gl_pathv[i]);
    }
    globfree(&found);
    free(pattern);
    free(prefix);
}

char *scratch_open(const char *output, struct error *error)
{
    char *prefix = prefix_for(output);
    char *folder = memory_format("%sXXXXXX", prefix);
    if (!mkdtemp(folder)) {
        error_fail(error, "cannot make the folder %s: %s; set TMPDIR", folder, strerror(errno));
        free(folder);
        folder = NULL;
    }
    free(prefix);
    return folder;
}

void scratch_close(char *folder)
{
    if (folder)
        remove_folder(folder);
    free(folder);
}
