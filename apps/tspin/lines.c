#include "apps/tspin/lines.h"

#include "base/file.h"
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

void lines_put(struct bytes *out, const json_t *object)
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

static bool take_line(struct lines *lines, const char *line, size_t size, bool is_last, int number,
                      struct error *error)
{
    size_t indent = strspn(line, " \t");
    if (indent >= size)
        return true;
    json_error_t fault = {0};
    bool is_fumen =
        line[indent] != '{' && (memchr(line, '@', size) || memmem(line, size, "%40", 3));
    json_t *object = is_fumen ? json_pack("{s:s%}", "fumen", line, size)
                              : json_loadb(line, size, JSON_REJECT_DUPLICATES, &fault);
    if (json_is_object(object)) {
        size_t count = json_array_size(lines->objects);
        lines->numbers = memory_extend(lines->numbers, count, sizeof *lines->numbers);
        lines->numbers[count] = number;
        return json_array_append_new(lines->objects, object) == 0;
    }
    json_decref(object);
    lines->torn_line = is_last && looks_torn(line, size, &fault) ? number : 0;
    return lines->torn_line ||
           error_set(error, "each line must hold one whole JSON object or fumen, in UTF-8%s%s",
                     *fault.text ? ": " : "", fault.text);
}

bool lines_read(const char *path, struct lines *out, struct error *error)
{
    struct bytes content = {0};
    *out = (struct lines){.objects = json_array()};
    bool done = file_read(strcmp(path, "-") == 0 ? "/dev/stdin" : path, &content, error);
    const char *text = bytes_text(&content);
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0) {
        error_set(error, "the file is in UTF-16; save it as UTF-8");
        done = error_locate(error, path, 0);
    }
    size_t at = text_mark_size(text);
    /* After a crash, blocks that never reached the disk read as zeros. */
    while (content.size > 0 && text[content.size - 1] == '\0')
        content.size--;
    out->whole_size = content.size;
    for (int number = 1; done && at < content.size; number++) {
        size_t end = at;
        while (end < content.size && text[end] != '\n' && text[end] != '\r')
            end++;
        done = take_line(out, text + at, end - at, end == content.size, number, error) ||
               error_locate(error, path, number);
        out->whole_size = out->torn_line ? at : content.size;
        at = end + (strncmp(text + end, "\r\n", 2) == 0 ? 2 : 1);
    }
    bytes_free(&content);
    if (!done)
        lines_free(out);
    return done;
}

bool lines_check_whole(const struct lines *lines, const char *path, struct error *error)
{
    if (!lines->torn_line)
        return true;
    error_set(error, "the file ends in the middle of this line");
    return error_locate(error, path, lines->torn_line);
}

bool lines_read_whole(const char *path, struct lines *out, struct error *error)
{
    if (!lines_read(path, out, error))
        return false;
    if (lines_check_whole(out, path, error)) {
        if (json_array_size(out->objects) > 0)
            return true;
        error_set(error, "the file is empty");
        error_locate(error, path, 0);
    }
    lines_free(out);
    return false;
}

void lines_free(struct lines *lines)
{
    json_decref(lines->objects);
    free(lines->numbers);
    *lines = (struct lines){0};
}
