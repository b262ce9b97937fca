#include "base/file.h"
#include "cli/command.h"
#include "cli/install/examples.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_list(struct examples *examples)
{
    int width = 0;
    for (int i = 0; i < examples->count; i++)
        if (examples->files[i].name && (int)strlen(examples->files[i].name) > width)
            width = (int)strlen(examples->files[i].name);
    for (int i = 0; i < examples->count; i++)
        if (examples->files[i].name)
            printf("%-*s  %s\n", width, examples->files[i].name,
                   example_describe(&examples->files[i], &examples->pool));
}

static bool is_copied_already(const struct example_part *part)
{
    struct stat status;
    struct bytes content = {0};
    struct error unused;
    bool same = stat(part->path, &status) == 0 && S_ISREG(status.st_mode) &&
                file_read(part->path, &content, &unused) && content.size == part->file->size &&
                memcmp(bytes_text(&content), part->file->text, content.size) == 0;
    bytes_free(&content);
    return same;
}

static bool check_room(const struct example_part *parts, struct error *error)
{
    struct stat status;
    for (const struct example_part *part = parts; part->file; part++)
        if (lstat(part->path, &status) == 0 && !is_copied_already(part))
            return error_set(error,
                             "%s is here already, and differs from the example's; "
                             "move it away, or use another folder",
                             part->path);
    return true;
}

/* A folder that cannot be made shows when its file is opened. */
static void make_folders_of(const char *path)
{
    char *folder = memory_text(path);
    for (char *slash = folder; (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        mkdir(folder, 0777);
        *slash = '/';
    }
    free(folder);
}

static bool copy_part(const struct example_part *part, struct error *error)
{
    if (is_copied_already(part)) {
        printf("%s is here already.\n", part->path);
        return true;
    }
    make_folders_of(part->path);
    int descriptor = open(part->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                          part->file->is_executable ? 0777 : 0666);
    bool written =
        descriptor >= 0 && file_write_all(descriptor, part->file->text, part->file->size);
    if (descriptor >= 0 && close(descriptor) != 0)
        written = false;
    if (written) {
        printf("Wrote %s.\n", part->path);
        return true;
    }
    error_fail(error, "cannot write %s: %s", part->path, strerror(errno));
    if (descriptor >= 0)
        unlink(part->path);
    return false;
}

/* The header's folder is spelt out, since pkg-config may not know this prefix. */
static void print_compile_step(const char *source, const char *include_folder)
{
    struct bytes folder = {0};
    bytes_put_quoted(&folder, include_folder);
    printf("  cc -O2 -shared -fPIC -fvisibility=hidden -ffp-contract=off -I%s %s -o %.*s.so\n",
           bytes_text(&folder), source, (int)(strlen(source) - strlen(".c")), source);
    bytes_free(&folder);
}

/* In an example's comment, the rest of such a line replaces `marathon run`. */
static const char own_step_mark[] = "Start it with: ";

static void print_next_steps(const struct examples *examples, const struct example_part *parts)
{
    const struct example_file *example = parts->file;
    bool is_config = example_has_extension(example, ".cfg");
    if (!is_config && !example_is_game(example)) {
        printf("The top of %s says how to use it.\n", parts->path);
        return;
    }
    puts("Next:");
    for (const struct example_part *part = parts; part->file; part++)
        if (example_has_extension(part->file, ".c"))
            print_compile_step(part->path, examples->include_folder);
    printf("  marathon check %s\n", parts->path);
    const char *own_step = strstr(example->text, own_step_mark);
    if (own_step) {
        own_step += strlen(own_step_mark);
        printf("  %.*s\n", (int)strcspn(own_step, "\r\n"), own_step);
    } else if (is_config)
        printf("  marathon %s %s\n", strstr(example->text, "\ntune =") ? "tune" : "run",
               parts->path);
    else if (example_has_extension(example, ".py"))
        printf("  marathon match %s uct:playouts=100 random\n", parts->path);
    else
        printf("  marathon perft rules:file=%s 3\n", parts->path);
}

static bool copy_example(struct examples *examples, const char *name, struct error *error)
{
    const struct example_file *example = examples_find(examples, name ? name : "starter", error);
    if (!example)
        return false;
    const struct example_part *parts = examples_parts(examples, example);
    if (!check_room(parts, error))
        return false;
    for (const struct example_part *part = parts; part->file; part++)
        if (!copy_part(part, error))
            return false;
    print_next_steps(examples, parts);
    if (!name)
        puts("For more examples: marathon init --list");
    return true;
}

static int run(struct call *call)
{
    const char *name = call->operand_count ? call->operands[0] : NULL;
    bool lists = call_text(call, "--list") != NULL;
    if (lists && name) {
        error_set(&call->error, "give --list or an example's name, not both");
        return call_fail(call);
    }
    struct examples examples;
    bool done = examples_open(&examples, &call->error);
    if (done && lists)
        print_list(&examples);
    else if (done)
        done = copy_example(&examples, name, &call->error);
    examples_close(&examples);
    return done ? EXIT_DONE : call_fail(call);
}

static const struct flag flags[] = {
    {"--list", NULL, "list the examples, and copy nothing", "-l"},
};

const struct command init_command = {
    .name = "init",
    .operands = "[EXAMPLE]",
    .max_operands = 1,
    .summary = "copy an example into this folder, to start from",
    .details =
        "Without a name it writes starter.cfg, a small tournament with comments. An example\n"
        "comes with the files that it needs. No file is ever overwritten.",
    .example = "marathon init\n"
               "marathon init --list\n"
               "marathon init art-of-playing-games",
    COMMAND_FLAGS(flags),
    .run = run,
};
