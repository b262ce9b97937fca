/* Random numbers (xoshiro256++) and hashes. Stored results depend on every bit of them. */
#ifndef MARATHON_BASE_RNG_H
#define MARATHON_BASE_RNG_H

#include <stddef.h>
#include <stdint.h>

#define HASH_GOLDEN 0x9e3779b97f4a7c15U

/* The finaliser of SplitMix64: a bijection that spreads every bit. */
static inline uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* Folds `value` into `hash`. Also gives the seed of stream number `value` under a seed. */
static inline uint64_t hash_join(uint64_t hash, uint64_t value)
{
    return hash_mix(hash + HASH_GOLDEN * (value + 1));
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_text(uint64_t hash, const char *text);

struct rng {
    uint64_t words[4];
};

static inline struct rng rng_seeded(uint64_t seed)
{
    return (struct rng){
        {hash_join(seed, 0), hash_join(seed, 1), hash_join(seed, 2), hash_join(seed, 3)}};
}

static inline uint64_t rng_next(struct rng *rng)
{
    uint64_t *s = rng->words;
    uint64_t sum = s[0] + s[3];
    uint64_t result = (sum << 23 | sum >> 41) + s[0];
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return result;
}

/* From 0 to bound - 1, from one draw. The bias is below bound / 2^64. */
static inline uint32_t rng_below(struct rng *rng, uint32_t bound)
{
    return (uint32_t)(((unsigned __int128)rng_next(rng) * bound) >> 64);
}

/* In [0, 1). */
static inline double rng_unit(struct rng *rng)
{
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

#endif
