#include "results/records/npz.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <string.h>

enum { NPY_HEADER_SIZE = 128, NPY_PREFIX_SIZE = 10, ZIP_VERSION = 20, FIRST_OF_1980 = 0x21 };

static void put_number(struct bytes *out, uint64_t number, int size)
{
    for (int i = 0; i < size; i++, number >>= 8)
        *bytes_extend(out, 1) = (uint8_t)number;
}

static void put_npy_header(struct bytes *out, const struct npz_array *array, int64_t rows)
{
    bytes_put(out, "\x93NUMPY\x01", 8);
    put_number(out, NPY_HEADER_SIZE - NPY_PREFIX_SIZE, 2);
    bytes_printf(out, "{'descr': '%s', 'fortran_order': False, 'shape': (%" PRId64 ",", array->type,
                 rows);
    for (int axis = 0; axis < 3 && array->shape[axis]; axis++)
        bytes_printf(out, "%d,", array->shape[axis]);
    bytes_printf(out, ")}");
    bytes_printf(out, "%*s\n", NPY_HEADER_SIZE - 1 - (int)out->size, "");
}

/* The fields that a member's header and its entry in the directory share. */
static void put_shared(struct bytes *out, const struct npz_array *array, uint64_t crc)
{
    put_number(out, ZIP_VERSION, 2);
    put_number(out, 0, 6); /* flags, method and time */
    put_number(out, FIRST_OF_1980, 2);
    put_number(out, crc, 4);
    put_number(out, NPY_HEADER_SIZE + array->data.size, 4);
    put_number(out, NPY_HEADER_SIZE + array->data.size, 4);
    put_number(out, strlen(array->name) + strlen(".npy"), 2);
    put_number(out, 0, 2); /* no extra field */
}

void npz_pack(struct npz_array *arrays, int count, int64_t rows, struct bytes *out)
{
    struct bytes directory = {0};
    for (struct npz_array *array = arrays; array < arrays + count; array++) {
        struct bytes header = {0};
        put_npy_header(&header, array, rows);
        uint64_t crc = libdeflate_crc32(libdeflate_crc32(0, header.data, NPY_HEADER_SIZE),
                                        array->data.data, array->data.size);
        bytes_printf(&directory, "PK\1\2");
        put_number(&directory, ZIP_VERSION, 2);
        put_shared(&directory, array, crc);
        put_number(&directory, 0, 10); /* comment, disk and attributes */
        put_number(&directory, out->size, 4);
        bytes_printf(&directory, "%s.npy", array->name);
        bytes_printf(out, "PK\3\4");
        put_shared(out, array, crc);
        bytes_printf(out, "%s.npy", array->name);
        bytes_put(out, header.data, header.size);
        bytes_put(out, array->data.data, array->data.size);
        bytes_free(&header);
        bytes_free(&array->data);
    }
    size_t directory_at = out->size;
    bytes_put(out, directory.data, directory.size);
    bytes_printf(out, "PK\5\6");
    put_number(out, 0, 4); /* disks */
    put_number(out, (uint64_t)count, 2);
    put_number(out, (uint64_t)count, 2);
    put_number(out, directory.size, 4);
    put_number(out, directory_at, 4);
    put_number(out, 0, 2); /* no comment */
    bytes_free(&directory);
}
