#include "base/unpack.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <string.h>

enum { MOST_BYTES = 1 << 30, ZIP_END = 22, ZIP_ENTRY = 46, ZIP_HEADER = 30, ZIP_DEFLATED = 8 };

static const struct packing {
    const char *start, *program;
} packings[] = {{"\x1f\x8b", "gzip"},
                {"PK\3\4", "zip"},
                {"\3757zXZ", "xz"},
                {"\x28\xb5\x2f\xfd", "zstd"},
                {"BZh91AY", "bzip2"}};

static const char *packer_of(const void *content, size_t size)
{
    for (int i = 0; i < COUNT_OF(packings); i++)
        if (size >= strlen(packings[i].start) &&
            memcmp(content, packings[i].start, strlen(packings[i].start)) == 0)
            return packings[i].program;
    return NULL;
}

bool unpack_is_needed(const void *content, size_t size)
{
    return packer_of(content, size) != NULL;
}

static bool refuse_damage(struct error *error)
{
    return error_set(error, "it is compressed, but is damaged or cut short");
}

static bool refuse_size(struct error *error)
{
    return error_set(error, "it unpacks to more than 1 GiB");
}

static size_t number_at(const uint8_t *at, int size)
{
    return size ? at[0] | number_at(at + 1, size - 1) << 8 : 0;
}

/* Files that were joined give several members. The last four bytes tell the size of the last. */
static bool gunzip(struct libdeflate_decompressor *inflater, struct reader in, struct bytes *out,
                   struct error *error)
{
    size_t room = in.left < 4 ? 1 : 1 + number_at(in.at + in.left - 4, 4) % MOST_BYTES;
    while (in.left > 0) {
        size_t before = out->size, taken = 0, made = 0;
        room = room < MOST_BYTES - before ? room : MOST_BYTES - before;
        enum libdeflate_result result = libdeflate_gzip_decompress_ex(
            inflater, in.at, in.left, bytes_extend(out, room), room, &taken, &made);
        out->size = before + (result == LIBDEFLATE_SUCCESS ? made : 0);
        if (result == LIBDEFLATE_SUCCESS)
            reader_take(&in, taken);
        else if (result != LIBDEFLATE_INSUFFICIENT_SPACE)
            return refuse_damage(error);
        else if (room == MOST_BYTES - before)
            return refuse_size(error);
        else
            room *= 4;
    }
    return true;
}

/* The directory's entry for the one file, folders and macOS's notes aside. */
static const uint8_t *find_entry(struct reader zip, struct error *error)
{
    size_t end = zip.left < ZIP_END ? 0 : zip.left - ZIP_END;
    while (end > 0 && memcmp(zip.at + end, "PK\5\6", 4) != 0)
        end--;
    struct reader directory = {zip.at, end, .failed = end == 0};
    reader_take(&directory, end ? number_at(zip.at + end + 16, 4) : 0);
    const uint8_t *found = NULL;
    int files = 0;
    while (!directory.failed && directory.left > 0) {
        const uint8_t *entry = reader_take(&directory, ZIP_ENTRY);
        size_t length = entry ? number_at(entry + 28, 2) : 0;
        const uint8_t *name = reader_take(&directory, length);
        if (!entry || !name)
            break;
        reader_take(&directory, number_at(entry + 30, 2) + number_at(entry + 32, 2));
        if (length > 0 && name[length - 1] != '/' && !memmem(name, length, "__MACOSX/", 9)) {
            found = entry;
            files++;
        }
    }
    if (directory.failed)
        refuse_damage(error);
    else if (files != 1)
        error_set(error, "this archive holds %d files; unpack it, and name one", files);
    return directory.failed || files != 1 ? NULL : found;
}

static bool unzip(struct libdeflate_decompressor *inflater, struct reader zip, struct bytes *out,
                  struct error *error)
{
    const uint8_t *entry = find_entry(zip, error);
    if (!entry)
        return false;
    size_t method = number_at(entry + 10, 2), packed = number_at(entry + 20, 4);
    size_t size = number_at(entry + 24, 4);
    if ((entry[8] & 1) || (method != 0 && method != ZIP_DEFLATED))
        return error_set(error, "this archive is encrypted or packed in a rare way; unpack it");
    if (size > MOST_BYTES)
        return refuse_size(error);
    reader_take(&zip, number_at(entry + 42, 4));
    const uint8_t *header = reader_take(&zip, ZIP_HEADER);
    reader_take(&zip, header ? number_at(header + 26, 2) + number_at(header + 28, 2) : 0);
    const uint8_t *data = reader_take(&zip, packed);
    if (!data || zip.failed || (method == 0 && packed != size))
        return refuse_damage(error);
    uint8_t *file = bytes_extend(out, size + 1);
    out->size--;
    if (method == 0)
        memcpy(file, data, size);
    else if (libdeflate_deflate_decompress(inflater, data, packed, file, size, NULL))
        return refuse_damage(error);
    return libdeflate_crc32(0, file, size) == number_at(entry + 16, 4) || refuse_damage(error);
}

bool unpack(const void *content, size_t size, struct bytes *out, struct error *error)
{
    const char *packer = packer_of(content, size);
    bool is_zip = strcmp(packer, "zip") == 0;
    if (!is_zip && strcmp(packer, "gzip") != 0)
        return error_set(error, "it is compressed by %s; unpack it with %s -d, or use gzip", packer,
                         packer);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return error_fail(error, "there is no memory to unpack it");
    bool done = (is_zip ? unzip : gunzip)(inflater, (struct reader){content, size}, out, error);
    libdeflate_free_decompressor(inflater);
    return done;
}
