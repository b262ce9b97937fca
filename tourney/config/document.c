#include "tourney/config/document.h"

#include "base/file.h"
#include "base/text.h"
#include "tourney/config/scan.h"

#include <libconfig.h>
#include <string.h>

static bool ends_line(const char *at)
{
    return at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
}

static int line_at(const char *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset; i++)
        line += ends_line(text + i);
    return line;
}

static bool check_encoding(const char *path, const char *text, size_t size, struct error *error)
{
    size_t length = strlen(text);
    size_t valid = text_valid_prefix(text, length);
    if (valid == size)
        return true;
    if (strncmp(text, "\x89HDF", 4) == 0)
        error_set(error, "this is an HDF5 file, not a config");
    else if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        error_set(error, "this file is in UTF-16; save it as UTF-8");
    else if (valid == length)
        error_set(error, "this line holds a NUL byte; save the file as plain text in UTF-8");
    else
        error_set(error, "this line is not valid UTF-8; save the file in that encoding");
    return error_locate(error, path, line_at(text, valid));
}

static const char *with_plain_line_ends(struct pool *pool, const char *text)
{
    char *plain = pool_text(pool, text);
    char *out = plain;
    for (; *text; text++)
        if (*text != '\r' || text[1] != '\n')
            *out++ = *text == '\r' ? '\n' : *text;
    *out = '\0';
    return plain;
}

/* Walks libconfig's tree and the scanned values in step. */
struct walk {
    struct pool *pool;
    const struct node *next;
};

static void copy_setting(struct walk *walk, const config_setting_t *setting, struct node *node)
{
    if (node->kind == NODE_TEXT)
        node->text = pool_text(walk->pool, config_setting_get_string(setting));
    if (node->kind == NODE_BOOL)
        node->text = config_setting_get_bool(setting) ? "true" : "false";
    node->count = config_setting_length(setting);
    struct node *items = pool_alloc(walk->pool, (size_t)node->count, sizeof *items);
    node->items = items;
    for (int i = 0; i < node->count; i++) {
        const config_setting_t *item = config_setting_get_elem(setting, (unsigned)i);
        items[i] = *walk->next++;
        items[i].file = node->file;
        items[i].name = node->kind == NODE_GROUP ? pool_text(walk->pool, config_setting_name(item))
                                                 : node->name;
        copy_setting(walk, item, &items[i]);
    }
}

static bool parse(struct node *root, struct pool *pool, struct scan *scan, struct error *error)
{
    config_t parsed;
    config_init(&parsed);
    bool done = config_read_string(&parsed, bytes_text(&scan->plain));
    if (done) {
        copy_setting(&(struct walk){pool, scan->values}, config_root_setting(&parsed), root);
    } else {
        error_set(error, "%s", config_error_text(&parsed));
        error_locate(error, root->file, config_error_line(&parsed));
    }
    config_destroy(&parsed);
    return done;
}

static bool read_text(struct document *document, struct pool *pool, const char *path,
                      struct error *error)
{
    struct bytes content = {0};
    bool done = file_read(path, &content, error);
    if (done) {
        const char *text = bytes_text(&content);
        done = check_encoding(path, text, content.size, error);
        document->text = pool_text(pool, text + text_mark_size(text));
    }
    bytes_free(&content);
    return done;
}

bool document_read(struct document *document, struct pool *pool, const char *path,
                   struct error *error)
{
    *document = (struct document){
        .root = {.kind = NODE_GROUP, .name = "a config", .file = pool_text(pool, path), .line = 1}};
    if (!read_text(document, pool, path, error))
        return false;
    struct scan scan;
    bool done = scan_config(&scan, pool, path, with_plain_line_ends(pool, document->text), error) &&
                parse(&document->root, pool, &scan, error);
    scan_free(&scan);
    return done;
}
