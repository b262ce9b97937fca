#include "results/store/journal.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct record_head {
    char mark[4];
    uint32_t size, checksum;
};

static const char mark[4] = {'M', 'R', 'T', 'N'};

char *journal_path(const char *output, enum journal_part part)
{
    return memory_format("%s.journal%s", output, part == JOURNAL_CLOSED ? ".closed" : "");
}

bool journal_exists(const char *output, enum journal_part part)
{
    char *path = journal_path(output, part);
    bool exists = file_exists(path);
    free(path);
    return exists;
}

void journal_remove(const char *output, enum journal_part part)
{
    char *path = journal_path(output, part);
    unlink(path);
    free(path);
}

static bool cannot_write(const struct journal *journal, struct error *error)
{
    return error_fail(error, "cannot write %s.journal: %s", journal->output, strerror(errno));
}

bool journal_open(struct journal *journal, const char *output, int format, struct error *error)
{
    char *path = journal_path(output, JOURNAL_OPEN);
    *journal = (struct journal){.output = output, .format = (uint8_t)format};
    journal->descriptor = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    bool opened = journal->descriptor >= 0 || cannot_write(journal, error);
    free(path);
    if (!opened) {
        *journal = (struct journal){0};
        return false;
    }
    file_sync_folder_of(output);
    journal_add(journal, RECORD_FORMAT, &journal->format, sizeof journal->format);
    return true;
}

void journal_add(struct journal *journal, enum record_kind kind, const void *body, size_t size)
{
    uint8_t first = (uint8_t)kind;
    struct record_head head = {.size = (uint32_t)size + 1,
                               .checksum =
                                   libdeflate_crc32(libdeflate_crc32(0, &first, 1), body, size)};
    memcpy(head.mark, mark, sizeof mark);
    bytes_put(&journal->pending, &head, sizeof head);
    bytes_put(&journal->pending, &first, 1);
    bytes_put(&journal->pending, body, size);
    journal->has_results |= kind == RECORD_BATCH_RESULT || kind == RECORD_CHECKPOINT;
}

bool journal_write(struct journal *journal, struct error *error)
{
    size_t size = journal->pending.size;
    journal->pending.size = 0;
    journal->is_synced &= size == 0;
    return file_write_all(journal->descriptor, journal->pending.data, size) ||
           cannot_write(journal, error);
}

/* A journal that was removed is still open here, so it is written again. */
static bool restore_if_removed(struct journal *journal, struct error *error)
{
    if (journal_exists(journal->output, JOURNAL_OPEN))
        return true;
    struct journal again;
    if (!journal_open(&again, journal->output, journal->format, error))
        return false;
    bytes_free(&again.pending);
    char block[1 << 16];
    ssize_t got = 0;
    for (off_t at = 0; (got = pread(journal->descriptor, block, sizeof block, at)) > 0 &&
                       file_write_all(again.descriptor, block, (size_t)got);)
        at += got;
    bool restored = got == 0 || cannot_write(journal, error);
    close(journal->descriptor);
    journal->descriptor = again.descriptor;
    journal->is_synced = false;
    fprintf(stderr, "marathon: %s.journal was removed; it is written again\n", journal->output);
    return restored;
}

bool journal_sync(struct journal *journal, struct error *error)
{
    if (!journal_write(journal, error) || !restore_if_removed(journal, error))
        return false;
    if (!journal->is_synced && fdatasync(journal->descriptor) != 0 && errno != EINVAL)
        return cannot_write(journal, error);
    journal->is_synced = true;
    return true;
}

bool journal_close(struct journal *journal, struct error *error)
{
    if (!journal->output)
        return true;
    bool synced = journal_sync(journal, error);
    close(journal->descriptor);
    bytes_free(&journal->pending);
    *journal = (struct journal){0};
    return synced;
}

bool journal_rotate(struct journal *journal, struct error *error)
{
    if (!journal_sync(journal, error))
        return false;
    const char *output = journal->output;
    int format = journal->format;
    char *open_path = journal_path(output, JOURNAL_OPEN);
    char *closed_path = journal_path(output, JOURNAL_CLOSED);
    bool renamed = rename(open_path, closed_path) == 0 || cannot_write(journal, error);
    free(open_path);
    free(closed_path);
    if (!renamed)
        return false;
    /* Not by journal_close, which would take the part for removed, and write it again. */
    close(journal->descriptor);
    bytes_free(&journal->pending);
    *journal = (struct journal){0};
    return journal_open(journal, output, format, error);
}

bool journal_reader_open(struct journal_reader *reader, const char *output, enum journal_part part,
                         struct error *error)
{
    char *path = journal_path(output, part);
    struct stat status = {0};
    *reader = (struct journal_reader){.descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    bool usable = reader->descriptor >= 0 ? fstat(reader->descriptor, &status) == 0
                                          : errno == ENOENT || errno == ENOTDIR;
    if (!usable)
        error_set(error, "cannot read %s: %s", path, strerror(errno));
    reader->size = status.st_size;
    free(path);
    return usable;
}

static bool read_record_at(struct journal_reader *reader, int64_t offset)
{
    struct record_head head;
    int64_t body_offset = offset + (int64_t)sizeof head;
    if (pread(reader->descriptor, &head, sizeof head, offset) != sizeof head ||
        memcmp(head.mark, mark, sizeof mark) != 0 || head.size == 0 ||
        head.size > reader->size - body_offset)
        return false;
    reader->buffer.size = 0;
    uint8_t *body = bytes_extend(&reader->buffer, head.size);
    if (pread(reader->descriptor, body, head.size, body_offset) != (ssize_t)head.size ||
        libdeflate_crc32(0, body, head.size) != head.checksum)
        return false;
    reader->kind = (enum record_kind)body[0];
    reader->body = (struct reader){.at = body + 1, .left = head.size - 1};
    reader->end_offset = body_offset + head.size;
    return true;
}

/* The offset of the first mark from `offset` on, or the size. */
static int64_t find_mark(const struct journal_reader *reader, int64_t offset)
{
    char window[4096];
    for (; offset < reader->size; offset += (int64_t)(sizeof window - sizeof mark)) {
        ssize_t got = pread(reader->descriptor, window, sizeof window, offset);
        const char *found = got > 0 ? memmem(window, (size_t)got, mark, sizeof mark) : NULL;
        if (found && offset + (found - window) < reader->size)
            return offset + (found - window);
    }
    return reader->size;
}

bool journal_reader_next(struct journal_reader *reader)
{
    int64_t expected = reader->next_offset;
    int64_t offset = expected;
    while (offset < reader->size && !read_record_at(reader, offset))
        offset = find_mark(reader, offset + 1);
    bool found = offset < reader->size;
    if (offset > expected) {
        if (reader->dropped_places++ == 0)
            reader->first_drop = expected;
        reader->dropped_bytes += offset - expected;
        reader->is_torn = !found;
    }
    reader->next_offset = found ? reader->end_offset : reader->size;
    return found;
}

void journal_reader_finish(struct journal_reader *reader)
{
    bytes_free(&reader->buffer);
}
