#include "tourney/config/scan.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#define DIGITS "0123456789"

enum { MAX_DEPTH = 32, MAX_GROUP_SIZE = 256 };

/* What the last token was. A closing bracket ends a value. */
enum token { TOKEN_OPENING, TOKEN_NAME, TOKEN_EQUALS, TOKEN_VALUE, TOKEN_SEPARATOR };

struct scanner {
    struct scan *out;
    struct pool *pool;
    struct error *error;
    const char *at;
    int line;
    enum token last;
    const char *whole_end; /* just past the last number, if it was whole */
    const char *real_end;  /* likewise, of any number */

    int depth;
    struct level {
        char bracket;
        int line;
        int first_name;
    } levels[MAX_DEPTH + 1];
    struct node *names; /* the settings of the groups that are open */
    int name_count;
};

static bool in_group(const struct scanner *scanner)
{
    return scanner->levels[scanner->depth].bracket == '{';
}

static void pass(struct scanner *scanner, size_t length)
{
    bytes_put(&scanner->out->plain, scanner->at, length);
    scanner->at += length;
}

/* Skips to `end`, keeping the lines. */
static void skip_to(struct scanner *scanner, const char *end)
{
    bytes_put(&scanner->out->plain, " ", 1);
    for (; scanner->at < end; scanner->at++) {
        bytes_put(&scanner->out->plain, "\n", *scanner->at == '\n');
        scanner->line += *scanner->at == '\n';
    }
}

static const char *last_name(const struct scanner *scanner)
{
    return scanner->name_count ? scanner->names[scanner->name_count - 1].name : "";
}

static bool refuse_lone_name(struct scanner *scanner)
{
    scanner->line = scanner->names[scanner->name_count - 1].line;
    return error_set(scanner->error, "\"%s\" needs an = and a value", last_name(scanner));
}

static bool begin_value(struct scanner *scanner, struct node value)
{
    if (scanner->last == TOKEN_NAME)
        return refuse_lone_name(scanner);
    if (scanner->last == TOKEN_VALUE && !in_group(scanner))
        return error_set(scanner->error, "a comma is missing between two values of a list");
    if (scanner->last == TOKEN_VALUE)
        return error_set(scanner->error,
                         "%s has a second value; a number takes no spaces, and several values go "
                         "in [ ] with commas between them",
                         last_name(scanner));
    if (scanner->last != TOKEN_EQUALS && in_group(scanner))
        return error_set(scanner->error, "this value has no name; write name = value, without "
                                         "quotes around the name, or put several values in [ ]");
    struct scan *out = scanner->out;
    value.line = scanner->line;
    out->values = memory_extend(out->values, out->value_count, sizeof value);
    out->values[out->value_count++] = value;
    /* Separators are written here, so that one too many does no harm. */
    bytes_put(&out->plain, ",", scanner->last == TOKEN_SEPARATOR);
    scanner->last = TOKEN_VALUE;
    return true;
}

static bool take_string(struct scanner *scanner)
{
    const char *end = scanner->at + 1;
    for (; *end != '"'; end++) {
        if (*end == '\n' || *end == '\0')
            return error_set(scanner->error, "a quote is not closed on this line");
        if (iscntrl((unsigned char)*end))
            return error_set(scanner->error, "a string holds a tab or another control character");
        if (*end == '\\' && end[1] != '\\' && end[1] != '"')
            return error_set(scanner->error, "a backslash in a string starts an escape; write \\\\ "
                                             "for a backslash, or / in a path");
        end += *end == '\\';
    }
    if (!begin_value(scanner, (struct node){.kind = NODE_TEXT}))
        return false;
    pass(scanner, (size_t)(end + 1 - scanner->at));
    return true;
}

/* The length of the name, number or other bare word at `text`. */
static size_t word_length(const char *text, const char *inner_marks)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) ||
           (text[length] && strchr(inner_marks, text[length]) &&
            strncmp(text + length, "//", 2) != 0 && strncmp(text + length, "/*", 2) != 0))
        length++;
    return length;
}

/* A number's text in decimal, without libconfig's L. NULL if it is none. */
static const char *decimal_text(struct pool *pool, const char *written)
{
    char *text = pool_text(pool, written);
    size_t length = strlen(text);
    for (int i = 0; i < 2 && length > 1 && text[length - 1] == 'L'; i++)
        text[--length] = '\0';
    double real = 0;
    if (strncasecmp(text, "0x", 2) != 0)
        return text_to_real(text, &real) ? text : NULL;
    char *end = NULL;
    errno = 0;
    unsigned long long whole = strtoull(text, &end, 16);
    return *end || errno ? NULL : pool_format(pool, "%llu", whole);
}

static bool take_number(struct scanner *scanner)
{
    const char *at = scanner->at;
    size_t length = word_length(at, "+-._%/:'");
    const char *written = pool_span(scanner->pool, at, length);
    struct node value = {.kind = NODE_NUMBER, .text = decimal_text(scanner->pool, written)};
    if (!value.text)
        return error_set(scanner->error,
                         "%s is not a finite number; write one like 10000, 0.05 or 1e6, and put "
                         "text in double quotes",
                         written);
    bool after_comma = scanner->last == TOKEN_SEPARATOR && at[-1] == ',' && isdigit((int)at[0]);
    bool has_padding = at[0] == '0' && isdigit((unsigned char)at[1]);
    if (after_comma && scanner->real_end == at - 1 && (in_group(scanner) || has_padding))
        return error_set(scanner->error, "a number holds a comma; write decimals with a point, "
                                         "thousands without a mark, and several values as [1, 2]");
    bool is_whole = strspn(written + (at[0] == '-'), DIGITS) == length - (at[0] == '-');
    value.tight = after_comma && is_whole && scanner->whole_end == at - 1;
    if (!begin_value(scanner, value))
        return false;
    bytes_put(&scanner->out->plain, "0", 1);
    scanner->at += length;
    scanner->real_end = scanner->at;
    scanner->whole_end = is_whole ? scanner->at : NULL;
    return true;
}

static bool take_name(struct scanner *scanner, const char *name)
{
    int first = scanner->levels[scanner->depth].first_name;
    for (int i = first; i < scanner->name_count; i++)
        if (strcasecmp(scanner->names[i].name, name) == 0)
            return error_set(scanner->error, "%s is set twice; it is also on line %d", name,
                             scanner->names[i].line);
    if (scanner->name_count - first == MAX_GROUP_SIZE)
        return error_set(scanner->error, "a group holds at most %d settings", MAX_GROUP_SIZE);
    scanner->names[scanner->name_count++] = (struct node){.name = name, .line = scanner->line};
    bytes_put(&scanner->out->plain, ";", scanner->last != TOKEN_OPENING);
    scanner->last = TOKEN_NAME;
    pass(scanner, strlen(name));
    return true;
}

static bool take_word(struct scanner *scanner)
{
    size_t length = word_length(scanner->at, "_-");
    const char *word = pool_span(scanner->pool, scanner->at, length);
    if (strcasecmp(word, "true") == 0 || strcasecmp(word, "false") == 0) {
        if (!begin_value(scanner, (struct node){.kind = NODE_BOOL}))
            return false;
        pass(scanner, length);
        return true;
    }
    if (scanner->last == TOKEN_NAME)
        return refuse_lone_name(scanner);
    if (in_group(scanner) && scanner->last != TOKEN_EQUALS)
        return take_name(scanner, word);
    const struct level *level = &scanner->levels[scanner->depth];
    if (scanner->at[length + strspn(scanner->at + length, " \t")] != '=')
        return error_set(scanner->error,
                         "%s is not a value; write a number, true, false, or text in double quotes",
                         word);
    if (in_group(scanner))
        return error_set(scanner->error, "%s has no value before %s", last_name(scanner), word);
    return error_set(scanner->error,
                     "the setting %s stands in the list that begins on line %d; close that %c, or "
                     "put the setting in { }",
                     word, level->line, level->bracket);
}

static bool take_opening(struct scanner *scanner)
{
    char bracket = *scanner->at++;
    if (scanner->depth == MAX_DEPTH)
        return error_set(scanner->error, "brackets are nested more than %d deep", MAX_DEPTH);
    if (!begin_value(scanner, (struct node){.kind = bracket == '{' ? NODE_GROUP : NODE_LIST}))
        return false;
    scanner->levels[++scanner->depth] = (struct level){bracket, scanner->line, scanner->name_count};
    bytes_put(&scanner->out->plain, bracket == '{' ? "{" : "(", 1);
    scanner->last = TOKEN_OPENING;
    return true;
}

/* Checks that no setting is left half written. */
static bool end_setting(struct scanner *scanner)
{
    if (scanner->last == TOKEN_NAME)
        return refuse_lone_name(scanner);
    return scanner->last != TOKEN_EQUALS ||
           error_set(scanner->error, "%s has no value", last_name(scanner));
}

static bool take_closing(struct scanner *scanner)
{
    char bracket = *scanner->at++;
    const struct level *level = &scanner->levels[scanner->depth];
    if (!end_setting(scanner))
        return false;
    if (scanner->depth == 0)
        return error_set(scanner->error, "this %c closes nothing", bracket);
    if (strchr("{}()[]", level->bracket)[1] != bracket)
        return error_set(scanner->error, "this %c does not close the %c of line %d", bracket,
                         level->bracket, level->line);
    bytes_put(&scanner->out->plain, bracket == '}' ? "}" : ")", 1);
    scanner->name_count = level->first_name;
    scanner->depth--;
    scanner->last = TOKEN_VALUE;
    return true;
}

static bool take_separator(struct scanner *scanner)
{
    char mark = *scanner->at++;
    const struct level *level = &scanner->levels[scanner->depth];
    if (!in_group(scanner) && mark == ';')
        return error_set(scanner->error,
                         "a ; stands in the list that begins on line %d; separate its values with "
                         "commas, or close that %c",
                         level->line, level->bracket);
    if (!in_group(scanner) && scanner->last != TOKEN_VALUE)
        return error_set(scanner->error, "a value is missing before this comma");
    if (!end_setting(scanner))
        return false;
    if (scanner->last == TOKEN_VALUE)
        scanner->last = TOKEN_SEPARATOR;
    return true;
}

static bool take_equals(struct scanner *scanner)
{
    if (scanner->last != TOKEN_NAME)
        return error_set(scanner->error, "this %c follows no name; a name has no quotes",
                         *scanner->at);
    scanner->last = TOKEN_EQUALS;
    pass(scanner, 1);
    return true;
}

static bool refuse_character(const struct scanner *scanner)
{
    utf8proc_int32_t point = 0;
    int length = (int)utf8proc_iterate((const uint8_t *)scanner->at, -1, &point);
    utf8proc_category_t category = utf8proc_category(point);
    if (strncmp(scanner->at, "@include", 8) == 0)
        return error_set(scanner->error, "@include is not supported, since a results file holds "
                                         "its whole config; copy the settings here");
    if (point == '\'' || category == UTF8PROC_CATEGORY_PI || category == UTF8PROC_CATEGORY_PF ||
        point == 0x201e)
        return error_set(scanner->error, "text goes in straight double quotes (\"), not in %.*s",
                         length, scanner->at);
    if (point == 0x2212 || category == UTF8PROC_CATEGORY_PD)
        return error_set(scanner->error, "%.*s is a Unicode dash or minus sign; write -", length,
                         scanner->at);
    return error_set(scanner->error,
                     "the character \"%.*s\" (U+%04X) may stand only in a string or a comment",
                     category == UTF8PROC_CATEGORY_CC ? 0 : length, scanner->at, (unsigned)point);
}

/* The length of the space at `text`. Editors and web pages bring no-break and invisible ones. */
static int space_length(const char *text)
{
    utf8proc_int32_t point = 0;
    int length = (int)utf8proc_iterate((const uint8_t *)text, -1, &point);
    bool is_space = isspace((unsigned char)*text) || point == 0xfeff || point == 0x200b ||
                    utf8proc_category(point) == UTF8PROC_CATEGORY_ZS;
    return is_space ? length : 0;
}

static bool take_comment(struct scanner *scanner)
{
    const char *at = scanner->at;
    if (strncmp(at, "/*", 2) != 0) {
        skip_to(scanner, at + strcspn(at, "\n"));
        return true;
    }
    const char *end = strstr(at + 2, "*/");
    if (!end)
        return error_set(scanner->error, "this comment is not closed; end it with */");
    skip_to(scanner, end + 2);
    return true;
}

static bool take_token(struct scanner *scanner)
{
    const char *at = scanner->at;
    int space = space_length(at);
    if (space) {
        skip_to(scanner, at + space);
        return true;
    }
    if (at[0] == '#' || (at[0] == '/' && (at[1] == '/' || at[1] == '*')))
        return take_comment(scanner);
    if (*at == '"')
        return take_string(scanner);
    if (strchr(DIGITS "+-.", *at))
        return take_number(scanner);
    if (isalpha((unsigned char)*at))
        return take_word(scanner);
    if (strchr("{([", *at))
        return take_opening(scanner);
    if (strchr("})]", *at))
        return take_closing(scanner);
    if (strchr(",;", *at))
        return take_separator(scanner);
    return strchr("=:", *at) ? take_equals(scanner) : refuse_character(scanner);
}

static bool take_all(struct scanner *scanner)
{
    while (*scanner->at)
        if (!take_token(scanner))
            return false;
    const struct level *level = &scanner->levels[scanner->depth];
    if (scanner->depth == 0) {
        if (scanner->name_count)
            scanner->line = scanner->names[scanner->name_count - 1].line;
        return end_setting(scanner);
    }
    scanner->line = level->line;
    return error_set(scanner->error, "this %c is not closed", level->bracket);
}

bool scan_config(struct scan *scan, struct pool *pool, const char *file, const char *text,
                 struct error *error)
{
    *scan = (struct scan){0};
    struct scanner scanner = {
        .out = scan,
        .pool = pool,
        .error = error,
        .at = text,
        .line = 1,
        .levels = {{.bracket = '{'}},
        .names = memory_alloc((size_t)(MAX_DEPTH + 1) * MAX_GROUP_SIZE, sizeof *scanner.names),
    };
    bool done = take_all(&scanner) || error_locate(error, file, scanner.line);
    free(scanner.names);
    return done;
}

void scan_free(struct scan *scan)
{
    bytes_free(&scan->plain);
    free(scan->values);
}
