/* Parameters, declared once as data. Parsing, sweeps, errors, `marathon list` and the columns of
 * the results file all come from these declarations. */
#ifndef MARATHON_BASE_PARAM_H
#define MARATHON_BASE_PARAM_H

#include "base/input.h"
#include "base/spec.h"

#include <stddef.h>
#include <stdint.h>

/* Beside each, the type of the field that receives it. */
enum param_type {
    PARAM_TYPE_INT,    /* int */
    PARAM_TYPE_COUNT,  /* int64_t */
    PARAM_TYPE_REAL,   /* double */
    PARAM_TYPE_BOOL,   /* bool */
    PARAM_TYPE_CHOICE, /* int: the position among the choices */
    PARAM_TYPE_TEXT,   /* const char * */
    PARAM_TYPE_LIST,   /* struct text_list; an array in a config does not sweep it */
    PARAM_TYPE_FILE,   /* const struct input *, NULL if none is given */
};

enum param_flag {
    PARAM_LOCAL = 1,    /* says how to run, not what plays: left out of ids and random streams */
    PARAM_INTERNAL = 2, /* set by a `prepare` hook, never by a user, and shown nowhere */
    PARAM_NUMERAL = 4,  /* a text that counts as a number where it reads as one */
    PARAM_UNLISTED = 8, /* shown in the spec where it is given, but has no column in results */
    PARAM_ADDED = 16,   /* a number that came after a release: unlisted while at its default */
};

struct param {
    const char *name;
    enum param_type type;
    unsigned flags;
    size_t offset;
    double number;    /* the default of a number or a bool */
    const char *text; /* the default of a choice, a text or a list */
    double min, max;
    const char *choices; /* with spaces between them */
    const char *help;
};

/* Each takes the help line last, which may be followed by `.flags = ...`. */
#define PARAM_FIELD(owner, field, kind) \
    .name = #field, .type = (kind), .offset = offsetof(owner, field)
#define PARAM_NUMBER(owner, field, kind, usual, low, high, ...)                          \
    {                                                                                    \
        PARAM_FIELD(owner, field, kind), .number = (usual), .min = (low), .max = (high), \
                                         .help = __VA_ARGS__                             \
    }
#define PARAM_INT(owner, field, usual, low, high, ...) \
    PARAM_NUMBER(owner, field, PARAM_TYPE_INT, usual, low, high, __VA_ARGS__)
#define PARAM_COUNT(owner, field, usual, low, high, ...) \
    PARAM_NUMBER(owner, field, PARAM_TYPE_COUNT, usual, low, high, __VA_ARGS__)
#define PARAM_REAL(owner, field, usual, low, high, ...) \
    PARAM_NUMBER(owner, field, PARAM_TYPE_REAL, usual, low, high, __VA_ARGS__)
#define PARAM_BOOL(owner, field, usual, ...) \
    PARAM_NUMBER(owner, field, PARAM_TYPE_BOOL, usual, 0, 1, __VA_ARGS__)
#define PARAM_CHOICE(owner, field, usual, names, ...)                                      \
    {                                                                                      \
        PARAM_FIELD(owner, field, PARAM_TYPE_CHOICE), .text = (usual), .choices = (names), \
                                                      .help = __VA_ARGS__                  \
    }
#define PARAM_TEXT(owner, field, usual, ...)                                             \
    {                                                                                    \
        PARAM_FIELD(owner, field, PARAM_TYPE_TEXT), .text = (usual), .help = __VA_ARGS__ \
    }
#define PARAM_LIST(owner, field, usual, ...)                                             \
    {                                                                                    \
        PARAM_FIELD(owner, field, PARAM_TYPE_LIST), .text = (usual), .help = __VA_ARGS__ \
    }
#define PARAM_FILE(owner, field, ...)                                               \
    {                                                                               \
        PARAM_FIELD(owner, field, PARAM_TYPE_FILE), .text = "", .help = __VA_ARGS__ \
    }

/* The value of a file parameter, once pinned, is this and the hash of the content. */
#define PARAM_PIN_PREFIX "sha256:"

struct param_table {
    int count;
    struct param items[SPEC_MAX_SETTINGS];
};

/* A parameter's value in effect. */
struct param_value {
    const char *key;
    const char *text; /* canonical */
    double number;    /* NaN unless it is a number or a bool */
};

/* Ignores letter case. NULL if there is none. */
const struct param *param_table_find(const struct param_table *table, const char *name);

/* Checks `text`, or takes the default if it is NULL. */
bool param_read(const struct param *param, const char *text, struct pool *pool,
                struct param_value *out, struct error *error);

/* Writes a value from param_read to its field of `options`. A file must be pinned in `inputs`. */
bool param_store(const struct param *param, struct param_value value, const struct inputs *inputs,
                 struct pool *pool, void *options, struct error *error);

/* What it takes, for people: "a whole number from 2 to 19". */
const char *param_describe(const struct param *param, struct pool *pool);

#endif
