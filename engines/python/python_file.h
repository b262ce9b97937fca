/* A user's Python file that holds one class of some role: an agent, an evaluator or a game. Any
 * process can learn its parameters. Only one that runs under Python, as workers then do, can share
 * memory with it.
 *
 * Role NAME is served by the module python/marathon/NAME.py. That has BASE, of which the file holds
 * one subclass, and Adapter, which is made as Adapter(subclass, settings, data). */
#ifndef MARATHON_ENGINES_PYTHON_PYTHON_FILE_H
#define MARATHON_ENGINES_PYTHON_PYTHON_FILE_H

#include "engines/api/about.h"

enum { MOST_PYTHON_PARAMS = 40 };

union python_value {
    int64_t count;
    double real;
    bool truth;
    int choice;
    const char *text;
};

/* The FIRST member of an algorithm's options. */
struct python_file {
    const struct input *input;
    const char *source; /* "SHA256:PATH", as it lay when the experiment was planned */
    union python_value values[MOST_PYTHON_PARAMS];
};

#define PYTHON_SOURCE_KEY "python_source"

/* Two entries for the algorithm's parameters; `key` is the name under which users give the file. */
#define PYTHON_FILE_PARAMS(key, help_text)                                                         \
    {.name = (key), .type = PARAM_TYPE_FILE, .text = "", .help = (help_text)},                     \
    {                                                                                              \
        .name = PYTHON_SOURCE_KEY, .type = PARAM_TYPE_TEXT, .flags = PARAM_INTERNAL | PARAM_LOCAL, \
        .offset = offsetof(struct python_file, source), .text = "",                                \
        .help = "the hash and path of its file"                                                    \
    }

/* For its `declare`: adds the parameters of the class. A file that does not import fails here, with
 * its line. So does one that only a results file has brought; see python_trust. Without a file it
 * does nothing. */
bool python_file_declare(const struct python_file *file, const char *role,
                         struct param_table *table, struct pool *pool, struct error *error);

/* For its `prepare`. Workers run under Python once any agent's spec has been through this. */
bool python_file_prepare(struct spec *spec, const char *key, const struct inputs *inputs,
                         struct error *error);

/* Whether a pinned spec names a Python file. The second also gives its hash and path, in `pool`. */
bool python_file_is_in(const char *pinned);
bool python_file_is_named(const char *pinned, struct pool *pool, const char **sha256,
                          const char **path);

/* Makes an Adapter, which is given the address `data`, and returns a handle above 0; or else 0.
 * With `data` it is not for `open`, since plans open every agent, and not under Python. */
int python_open(const struct python_file *file, const char *role, void *data, struct error *error);

/* Calls a method of the Adapter, without arguments: they and the results are in its `data`. An
 * exception gives false, and its traceback as the error. */
bool python_call(int object, const char *method, struct error *error);

/* Accepts 0. */
void python_close(int object);

#endif
