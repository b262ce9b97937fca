/* Files that games are made from (rules, word lists, openings), held by content. The master reads
 * them once; workers and results files get the bytes. */
#ifndef MARATHON_BASE_INPUT_H
#define MARATHON_BASE_INPUT_H

#include "base/memory.h"

enum { SHA256_TEXT_SIZE = 65 };

struct input {
    const char *name; /* as the user wrote it, for messages */
    char sha256[SHA256_TEXT_SIZE];
    const char *content; /* followed by a terminator */
    size_t size;
};

/* A zeroed one is empty. An input stays in place until inputs_free. */
struct inputs {
    const struct input **items;
    int count;
    struct pool pool;
};

/* Content that is held already is not added again, and keeps its first name. */
const struct input *inputs_add(struct inputs *inputs, const char *name, const void *content,
                               size_t size);

/* Reads `name`, relative to `folder` unless that is NULL. NULL on failure. */
const struct input *inputs_load(struct inputs *inputs, const char *folder, const char *name,
                                struct error *error);

const struct input *inputs_find(const struct inputs *inputs, const char *sha256);
void inputs_free(struct inputs *inputs);

void sha256_of_bytes(const void *bytes, size_t size, char out[SHA256_TEXT_SIZE]);
bool sha256_of_file(const char *path, char out[SHA256_TEXT_SIZE], struct error *error);

#endif
