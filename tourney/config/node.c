#include "tourney/config/node.h"

#include "base/bytes.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

const struct node *node_member(const struct node *group, const char *name)
{
    for (int i = 0; group->kind == NODE_GROUP && i < group->count; i++)
        if (strcasecmp(group->items[i].name, name) == 0)
            return &group->items[i];
    return NULL;
}

bool node_locate(const struct node *node, struct error *error)
{
    if (node)
        error_locate(error, node->file, node->line);
    return false;
}

bool node_refuse(const struct node *node, struct error *error, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(error, "%s", message);
    return node_locate(node, error);
}

bool node_expected(const struct node *node, const char *expected, struct error *error)
{
    if (!node_is_scalar(node))
        return node_refuse(node, error, "%s must be %s, not a %s", node->name, expected,
                           node->kind == NODE_LIST ? "list" : "group");
    const char *quote = node->kind == NODE_TEXT ? "\"" : "";
    return node_refuse(node, error, "%s must be %s, not %s%s%s", node->name, expected, quote,
                       node->text, quote);
}

void node_notice(const struct node *node, FILE *notices, const char *format, ...)
{
    if (!notices)
        return;
    if (node)
        fprintf(notices, "%s:%d: notice: ", node->file, node->line);
    else
        fputs("marathon: notice: ", notices);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(notices, format, arguments);
    va_end(arguments);
    fputc('\n', notices);
}

static int find_name(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

/* Appends the name that is nearest to `typed`, or else all of them. */
static bool suggest_name(const char *const *names, const char *typed, struct error *error)
{
    struct suggestion suggestion = {.typed = typed};
    struct bytes all = {0};
    for (int i = 0; names[i]; i++) {
        suggestion_offer(&suggestion, names[i]);
        bytes_printf(&all, "%s%s", i ? ", " : "choose from ", names[i]);
    }
    suggestion_append(&suggestion, bytes_text(&all), error);
    bytes_free(&all);
    return false;
}

bool node_check_group(const struct node *node, const char *const *names, struct error *error)
{
    if (node->kind != NODE_GROUP) {
        node_expected(node, "a group", error);
        return error_append(error, "; write { %s = ...; }", names[0]);
    }
    for (int i = 0; i < node->count; i++) {
        const struct node *member = &node->items[i];
        if (find_name(names, member->name) < 0) {
            node_refuse(member, error, "%s has no setting \"%s\"", node->name, member->name);
            return suggest_name(names, member->name, error);
        }
    }
    return true;
}

bool node_integer(const struct node *node, int64_t min, int64_t max, int64_t *out,
                  struct error *error)
{
    if (!node ||
        (node_is_scalar(node) && text_to_integer(node->text, out) && *out >= min && *out <= max))
        return true;
    char expected[96];
    snprintf(expected, sizeof expected, "a whole number from %" PRId64 " to %" PRId64, min, max);
    return node_expected(node, expected, error);
}

bool node_int(const struct node *node, int min, int max, int *out, struct error *error)
{
    int64_t wide = *out;
    if (!node_integer(node, min, max, &wide, error))
        return false;
    *out = (int)wide;
    return true;
}

bool node_real(const struct node *node, double min, double max, double *out, struct error *error)
{
    if (!node ||
        (node_is_scalar(node) && text_to_real(node->text, out) && *out >= min && *out <= max))
        return true;
    char expected[96] = "a number";
    if (isfinite(max))
        snprintf(expected, sizeof expected, "a number from %g to %g", min, max);
    return node_expected(node, expected, error);
}

bool node_bool(const struct node *node, bool *out, struct error *error)
{
    if (!node)
        return true;
    if (node->kind != NODE_BOOL)
        return node_expected(node, "true or false", error);
    *out = strcmp(node->text, "true") == 0;
    return true;
}

bool node_text(const struct node *node, const char **out, struct error *error)
{
    if (!node)
        return true;
    if (node->kind != NODE_TEXT)
        return node_expected(node, "text in double quotes", error);
    if (!node->text[strspn(node->text, " ")])
        return node_refuse(node, error, "%s is empty", node->name);
    *out = node->text;
    return true;
}

bool node_choice(const struct node *node, const char *const *choices, int *out, struct error *error)
{
    const char *text = "";
    if (!node)
        return true;
    if (!node_text(node, &text, error))
        return false;
    *out = find_name(choices, text);
    if (*out >= 0)
        return true;
    node_refuse(node, error, "%s cannot be \"%s\"", node->name, text);
    return suggest_name(choices, text, error);
}
