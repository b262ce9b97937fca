#include "results/report/csv.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

/* A word that may stand in a number, a date or a time. */
static bool is_numeric_word(const char *word, size_t length)
{
    static const char *const whole[] = {"e", "t", "z", "a", "p", "am", "pm"};
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (int i = 0; i < COUNT_OF(whole); i++)
        if (length == strlen(whole[i]) && strncasecmp(word, whole[i], length) == 0)
            return true;
    for (int i = 0; i < COUNT_OF(months); i++)
        if (length >= 3 && strncasecmp(word, months[i], length) == 0)
            return true;
    return false;
}

/* It has a digit, and no word that rules out a number or a date. */
static bool looks_numeric(const char *text)
{
    bool has_digit = false;
    for (const char *at = text; *at;) {
        size_t length = 0;
        while (isalpha((unsigned char)at[length]))
            length++;
        if (length > 0 && ((length < 3 && !has_digit) || !is_numeric_word(at, length)))
            return false;
        has_digit |= isdigit((unsigned char)*at) != 0;
        at += length ? length : 1;
    }
    return has_digit;
}

static bool needs_apostrophe(const char *text)
{
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@'#\t\r\n", *start))
        return true;
    if (strcasecmp(start, "true") == 0 || strcasecmp(start, "false") == 0)
        return true;
    utf8proc_int32_t first = 0;
    utf8proc_iterate((const uint8_t *)start, -1, &first);
    if (first < 0x80)
        return looks_numeric(start);
    /* Full-width forms count as the ASCII that they stand for. */
    enum { FULL_WIDTH = 0xfee0 };
    int narrow = first - FULL_WIDTH;
    if (narrow > ' ' && narrow < 0x7f)
        return strchr("=+-@0123456789", narrow) != NULL;
    utf8proc_category_t category = utf8proc_category(first);
    return (category == UTF8PROC_CATEGORY_SC || category == UTF8PROC_CATEGORY_SM) &&
           looks_numeric(start);
}

void csv_put_text(FILE *out, const char *text)
{
    /* Some locales split at semicolons or tabs, which would start a cell in the middle. */
    bool quoted = strpbrk(text, ",;\"\t\r\n") || *text == ' ';
    fputs(quoted ? "\"" : "", out);
    fputs(needs_apostrophe(text) ? "'" : "", out);
    for (; *text; text++) {
        if (*text == '"')
            putc('"', out);
        putc(*text, out);
    }
    fputs(quoted ? "\"" : "", out);
}

void csv_put_real(FILE *out, double value)
{
    char text[NUMBER_TEXT_SIZE];
    if (isfinite(value))
        fputs(text_from_real(value, text), out);
}
