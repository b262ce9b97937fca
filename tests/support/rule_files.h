/* What the tests of rule files share. */
#ifndef MARATHON_TESTS_SUPPORT_RULE_FILES_H
#define MARATHON_TESTS_SUPPORT_RULE_FILES_H

#include "tests/support/testing.h"

/* A row of five cells, with pieces p(1) and p(2) on the first two, and three pieces in a bag. It
 * has no rules, and ends inside [EXPRESSIONS] on line 27. */
#define RULE_FILE_ROW                                                    \
    "[PLAYER NAMES]\n1=a\n2=b\n"                                         \
    "[ELEMENT TYPES]\nname=stone\nstates=3\nname=spare\nstates=1\n"      \
    "[LOCATION TYPES]\nname=cell\nname=bag\nrelevant=no\n"               \
    "[LOCATIONS]\nname=c(1..5)\ntype=cell\nname=bag(1,1..4)\ntype=bag\n" \
    "[MOVABLE ELEMENTS]\nname=p(1..2)\ntype=stone\nplayer=1\nzindex=7\n" \
    "location=c(1..2)\nname=q(1..3)\ntype=spare\nlocation=bag(1,1..3)\n[EXPRESSIONS]\n"

/* Opens the text as "game.rules", with settings such as ",size=3" or "". NULL on failure. */
struct variant *rule_file_try(struct registry *registry, const char *text, const char *settings,
                              struct error *error);

/* Likewise, but fails the test. */
struct variant *rule_file_open(struct registry *registry, const char *text, const char *settings);

/* Plays seeded random games of at most `plies` moves, and holds every step of the variant equal to
 * that of the interpreter alone. Returns how many moves ran compiled. */
int rule_file_check_compiler(struct variant *variant, int games, int plies, const char *context);

#endif
