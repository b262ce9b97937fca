#include "apps/distance/numeral.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

enum { LONGEST = 96 };

char numeral_mark(const char *cell)
{
    const char *first = strpbrk(cell, ".,");
    if (!first || !isdigit((unsigned char)first[1]))
        return 0;
    const char *second = strpbrk(first + 1, ".,");
    if (second)
        return *first == '.' ? ',' : '.'; /* so the first one parts thousands */
    const char *digits = strpbrk(cell, DIGITS);
    size_t before = strspn(digits, DIGITS);
    bool may_part_thousands = digits + before == first && before <= 3 && *digits != '0' &&
                              strspn(first + 1, DIGITS) == 3 && tolower(first[4]) != 'e';
    return (char)(may_part_thousands ? 0 : *first);
}

static bool read_word(const char *cell, double *out)
{
    static const struct {
        const char *word;
        double value;
    } words[] = {{"", NAN},     {"-", NAN},   {"na", NAN},   {"n/a", NAN},
                 {"#n/a", NAN}, {"nan", NAN}, {"null", NAN}, {"none", NAN},
                 {"true", 1},   {"false", 0}, {"yes", 1},    {"no", 0}};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(words[i].word, cell) == 0) {
            *out = words[i].value;
            return true;
        }
    }
    return false;
}

/* The length of the sign at `at` that parts thousands, or 0. */
static size_t grouping_at(const char *at, char mark)
{
    const char *const signs[] = {mark == '.' ? "," : ".", " ", "'", "\u2019"};
    for (int i = 0; i < COUNT_OF(signs); i++) {
        size_t length = strlen(signs[i]);
        if (strncmp(at, signs[i], length) == 0 && strspn(at + length, DIGITS) == 3)
            return length;
    }
    return 0;
}

/* Rewrites a number with a point and nothing between its thousands. */
static void spell_plainly(const char *cell, char mark, char out[LONGEST + 1])
{
    if (strncmp(cell, "\u2212", 3) == 0 || *cell == '-' || *cell == '+') {
        *out++ = *cell == '+' ? '+' : '-';
        cell += *cell == '-' || *cell == '+' ? 1 : 3;
    }
    size_t lead = strspn(cell, DIGITS);
    bool may_group = lead >= 1 && lead <= 3 && *cell != '0';
    for (; *cell; cell++) {
        if (may_group && !isdigit((unsigned char)*cell)) {
            size_t length = grouping_at(cell, mark);
            may_group = length > 0;
            cell += length;
        }
        *out++ = (char)(*cell == mark ? '.' : *cell == '.' ? ',' : *cell);
    }
    *out = '\0';
}

static bool read_number(const char *cell, char mark, double *out)
{
    size_t length = strlen(cell);
    if (length == 0 || length >= LONGEST)
        return false;
    bool bracketed = length > 2 && cell[0] == '(' && cell[length - 1] == ')';
    bool percent = cell[length - 1] == '%';
    length -= bracketed ? 2 : percent;
    char bare[LONGEST + 1] = {0};
    memcpy(bare, cell + bracketed, length);
    while (percent && length > 0 && bare[length - 1] == ' ')
        bare[--length] = '\0';
    char plain[LONGEST + 1];
    spell_plainly(bare, mark, plain);
    if (!text_to_real(plain, out))
        return false;
    *out = bracketed ? -*out : percent ? *out / 100 : *out;
    return true;
}

bool numeral_read(const char *cell, char mark, double *out)
{
    cell += *cell == '\''; /* a spreadsheet's sign for text */
    if (!isdigit((unsigned char)*cell) && read_word(cell, out))
        return true;
    return mark ? read_number(cell, mark, out)
                : !strpbrk(cell, ".,") && read_number(cell, '.', out);
}

void numeral_refuse(const char *cell, char mark, struct error *error)
{
    double unused = 0;
    if (!numeral_read(cell, '.', &unused) && !numeral_read(cell, ',', &unused))
        error_set(error, "\"%.60s\" is not a number; correct it, or leave the cell empty", cell);
    else if (mark)
        error_set(error, "\"%s\" does not have the decimal %s of the other numbers", cell,
                  mark == ',' ? "comma" : "point");
    else
        error_set(error,
                  "\"%s\" may have decimals or thousands, and no other number shows which; "
                  "save the table without marks between thousands, and with four decimals",
                  cell);
}
