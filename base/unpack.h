/* Files that come compressed. */
#ifndef MARATHON_BASE_UNPACK_H
#define MARATHON_BASE_UNPACK_H

#include "base/bytes.h"

/* Whether the content begins as that of gzip, zip, xz, zstd or bzip2 does. */
bool unpack_is_needed(const void *content, size_t size);

/* Appends what gzip data holds, or the one file of a zip archive, up to 1 GiB. The other kinds are
 * refused by name. */
bool unpack(const void *content, size_t size, struct bytes *out, struct error *error);

#endif
