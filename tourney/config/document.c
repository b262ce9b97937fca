#include "tourney/config/document.h"

#include "base/lines.h"
#include "tourney/config/scan.h"

#include <libconfig.h>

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

bool document_read(struct document *document, struct pool *pool, const char *path,
                   struct error *error)
{
    *document = (struct document){
        .root = {.kind = NODE_GROUP, .name = "a config", .file = pool_text(pool, path), .line = 1}};
    struct lines lines;
    bool done = lines_from_file(&lines, path, (struct text_kind){0}, error);
    document->text = pool_text(pool, bytes_text(&lines.text));
    /* The scan knows no-break spaces, and leaves those within strings as they are. */
    struct bytes plain = {0};
    for (const char *line; done && (line = lines_next_exact(&lines));)
        bytes_printf(&plain, "%s%s", lines.number > 1 ? "\n" : "", line);
    struct scan scan = {0};
    done = done && scan_config(&scan, pool, path, bytes_text(&plain), error) &&
           parse(&document->root, pool, &scan, error);
    lines_free(&lines);
    bytes_free(&plain);
    scan_free(&scan);
    return done;
}
