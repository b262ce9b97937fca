/* Files with one JSON object to a line. */
#ifndef MARATHON_APPS_TSPIN_JSON_LINES_H
#define MARATHON_APPS_TSPIN_JSON_LINES_H

#include "base/bytes.h"

#include <jansson.h>

/* NULL unless the member is there and is a string. */
static inline const char *member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

bool member_is(const json_t *object, const char *key, const char *wanted);

/* Appends the object and a newline. */
void json_lines_put(struct bytes *out, const json_t *object);

struct json_lines {
    json_t *objects;      /* an array */
    const char *encoding; /* of the file, or NULL for UTF-8 */
    int *numbers;         /* the line of each */
    size_t whole_size;    /* of the file without a last line that a crash cut short */
    int torn_line;        /* its number, or 0 */
};

/* Reads a file, or standard input for "-". A line that holds a bare fumen becomes {"fumen": ...}.
 * Blank lines are skipped, and so is a torn last line. */
bool json_lines_read(const char *path, struct json_lines *out, struct error *error);

/* The same, for a file that is written in one go: a torn last line is an error, and so is having
 * no line at all. */
bool json_lines_read_whole(const char *path, struct json_lines *out, struct error *error);

/* That error, for lines that were read from `path`. */
bool json_lines_check_whole(const struct json_lines *lines, const char *path, struct error *error);

void json_lines_free(struct json_lines *lines);

#endif
