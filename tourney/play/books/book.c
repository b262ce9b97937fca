#include "tourney/play/books/book.h"

#include "base/unpack.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

void book_add(struct book *book, struct book_entry entry)
{
    bytes_put(&book->texts, "", 1);
    book->entries = memory_extend(book->entries, book->count, sizeof entry);
    book->entries[book->count++] = entry;
}

void book_free(struct book *book)
{
    free(book->entries);
    bytes_free(&book->texts);
    *book = (struct book){0};
}

/* A word that starts with # begins a comment. */
static void add_line(struct book *book, const char *text, int number)
{
    const char *end = strchrnul(text, '#');
    while (*end && end > text && !strchr(BLANKS, end[-1]))
        end = strchrnul(end + 1, '#');
    while (end > text && strchr(BLANKS, end[-1]))
        end--;
    if (end == text)
        return;
    struct book_entry entry = {book->texts.size, number};
    bytes_put(&book->texts, text, (size_t)(end - text));
    book_add(book, entry);
}

static bool has_ending(const char *name, const char *ending)
{
    const char *found = name;
    while ((found = strcasestr(found, ending))) {
        found += strlen(ending);
        if (!*found || strcasecmp(found, ".gz") == 0 || strcasecmp(found, ".zip") == 0)
            return true;
    }
    return false;
}

static enum book_format format_of(const char *name, const char *text)
{
    text += strspn(text, BLANKS "\r\n");
    if (has_ending(name, ".pgn") || strncmp(text, "[Event \"", strlen("[Event \"")) == 0)
        return BOOK_PGN;
    return has_ending(name, ".sgf") || strncmp(text, "(;", 2) == 0 ? BOOK_SGF : BOOK_LINES;
}

static bool take_entries(struct book *book, const char *name, struct lines *lines,
                         struct error *error)
{
    static const char *const wanted[] = {
        [BOOK_LINES] = "write one on each line, as moves with spaces between",
        [BOOK_PGN] = "a PGN file holds games such as 1. e4 e5 *",
        [BOOK_SGF] = "an SGF file holds games such as (;SZ[9];B[ee];W[cg])"};
    book->format = format_of(name, bytes_text(&lines->text));
    if (book->format == BOOK_LINES)
        for (const char *line; (line = lines_next(lines));)
            add_line(book, line, lines->number);
    else if (!(book->format == BOOK_PGN ? book_read_pgn : book_read_sgf)(book, lines, error))
        return error_locate(error, name, lines->number);
    if (book->count > 0)
        return true;
    error_set(error, "it holds no opening; %s", wanted[book->format]);
    return error_locate(error, name, 1);
}

bool book_read(struct book *book, const struct input *file, struct error *error)
{
    struct bytes unpacked = {0};
    struct lines lines = {0};
    bool is_packed = unpack_is_needed(file->content, file->size);
    bool read = !is_packed || unpack(file->content, file->size, &unpacked, error) ||
                error_locate(error, file->name, 0);
    read = read &&
           lines_from_bytes(&lines, file->name, is_packed ? bytes_text(&unpacked) : file->content,
                            is_packed ? unpacked.size : file->size,
                            (struct text_kind){.unchecked = true}, error);
    bytes_free(&unpacked);
    read = read && take_entries(book, file->name, &lines, error);
    lines_free(&lines);
    return read;
}

/* The number after an operation's name, as in "hmvc 3;". */
static const char *operand(const char *operations, const char *name, const char *usual)
{
    const char *found = strstr(operations, name);
    return found ? found + strlen(name) + strspn(found + strlen(name), BLANKS) : usual;
}

static const char *put_field(const char *text, struct bytes *out)
{
    size_t length = strcspn(text, BLANKS ";");
    bytes_put(out, text, length);
    bytes_put(out, " ", 1);
    return text + length + strspn(text + length, BLANKS);
}

static bool is_count(const char *text)
{
    return (*text >= '0' && *text <= '9') || *text == '-';
}

bool book_convert_epd(const char *line, struct bytes *out)
{
    line += strspn(line, BLANKS);
    if (*line == '[' || line[strcspn(line, BLANKS "/")] != '/')
        return false;
    bytes_put(out, "[", 1);
    for (int field = 0; field < 4; field++)
        line = put_field(line, out);
    if (is_count(line)) {
        line = put_field(line, out);
        line = is_count(line) ? put_field(line, out) : line;
    } else if (strstr(line, "hmvc ") || strstr(line, "fmvn ")) {
        put_field(operand(line, "hmvc ", "0"), out);
        put_field(operand(line, "fmvn ", "1"), out);
    }
    bytes_put(out, "]", 1);
    if (strncmp(line, "moves ", strlen("moves ")) == 0)
        bytes_printf(out, "%s", line + strlen("moves"));
    return true;
}
