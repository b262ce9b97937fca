/* Tables in HDF5: a group whose datasets are columns of one length. Large ones go block by block.
 * A column's attribute "crc32" holds a checksum of each block's values, which reading checks. */
#ifndef MARATHON_RESULTS_STORE_HDF_H
#define MARATHON_RESULTS_STORE_HDF_H

#include "base/bytes.h"
#include "results/analysis/table.h"

#include <hdf5.h>

/* An attribute holds 64 KB. Blocks after these, from row 500 million, go unchecked. */
enum { HDF_CHECKED_BLOCKS = 16000 };

enum { HDF_BLOCK_ROWS = 1 << 15, HDF_MAX_FIELDS = 16 };

/* After a failure, calls do no harm and give empty values, so one check at the end is enough. */
struct hdf {
    hid_t file;
    bool failed;
    bool is_damaged;  /* `missing` does not match its checksum */
    int cause;        /* errno at the first failure of a write */
    char missing[96]; /* the first thing that could not be read */
    struct libdeflate_compressor *compressor;
};

/* Neither takes a lock: a published file is never changed. */
bool hdf_create(struct hdf *hdf, const char *path);
bool hdf_open(struct hdf *hdf, const char *path);

/* False if anything has failed. Harmless on a zeroed or closed one. */
bool hdf_close(struct hdf *hdf);

/* Notes that `what` is not as it should be. Returns false. */
bool hdf_reject(struct hdf *hdf, const char *what);

bool hdf_has(struct hdf *hdf, const char *path);

bool hdf_has_attribute(struct hdf *hdf, const char *path, const char *name);

/* Whether Marathon wrote that group or column, and not a user who added it. */
bool hdf_is_own(struct hdf *hdf, const char *path);

/* 0 for anything but a column. */
size_t hdf_rows(struct hdf *hdf, const char *path);

const char *hdf_entry_name(struct hdf *hdf, const char *group, size_t index, struct pool *pool);

void hdf_set_text(struct hdf *hdf, const char *object, const char *name, const char *text);
void hdf_set_integer(struct hdf *hdf, const char *object, const char *name, int64_t value);
const char *hdf_text(struct hdf *hdf, const char *object, const char *name, struct pool *pool);
int64_t hdf_integer(struct hdf *hdf, const char *object, const char *name);

/* A table without rows becomes a group without datasets: h5diff calls empty ones incomparable. */
void hdf_write_table(struct hdf *hdf, const char *group, const struct table *table);

/* Likewise, and then frees the table. */
void hdf_write_and_free(struct hdf *hdf, const char *group, struct table table);

/* Writes a table for each block of the `total` rows, all with the same columns. */
void hdf_write_in_parts(struct hdf *hdf, const char *group, size_t total,
                        struct table (*part)(const void *context, size_t first, size_t count),
                        const void *context);

/* All Marathon's columns of a group or, unless it is NULL, those in the NULL-terminated `names`. */
struct table hdf_read_table(struct hdf *hdf, const char *group, const char *const *names);

/* A column of a table that was read. One that is absent or of another type is a failure. */
const int64_t *hdf_integers(struct hdf *hdf, struct table *table, const char *name);
const double *hdf_reals(struct hdf *hdf, struct table *table, const char *name);
const char *const *hdf_texts(struct hdf *hdf, struct table *table, const char *name);

enum hdf_type { HDF_INT8, HDF_INT32, HDF_INT64, HDF_UINT64, HDF_REAL, HDF_TEXT };

struct hdf_field {
    const char *name;
    enum hdf_type type;
    const char *description;
};

/* One column's values in a block. */
union hdf_values {
    void *any;
    int8_t *int8;
    int32_t *int32;
    int64_t *int64;
    uint64_t *uint64;
    double *real;
    const char **text;
};

struct hdf_dataset {
    hid_t id;
    enum hdf_type type;
    size_t chunk_rows;        /* 0 if it is not chunked */
    struct bytes checksums;   /* uint32_t */
    struct bytes raw, packed; /* the last chunk, so that an equal one is not compressed again */
};

/* Writes `total` rows: fill row `used` of `values`, then call hdf_writer_next. */
struct hdf_writer {
    struct hdf *hdf;
    int field_count;
    struct hdf_dataset datasets[HDF_MAX_FIELDS];
    union hdf_values values[HDF_MAX_FIELDS];
    size_t used, written;
    struct pool texts; /* for the texts of the block */
};

void hdf_writer_open(struct hdf_writer *writer, struct hdf *hdf, const char *group,
                     const struct hdf_field *fields, int field_count, size_t total);
void hdf_writer_flush(struct hdf_writer *writer);
void hdf_writer_close(struct hdf_writer *writer);

static inline void hdf_writer_next(struct hdf_writer *writer)
{
    if (++writer->used == HDF_BLOCK_ROWS)
        hdf_writer_flush(writer);
}

/* Rows that were read. A zeroed one is empty. */
struct hdf_block {
    size_t first, count;
    union hdf_values values[HDF_MAX_FIELDS];
    struct pool pool;
};

static inline bool hdf_block_holds(const struct hdf_block *block, size_t row)
{
    return row >= block->first && row - block->first < block->count;
}

/* Reads the block that holds `row`. Its count is 0 past the end, or after a failure. */
void hdf_read_block(struct hdf *hdf, const char *group, const struct hdf_field *fields,
                    int field_count, size_t row, struct hdf_block *block);

/* For the implementation. */
hid_t hdf_check(struct hdf *hdf, hid_t result);
hid_t hdf_type_open(enum hdf_type type);
size_t hdf_type_size(enum hdf_type type);
uint32_t hdf_checksum(enum hdf_type type, const void *values, size_t count);

#define HDF_CHECKSUMS "crc32"
#define HDF_TABLE_MARK "marathon_table"

/* Selects `count` rows from `first` of a dataset. */
struct hdf_slice {
    hid_t in_memory, in_file, transfer;
};

struct hdf_slice hdf_slice_open(hid_t dataset, size_t first, size_t count);
void hdf_slice_close(struct hdf_slice slice);

#endif
