/* Numbers and names that depend on parameters: states=$colours, name=b(1..$width,1..$height). */
#include "engines/rules/parse/reader.h"

#include <string.h>

struct range {
    int32_t low, high;
};

static bool fold(struct rule_reader *reader, const struct rule_node *node, int32_t *out)
{
    *out = node->number;
    if (node->kind == NODE_INTEGER)
        return true;
    if (node->kind == NODE_VARIABLE)
        return reader_fail(reader, node->place, "$%s is not declared in [PARAMETERS]", node->word);
    if (!node_is_arithmetic(node->kind))
        return reader_fail(reader, node->place,
                           "only whole numbers, parameters and arithmetic may stand here");
    int32_t operands[2] = {0, 0};
    for (int i = 0; i < node->count; i++)
        if (!fold(reader, node->children[i], &operands[i]))
            return false;
    return node_calculate(node->kind, operands[0], operands[1], out) ||
           reader_fail(reader, node->place, "division by zero");
}

bool reader_constant(struct rule_reader *reader, const struct rule_entry *entry, int32_t *out)
{
    if (!entry)
        return true;
    const struct rule_node *node = reader_parse(reader, entry);
    return node && fold(reader, node, out);
}

static bool read_range(struct rule_reader *reader, struct rule_entry index, struct range *out)
{
    const char *end = strchr(index.value, '\0');
    const char *dots = strstr(index.value, "..");
    struct rule_entry low = reader_slice(reader, &index, index.value, dots ? dots : end);
    if (!reader_constant(reader, &low, &out->low))
        return false;
    out->high = out->low;
    struct rule_entry high = reader_slice(reader, &index, dots ? dots + 2 : end, end);
    return reader_constant(reader, dots ? &high : NULL, &out->high);
}

/* Returns the number of indices, or 0 on failure. */
static int read_ranges(struct rule_reader *reader, const struct rule_entry *entry,
                       struct range *ranges)
{
    const char *start = strchr(entry->value, '(') + 1;
    int count = 0;
    int depth = 0;
    for (const char *at = start; *at && count < MODEL_MAX_INDICES; at++) {
        depth += (*at == '(') - (*at == ')');
        if (depth > 0 || (depth == 0 && *at != ','))
            continue;
        if (!read_range(reader, reader_slice(reader, entry, start, at), &ranges[count++]))
            return 0;
        if (depth < 0 && !at[1])
            return count;
        start = at + 1;
    }
    return reader_fail(reader, entry->place,
                       "a name with ranges is written as in b(1..8,1..8), with at most %d indices",
                       MODEL_MAX_INDICES);
}

/* The first index runs fastest, so that b(1..8,1..8) goes along the rows. */
static const char *name_at(struct rule_reader *reader, const char *base, const struct range *ranges,
                           int count, int position)
{
    char indices[MODEL_MAX_INDICES * 12 + 1] = "";
    for (int i = 0, used = 0; i < count; i++) {
        int size = ranges[i].high - ranges[i].low + 1;
        used += snprintf(indices + used, sizeof indices - used, "%s%d", i ? "," : "",
                         ranges[i].low + position % size);
        position /= size;
    }
    return pool_format(reader->pool, "%s(%s)", base, indices);
}

bool reader_expand(struct rule_reader *reader, const struct rule_entry *entry,
                   struct name_list *out)
{
    const char *bracket = strchrnul(entry->value, '(');
    if (!strstr(bracket, "..") && !strchr(bracket, '$')) {
        *out = (struct name_list){pool_alloc(reader->pool, 1, sizeof(char *)), 1};
        out->names[0] = entry->value;
        return true;
    }
    struct range ranges[MODEL_MAX_INDICES] = {0};
    int count = read_ranges(reader, entry, ranges);
    int64_t total = 1;
    for (int i = 0; i < count; i++) {
        int64_t size = (int64_t)ranges[i].high - ranges[i].low + 1;
        total *= size > 0 ? size : 0;
        if (total > MODEL_MAX_LOCATIONS)
            return reader_fail(reader, entry->place, "these ranges give more than %d names",
                               MODEL_MAX_LOCATIONS);
    }
    const char *base = pool_span(reader->pool, entry->value, bracket - entry->value);
    *out = (struct name_list){pool_alloc(reader->pool, total, sizeof(char *)), (int)total};
    for (int i = 0; i < total; i++)
        out->names[i] = name_at(reader, base, ranges, count, i);
    return count > 0;
}
