/* Whole files and paths. Returned strings are released with free(). */
#ifndef MARATHON_BASE_FILE_H
#define MARATHON_BASE_FILE_H

#include "base/bytes.h"

/* Appends the file's content to `out`. A file that cannot be read is bad input, and so are one of
 * over 1 GiB and a device such as /dev/zero. A pipe or a terminal is read to its end. */
bool file_read(const char *path, struct bytes *out, struct error *error);

/* Fails for a device or a pipe, before opening it could block. */
bool file_check_plain(const char *path, struct error *error);

/* Writes all of `data` to a descriptor, through interruptions. Sets errno on failure. */
bool file_write_all(int descriptor, const void *data, size_t size);

/* Syncs `temporary`, renames it over `path`, and syncs the folder. */
bool file_publish(const char *temporary, const char *path, struct error *error);

/* Replaces a file whole: it is the old or the new one at every instant. */
bool file_replace(const char *path, const void *data, size_t size, struct error *error);

/* Makes a new or renamed entry durable, where the file system can. */
void file_sync_folder_of(const char *path);

bool file_exists(const char *path);

/* Whether both paths lead to one file that exists. */
bool file_is_same(const char *first, const char *second);

/* "." for a bare name. */
char *path_folder(const char *path);

/* The name without its folder and last extension. */
char *path_stem(const char *path);

/* `path` itself if it is absolute, or if `folder` is NULL or ".". */
char *path_join(const char *folder, const char *path);

char *path_absolute(const char *path);

/* The running executable. */
char *path_of_program(void);

/* Likewise, or a path through /proc once it has been rebuilt or removed. */
char *path_to_run_program(void);

/* A file in memory, which the programs that this process starts inherit. -1 on failure. */
int file_in_memory(const void *data, size_t size, struct error *error);

/* The path at which this process can open a descriptor of its own again. */
char *path_of_descriptor(int descriptor);

#endif
