/* A failure with its cause, handed up to the command that prints it. */
#ifndef MARATHON_BASE_ERROR_H
#define MARATHON_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct error {
    bool bad_input; /* the user's input is at fault, and nothing was changed */
    bool located;   /* the message starts with FILE:LINE: */
    char message[2048];
};

/* Each of these returns false, so that `return error_set(...)` ends a failing call. */

/* Bad usage or input. Name the cause and the way out. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* A failure that is not the input's fault, such as a full disk. */
bool error_fail(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts "FILE:LINE: " before the message, unless it has a place already. Line 0 is the whole file.
 */
bool error_locate(struct error *error, const char *file, int line);

/* Puts text before the message, unless that starts with a place. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts text after the message. */
bool error_append(struct error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
