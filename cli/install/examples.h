/* The examples that come with the program. They are found from where the program is, so an
 * installed tree may be moved. */
#ifndef MARATHON_CLI_INSTALL_EXAMPLES_H
#define MARATHON_CLI_INSTALL_EXAMPLES_H

#include "base/memory.h"

struct example_file {
    const char *path; /* below the examples' folder: "conf/rules/hanoi.rules" */
    const char *name; /* "starter" or "hanoi.rules"; NULL if it only serves another file */
    const char *text; /* its content */
    size_t size;
    bool is_executable;
};

struct examples {
    const char *include_folder; /* holds marathon/plugin.h */
    struct example_file *files; /* sorted by path, with each folder's files before its folders */
    int count;
    struct pool pool;
};

/* A file to copy, and its path from the folder that receives the example. */
struct example_part {
    const struct example_file *file;
    const char *path;
};

/* Call examples_close even if it fails. */
bool examples_open(struct examples *examples, struct error *error);
void examples_close(struct examples *examples);

/* By its name, with or without the extension. NULL, with a suggestion, if there is none. */
const struct example_file *examples_find(const struct examples *examples, const char *name,
                                         struct error *error);

/* The example itself, and then each file in or below its folder that it names, other configs
 * aside. The list ends with a zeroed part, and lives as long as `examples`. */
const struct example_part *examples_parts(struct examples *examples,
                                          const struct example_file *example);

/* One line, from the first sentence of the file's opening comment. */
const char *example_describe(const struct example_file *example, struct pool *pool);

bool example_has_extension(const struct example_file *file, const char *extension);

/* A rule file, or a game in Python. */
bool example_is_game(const struct example_file *file);

#endif
