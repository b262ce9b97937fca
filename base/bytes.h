/* A growing buffer, and the little-endian encoding of messages and journal records. */
#ifndef MARATHON_BASE_BYTES_H
#define MARATHON_BASE_BYTES_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
struct bytes {
    uint8_t *data;
    size_t size, capacity;
};

void bytes_free(struct bytes *bytes);

/* Adds `size` unset bytes and returns them. */
uint8_t *bytes_extend(struct bytes *bytes, size_t size);

void bytes_put(struct bytes *bytes, const void *data, size_t size);
void bytes_printf(struct bytes *bytes, const char *format, ...) PRINTF_LIKE(2);

/* The text as one word for a shell, in single quotes. */
void bytes_put_quoted(struct bytes *bytes, const char *text);

/* The content as a string, valid until the next change. */
const char *bytes_text(struct bytes *bytes);

/* Zigzag, seven bits to a byte. */
void bytes_put_integer(struct bytes *bytes, __int128 value);
void bytes_put_word(struct bytes *bytes, uint64_t value);
void bytes_put_real(struct bytes *bytes, double value);

/* A length, then the bytes. */
void bytes_put_block(struct bytes *bytes, const void *data, size_t size);

/* A block that includes the terminator. */
void bytes_put_text(struct bytes *bytes, const char *text);

/* Reading past the end sets `failed` and gives zeros, so one check at the end is enough. */
struct reader {
    const uint8_t *at;
    size_t left;
    bool failed;
};

static inline struct reader reader_over(const struct bytes *bytes)
{
    return (struct reader){.at = bytes->data, .left = bytes->size};
}

/* NULL past the end. */
const uint8_t *reader_take(struct reader *reader, size_t size);
__int128 reader_wide(struct reader *reader);
int64_t reader_integer(struct reader *reader);
uint64_t reader_word(struct reader *reader);
double reader_real(struct reader *reader);

/* These point into the bytes being read. */
struct reader reader_block(struct reader *reader);
const char *reader_text(struct reader *reader);

#endif
