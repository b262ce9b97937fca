#include "engines/games/myogo/word_list.h"

#include "base/lines.h"
#include "base/text.h"
#include "engines/games/myogo/kana.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

enum { UNPLAYABLE_LENGTH = WORD_LONGEST + 1, KANA_SIZE = 3 };

void word_append(struct word *word, int kana)
{
    if (kana == KANA_UNPLAYABLE || word->length >= WORD_LONGEST)
        word->length = UNPLAYABLE_LENGTH;
    else
        word->kana[word->length++] = (uint8_t)kana;
}

void word_list_add(struct word_list *list, struct word word)
{
    if (word.length < WORD_SHORTEST || word.length > WORD_LONGEST)
        return;
    list->words = memory_extend(list->words, list->count, sizeof word);
    list->words[list->count++] = word;
}

void word_list_free(struct word_list *list)
{
    free(list->words);
    *list = (struct word_list){0};
}

/* Whether the text starts with a kana that normalising would leave as it is. */
static bool is_plain_kana(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    return bytes[0] == 0xe3 && (bytes[1] == 0x81 || (bytes[1] == 0x83 && bytes[2] != 0xbf) ||
                                (bytes[1] == 0x82 && (bytes[2] < 0x97 || bytes[2] > 0x9f)));
}

static bool needs_normalising(const char *line)
{
    while (*line) {
        if ((uint8_t)*line >= 0x80 && !is_plain_kana(line))
            return true;
        line += (uint8_t)*line < 0x80 ? 1 : KANA_SIZE;
    }
    return false;
}

static bool is_padding(char c)
{
    return c == ' ' || c == '"' || c == '\t' || c == ',' || c == ';';
}

/* Cuts the next field from the line. Spreadsheets put commas, semicolons or quotes for tabs. */
static const char *take_field(char **rest)
{
    char *field = *rest;
    while (is_padding(*field))
        field++;
    char *end = field;
    while (*end && !is_padding(*end))
        end++;
    *rest = end + (*end != '\0');
    *end = '\0';
    return field;
}

static bool read_reading(const char *text, struct word *word, struct error *error)
{
    for (const char *at = text; *at;) {
        int32_t code_point = 0;
        int size = (int)utf8proc_iterate((const uint8_t *)at, -1, &code_point);
        int kana = kana_from_code_point(code_point);
        if (kana == KANA_NONE)
            return error_set(error,
                             "\"%.*s\" in \"%s\" is not kana; a line is a reading in hiragana "
                             "or katakana, a tab, and a level",
                             size, at, text);
        word_append(word, kana);
        at += size;
    }
    return true;
}

static bool read_level(const char *text, struct word *word, struct error *error)
{
    if (!*text)
        return error_set(error, "the level is missing; after the reading put a tab, then 1 to 5");
    const char *number = text + (*text == 'N' || *text == 'n');
    int64_t level = number[0] - '0';
    if (!number[0] || (number[1] && !text_to_integer(number, &level)) || level < LEVEL_HARDEST ||
        level > LEVEL_EASIEST)
        return error_set(error, "\"%s\" is not a level; write 1 (hardest) to 5, or N1 to N5", text);
    word->level = (uint8_t)level;
    return true;
}

/* A first row that is damaged must not pass for a header: one has no digit, and does not put a
 * Latin word after kana. */
static bool is_header(const char *first, const char *second, const char *rest)
{
    static const char digits[] = "0123456789";
    return *second && !strpbrk(second, digits) && !strpbrk(rest, digits) &&
           !(is_plain_kana(first) && (uint8_t)*second < 0x80);
}

struct reading {
    struct word_list *list;
    int rows;                         /* so far, without comments and empty lines */
    char separator;                   /* 0 unless a header has placed the two columns below */
    int reading_column, level_column; /* from 0 */
};

/* Finds a cell among others that may be empty, or hold spaces, or the separator within quotes. */
static char *find_cell(char *line, char separator, int column)
{
    for (bool quoted = false; *line && column > 0; line++) {
        quoted ^= *line == '"';
        column -= !quoted && *line == separator;
    }
    return line;
}

static const char *take_cell(char *cell, char separator)
{
    *strchrnul(cell, separator) = '\0';
    return take_field(&cell);
}

/* -1 if there is none. */
static int find_heading(const char *header, char separator, const char *name)
{
    for (int column = 0;; column++) {
        char *copy = memory_text(header);
        char *cell = find_cell(copy, separator, column);
        bool is_past = !*cell;
        bool found = strcasecmp(take_cell(cell, separator), name) == 0;
        free(copy);
        if (found || is_past)
            return found ? column : -1;
    }
}

/* Whether the line is a header that puts the reading and the level elsewhere than first and second.
 */
static bool place_columns(struct reading *reading, const char *line)
{
    const char *mark = strpbrk(line, "\t,;");
    char separator = *(mark ? mark : " ");
    reading->reading_column = find_heading(line, separator, "reading");
    reading->level_column = find_heading(line, separator, "level");
    if (reading->reading_column < 0 || reading->level_column < 0 ||
        (reading->reading_column == 0 && reading->level_column == 1))
        return false;
    reading->separator = separator;
    return true;
}

static bool read_row(struct reading *reading, char *line, struct error *error)
{
    const char *start = line + strspn(line, " \"\t,;");
    if (*start == '\0' || *start == '#')
        return true;
    bool is_first = reading->rows++ == 0;
    if (is_first && place_columns(reading, line))
        return true;
    const char *kana = NULL;
    const char *level = NULL;
    if (reading->separator) {
        char *level_cell = find_cell(line, reading->separator, reading->level_column);
        kana = take_cell(find_cell(line, reading->separator, reading->reading_column),
                         reading->separator);
        level = take_cell(level_cell, reading->separator);
    } else {
        kana = take_field(&line);
        level = take_field(&line);
    }
    if (is_first && is_header(kana, level, line))
        return true;
    if (!*kana)
        return error_set(error, "the reading is missing from column %d",
                         reading->reading_column + 1);
    struct word word = {0};
    if (!read_reading(kana, &word, error) || !read_level(level, &word, error))
        return false;
    word_list_add(reading->list, word);
    return true;
}

static bool read_line(struct reading *reading, char *line, struct error *error)
{
    if (!needs_normalising(line))
        return read_row(reading, line, error);
    char *composed = (char *)utf8proc_NFKC((const uint8_t *)line);
    if (!composed)
        return error_set(error, "this line is not Unicode text; save the list as UTF-8");
    bool done = read_row(reading, composed, error);
    free(composed);
    return done;
}

bool word_list_read(struct word_list *list, const struct input *input, const char *encoding,
                    FILE *notices, struct error *error)
{
    struct text_kind kind = {*encoding ? encoding : NULL, "CP932", "encoding=NAME", notices};
    struct reading reading = {.list = list};
    struct lines lines;
    bool done = lines_from_bytes(&lines, input->name, input->content, input->size, kind, error);
    for (char *line; done && (line = lines_next(&lines));)
        done = read_line(&reading, line, error) || error_locate(error, input->name, lines.number);
    lines_free(&lines);
    return done;
}
