#include "results/store/hdf.h"

#include <errno.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

hid_t hdf_check(struct hdf *hdf, hid_t result)
{
    if (result < 0 && !hdf->failed) {
        hdf->failed = true;
        hdf->cause = errno ? errno : EIO;
    }
    return result;
}

bool hdf_reject(struct hdf *hdf, const char *what)
{
    if (!hdf->missing[0])
        snprintf(hdf->missing, sizeof hdf->missing, "%s", what);
    hdf->failed = true;
    return false;
}

static hid_t access_list_open(void)
{
    /* The library's own clean-up at exit crashes on a file that a full disk kept from closing. */
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t list = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    H5Pset_file_locking(list, false, true);
#endif
    H5Pset_libver_bounds(list, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110);
    return list;
}

bool hdf_create(struct hdf *hdf, const char *path)
{
    hid_t list = access_list_open();
    *hdf = (struct hdf){.compressor = libdeflate_alloc_compressor(1)};
    errno = 0;
    hdf->file = hdf_check(hdf, H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, list));
    H5Pclose(list);
    return !hdf->failed;
}

bool hdf_open(struct hdf *hdf, const char *path)
{
    hid_t list = access_list_open();
    *hdf = (struct hdf){0};
    hdf->file = hdf_check(hdf, H5Fopen(path, H5F_ACC_RDONLY, list));
    H5Pclose(list);
    return !hdf->failed;
}

bool hdf_close(struct hdf *hdf)
{
    if (hdf->file > 0)
        hdf_check(hdf, H5Fclose(hdf->file));
    libdeflate_free_compressor(hdf->compressor);
    hdf->file = 0;
    hdf->compressor = NULL;
    return !hdf->failed;
}

bool hdf_has(struct hdf *hdf, const char *path)
{
    return H5Lexists(hdf->file, path, H5P_DEFAULT) > 0;
}

bool hdf_has_attribute(struct hdf *hdf, const char *path, const char *name)
{
    return H5Aexists_by_name(hdf->file, path, name, H5P_DEFAULT) > 0;
}

bool hdf_is_own(struct hdf *hdf, const char *path)
{
    /* Release 1.0 marked nothing. It wrote these groups, and described each of its columns. */
    static const char *const first_groups[] = {
        "/variants",    "/agents",          "/static_concepts", "/matches",  "/concepts",
        "/ratings",     "/ratings_overall", "/inputs",          "/run",      "/run/matches",
        "/run/plugins", "/run/waiting",     "/progress",        "/measures", "/tallies",
        "/tuning",      "/trials"};
    H5L_info_t link;
    if (H5Lget_info(hdf->file, path, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
        return false;
    if (hdf_has_attribute(hdf, "/matches", HDF_TABLE_MARK))
        return hdf_has_attribute(hdf, path, HDF_CHECKSUMS) ||
               hdf_has_attribute(hdf, path, HDF_TABLE_MARK);
    for (int i = 0; i < COUNT_OF(first_groups); i++)
        if (strcmp(path, first_groups[i]) == 0)
            return true;
    return strrchr(path, '/') != path && hdf_has_attribute(hdf, path, "description");
}

const char *hdf_entry_name(struct hdf *hdf, const char *group, size_t index, struct pool *pool)
{
    ssize_t length = H5Lget_name_by_idx(hdf->file, group, H5_INDEX_NAME, H5_ITER_INC, index, NULL,
                                        0, H5P_DEFAULT);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *name = pool_alloc(pool, size, 1);
    H5Lget_name_by_idx(hdf->file, group, H5_INDEX_NAME, H5_ITER_INC, index, name, size,
                       H5P_DEFAULT);
    return name;
}

uint32_t hdf_checksum(enum hdf_type type, const void *values, size_t count)
{
    if (type != HDF_TEXT)
        return libdeflate_crc32(0, values, count * hdf_type_size(type));
    uint32_t checksum = 0;
    for (const char *const *text = values; count > 0; count--, text++)
        checksum = libdeflate_crc32(checksum, *text, strlen(*text) + 1);
    return checksum;
}

hid_t hdf_type_open(enum hdf_type type)
{
    const hid_t models[] = {H5T_NATIVE_INT8,   H5T_NATIVE_INT32,  H5T_NATIVE_INT64,
                            H5T_NATIVE_UINT64, H5T_NATIVE_DOUBLE, H5T_C_S1};
    hid_t copy = H5Tcopy(models[type]);
    if (type == HDF_TEXT) {
        H5Tset_size(copy, H5T_VARIABLE);
        H5Tset_cset(copy, H5T_CSET_UTF8);
    }
    return copy;
}

size_t hdf_type_size(enum hdf_type type)
{
    static const size_t sizes[] = {1, 4, 8, 8, sizeof(double), sizeof(char *)};
    return sizes[type];
}

struct hdf_slice hdf_slice_open(hid_t dataset, size_t first, size_t count)
{
    hsize_t start = first;
    hsize_t rows = count;
    struct hdf_slice slice = {H5Screate_simple(1, &rows, NULL), H5Dget_space(dataset),
                              H5Pcreate(H5P_DATASET_XFER)};
    /* Otherwise HDF5 clears a megabyte or two for each column that it converts, however short. */
    H5Pset_buffer(slice.transfer, 4096 + 16 * (count < HDF_BLOCK_ROWS ? count : HDF_BLOCK_ROWS),
                  NULL, NULL);
    H5Sselect_hyperslab(slice.in_file, H5S_SELECT_SET, &start, NULL, &rows, NULL);
    return slice;
}

void hdf_slice_close(struct hdf_slice slice)
{
    H5Pclose(slice.transfer);
    H5Sclose(slice.in_memory);
    H5Sclose(slice.in_file);
}
