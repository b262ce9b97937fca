/* A command is a declaration and one function. Parsing, --help, the man page and completion all
 * come from the declaration. */
#ifndef MARATHON_CLI_COMMAND_H
#define MARATHON_CLI_COMMAND_H

#include "engines/catalog/registry.h"

enum exit_code {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNEXPECTED_VERDICT = 3,
    EXIT_WORK_LEFT = 85,
};

struct flag {
    const char *name;  /* "--trials" */
    const char *value; /* "N", or NULL if it takes none; "text|json" lists the only values */
    const char *help;
    const char *alias; /* "-o", or NULL */
};

/* A parsed command line. */
struct call {
    const struct command *command;
    struct registry *registry;
    int operand_count;
    char **operands;
    int given_count;
    struct given_flag {
        const struct flag *flag;
        const char *value;
    } * given;
    int rest_count; /* the words after "--" */
    char **rest;
    struct error error;
};

enum { ANY_NUMBER = 1 << 30 };

struct command {
    const char *name;     /* "run", or "tspin fit" */
    const char *operands; /* "GAME DEPTH" */
    int min_operands, max_operands;
    const char *summary; /* one line; NULL hides the command */
    const char *details; /* optional paragraphs, wrapped by hand */
    const char *example; /* whole command lines */
    const struct flag *flags;
    int flag_count;
    bool takes_rest; /* the words after "--" are passed on, and are no operands */
    bool passes_all; /* nothing is parsed: every word is in `rest` */
    bool plays_here; /* its agents play in this very process, so it starts again under Python if one
                        needs that */
    bool uses_engines; /* it names games or algorithms, so it also takes --plugin */

    /* Returns the exit code. */
    int (*run)(struct call *call);
};

#define COMMAND_FLAGS(array) .flags = (array), .flag_count = COUNT_OF(array)

/* Parses the words after the command's name, and runs it or prints its help. */
int command_execute(const struct command *command, int count, char **words);

/* The exit code of a command that ends with `code`: a failure, if what it printed was lost. */
int command_finish(int code);

void command_print_help(const struct command *command, FILE *out);

/* Flag `index`, counting those that `uses_engines` adds. NULL past the last. */
const struct flag *command_flag(const struct command *command, int index);

/* The last value given to a flag, "" for one that takes none, or NULL if it was not given. */
const char *call_text(const struct call *call, const char *flag);

/* Value `index` of a flag that may be repeated, or NULL; and all its values. */
const char *call_nth_text(const struct call *call, const char *flag, int index);
struct text_list call_list(const struct call *call, const char *flag);

/* These leave `*value` alone if the flag was not given. */
bool call_integer(struct call *call, const char *flag, int64_t min, int64_t max, int64_t *value);
bool call_real(struct call *call, const char *flag, double min, double max, double *value);

/* Prints the call's error, and returns the exit code that suits it. */
int call_fail(const struct call *call);

#endif
