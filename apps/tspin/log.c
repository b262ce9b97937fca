#include "apps/tspin/log.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool log_read(const char *path, struct json_lines *out, struct error *error)
{
    if (!json_lines_read(path, out, error))
        return false;
    for (size_t i = 0; i < json_array_size(out->objects); i++) {
        double version =
            json_number_value(json_object_get(json_array_get(out->objects, i), "version"));
        if (version > LOG_VERSION) {
            error_set(error,
                      "this record is of version %g, and this release reads up to %d; "
                      "use a newer Marathon",
                      version, LOG_VERSION);
            error_locate(error, path, out->numbers[i]);
            json_lines_free(out);
            return false;
        }
    }
    return true;
}

static bool fail_to_write(const struct log *log, struct error *error)
{
    return error_fail(error, "cannot write %s: %s", log->path, strerror(errno));
}

static bool check_kinds(const struct log *log, const struct json_lines *lines, struct error *error)
{
    if (lines->encoding)
        return error_set(error, "the log %s is in %s; save it as UTF-8", log->path,
                         lines->encoding);
    for (size_t i = 0; i < json_array_size(lines->objects); i++) {
        if (!member_text(json_array_get(lines->objects, i), "kind")) {
            error_set(error, "this is no record of the trainer; name another file with --log");
            return error_locate(error, log->path, lines->numbers[i]);
        }
    }
    return true;
}

/* Leaves the file empty or ending in a newline, so that the next record starts a line. */
static bool mend(const struct log *log, const struct json_lines *lines, struct error *error)
{
    off_t size = (off_t)lines->whole_size;
    char last = '\n';
    if ((lseek(log->descriptor, 0, SEEK_END) > size && ftruncate(log->descriptor, size) != 0) ||
        (size > 0 && pread(log->descriptor, &last, 1, size - 1) != 1) ||
        (last != '\n' && !file_write_all(log->descriptor, "\n", 1)))
        return fail_to_write(log, error);
    return true;
}

static bool load(struct log *log, struct error *error)
{
    struct stat status;
    if (fstat(log->descriptor, &status) != 0 || !S_ISREG(status.st_mode) || !strcmp(log->path, "-"))
        return error_set(error, "the log must be a plain file, which %s is not", log->path);
    if (flock(log->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return error_set(error, "another trainer is writing %s; use its page, or another --log",
                         log->path);
    struct json_lines lines;
    if (!log_read(log->path, &lines, error))
        return false;
    bool loaded = check_kinds(log, &lines, error) && mend(log, &lines, error);
    log->records = json_incref(lines.objects);
    json_lines_free(&lines);
    return loaded;
}

bool log_open(struct log *log, const char *path, struct error *error)
{
    *log = (struct log){.path = path,
                        .descriptor = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)};
    if (log->descriptor < 0)
        return error_set(error, "cannot open %s: %s", path, strerror(errno));
    file_sync_folder_of(path);
    if (load(log, error))
        return true;
    log_close(log);
    return false;
}

bool log_append(struct log *log, const char *kind, const char *player, json_t *details,
                struct error *error)
{
    char now[CLOCK_TEXT_SIZE];
    clock_utc_text(now);
    json_t *record = json_pack("{s:i, s:s, s:s, s:s}", "version", LOG_FIRST_VERSION, "kind", kind,
                               "time", now, "player", player);
    json_object_update_new(record, details);
    struct bytes line = {0};
    json_lines_put(&line, record);
    off_t end = lseek(log->descriptor, 0, SEEK_END);
    bool saved = (file_write_all(log->descriptor, line.data, line.size) &&
                  fdatasync(log->descriptor) == 0) ||
                 fail_to_write(log, error);
    /* Half a line would spoil the next one, should the disk have room again. */
    if (!saved && ftruncate(log->descriptor, end) != 0)
        error_append(error, "; start the trainer again");
    if (saved)
        json_array_append(log->records, record);
    json_decref(record);
    bytes_free(&line);
    return saved;
}

bool record_is(const json_t *record, const char *kind, const char *player)
{
    return member_is(record, "kind", kind) && member_is(record, "player", player);
}

void log_close(struct log *log)
{
    if (log->descriptor >= 0)
        close(log->descriptor);
    json_decref(log->records);
    *log = (struct log){.descriptor = -1};
}
