/* Numbers to and from text, UTF-8, and suggestions for misspelt names. */
#ifndef MARATHON_BASE_TEXT_H
#define MARATHON_BASE_TEXT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { NUMBER_TEXT_SIZE = 32 };

/* The whole text as a finite decimal number. */
bool text_to_real(const char *text, double *out);

/* The whole text as a whole number that fits. "1e6" and "2.0" are whole numbers. */
bool text_to_integer(const char *text, int64_t *out);

/* "90", "90s", "15m", "8h", "2d" or "1h30m". */
bool text_to_seconds(const char *text, double *out);

/* Each of these returns `out`. */

/* The shortest text that reads back as the same number. */
const char *text_from_real(double number, char out[NUMBER_TEXT_SIZE]);

/* For people: "4.2s", "3m05s", "8h12m". */
const char *text_from_seconds(double seconds, char out[NUMBER_TEXT_SIZE]);

/* For people: "1,234,567". */
const char *text_from_count(int64_t count, char out[NUMBER_TEXT_SIZE]);

/* How many of the first `size` bytes are valid UTF-8. */
size_t text_valid_prefix(const char *text, size_t size);

/* The terminal columns that UTF-8 text takes. */
int text_width(const char *text);

/* Finds the known name nearest to a misspelt one. Start with {.typed = name}. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while nothing is near */
    int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *known);

/* Appends `; did you mean "best"?` or, if nothing is near, "; " and `otherwise`. Returns false. */
bool suggestion_append(const struct suggestion *suggestion, const char *otherwise,
                       struct error *error);

#endif
