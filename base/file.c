#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16, LARGEST_FILE = 1 << 30 };

/* NULL, or the cause of failure. */
static const char *read_all(int descriptor, struct bytes *out)
{
    struct stat status = {0};
    fstat(descriptor, &status);
    bool is_device = (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) && !isatty(descriptor);
    while (out->size <= LARGEST_FILE && status.st_size <= LARGEST_FILE) {
        ssize_t got = read(descriptor, bytes_extend(out, READ_STEP), READ_STEP);
        out->size -= READ_STEP - (got > 0 ? (size_t)got : 0);
        if (got == 0)
            return NULL;
        if (got < 0 && errno != EINTR)
            return strerror(errno);
        if (is_device)
            return "it is a device that may never end, not a file";
    }
    return "it holds more than 1 GiB, which is the limit";
}

bool file_check_plain(const char *path, struct error *error)
{
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
           error_set(error, "cannot read %s: it is a device or a pipe, not a file", path);
}

bool file_read(const char *path, struct bytes *out, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const char *cause = descriptor < 0 ? strerror(errno) : read_all(descriptor, out);
    if (descriptor >= 0)
        close(descriptor);
    return !cause || error_set(error, "cannot read %s: %s", path, cause);
}

bool file_write_all(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool synced = fsync(descriptor) == 0 || errno == EINVAL;
    return close(descriptor) == 0 && synced;
}

void file_sync_folder_of(const char *path)
{
    char *folder = path_folder(path);
    sync_path(folder);
    free(folder);
}

bool file_publish(const char *temporary, const char *path, struct error *error)
{
    if (!sync_path(temporary) || rename(temporary, path) != 0)
        return error_fail(error, "cannot write %s: %s", path, strerror(errno));
    file_sync_folder_of(path);
    return true;
}

bool file_replace(const char *path, const void *data, size_t size, struct error *error)
{
    char *temporary = memory_format("%s.%d.tmp", path, (int)getpid());
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool done = descriptor >= 0 && file_write_all(descriptor, data, size);
    if (!done)
        error_fail(error, "cannot write %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    done = done && file_publish(temporary, path, error);
    if (!done)
        unlink(temporary);
    free(temporary);
    return done;
}

bool file_is_same(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

char *path_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return memory_text(".");
    return memory_format("%.*s", slash == path ? 1 : (int)(slash - path), path);
}

char *path_stem(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *stem = memory_text(slash ? slash + 1 : path);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

char *path_join(const char *folder, const char *path)
{
    if (!folder || path[0] == '/' || strcmp(folder, ".") == 0)
        return memory_text(path);
    return memory_format("%s/%s", folder, path);
}

char *path_absolute(const char *path)
{
    char here[PATH_MAX];
    return path_join(getcwd(here, sizeof here), path);
}

char *path_of_program(void)
{
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 ? memory_format("%.*s", (int)length, path) : memory_text("marathon");
}

char *path_to_run_program(void)
{
    char *path = path_of_program();
    if (file_exists(path))
        return path;
    free(path);
    return memory_format("/proc/%d/exe", (int)getpid());
}

int file_in_memory(const void *data, size_t size, struct error *error)
{
    int first = memfd_create("marathon", MFD_CLOEXEC);
    int file = first < 0 ? -1 : fcntl(first, F_DUPFD, STDERR_FILENO + 1);
    if (file < 0 || !file_write_all(file, data, size) || lseek(file, 0, SEEK_SET) != 0) {
        error_fail(error, "cannot make a file in memory: %s", strerror(errno));
        close(file);
        file = -1;
    }
    close(first);
    return file;
}

char *path_of_descriptor(int descriptor)
{
    return memory_format("/proc/self/fd/%d", descriptor);
}
