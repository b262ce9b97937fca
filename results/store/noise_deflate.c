/* The formats are those of RFC 1950 and RFC 1951. */
#include "results/store/noise_deflate.h"

#include "base/memory.h"
#include "base/rng.h"

#include <libdeflate.h>
#include <string.h>

enum {
    PROBE = 16, /* bytes from one look for a repeat to the next, and the least that it takes */
    PROBE_BITS = 11,
    LONGEST_REPEAT = 258,
    END_OF_BLOCK = 256,
    DISTANCES = 286, /* where their symbols follow those of bytes and lengths */
    SYMBOLS = DISTANCES + 30,
    LONGEST_CODE = 14,
    ZERO_RUN = 15, /* the code that a block's header has for 11 to 138 unused symbols */
    HEADER_ROOM = 256,
};

/* A symbol, and the plain bits that follow its code. */
struct number {
    uint16_t symbol, extra, extra_bits;
};

struct repeat {
    uint16_t from, limit;
    struct number length, distance;
};

struct block {
    struct repeat repeats[NOISE_MAX_PLANE / PROBE + 1]; /* the last is empty, at the plane's end */
    int repeat_count;
    uint32_t counts[SYMBOLS];
    uint16_t codes[SYMBOLS];
    uint8_t code_bits[SYMBOLS];
};

struct bit_writer {
    uint8_t *at;
    uint64_t held;
    unsigned count;
};

static inline void hold(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->held |= bits << writer->count;
    writer->count += count;
}

/* Leaves room to hold 56 bits. */
static inline void flush(struct bit_writer *writer)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lowest bits go first");
    memcpy(writer->at, &writer->held, sizeof writer->held);
    writer->at += writer->count / 8;
    writer->held >>= writer->count / 8 * 8;
    writer->count %= 8;
}

static void put(struct bit_writer *writer, uint64_t bits, unsigned count)
{
    hold(writer, bits, count);
    flush(writer);
}

static unsigned reversed(unsigned code, int bits)
{
    unsigned result = 0;
    for (; bits > 0; bits--, code >>= 1)
        result = result << 1 | (code & 1);
    return result;
}

/* Symbols come in groups of 2^`group_bits`, each with one more plain bit than the one before. */
static struct number number_of(unsigned value, int group_bits, int first_symbol)
{
    int bits = 31 - __builtin_clz(value | 1U << group_bits) - group_bits;
    return (struct number){(uint16_t)(first_symbol + (bits << group_bits) + (value >> bits)),
                           (uint16_t)(value & ((1U << bits) - 1)), (uint16_t)bits};
}

static void add_repeat(struct block *block, size_t from, size_t length, size_t distance)
{
    struct repeat repeat = {(uint16_t)from, (uint16_t)(from + length),
                            length == LONGEST_REPEAT
                                ? (struct number){DISTANCES - 1}
                                : number_of((unsigned)length - 3, 2, END_OF_BLOCK + 1),
                            number_of((unsigned)distance - 1, 1, DISTANCES)};
    block->counts[repeat.length.symbol]++;
    block->counts[repeat.distance.symbol]++;
    block->repeats[block->repeat_count++] = repeat;
}

/* How far back the PROBE bytes from `at` were seen, or 0. Only probes are remembered. */
static size_t probe(const uint8_t *plane, size_t at, uint16_t *seen)
{
    if (at > 0 && memcmp(plane + at, plane + at - 1, PROBE) == 0)
        return 1;
    uint64_t words[2];
    memcpy(words, plane + at, PROBE);
    uint16_t *slot = &seen[(words[0] * HASH_GOLDEN + words[1]) * HASH_GOLDEN >> (64 - PROBE_BITS)];
    size_t earlier = *slot;
    if (memcmp(plane + at, plane + earlier, PROBE) == 0 && earlier < at)
        return at - earlier;
    *slot = (uint16_t)at;
    return 0;
}

static void find_repeats(struct block *block, const uint8_t *plane, size_t size)
{
    uint16_t seen[1 << PROBE_BITS] = {0};
    for (size_t at = 0, done = 0; at + PROBE <= size;) {
        size_t distance = probe(plane, at, seen), from = at;
        at += PROBE;
        if (!distance)
            continue;
        while (from > done && from > distance && plane[from - 1] == plane[from - 1 - distance])
            from--;
        while (at + PROBE <= size && memcmp(plane + at, plane + at - distance, PROBE) == 0)
            at += PROBE;
        while (at < size && plane[at] == plane[at - distance])
            at++;
        for (size_t length; at - from >= PROBE; from += length) {
            length = at - from < LONGEST_REPEAT ? at - from : LONGEST_REPEAT;
            add_repeat(block, from, length, distance);
        }
        done = from;
    }
    block->repeats[block->repeat_count] = (struct repeat){(uint16_t)size, (uint16_t)size};
}

/* Huffman's merging of the two rarest trees. Returns the length of the longest code. */
static int measure_codes(const uint32_t *counts, int symbols, uint32_t least, uint8_t *code_bits)
{
    uint32_t weights[2 * SYMBOLS];
    int parents[2 * SYMBOLS] = {0}, roots[SYMBOLS], root_count = 0, longest = 0;
    for (int symbol = 0; symbol < symbols; symbol++) {
        weights[symbol] = counts[symbol] > least ? counts[symbol] : least;
        if (counts[symbol])
            roots[root_count++] = symbol;
    }
    for (int node = symbols; root_count > 1; roots[root_count++] = node++) {
        weights[node] = 0;
        for (int child = 0; child < 2; child++) {
            int rarest = 0;
            for (int i = 1; i < root_count; i++)
                rarest = weights[roots[i]] < weights[roots[rarest]] ? i : rarest;
            weights[node] += weights[roots[rarest]];
            parents[roots[rarest]] = node;
            roots[rarest] = roots[--root_count];
        }
    }
    for (int symbol = 0; symbol < symbols; symbol++) {
        code_bits[symbol] = 0;
        for (int node = symbol; parents[node]; node = parents[node])
            code_bits[symbol]++;
        longest = code_bits[symbol] > longest ? code_bits[symbol] : longest;
    }
    return longest;
}

static void make_codes(struct block *block, int first, int symbols)
{
    uint8_t *code_bits = block->code_bits + first;
    uint32_t least = 1;
    while (measure_codes(block->counts + first, symbols, least, code_bits) > LONGEST_CODE)
        least *= 4;
    unsigned code = 0;
    for (int bits = 1; bits <= LONGEST_CODE; bits++, code *= 2)
        for (int symbol = 0; symbol < symbols; symbol++)
            if (code_bits[symbol] == bits)
                block->codes[first + symbol] = (uint16_t)reversed(code++, bits);
}

/* The lengths of the codes are themselves written in four bits each. */
static void put_header(struct bit_writer *writer, const struct block *block, bool is_last)
{
    static const int order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1};
    put(writer, is_last | 2 << 1, 3);
    put(writer, DISTANCES - 257, 5);
    put(writer, SYMBOLS - DISTANCES - 1, 5);
    put(writer, COUNT_OF(order) - 4, 4);
    for (int i = 0; i < COUNT_OF(order); i++)
        put(writer, order[i] == 16 || order[i] == 17 ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS;) {
        int unused = 0;
        while (unused < 138 && symbol + unused < SYMBOLS && !block->code_bits[symbol + unused])
            unused++;
        if (unused < 11) {
            put(writer, reversed(block->code_bits[symbol++], 4), 4);
        } else {
            put(writer, ZERO_RUN | (unsigned)(unused - 11) << 4, 4 + 7);
            symbol += unused;
        }
    }
}

static inline void hold_symbol(struct bit_writer *writer, const struct block *block, int symbol)
{
    hold(writer, block->codes[symbol], block->code_bits[symbol]);
}

static inline void put_number(struct bit_writer *writer, const struct block *block,
                              struct number number)
{
    hold_symbol(writer, block, number.symbol);
    hold(writer, number.extra, number.extra_bits);
    flush(writer);
}

static struct bit_writer put_plane(struct bit_writer writer, const struct block *block,
                                   const uint8_t *plane)
{
    size_t at = 0;
    for (int i = 0; i <= block->repeat_count; i++) {
        struct repeat repeat = block->repeats[i];
        for (; at + 4 <= repeat.from; at += 4) {
#pragma GCC unroll 4
            for (int k = 0; k < 4; k++)
                hold_symbol(&writer, block, plane[at + k]);
            flush(&writer);
        }
        for (; at < repeat.from; at++)
            put_number(&writer, block, (struct number){plane[at]});
        if (i < block->repeat_count) {
            put_number(&writer, block, repeat.length);
            put_number(&writer, block, repeat.distance);
        }
        at = repeat.limit;
    }
    put_number(&writer, block, (struct number){END_OF_BLOCK});
    return writer;
}

static void plan_block(struct block *block, const uint8_t *plane, size_t size)
{
    memset(block->counts, 0, sizeof block->counts);
    block->repeat_count = 0;
    find_repeats(block, plane, size);
    size_t at = 0;
    for (int i = 0; i <= block->repeat_count; at = block->repeats[i++].limit)
        for (size_t from = block->repeats[i].from; at < from; at++)
            block->counts[plane[at]]++;
    /* A code needs two symbols at least. */
    block->counts[END_OF_BLOCK]++;
    block->counts[DISTANCES]++;
    block->counts[DISTANCES + 1]++;
    make_codes(block, 0, DISTANCES);
    make_codes(block, DISTANCES, SYMBOLS - DISTANCES);
}

void noise_deflate(struct planes planes, struct bytes *out)
{
    size_t room = planes.count * (2 * planes.size + HEADER_ROOM);
    struct bit_writer writer = {.at = bytes_extend(out, room)};
    put(&writer, 0x0178, 16);
    struct block block;
    for (size_t i = 0; i < planes.count; i++) {
        const uint8_t *plane = planes.bytes + i * planes.size;
        plan_block(&block, plane, planes.size);
        put_header(&writer, &block, i + 1 == planes.count);
        writer = put_plane(writer, &block, plane);
    }
    put(&writer, 0, -writer.count % 8);
    put(&writer, __builtin_bswap32(libdeflate_adler32(1, planes.bytes, planes.count * planes.size)),
        32);
    out->size = (size_t)(writer.at - out->data);
}
