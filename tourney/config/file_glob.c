#include "tourney/config/file_glob.h"

#include "base/bytes.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

static int compare_paths(const void *first, const void *second)
{
    return strverscmp(((const struct node *)first)->text, ((const struct node *)second)->text);
}

const struct node *file_glob_expand(const struct node *group, const char *folder, struct pool *pool,
                                    struct error *error)
{
    static const char *const names[] = {"glob", NULL};
    const char *pattern = "";
    if (!node_check_group(group, names, error) ||
        !node_text(node_member(group, "glob"), &pattern, error))
        return NULL;
    const char *prefix = folder && *pattern != '/' ? pool_format(pool, "%s/", folder) : "";
    struct bytes whole = {0};
    for (const char *at = prefix; *at; at++)
        bytes_printf(&whole, "%s%c", strchr("\\*?[", *at) ? "\\" : "", *at);
    bytes_printf(&whole, "%s", pattern);
    glob_t found = {0};
    glob(bytes_text(&whole), GLOB_NOSORT, NULL, &found);
    bytes_free(&whole);
    int count = (int)found.gl_pathc;
    struct node *list = pool_alloc(pool, (size_t)count + 1, sizeof *list);
    *list = (struct node){.kind = NODE_LIST,
                          .name = group->name,
                          .items = list + 1,
                          .count = count,
                          .file = group->file,
                          .line = group->line};
    for (int i = 0; i < count; i++)
        list[i + 1] = (struct node){.kind = NODE_TEXT,
                                    .name = group->name,
                                    .text = pool_text(pool, found.gl_pathv[i] + strlen(prefix)),
                                    .file = group->file,
                                    .line = group->line};
    globfree(&found);
    qsort(list + 1, (size_t)count, sizeof *list, compare_paths);
    if (count == 0)
        node_refuse(group, error, "no file matches \"%s\", beside the config", pattern);
    return count ? list : NULL;
}
