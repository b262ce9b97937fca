/* Sets of a rule file's variables, as values. */
#ifndef MARATHON_ENGINES_RULES_PARSE_VARIABLE_SET_H
#define MARATHON_ENGINES_RULES_PARSE_VARIABLE_SET_H

#include "engines/rules/model/model.h"

#include <string.h>

static inline struct variable_set variables_either(struct variable_set a, struct variable_set b)
{
    for (int i = 0; i < COUNT_OF(a.words); i++)
        a.words[i] |= b.words[i];
    return a;
}

static inline struct variable_set variables_opposite(struct variable_set a)
{
    for (int i = 0; i < COUNT_OF(a.words); i++)
        a.words[i] = ~a.words[i];
    return a;
}

static inline struct variable_set variables_both(struct variable_set a, struct variable_set b)
{
    return variables_opposite(variables_either(variables_opposite(a), variables_opposite(b)));
}

static inline struct variable_set variables_only(int variable)
{
    struct variable_set set = {0};
    set.words[variable / 64] = 1ULL << variable % 64;
    return set;
}

static inline bool variables_are_none(struct variable_set set)
{
    return memcmp(&set, &(struct variable_set){0}, sizeof set) == 0;
}

static inline struct variable_set variables_without(struct variable_set a, struct variable_set b)
{
    return variables_both(a, variables_opposite(b));
}

static inline bool variables_hold(struct variable_set set, int variable)
{
    return set.words[variable / 64] >> variable % 64 & 1;
}

#endif
