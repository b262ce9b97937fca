#include "base/lines.h"

#include "base/file.h"
#include "base/text.h"

#include <iconv.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

enum { MOST_UTF8_PER_BYTE = 4, DOS_END_MARK = 0x1a };

/* What the first bytes of a file say. */
static const struct signature {
    const char *start;
    size_t size;
    const char *encoding, *refusal;
} signatures[] = {
    {UTF8_MARK, 3},
    {"\xff\xfe\0\0", 4, "UTF-32LE"},
    {"\0\0\xfe\xff", 4, "UTF-32BE"},
    {"\xff\xfe", 2, "UTF-16LE"},
    {"\xfe\xff", 2, "UTF-16BE"},
    {"\x89HDF", 4, .refusal = "an HDF5 file, not text"},
    {"PK\3\4", 4, .refusal = "a workbook or an archive; save it as plain text, or a table as CSV"},
    {"\xd0\xcf\x11\xe0", 4, .refusal = "a workbook; save it as plain text, or a table as CSV"},
    {"", 0},
};

static const struct signature *signature_of(const void *content, size_t size)
{
    const struct signature *found = signatures;
    while (found->size > size || (found->size && memcmp(content, found->start, found->size) != 0))
        found++;
    return found;
}

/* Fills the text as far as the content is in the encoding, or in UTF-8 for NULL. */
static bool decode(struct lines *lines, const char *content, size_t size, struct text_kind kind,
                   struct error *error)
{
    bool whole = true;
    if (lines->encoding) {
        iconv_t converter = iconv_open("UTF-8", lines->encoding);
        if ((intptr_t)converter == -1)
            return error_set(error, "this machine knows no encoding \"%s\" (see iconv --list)",
                             lines->encoding);
        size_t room = MOST_UTF8_PER_BYTE * size;
        char *from = (char *)content;
        char *to = (char *)bytes_extend(&lines->text, room);
        whole = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
        iconv(converter, NULL, NULL, &to, &room); /* some hold their last letter back */
        iconv_close(converter);
        lines->text.size -= room;
    } else {
        bytes_put(&lines->text, content, kind.unchecked ? size : text_valid_prefix(content, size));
        whole = lines->text.size == size;
    }
    struct bytes *text = &lines->text;
    while (kind.may_be_cut && text->size > 0 && text->data[text->size - 1] == '\0')
        text->size--;
    if (text->size > 0 && text->data[text->size - 1] == DOS_END_MARK)
        text->size--;
    if (strlen(bytes_text(text)) < text->size)
        error_set(error, "this is not plain text: the line holds a NUL byte");
    else if (whole)
        return true;
    else
        error_set(error, "this line is not %s", lines->encoding ? lines->encoding : "UTF-8");
    lines->number = 1;
    for (const char *at = bytes_text(text); *at; at++)
        lines->number += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    return false;
}

/* If this fails too, the fault to report is that of the reading which got further. */
static bool decode_again(struct lines *lines, const char *content, size_t size,
                         struct text_kind kind, struct error *error)
{
    struct error first = *error;
    int first_line = lines->number;
    lines->encoding = kind.named ? kind.named : kind.second;
    lines->text.size = 0;
    lines->number = 0;
    if (decode(lines, content, size, kind, error))
        return true;
    if (!kind.named && lines->number <= first_line) {
        *error = first;
        lines->number = first_line;
    }
    return false;
}

bool lines_from_bytes(struct lines *lines, const char *name, const void *content, size_t size,
                      struct text_kind kind, struct error *error)
{
    const struct signature *signature = signature_of(content, size);
    *lines = (struct lines){.encoding = signature->encoding, .mark_size = signature->size};
    if (signature->refusal) {
        error_set(error, "this is %s", signature->refusal);
        return error_locate(error, name, 1);
    }
    const char *body = size ? (const char *)content + signature->size : "";
    size -= signature->size;
    bool has_second = kind.second && !signature->encoding;
    if (!decode(lines, body, size, kind, error) &&
        !(has_second && decode_again(lines, body, size, kind, error))) {
        error_append(error, "; save the file as UTF-8");
        if (has_second)
            error_append(error, ", or name its encoding with %s", kind.option);
        lines->next = lines->text.size;
        return error_locate(error, name, lines->number);
    }
    if (has_second && lines->encoding && !kind.named && kind.notices)
        fprintf(kind.notices,
                "%s: this is not UTF-8, so it is read as %s; name its encoding with %s\n", name,
                kind.second, kind.option);
    if (kind.may_be_cut || strspn(bytes_text(&lines->text), " \t\r\n") < lines->text.size)
        return true;
    error_set(error, "the file is empty");
    return error_locate(error, name, 0);
}

bool lines_from_file(struct lines *lines, const char *path, struct text_kind kind,
                     struct error *error)
{
    struct bytes content = {0};
    *lines = (struct lines){0};
    bool done = file_read(path, &content, error) &&
                lines_from_bytes(lines, path, content.data, content.size, kind, error);
    bytes_free(&content);
    return done;
}

char *lines_next_exact(struct lines *lines)
{
    if (lines->next >= lines->text.size)
        return NULL;
    char *line = (char *)lines->text.data + lines->next;
    char *end = line + strcspn(line, "\r\n");
    lines->next += (size_t)(end - line) + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    lines->number++;
    *end = '\0';
    return line;
}

/* The bytes of the no-break space at `text`: the usual, the figure or the narrow one. Or 0. */
static int no_break_size(const char *text)
{
    if (strncmp(text, "\u00a0", 2) == 0)
        return 2;
    return strncmp(text, "\u2007", 3) == 0 || strncmp(text, "\u202f", 3) == 0 ? 3 : 0;
}

char *line_tidy(char *line)
{
    if (line[0] == UTF8_MARK[0] && strncmp(line, UTF8_MARK, 3) == 0)
        line += 3;
    char *out = line + strcspn(line, "\xc2\xe2");
    for (const char *at = out; *at; out++) {
        int size = no_break_size(at);
        *out = (char)(size ? ' ' : *at);
        at += size ? size : 1;
    }
    *out = '\0';
    return line;
}

char *lines_next(struct lines *lines)
{
    char *line = lines_next_exact(lines);
    return line ? line_tidy(line) : NULL;
}

void lines_free(struct lines *lines)
{
    bytes_free(&lines->text);
    *lines = (struct lines){0};
}
