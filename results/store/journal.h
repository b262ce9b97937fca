/* The journal: finished batches, appended as checksummed records beside the results file.
 *
 * A record is the mark "MRTN", the size and the CRC-32 of its body as little-endian 32-bit numbers,
 * and the body, whose first byte is its kind. Records stand alone, and counting one twice changes
 * nothing, so a reader may skip damage, and a crash may leave a journal that was already exported.
 *
 * OUTPUT.journal is being written. OUTPUT.journal.closed is an older part that is being exported.
 */
#ifndef MARATHON_RESULTS_STORE_JOURNAL_H
#define MARATHON_RESULTS_STORE_JOURNAL_H

#include "base/bytes.h"

/* The newest that is read. A journal has the format of its results file. */
enum { JOURNAL_FORMAT = 2 };

enum journal_part { JOURNAL_CLOSED, JOURNAL_OPEN, JOURNAL_PARTS };

enum record_kind {
    RECORD_FORMAT = 1,       /* the format's number; the first record that a writer adds */
    RECORD_LAUNCH = 2,       /* a launch_record */
    RECORD_BATCH_RESULT = 3, /* as batch_result_put encodes it */
    RECORD_CHECKPOINT = 4,   /* as checkpoint_put does; a reader that skips it loses no result */
    RECORD_HOST = 5,         /* the name of the one that played the next record; likewise */
};

/* Release it with free(). */
char *journal_path(const char *output, enum journal_part part);

bool journal_exists(const char *output, enum journal_part part);
void journal_remove(const char *output, enum journal_part part);

/* A zeroed one is closed. */
struct journal {
    const char *output;
    uint8_t format;
    int descriptor;
    struct bytes pending;
    bool is_synced;
    bool has_results; /* or checkpoints, since it was opened */
};

/* Appends to the open part. `output` outlives the journal. */
bool journal_open(struct journal *journal, const char *output, int format, struct error *error);

/* Holds a record until the next write. */
void journal_add(struct journal *journal, enum record_kind kind, const void *body, size_t size);

/* After a write, records outlive any process; after a sync, the machine too. */
bool journal_write(struct journal *journal, struct error *error);
bool journal_sync(struct journal *journal, struct error *error);

/* Makes the open part the closed one, which must not exist, and begins a new open part. */
bool journal_rotate(struct journal *journal, struct error *error);

/* Syncs and closes. */
bool journal_close(struct journal *journal, struct error *error);

/* Reads the good records of one part. */
struct journal_reader {
    int descriptor; /* -1 if the part does not exist */
    int64_t size, next_offset;
    int64_t dropped_bytes, first_drop; /* of damage, and where the first is */
    int dropped_places;
    bool is_torn; /* the last damage runs to the end */

    /* The record that was read. */
    enum record_kind kind;
    struct reader body;
    int64_t end_offset;
    struct bytes buffer;
};

bool journal_reader_open(struct journal_reader *reader, const char *output, enum journal_part part,
                         struct error *error);
bool journal_reader_next(struct journal_reader *reader);

/* Leaves the descriptor open, since rows are read through it later. */
void journal_reader_finish(struct journal_reader *reader);

#endif
