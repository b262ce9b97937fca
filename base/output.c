#include "base/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_check_writable(const char *path, struct error *error)
{
    struct stat status;
    if (!*path)
        return error_set(error, "the output has no name");
    if (stat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return error_set(error, "cannot write %s: it is %s", path,
                         S_ISDIR(status.st_mode) ? "a folder" : "not a plain file");
    return access(path, W_OK) == 0 ||
           error_set(error, "cannot write %s: %s", path, strerror(errno));
}

static bool is_empty_or_of_kind(FILE *file, struct output_kind kind)
{
    char head[4096 + 1] = "";
    size_t size = fread(head, 1, sizeof head - 1, file);
    const char *text = head + (strncmp(head, "\ufeff", 3) == 0 ? 3 : 0);
    text += strspn(text, " \t\r\n");
    return size == 0 || (strncmp(text, kind.start, strlen(kind.start)) == 0 &&
                         memmem(head, size, kind.mark, strlen(kind.mark)));
}

bool output_check(const char *path, struct output_kind kind, bool fresh, struct error *error)
{
    if (!output_check_writable(path, error))
        return false;
    if (fresh || access(path, F_OK) != 0)
        return true;
    FILE *file = fopen(path, "rbe");
    bool is_spare = file && is_empty_or_of_kind(file, kind);
    if (file)
        fclose(file);
    return is_spare ||
           error_set(error, "%s is no %s; choose another name, or replace it with --fresh", path,
                     kind.name);
}

bool output_flush(struct error *error)
{
    struct stat status = {0};
    fstat(STDOUT_FILENO, &status);
    int cause = fflush(stdout) == 0 ? 0 : errno;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
        return true;
    /* NFS reports a full disk only when a descriptor of the file is closed. */
    int copy = dup(STDOUT_FILENO);
    if (copy >= 0 && close(copy) != 0)
        cause = errno;
    if (cause)
        return error_fail(error, "cannot write the output: %s", strerror(cause));
    /* The stream remembers that an earlier write failed, but not why. */
    return !ferror(stdout) ||
           error_fail(error, "cannot write the output, so it is cut short; is the disk full?");
}
