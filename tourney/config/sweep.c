#include "tourney/config/sweep.h"

#include "tourney/config/file_glob.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

struct sweep_reader {
    struct sweep_request request;
    struct pool *pool;
    struct error *error;
};

static const struct param *find_param(const struct about *about, const char *name)
{
    for (int i = 0; i < about->param_count; i++)
        if (strcasecmp(about->params[i].name, name) == 0 &&
            !(about->params[i].flags & PARAM_INTERNAL))
            return &about->params[i];
    return NULL;
}

static bool refuse_unknown(const struct sweep_reader *reader, const struct node *node)
{
    const struct about *about = reader->request.about;
    struct suggestion suggestion = {.typed = node->name};
    const char *known = NULL;
    for (int i = 0; i < about->param_count; i++) {
        const char *name = about->params[i].name;
        if (about->params[i].flags & PARAM_INTERNAL)
            continue;
        suggestion_offer(&suggestion, name);
        known = pool_format(reader->pool, "%s %s", known ? known : "it takes:", name);
    }
    for (const char *const *name = reader->request.reserved; *name; name++)
        suggestion_offer(&suggestion, *name);
    node_refuse(node, reader->error, "%s has no parameter \"%s\"", about->name, node->name);
    return suggestion_append(&suggestion, known ? known : "it takes none", reader->error);
}

static bool check_value(const struct sweep_reader *reader, const struct param *param,
                        const char *text, const struct node *node)
{
    struct param_value value;
    if (!param || param_read(param, text, reader->pool, &value, reader->error))
        return true;
    error_prefix(reader->error, "%s: ", reader->request.about->name);
    return node_locate(node, reader->error);
}

/* An item of a list parameter: a value, or a pair such as ("Hash", 64), which gives "Hash=64". */
static const char *list_item_text(const struct sweep_reader *reader, const struct node *item)
{
    if (node_is_scalar(item))
        return item->text;
    if (item->kind == NODE_LIST && item->count == 2 && node_is_scalar(&item->items[0]) &&
        node_is_scalar(&item->items[1]))
        return pool_format(reader->pool, "%s=%s", item->items[0].text, item->items[1].text);
    node_refuse(item, reader->error, "an item of %s must be a value, or a pair like (\"Hash\", 64)",
                item->name);
    return NULL;
}

static bool read_list(const struct sweep_reader *reader, struct sweep_axis *axis)
{
    int count = node_length(axis->node);
    const char **items = pool_alloc(reader->pool, (size_t)count + 1, sizeof *items);
    for (int i = 0; i < count; i++) {
        items[i] = list_item_text(reader, node_item(axis->node, i));
        if (!items[i])
            return false;
    }
    axis->fixed = text_list_text((struct text_list){count, items}, reader->pool);
    return true;
}

/* Such as [0,7], [0,5,0,7] or [1,5, 2,5], and not [1,2] or [0,1,2,3]. A parameter that is not
 * known to take decimals, such as a placeholder, may well sweep [0,1]. */
static bool looks_like_decimal_commas(const struct node *array, bool takes_decimals)
{
    const struct node *items = array->items;
    bool suspect = takes_decimals && array->count == 2 && strcmp(items[0].text, "0") == 0;
    for (int i = 0; i < array->count; i += 2) {
        if (i + 1 == array->count || !items[i + 1].tight)
            return false;
        suspect |= i > 0 && (!items[i].tight || strcmp(items[i].text, items[i - 2].text) == 0);
    }
    return suspect;
}

static bool read_array(const struct sweep_reader *reader, const struct param *param,
                       struct sweep_axis *axis)
{
    const struct node *array = axis->node;
    axis->count = array->count;
    if (array->count == 0)
        return node_refuse(array, reader->error, "%s sweeps nothing; give it a value", array->name);
    for (const struct node *item = array->items; item < array->items + array->count; item++)
        if (!node_is_scalar(item))
            return node_expected(item, "a value, an array of values or a range", reader->error);
    if ((!param || param->type == PARAM_TYPE_REAL) && looks_like_decimal_commas(array, param))
        return node_refuse(array, reader->error,
                           "%s seems to have decimal commas; write %s.%s for one number, or "
                           "\"%s, %s\", with the space, for two",
                           array->name, array->items[0].text, array->items[1].text,
                           array->items[0].text, array->items[1].text);
    for (const struct node *item = array->items; item < array->items + array->count; item++)
        if (!check_value(reader, param, item->text, item))
            return false;
    return true;
}

static bool read_range(const struct sweep_reader *reader, const struct param *param,
                       struct sweep_axis *axis)
{
    if (!range_read(&axis->range, axis->node, reader->error))
        return false;
    axis->range.whole = param && (param->type == PARAM_TYPE_INT || param->type == PARAM_TYPE_COUNT);
    axis->count = axis->range.count;
    return true;
}

static bool read_axis(const struct sweep_reader *reader, struct sweep_axis *axis)
{
    const struct node *node = axis->node;
    const struct param *param = find_param(reader->request.about, node->name);
    if (!param && !reader->request.about->declare && !agent_clock_is_key(node->name))
        return refuse_unknown(reader, node);
    if (node->kind == NODE_GROUP && node_member(node, "glob")) {
        axis->node = node =
            file_glob_expand(node, reader->request.folder, reader->pool, reader->error);
        if (!node)
            return false;
    }
    if (param && param->type == PARAM_TYPE_LIST && node->kind != NODE_TEXT)
        return read_list(reader, axis);
    if (node->kind == NODE_LIST)
        return read_array(reader, param, axis);
    if (node->kind == NODE_GROUP)
        return read_range(reader, param, axis);
    axis->fixed = node->text;
    return check_value(reader, param, node->text, node);
}

static struct sweep_axis *find_swept(struct sweep *sweep, const struct node *item,
                                     struct error *error)
{
    struct suggestion suggestion = {.typed = ""};
    if (!node_text(item, &suggestion.typed, error))
        return NULL;
    for (struct sweep_axis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++) {
        if (axis->fixed)
            continue;
        if (strcasecmp(axis->node->name, item->text) == 0)
            return axis;
        suggestion_offer(&suggestion, axis->node->name);
    }
    node_refuse(item, error, "together names \"%s\", which this entry does not sweep", item->text);
    suggestion_append(&suggestion, "give it an array or a range", error);
    return NULL;
}

static bool tie_axes(struct sweep *sweep, const struct node *names, struct error *error)
{
    const struct sweep_axis *first = NULL;
    for (int i = 0; i < node_length(names); i++) {
        const struct sweep_axis *axis = find_swept(sweep, node_item(names, i), error);
        if (!axis)
            return false;
        first = first ? first : axis;
        if (axis->count != first->count)
            return node_refuse(names, error,
                               "%s has %" PRId64 " values and %s has %" PRId64
                               ", so they cannot be swept together",
                               first->node->name, first->count, axis->node->name, axis->count);
        int kept = axis->leader < first->leader ? axis->leader : first->leader;
        int dropped = axis->leader + first->leader - kept;
        for (int a = 0; a < sweep->axis_count; a++)
            if (sweep->axes[a].leader == dropped)
                sweep->axes[a].leader = kept;
    }
    return true;
}

/* One list of names, or a list of such lists. */
static bool read_together(struct sweep *sweep, const struct node *node, struct error *error)
{
    if (node->count == 0 || node->items[0].kind != NODE_LIST)
        return tie_axes(sweep, node, error);
    for (int i = 0; i < node->count; i++)
        if (!tie_axes(sweep, &node->items[i], error))
            return false;
    return true;
}

static bool is_reserved(const char *const *reserved, const char *name)
{
    while (*reserved && strcasecmp(*reserved, name) != 0)
        reserved++;
    return *reserved != NULL;
}

bool sweep_read(struct sweep *sweep, struct pool *pool, const struct node *group,
                struct sweep_request request, struct error *error)
{
    struct sweep_reader reader = {request, pool, error};
    *sweep = (struct sweep){.axes = pool_alloc(pool, (size_t)group->count, sizeof *sweep->axes),
                            .size = 1};
    for (int i = 0; i < group->count; i++) {
        if (is_reserved(request.reserved, group->items[i].name))
            continue;
        struct sweep_axis *axis = &sweep->axes[sweep->axis_count];
        *axis = (struct sweep_axis){
            .node = &group->items[i], .count = 1, .leader = sweep->axis_count++};
        if (!read_axis(&reader, axis))
            return false;
    }
    const struct node *together = node_member(group, "together");
    if (together && !read_together(sweep, together, error))
        return false;
    for (int i = 0; i < sweep->axis_count; i++)
        if (sweep->axes[i].leader == i)
            sweep->size *= (double)sweep->axes[i].count;
    return true;
}

static int64_t position_on(const struct sweep *sweep, const struct sweep_axis *axis,
                           int64_t combination)
{
    for (int i = sweep->axis_count - 1; i > axis->leader; i--)
        if (sweep->axes[i].leader == i)
            combination /= sweep->axes[i].count;
    return combination % axis->count;
}

bool sweep_apply(const struct sweep *sweep, int64_t combination, struct spec *spec,
                 struct error *error)
{
    for (const struct sweep_axis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count;
         axis++) {
        char digits[NUMBER_TEXT_SIZE];
        const char *value = axis->fixed;
        if (!value) {
            int64_t position = position_on(sweep, axis, combination);
            value = axis->node->kind == NODE_LIST ? axis->node->items[position].text
                                                  : range_text(&axis->range, position, digits);
        }
        if (!spec_set(spec, axis->node->name, value, error))
            return node_locate(axis->node, error);
    }
    return true;
}
