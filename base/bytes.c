#include "base/bytes.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}

uint8_t *bytes_extend(struct bytes *bytes, size_t size)
{
    /* One spare byte is always there for a terminator. */
    if (!bytes->data || bytes->size + size >= bytes->capacity) {
        bytes->capacity = bytes->size + size + 1 + bytes->capacity / 2;
        bytes->data = memory_resize(bytes->data, bytes->capacity, 1);
    }
    bytes->size += size;
    return bytes->data + bytes->size - size;
}

void bytes_put(struct bytes *bytes, const void *data, size_t size)
{
    if (size)
        memcpy(bytes_extend(bytes, size), data, size);
}

void bytes_printf(struct bytes *bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf((char *)bytes_extend(bytes, length), length + 1, format, arguments);
    va_end(arguments);
}

void bytes_put_quoted(struct bytes *bytes, const char *text)
{
    bytes_put(bytes, "'", 1);
    for (; *text; text++) {
        if (*text == '\'')
            bytes_printf(bytes, "'\\''");
        else
            bytes_put(bytes, text, 1);
    }
    bytes_put(bytes, "'", 1);
}

const char *bytes_text(struct bytes *bytes)
{
    *bytes_extend(bytes, 0) = 0;
    return (const char *)bytes->data;
}

enum { LONGEST_INTEGER = 19 };

void bytes_put_integer(struct bytes *bytes, __int128 value)
{
    unsigned __int128 rest = (unsigned __int128)value << 1 ^ (unsigned __int128)(value >> 127);
    bool has_room = bytes->size + LONGEST_INTEGER < bytes->capacity;
    uint8_t *at = has_room ? bytes->data + bytes->size : bytes_extend(bytes, LONGEST_INTEGER);
    for (; rest >> 64; rest >>= 7)
        *at++ = (uint8_t)rest | 0x80;
    uint64_t narrow = (uint64_t)rest;
    for (; narrow >= 0x80; narrow >>= 7)
        *at++ = (uint8_t)narrow | 0x80;
    *at++ = (uint8_t)narrow;
    bytes->size = (size_t)(at - bytes->data);
}

void bytes_put_word(struct bytes *bytes, uint64_t value)
{
    bytes_put(bytes, &value, sizeof value);
}

void bytes_put_real(struct bytes *bytes, double value)
{
    bytes_put(bytes, &value, sizeof value);
}

void bytes_put_block(struct bytes *bytes, const void *data, size_t size)
{
    bytes_put_integer(bytes, size);
    bytes_put(bytes, data, size);
}

void bytes_put_text(struct bytes *bytes, const char *text)
{
    bytes_put_block(bytes, text, strlen(text) + 1);
}

const uint8_t *reader_take(struct reader *reader, size_t size)
{
    if (size > reader->left || !reader->at) {
        reader->failed |= size > 0;
        reader->left = 0;
        return NULL;
    }
    reader->at += size;
    reader->left -= size;
    return reader->at - size;
}

/* Most integers end within eight bytes, and are gathered from one word without a loop. */
static bool take_short_integer(struct reader *reader, int64_t *out)
{
    uint64_t word = 0;
    if (reader->left < sizeof word)
        return false;
    memcpy(&word, reader->at, sizeof word);
    uint64_t ends = ~word & 0x8080808080808080U;
    if (!ends)
        return false;
    word &= (ends ^ (ends - 1)) & 0x7f7f7f7f7f7f7f7fU;
    word = (word & 0x007f007f007f007fU) | (word & 0x7f007f007f007f00U) >> 1;
    word = (word & 0x00003fff00003fffU) | (word & 0x3fff00003fff0000U) >> 2;
    word = (word & 0x000000000fffffffU) | (word & 0x0fffffff00000000U) >> 4;
    *out = (int64_t)(word >> 1) ^ -(int64_t)(word & 1);
    size_t size = (size_t)__builtin_ctzll(ends) / 8 + 1;
    reader->at += size;
    reader->left -= size;
    return true;
}

__int128 reader_wide(struct reader *reader)
{
    int64_t value = 0;
    if (take_short_integer(reader, &value))
        return value;
    unsigned __int128 zigzag = 0;
    for (size_t i = 0; i < LONGEST_INTEGER && i < reader->left; i++) {
        uint8_t byte = reader->at[i];
        zigzag |= (unsigned __int128)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            reader_take(reader, i + 1);
            return (__int128)(zigzag >> 1) ^ -(__int128)(zigzag & 1);
        }
    }
    reader->failed = true;
    reader->left = 0;
    return 0;
}

int64_t reader_integer(struct reader *reader)
{
    if (reader->left > 0 && *reader->at < 0x80) {
        int byte = *reader->at++;
        reader->left--;
        return (byte >> 1) ^ -(byte & 1);
    }
    return (int64_t)reader_wide(reader);
}

uint64_t reader_word(struct reader *reader)
{
    uint64_t value = 0;
    const uint8_t *at = reader_take(reader, sizeof value);
    if (at)
        memcpy(&value, at, sizeof value);
    return value;
}

double reader_real(struct reader *reader)
{
    uint64_t word = reader_word(reader);
    double value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

struct reader reader_block(struct reader *reader)
{
    size_t size = (size_t)reader_integer(reader);
    const uint8_t *at = reader_take(reader, size);
    return (struct reader){.at = at, .left = at ? size : 0, .failed = reader->failed};
}

const char *reader_text(struct reader *reader)
{
    struct reader block = reader_block(reader);
    if (block.left > 0 && block.at[block.left - 1] == 0)
        return (const char *)block.at;
    reader->failed = true;
    return "";
}
