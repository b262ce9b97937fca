/* The values of the rule language. */
#ifndef MARATHON_ENGINES_RULES_MODEL_VALUE_H
#define MARATHON_ENGINES_RULES_MODEL_VALUE_H

#include <stdint.h>

enum value_kind { VALUE_UNSET, VALUE_INTEGER, VALUE_BOOLEAN, VALUE_NAME, VALUE_SET };

/* All that a kind does not use is zero. */
struct value {
    int32_t kind;
    int32_t number; /* for a string, its symbol; for a set, its first item */
    union {
        char text[40]; /* of a string that is no symbol */
        int32_t count; /* of a set's items */
    };
};

enum {
    VALUE_CELLS = sizeof(struct value) / sizeof(int32_t),
    KEPT_ITEMS = 64, /* in all the sets that a state keeps */
};

#endif
