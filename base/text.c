#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

bool text_to_real(const char *text, double *out)
{
    char *end = NULL;
    if (text[strspn(text, "0123456789+-.eE")] != '\0')
        return false;
    *out = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*out);
}

bool text_to_integer(const char *text, int64_t *out)
{
    double real = 0;
    if (!text_to_real(text, &real))
        return false;
    char *end = NULL;
    errno = 0;
    *out = strtoll(text, &end, 10);
    if (*end == '\0')
        return errno == 0;
    if (real != floor(real) || fabs(real) > 0x1p53)
        return false;
    *out = (int64_t)real;
    return true;
}

bool text_to_seconds(const char *text, double *out)
{
    static const char units[] = "smhd";
    static const double lengths[] = {1, 60, 3600, 86400};
    if (text_to_real(text, out))
        return *out >= 0;
    *out = 0;
    do {
        size_t digits = strspn(text, "0123456789.");
        char *end = NULL;
        double amount = strtod(text, &end);
        const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
        if (digits == 0 || end != text + digits || !unit)
            return false;
        *out += amount * lengths[unit - units];
        text = end + 1;
    } while (*text);
    return true;
}

/* Writes a number of few digits as %g would, many times faster. False for any other. */
static bool write_short(double number, char out[NUMBER_TEXT_SIZE])
{
    int decimals = 0;
    double scale = 1;
    for (; round(number * scale) / scale != number; scale *= 10)
        if (++decimals > 4)
            return false;
    if (fabs(number * scale) >= 1e15)
        return false;
    char reversed[NUMBER_TEXT_SIZE];
    int count = 0;
    for (int64_t units = llround(fabs(number * scale)); units || count <= decimals; units /= 10)
        reversed[count++] = (char)('0' + units % 10);
    if (number < 0)
        *out++ = '-';
    while (count > 0) {
        if (count == decimals)
            *out++ = '.';
        *out++ = reversed[--count];
    }
    *out = '\0';
    return true;
}

const char *text_from_real(double number, char out[NUMBER_TEXT_SIZE])
{
    if (write_short(number, out))
        return out;
    for (int digits = 1; digits <= 17; digits++) {
        snprintf(out, NUMBER_TEXT_SIZE, "%.*g", digits, number);
        if (strtod(out, NULL) == number)
            break;
    }
    return out;
}

const char *text_from_seconds(double seconds, char out[NUMBER_TEXT_SIZE])
{
    int whole = seconds < 2e9 ? (int)(seconds + 0.5) : 2000000000;
    if (seconds < 9.95)
        snprintf(out, NUMBER_TEXT_SIZE, "%.1fs", seconds);
    else if (whole < 60)
        snprintf(out, NUMBER_TEXT_SIZE, "%ds", whole);
    else if (whole < 3600)
        snprintf(out, NUMBER_TEXT_SIZE, "%dm%02ds", whole / 60, whole % 60);
    else if (whole < 2 * 86400)
        snprintf(out, NUMBER_TEXT_SIZE, "%dh%02dm", whole / 3600, whole / 60 % 60);
    else
        snprintf(out, NUMBER_TEXT_SIZE, "%dd%02dh", whole / 86400, whole / 3600 % 24);
    return out;
}

const char *text_from_count(int64_t count, char out[NUMBER_TEXT_SIZE])
{
    char digits[NUMBER_TEXT_SIZE];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    int used = 0;
    for (int i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            out[used++] = ',';
        out[used++] = digits[i];
    }
    out[used] = '\0';
    return out;
}

size_t text_valid_prefix(const char *text, size_t size)
{
    size_t at = 0;
    while (at < size) {
        if ((uint8_t)text[at] < 0x80) {
            at++;
            continue;
        }
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t length =
            utf8proc_iterate((const uint8_t *)text + at, (utf8proc_ssize_t)(size - at), &point);
        if (length <= 0)
            break;
        at += (size_t)length;
    }
    return at;
}

int text_width(const char *text)
{
    int width = 0;
    while (*text) {
        utf8proc_int32_t point = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, -1, &point);
        width += length > 0 ? utf8proc_charwidth(point) : 1;
        text += length > 0 ? length : 1;
    }
    return width;
}

enum { LONGEST_NAME = 63 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

/* Edits between two names, ignoring case. Exchanging neighbours is one edit. */
static int edit_distance(const char *a, const char *b)
{
    int rows = (int)strnlen(a, LONGEST_NAME);
    int columns = (int)strnlen(b, LONGEST_NAME);
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(cost[i - 1][j - 1] + differ, 1 + least(cost[i - 1][j], cost[i][j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    int distance = edit_distance(suggestion->typed, known);
    int length = (int)strlen(suggestion->typed);
    bool near = (distance <= 1 + length / 4 && distance < length) ||
                (length >= 4 && strcasestr(known, suggestion->typed));
    if (near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

bool suggestion_append(const struct suggestion *suggestion, const char *otherwise,
                       struct error *error)
{
    if (suggestion->best)
        return error_append(error, "; did you mean \"%s\"?", suggestion->best);
    return error_append(error, "; %s", otherwise);
}
