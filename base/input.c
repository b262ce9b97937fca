#include "base/input.h"

#include "base/file.h"
#include "base/input_path.h"

#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHA256_SIZE = 32 };

struct held_input {
    struct input input;
    const char *path;
};

const char *input_path(const struct input *input)
{
    return ((const struct held_input *)input)->path;
}

static void write_digest(const unsigned char digest[SHA256_SIZE], char out[SHA256_TEXT_SIZE])
{
    for (size_t i = 0; i < SHA256_SIZE; i++)
        snprintf(out + 2 * i, 3, "%02x", digest[i]);
}

void sha256_of_bytes(const void *bytes, size_t size, char out[SHA256_TEXT_SIZE])
{
    unsigned char digest[SHA256_SIZE] = {0};
    EVP_Digest(bytes, size, digest, NULL, EVP_sha256(), NULL);
    write_digest(digest, out);
}

bool sha256_of_file(const char *path, char out[SHA256_TEXT_SIZE], struct error *error)
{
    if (!file_check_plain(path, error))
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_DigestInit(context, EVP_sha256());
    unsigned char block[1 << 16];
    for (size_t got; (got = fread(block, 1, sizeof block, file)) > 0;)
        EVP_DigestUpdate(context, block, got);
    bool done = !ferror(file) || error_set(error, "cannot read %s: %s", path, strerror(errno));
    EVP_DigestFinal(context, block, NULL);
    EVP_MD_CTX_free(context);
    fclose(file);
    write_digest(block, out);
    return done;
}

const struct input *inputs_find(const struct inputs *inputs, const char *sha256)
{
    for (int i = 0; i < inputs->count; i++)
        if (strcmp(inputs->items[i]->sha256, sha256) == 0)
            return inputs->items[i];
    return NULL;
}

static struct held_input *find_or_add(struct inputs *inputs, const char *name, const void *content,
                                      size_t size)
{
    struct input fresh = {.size = size};
    sha256_of_bytes(content, size, fresh.sha256);
    const struct input *known = inputs_find(inputs, fresh.sha256);
    if (known)
        return (struct held_input *)known;
    fresh.name = pool_text(&inputs->pool, name);
    fresh.content = pool_span(&inputs->pool, size ? content : "", size);
    struct held_input *held = pool_alloc(&inputs->pool, 1, sizeof *held);
    held->input = fresh;
    inputs->items = memory_extend(inputs->items, inputs->count, sizeof *inputs->items);
    inputs->items[inputs->count++] = &held->input;
    return held;
}

const struct input *inputs_add(struct inputs *inputs, const char *name, const void *content,
                               size_t size)
{
    return &find_or_add(inputs, name, content, size)->input;
}

const struct input *inputs_load(struct inputs *inputs, const char *folder, const char *name,
                                struct error *error)
{
    char *path = path_join(folder, name);
    struct bytes content = {0};
    struct held_input *held = NULL;
    if (file_read(path, &content, error))
        held = find_or_add(inputs, name, content.data, content.size);
    if (held && !held->path) {
        char *absolute = path_absolute(path);
        held->path = pool_text(&inputs->pool, absolute);
        free(absolute);
    }
    bytes_free(&content);
    free(path);
    return held ? &held->input : NULL;
}

void inputs_free(struct inputs *inputs)
{
    free(inputs->items);
    pool_free(&inputs->pool);
    *inputs = (struct inputs){0};
}
