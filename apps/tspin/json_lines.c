#include "apps/tspin/json_lines.h"

#include "base/lines.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

bool member_is(const json_t *object, const char *key, const char *wanted)
{
    const char *text = member_text(object, key);
    return text && strcmp(text, wanted) == 0;
}

static int put_dumped(const char *text, size_t size, void *out)
{
    bytes_put(out, text, size);
    return 0;
}

void json_lines_put(struct bytes *out, const json_t *object)
{
    json_dump_callback(object, put_dumped, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    bytes_put(out, "\n", 1);
}

/* Whether the line is the start of an object, so that all it lacks is its end. */
static bool looks_torn(const char *line, size_t size, const json_error_t *fault)
{
    /* Jansson reports the end of the token at which it stopped, and the cut may split a character.
     */
    size_t valid = text_valid_prefix(line, size);
    return line[0] == '{' && (size_t)fault->position >= valid && valid + 4 > size;
}

static bool take_line(struct json_lines *lines, char *line, bool is_last, int number,
                      struct error *error)
{
    /* As it is first, since a no-break space within a string must stay. */
    json_error_t fault = {0};
    json_t *object = json_loads(line, JSON_REJECT_DUPLICATES, &fault);
    if (!object) {
        line = line_tidy(line);
        char first = line[strspn(line, " \t")];
        if (!first)
            return true;
        fault = (json_error_t){0};
        object = first != '{' && (strchr(line, '@') || strstr(line, "%40"))
                     ? json_pack("{s:s}", "fumen", line)
                     : json_loads(line, JSON_REJECT_DUPLICATES, &fault);
    }
    if (json_is_object(object)) {
        size_t count = json_array_size(lines->objects);
        lines->numbers = memory_extend(lines->numbers, count, sizeof *lines->numbers);
        lines->numbers[count] = number;
        return json_array_append_new(lines->objects, object) == 0;
    }
    json_decref(object);
    lines->torn_line = is_last && looks_torn(line, strlen(line), &fault) ? number : 0;
    return lines->torn_line ||
           error_set(error, "each line must hold one whole JSON object or fumen, in UTF-8%s%s",
                     *fault.text ? ": " : "", fault.text);
}

bool json_lines_read(const char *path, struct json_lines *out, struct error *error)
{
    struct lines file;
    struct text_kind kind = {.unchecked = true, .may_be_cut = true};
    bool done = lines_from_file(&file, strcmp(path, "-") == 0 ? "/dev/stdin" : path, kind, error);
    *out = (struct json_lines){.objects = json_array(), .encoding = file.encoding};
    bool ends_open = file.text.size > 0 && !strchr("\r\n", file.text.data[file.text.size - 1]);
    for (char *line; done && (line = lines_next_exact(&file));) {
        bool is_last = ends_open && file.next == file.text.size;
        done = take_line(out, line, is_last, file.number, error) ||
               error_locate(error, path, file.number);
        if (!out->torn_line)
            out->whole_size = file.mark_size + file.next;
    }
    lines_free(&file);
    if (!done)
        json_lines_free(out);
    return done;
}

bool json_lines_check_whole(const struct json_lines *lines, const char *path, struct error *error)
{
    if (!lines->torn_line)
        return true;
    error_set(error, "the file ends in the middle of this line");
    return error_locate(error, path, lines->torn_line);
}

bool json_lines_read_whole(const char *path, struct json_lines *out, struct error *error)
{
    if (!json_lines_read(path, out, error))
        return false;
    if (json_lines_check_whole(out, path, error)) {
        if (json_array_size(out->objects) > 0)
            return true;
        error_set(error, "the file is empty");
        error_locate(error, path, 0);
    }
    json_lines_free(out);
    return false;
}

void json_lines_free(struct json_lines *lines)
{
    json_decref(lines->objects);
    free(lines->numbers);
    *lines = (struct json_lines){0};
}
