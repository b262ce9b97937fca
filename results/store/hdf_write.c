#include "results/store/hdf.h"

#include "base/text.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ROWS_TO_COMPRESS = 256 };

/* Python refuses a whole column for one broken string, and a failure may quote any bytes. */
static const char *valid_text(const char *text, struct pool *pool)
{
    size_t size = strlen(text);
    size_t at = text_valid_prefix(text, size);
    if (at == size)
        return text;
    char *mended = pool_text(pool, text);
    for (; at < size; at += text_valid_prefix(mended + at, size - at))
        mended[at] = '?';
    return mended;
}

static void set_attribute(struct hdf *hdf, const char *object, const char *name, enum hdf_type kind,
                          const void *value)
{
    if (hdf->failed)
        return;
    hid_t type = hdf_type_open(kind);
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate_by_name(hdf->file, object, name, type, space, H5P_DEFAULT,
                                        H5P_DEFAULT, H5P_DEFAULT);
    hdf_check(hdf, H5Awrite(attribute, type, value));
    hdf_check(hdf, H5Aclose(attribute));
    H5Sclose(space);
    H5Tclose(type);
}

void hdf_set_text(struct hdf *hdf, const char *object, const char *name, const char *text)
{
    struct pool pool = {0};
    text = valid_text(text, &pool);
    set_attribute(hdf, object, name, HDF_TEXT, &text);
    pool_free(&pool);
}

void hdf_set_integer(struct hdf *hdf, const char *object, const char *name, int64_t value)
{
    set_attribute(hdf, object, name, HDF_INT64, &value);
}

static void make_group(struct hdf *hdf, const char *group)
{
    if (!hdf->failed)
        hdf_check(hdf,
                  H5Gclose(H5Gcreate2(hdf->file, group, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
    hdf_set_integer(hdf, group, HDF_TABLE_MARK, 1);
}

static struct hdf_dataset dataset_create(struct hdf *hdf, const char *group, struct hdf_field field,
                                         size_t total)
{
    struct hdf_dataset dataset = {.id = -1, .type = field.type};
    if (hdf->failed)
        return dataset;
    hid_t list = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(list, false);
    if (field.type != HDF_TEXT && total >= LEAST_ROWS_TO_COMPRESS) {
        hsize_t chunk = dataset.chunk_rows = total < HDF_BLOCK_ROWS ? total : HDF_BLOCK_ROWS;
        H5Pset_chunk(list, 1, &chunk);
        H5Pset_shuffle(list);
        H5Pset_deflate(list, 1);
    }
    hsize_t rows = total;
    hid_t space = H5Screate_simple(1, &rows, NULL);
    hid_t type = hdf_type_open(field.type);
    char *path = memory_format("%s/%s", group, field.name);
    dataset.id =
        hdf_check(hdf, H5Dcreate2(hdf->file, path, type, space, H5P_DEFAULT, list, H5P_DEFAULT));
    hdf_set_text(hdf, path, "description", field.description);
    free(path);
    H5Tclose(type);
    H5Sclose(space);
    H5Pclose(list);
    return dataset;
}

static void write_checksums(struct hdf *hdf, struct hdf_dataset *dataset)
{
    if (dataset->checksums.size == 0)
        bytes_put(&dataset->checksums, &(uint32_t){0}, sizeof(uint32_t));
    hsize_t count = dataset->checksums.size / sizeof(uint32_t);
    hid_t space = H5Screate_simple(1, &count, NULL);
    hid_t attribute =
        H5Acreate2(dataset->id, HDF_CHECKSUMS, H5T_NATIVE_UINT32, space, H5P_DEFAULT, H5P_DEFAULT);
    hdf_check(hdf, H5Awrite(attribute, H5T_NATIVE_UINT32, dataset->checksums.data));
    hdf_check(hdf, H5Aclose(attribute));
    H5Sclose(space);
}

static void dataset_close(struct hdf *hdf, struct hdf_dataset *dataset)
{
    if (!hdf->failed)
        write_checksums(hdf, dataset);
    bytes_free(&dataset->checksums);
    if (dataset->id >= 0)
        hdf_check(hdf, H5Dclose(dataset->id));
    bytes_free(&dataset->raw);
    bytes_free(&dataset->packed);
}

/* HDF5's shuffle filter: a plane for each byte of the values. Most planes never change. */
static void shuffle(const struct hdf_dataset *dataset, uint8_t *restrict planes)
{
    size_t width = hdf_type_size(dataset->type);
    size_t rows = dataset->raw.size / width;
    const uint8_t *restrict raw = dataset->raw.data;
    uint64_t changes = 0; /* from each value to the next; a word holds whole values */
    size_t at = 0;
    for (; at + sizeof changes + width <= dataset->raw.size; at += sizeof changes) {
        uint64_t word = 0, next = 0;
        memcpy(&word, raw + at, sizeof word);
        memcpy(&next, raw + at + width, sizeof next);
        changes |= word ^ next;
    }
    for (size_t plane = 0; plane < width; plane++) {
        uint8_t *out = planes + plane * dataset->chunk_rows;
        size_t settled = at / width;
        for (size_t i = plane; i < sizeof changes; i += width)
            settled = (uint8_t)(changes >> 8 * i) ? 0 : settled;
        memset(out, raw[plane], settled);
#pragma GCC unroll 8
        for (size_t row = settled; row < rows; row++)
            out[row] = raw[row * width + plane];
    }
}

/* HDF5's filters, done here because libdeflate is several times as fast. */
static void pack_chunk(struct hdf *hdf, struct hdf_dataset *dataset)
{
    size_t width = hdf_type_size(dataset->type);
    size_t size = width * dataset->chunk_rows;
    uint8_t *planes = memory_alloc(size, 1);
    shuffle(dataset, planes);
    dataset->packed.size = 0;
    size_t room = libdeflate_zlib_compress_bound(hdf->compressor, size);
    uint8_t *packed = bytes_extend(&dataset->packed, room);
    dataset->packed.size = libdeflate_zlib_compress(hdf->compressor, planes, size, packed, room);
    free(planes);
}

static void write_chunk(struct hdf *hdf, struct hdf_dataset *dataset, const void *values,
                        size_t first, size_t count)
{
    size_t size = count * hdf_type_size(dataset->type);
    if (size != dataset->raw.size || memcmp(dataset->raw.data, values, size) != 0) {
        dataset->raw.size = 0;
        bytes_put(&dataset->raw, values, size);
        pack_chunk(hdf, dataset);
    }
    hsize_t offset = first;
    hdf_check(hdf, H5Dwrite_chunk(dataset->id, H5P_DEFAULT, 0, &offset, dataset->packed.size,
                                  dataset->packed.data));
}

/* Writes one block: `first` is a multiple of HDF_BLOCK_ROWS. */
static void dataset_write(struct hdf *hdf, struct hdf_dataset *dataset, const void *values,
                          size_t first, size_t count)
{
    if (hdf->failed || count == 0)
        return;
    struct pool pool = {0};
    if (dataset->type == HDF_TEXT) {
        const char **texts = pool_alloc(&pool, count, sizeof *texts);
        for (size_t row = 0; row < count; row++)
            texts[row] = valid_text(((const char *const *)values)[row], &pool);
        values = texts;
    }
    uint32_t checksum = hdf_checksum(dataset->type, values, count);
    if (first / HDF_BLOCK_ROWS < HDF_CHECKED_BLOCKS)
        bytes_put(&dataset->checksums, &checksum, sizeof checksum);
    if (dataset->chunk_rows) {
        write_chunk(hdf, dataset, values, first, count);
        return;
    }
    hid_t type = hdf_type_open(dataset->type);
    struct hdf_slice slice = hdf_slice_open(dataset->id, first, count);
    hdf_check(hdf,
              H5Dwrite(dataset->id, type, slice.in_memory, slice.in_file, slice.transfer, values));
    hdf_slice_close(slice);
    H5Tclose(type);
    pool_free(&pool);
}

static struct hdf_field field_of(const struct column *column)
{
    static const enum hdf_type types[] = {
        [COLUMN_INTEGER] = HDF_INT64, [COLUMN_REAL] = HDF_REAL, [COLUMN_TEXT] = HDF_TEXT};
    return (struct hdf_field){column->name, types[column->type], column->description};
}

void hdf_write_in_parts(struct hdf *hdf, const char *group, size_t total,
                        struct table (*part)(const void *context, size_t first, size_t count),
                        const void *context)
{
    struct hdf_dataset *datasets = NULL;
    int count = 0;
    make_group(hdf, group);
    for (size_t first = 0; first < total && !hdf->failed; first += HDF_BLOCK_ROWS) {
        size_t rows = total - first < HDF_BLOCK_ROWS ? total - first : HDF_BLOCK_ROWS;
        struct table table = part(context, first, rows);
        for (; count < table.column_count; count++) {
            datasets = memory_extend(datasets, (size_t)count, sizeof *datasets);
            datasets[count] = dataset_create(hdf, group, field_of(&table.columns[count]), total);
        }
        for (int i = 0; i < table.column_count; i++)
            dataset_write(hdf, &datasets[i], table.columns[i].integers, first, rows);
        table_free(&table);
    }
    for (int i = 0; i < count; i++)
        dataset_close(hdf, &datasets[i]);
    free(datasets);
}

void hdf_write_table(struct hdf *hdf, const char *group, const struct table *table)
{
    make_group(hdf, group);
    for (int i = 0; i < table->column_count && table->row_count > 0; i++) {
        const struct column *column = &table->columns[i];
        struct hdf_field field = field_of(column);
        struct hdf_dataset dataset = dataset_create(hdf, group, field, table->row_count);
        const char *values = (const char *)column->integers;
        for (size_t first = 0; first < table->row_count; first += HDF_BLOCK_ROWS) {
            size_t left = table->row_count - first;
            dataset_write(hdf, &dataset, values + first * hdf_type_size(field.type), first,
                          left < HDF_BLOCK_ROWS ? left : HDF_BLOCK_ROWS);
        }
        dataset_close(hdf, &dataset);
    }
}

void hdf_write_and_free(struct hdf *hdf, const char *group, struct table table)
{
    hdf_write_table(hdf, group, &table);
    table_free(&table);
}

void hdf_writer_open(struct hdf_writer *writer, struct hdf *hdf, const char *group,
                     const struct hdf_field *fields, int field_count, size_t total)
{
    *writer = (struct hdf_writer){.hdf = hdf, .field_count = field_count};
    make_group(hdf, group);
    for (int i = 0; i < field_count; i++) {
        writer->datasets[i] = dataset_create(hdf, group, fields[i], total);
        writer->values[i].any = memory_alloc(HDF_BLOCK_ROWS, hdf_type_size(fields[i].type));
    }
}

void hdf_writer_flush(struct hdf_writer *writer)
{
    for (int i = 0; i < writer->field_count; i++)
        dataset_write(writer->hdf, &writer->datasets[i], writer->values[i].any, writer->written,
                      writer->used);
    writer->written += writer->used;
    writer->used = 0;
    pool_free(&writer->texts);
}

void hdf_writer_close(struct hdf_writer *writer)
{
    hdf_writer_flush(writer);
    for (int i = 0; i < writer->field_count; i++) {
        dataset_close(writer->hdf, &writer->datasets[i]);
        free(writer->values[i].any);
    }
}
