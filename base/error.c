#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(struct error *error, const char *format, va_list arguments)
{
    size_t used = strlen(error->message);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

static void restart(struct error *error, bool bad_input, const char *format, va_list arguments)
{
    /* An argument may be the old message. */
    struct error fresh = {.bad_input = bad_input};
    append(&fresh, format, arguments);
    *error = fresh;
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    restart(error, true, format, arguments);
    va_end(arguments);
    return false;
}

bool error_fail(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    restart(error, false, format, arguments);
    va_end(arguments);
    return false;
}

bool error_locate(struct error *error, const char *file, int line)
{
    if (line > 0)
        error_prefix(error, "%s:%d: ", file, line);
    else
        error_prefix(error, "%s: ", file);
    error->located = true;
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    if (error->located)
        return false;
    struct error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    restart(error, cause.bad_input, format, arguments);
    va_end(arguments);
    return error_append(error, "%s", cause.message);
}

bool error_append(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(error, format, arguments);
    va_end(arguments);
    return false;
}
