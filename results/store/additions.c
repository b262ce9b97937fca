#include "results/store/additions.h"

#include <stdlib.h>
#include <string.h>

struct carrying {
    struct hdf *old, *fresh;
    FILE *notices;
    struct pool pool;
};

static herr_t copy_attribute(hid_t object, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    hid_t target = *(const hid_t *)context;
    if (H5Aexists(target, name) != 0)
        return 0;
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    hid_t stored = H5Aget_type(attribute);
    hid_t type = H5Tcopy(stored);
    hid_t space = H5Aget_space(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    void *values = memory_alloc(count > 0 ? (size_t)count : 1, H5Tget_size(type));
    bool copied = H5Aread(attribute, type, values) >= 0;
    if (copied) {
        hid_t copy = H5Acreate2(target, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
        copied = H5Awrite(copy, type, values) >= 0;
        H5Aclose(copy);
#if H5_VERSION_GE(1, 12, 0)
        H5Treclaim(type, space, H5P_DEFAULT, values);
#else
        H5Dvlen_reclaim(type, space, H5P_DEFAULT, values);
#endif
    }
    free(values);
    H5Sclose(space);
    H5Tclose(type);
    H5Tclose(stored);
    H5Aclose(attribute);
    return !copied;
}

static void name_loss(const struct carrying *work, const char *path, const char *cause)
{
    fprintf(work->notices, "marathon: %s, which was added to the results file, is not kept: %s\n",
            path, cause);
}

static void copy_attributes(const struct carrying *work, const char *path)
{
    hid_t source = H5Oopen(work->old->file, path, H5P_DEFAULT);
    hid_t target = H5Oopen(work->fresh->file, path, H5P_DEFAULT);
    hsize_t next = 0;
    for (hsize_t before = next;
         H5Aiterate2(source, H5_INDEX_NAME, H5_ITER_INC, &next, copy_attribute, &target) > 0 &&
         next > before;
         before = next)
        name_loss(work, path, "that is, one of its attributes, which cannot be copied");
    H5Oclose(source);
    H5Oclose(target);
}

/* A link stays a link. */
static bool copy_entry(struct carrying *work, const char *path)
{
    hid_t old = work->old->file;
    hid_t fresh = work->fresh->file;
    H5L_info_t link;
    if (H5Lget_info(old, path, &link, H5P_DEFAULT) < 0)
        return false;
    if (link.type == H5L_TYPE_HARD)
        return H5Ocopy(old, path, fresh, path, H5P_DEFAULT, H5P_DEFAULT) >= 0;
    char *value = pool_alloc(&work->pool, link.u.val_size + 1, 1);
    H5Lget_val(old, path, value, link.u.val_size, H5P_DEFAULT);
    if (link.type == H5L_TYPE_SOFT)
        return H5Lcreate_soft(value, fresh, path, H5P_DEFAULT, H5P_DEFAULT) >= 0;
    return H5Lcreate_ud(fresh, path, link.type, value, link.u.val_size, H5P_DEFAULT, H5P_DEFAULT) >=
           0;
}

static bool is_same_column(const struct carrying *work, const char *group, const char *name)
{
    /* One that is not of this type fails to be read, and then the other is tried. */
    static const enum hdf_type types[] = {HDF_INT64, HDF_TEXT};
    bool is_same = false;
    for (int i = 0; i < COUNT_OF(types) && !is_same; i++) {
        struct hdf_field field = {name, types[i]};
        struct hdf files[] = {{.file = work->old->file}, {.file = work->fresh->file}};
        struct hdf_block old = {0};
        struct hdf_block fresh = {0};
        do {
            hdf_read_block(&files[0], group, &field, 1, old.first + old.count, &old);
            hdf_read_block(&files[1], group, &field, 1, old.first, &fresh);
            is_same = !files[0].failed && !files[1].failed && old.count == fresh.count &&
                      hdf_checksum(field.type, old.values[0].any, old.count) ==
                          hdf_checksum(field.type, fresh.values[0].any, fresh.count);
        } while (is_same && old.count == HDF_BLOCK_ROWS);
        pool_free(&old.pool);
        pool_free(&fresh.pool);
    }
    return is_same;
}

/* Judged by the columns that say what a row is about. A table without any has a row for each match.
 */
static bool has_same_rows(struct carrying *work, const char *group)
{
    static const char *const keys[] = {"id",    "match", "trial", "variant", "agent",
                                       "label", "name",  "seat",  "measure", "bin"};
    if (strcmp(group, "/run/trials") == 0)
        group = "/trials";
    bool has_key = false;
    for (int i = 0; i < COUNT_OF(keys); i++) {
        if (!hdf_is_own(work->old, pool_format(&work->pool, "%s/%s", group, keys[i])))
            continue;
        if (!is_same_column(work, group, keys[i]))
            return false;
        has_key = true;
    }
    return has_key || is_same_column(work, "/matches", "id");
}

static void carry_entry(struct carrying *work, const char *group, const char *path)
{
    bool is_column = *group && hdf_rows(work->old, path) > 0;
    if (hdf_has(work->fresh, path))
        name_loss(work, path, "Marathon uses that name");
    else if (*group && !hdf_has(work->fresh, group))
        name_loss(work, path, "its group is gone");
    else if (is_column && !has_same_rows(work, group))
        name_loss(work, path, "the rows of its table have changed");
    else if (!copy_entry(work, path))
        name_loss(work, path, "it cannot be copied");
}

/* `group` is one of Marathon's, or "" for the root. */
static void carry_group(struct carrying *work, const char *group)
{
    hid_t old = work->old->file;
    const char *name = *group ? group : "/";
    H5G_info_t info = {0};
    H5Gget_info_by_name(old, name, &info, H5P_DEFAULT);
    if (!*group || hdf_has(work->fresh, group))
        copy_attributes(work, name);
    for (hsize_t i = 0; i < info.nlinks; i++) {
        const char *entry = hdf_entry_name(work->old, name, i, &work->pool);
        const char *path = pool_format(&work->pool, "%s/%s", group, entry);
        if (!hdf_is_own(work->old, path))
            carry_entry(work, group, path);
        else if (H5Gget_info_by_name(old, path, &(H5G_info_t){0}, H5P_DEFAULT) >= 0)
            carry_group(work, path);
        else if (hdf_has(work->fresh, path))
            copy_attributes(work, path);
    }
}

void additions_carry_over(struct hdf *old, struct hdf *fresh, FILE *notices)
{
    struct carrying work = {old, fresh, notices};
    if (!fresh->failed)
        carry_group(&work, "");
    pool_free(&work.pool);
}
