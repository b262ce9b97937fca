#include "results/store/hdf.h"

#include <stdlib.h>
#include <string.h>

static bool get_attribute(struct hdf *hdf, const char *object, const char *name, enum hdf_type kind,
                          void *value)
{
    hid_t type = hdf_type_open(kind);
    hid_t attribute = H5Aopen_by_name(hdf->file, object, name, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    bool read = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    H5Tclose(type);
    return read || hdf_reject(hdf, name);
}

/* Moves a string that the library allocated into a pool. */
static const char *keep_text(const char *text, struct pool *pool)
{
    const char *kept = text && *text ? pool_text(pool, text) : "";
    H5free_memory((void *)text);
    return kept;
}

const char *hdf_text(struct hdf *hdf, const char *object, const char *name, struct pool *pool)
{
    char *text = NULL;
    get_attribute(hdf, object, name, HDF_TEXT, &text);
    return keep_text(text, pool);
}

int64_t hdf_integer(struct hdf *hdf, const char *object, const char *name)
{
    int64_t value = 0;
    get_attribute(hdf, object, name, HDF_INT64, &value);
    return value;
}

static size_t dataset_rows(hid_t dataset)
{
    hsize_t rows = 0;
    hid_t space = H5Dget_space(dataset);
    if (H5Sget_simple_extent_ndims(space) == 1)
        H5Sget_simple_extent_dims(space, &rows, NULL);
    H5Sclose(space);
    return rows;
}

size_t hdf_rows(struct hdf *hdf, const char *path)
{
    hid_t dataset = H5Dopen2(hdf->file, path, H5P_DEFAULT);
    size_t rows = dataset_rows(dataset);
    H5Dclose(dataset);
    return rows;
}

/* `first` begins a block. A column of release 1.0 has no checksums, and one that is read as a wider
 * type than it has is not checked. */
static bool matches_checksums(hid_t dataset, enum hdf_type kind, size_t first, size_t count,
                              const char *values)
{
    hid_t type = H5Dget_type(dataset);
    bool is_widened = kind != HDF_TEXT && H5Tget_size(type) < hdf_type_size(kind);
    H5Tclose(type);
    if (is_widened || H5Aexists(dataset, HDF_CHECKSUMS) == 0)
        return true;
    uint32_t stored[HDF_CHECKED_BLOCKS];
    hid_t attribute = H5Aopen(dataset, HDF_CHECKSUMS, H5P_DEFAULT);
    hid_t space = H5Aget_space(attribute);
    hssize_t blocks = H5Sget_simple_extent_npoints(space);
    bool matches = blocks > 0 && blocks <= HDF_CHECKED_BLOCKS &&
                   H5Aread(attribute, H5T_NATIVE_UINT32, stored) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    for (size_t done = 0; matches && done < count; done += HDF_BLOCK_ROWS) {
        size_t block = (first + done) / HDF_BLOCK_ROWS;
        size_t rows = count - done < HDF_BLOCK_ROWS ? count - done : HDF_BLOCK_ROWS;
        matches = block >= HDF_CHECKED_BLOCKS ||
                  (block < (size_t)blocks &&
                   stored[block] == hdf_checksum(kind, values + done * hdf_type_size(kind), rows));
    }
    return matches;
}

static bool read_rows(struct hdf *hdf, hid_t dataset, enum hdf_type kind, size_t first,
                      size_t count, union hdf_values values, struct pool *pool)
{
    if (count == 0)
        return true;
    hid_t type = hdf_type_open(kind);
    struct hdf_slice slice = hdf_slice_open(dataset, first, count);
    bool read =
        H5Dread(dataset, type, slice.in_memory, slice.in_file, slice.transfer, values.any) >= 0;
    hdf_slice_close(slice);
    H5Tclose(type);
    for (size_t row = 0; kind == HDF_TEXT && row < count; row++)
        values.text[row] = read ? keep_text(values.text[row], pool) : "";
    if (!read || matches_checksums(dataset, kind, first, count, values.any))
        return read;
    hdf->is_damaged |= !hdf->failed;
    return false;
}

static void read_column(struct hdf *hdf, const char *group, const char *name, struct table *table)
{
    const char *path = pool_format(&table->pool, "%s/%s", group, name);
    hid_t dataset = hdf_is_own(hdf, path) ? H5Dopen2(hdf->file, path, H5P_DEFAULT) : -1;
    if (dataset < 0)
        return; /* a column that is needed is missed when it is asked for */
    if (table->column_count == 0)
        table->row_count = dataset_rows(dataset);
    hid_t type = H5Dget_type(dataset);
    H5T_class_t class = H5Tget_class(type);
    H5Tclose(type);
    const char *description = H5Aexists(dataset, "description") > 0
                                  ? hdf_text(hdf, path, "description", &table->pool)
                                  : "";
    enum hdf_type kind = class == H5T_STRING ? HDF_TEXT : class == H5T_FLOAT ? HDF_REAL : HDF_INT64;
    union hdf_values values;
    if (kind == HDF_TEXT)
        values.text = table_add_texts(table, name, description);
    else if (kind == HDF_REAL)
        values.real = table_add_reals(table, name, description);
    else
        values.int64 = table_add_integers(table, name, description);
    if (dataset_rows(dataset) != table->row_count ||
        !read_rows(hdf, dataset, kind, 0, table->row_count, values, &table->pool))
        hdf_reject(hdf, path);
    H5Dclose(dataset);
}

struct table hdf_read_table(struct hdf *hdf, const char *group, const char *const *names)
{
    struct table table = {0};
    H5G_info_t info = {0};
    if (H5Gget_info_by_name(hdf->file, group, &info, H5P_DEFAULT) < 0)
        hdf_reject(hdf, group);
    for (; names && *names; names++)
        read_column(hdf, group, *names, &table);
    for (hsize_t i = 0; !names && i < info.nlinks; i++)
        read_column(hdf, group, hdf_entry_name(hdf, group, i, &table.pool), &table);
    return table;
}

static const struct column *typed_column(struct hdf *hdf, const struct table *table,
                                         const char *name, enum column_type type)
{
    const struct column *column = table_column(table, name);
    if (column && column->type == type)
        return column;
    if (table->row_count > 0)
        hdf_reject(hdf, name);
    return NULL;
}

const int64_t *hdf_integers(struct hdf *hdf, struct table *table, const char *name)
{
    const struct column *column = typed_column(hdf, table, name, COLUMN_INTEGER);
    return column ? column->integers : table_add_integers(table, name, "");
}

const double *hdf_reals(struct hdf *hdf, struct table *table, const char *name)
{
    const struct column *column = typed_column(hdf, table, name, COLUMN_REAL);
    return column ? column->reals : table_add_reals(table, name, "");
}

const char *const *hdf_texts(struct hdf *hdf, struct table *table, const char *name)
{
    const struct column *column = typed_column(hdf, table, name, COLUMN_TEXT);
    return column ? column->texts : table_add_texts(table, name, "");
}

void hdf_read_block(struct hdf *hdf, const char *group, const struct hdf_field *fields,
                    int field_count, size_t row, struct hdf_block *block)
{
    pool_free(&block->pool);
    *block = (struct hdf_block){.first = row / HDF_BLOCK_ROWS * HDF_BLOCK_ROWS};
    for (int i = 0; i < field_count && !hdf->failed; i++) {
        const char *path = pool_format(&block->pool, "%s/%s", group, fields[i].name);
        hid_t dataset = H5Dopen2(hdf->file, path, H5P_DEFAULT);
        size_t total = dataset_rows(dataset);
        size_t left = total > block->first ? total - block->first : 0;
        if (i == 0)
            block->count = left < HDF_BLOCK_ROWS ? left : HDF_BLOCK_ROWS;
        block->values[i].any =
            pool_alloc(&block->pool, block->count, hdf_type_size(fields[i].type));
        if (dataset < 0 || !read_rows(hdf, dataset, fields[i].type, block->first, block->count,
                                      block->values[i], &block->pool))
            hdf_reject(hdf, path);
        H5Dclose(dataset);
    }
    if (hdf->failed)
        block->count = 0;
}
