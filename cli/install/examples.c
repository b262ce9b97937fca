#include "cli/install/examples.h"

#include "base/file.h"
#include "base/text.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DESCRIPTION_WIDTH = 74 };

static const char *base_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

bool example_has_extension(const struct example_file *file, const char *extension)
{
    const char *dot = strrchr(base_name(file->path), '.');
    return dot && strcmp(dot, extension) == 0;
}

bool example_is_game(const struct example_file *file)
{
    static const char folder[] = "conf/games/";
    return example_has_extension(file, ".rules") ||
           (example_has_extension(file, ".py") && strncmp(file->path, folder, strlen(folder)) == 0);
}

/* A checkout may also hold what its examples have built and written. */
static bool is_product(const struct example_file *file)
{
    return example_has_extension(file, ".so") || example_has_extension(file, ".pyc") ||
           example_has_extension(file, ".out") || strstr(file->path, ".h5") ||
           strchr(file->path, '~');
}

static const char *name_of(const struct example_file *file, struct pool *pool)
{
    const char *name = base_name(file->path);
    if (example_has_extension(file, ".cfg"))
        return pool_span(pool, name, strlen(name) - strlen(".cfg"));
    bool is_job = strncmp(file->path, "jobs/", strlen("jobs/")) == 0;
    return is_job || example_is_game(file) ? name : NULL;
}

static bool add_file(struct examples *examples, const char *path, size_t root_length,
                     struct error *error)
{
    struct stat status;
    struct example_file file = {.path = pool_text(&examples->pool, path + root_length + 1)};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || is_product(&file))
        return true;
    struct bytes content = {0};
    bool done = file_read(path, &content, error);
    if (done) {
        file.name = name_of(&file, &examples->pool);
        file.size = content.size;
        file.text =
            memcpy(pool_alloc(&examples->pool, file.size + 1, 1), bytes_text(&content), file.size);
        file.is_executable = status.st_mode & S_IXUSR;
        examples->files = memory_extend(examples->files, (size_t)examples->count, sizeof file);
        examples->files[examples->count++] = file;
    }
    bytes_free(&content);
    return done;
}

static bool add_files(struct examples *examples, const char *root, struct error *error)
{
    struct bytes pattern = {0};
    for (const char *at = root; *at; at++)
        bytes_printf(&pattern, "%s%c", strchr("\\*?[{", *at) ? "\\" : "", *at);
    bytes_printf(&pattern, "/{conf,jobs}/{*,*/*,*/*/*}");
    glob_t found = {0};
    glob(bytes_text(&pattern), GLOB_BRACE, NULL, &found);
    bool done = true;
    for (size_t i = 0; done && i < found.gl_pathc; i++)
        done = add_file(examples, found.gl_pathv[i], strlen(root), error);
    globfree(&found);
    bytes_free(&pattern);
    return done;
}

bool examples_open(struct examples *examples, struct error *error)
{
    *examples = (struct examples){0};
    struct pool *pool = &examples->pool;
    char *program = path_of_program();
    char *folder = path_folder(program);
    char *prefix = path_folder(folder);
    const char *root = pool_format(pool, "%s/examples", folder);
    bool is_build_tree = file_exists(pool_format(pool, "%s/conf/starter.cfg", root));
    if (!is_build_tree)
        root = pool_format(pool, "%s/share/marathon", prefix);
    examples->include_folder = pool_format(pool, "%s/include", is_build_tree ? folder : prefix);
    free(prefix);
    free(folder);
    free(program);
    if (!add_files(examples, root, error))
        return false;
    return examples->count > 0 ||
           error_fail(error, "there are no examples in %s; make install puts them there", root);
}

void examples_close(struct examples *examples)
{
    free(examples->files);
    pool_free(&examples->pool);
}

const struct example_file *examples_find(const struct examples *examples, const char *name,
                                         struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    const struct example_file *by_stem = NULL;
    size_t length = strlen(name);
    for (int i = 0; i < examples->count; i++) {
        const struct example_file *file = &examples->files[i];
        const char *file_name = base_name(file->path);
        if (!file->name)
            continue;
        if (strcmp(name, file->name) == 0 || strcmp(name, file_name) == 0)
            return file;
        if (!by_stem && strncmp(name, file_name, length) == 0 && file_name[length] == '.')
            by_stem = file;
        suggestion_offer(&suggestion, file->name);
    }
    if (!by_stem) {
        error_set(error, "there is no example \"%s\"", name);
        suggestion_append(&suggestion, "see marathon init --list", error);
    }
    return by_stem;
}

static bool is_in_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '-' || letter == '_';
}

static bool mentions(const char *text, const char *path)
{
    for (const char *at = text; (at = strstr(at, path)); at++)
        if ((at == text || !is_in_name(at[-1])) && !is_in_name(at[strlen(path)]))
            return true;
    return false;
}

const struct example_part *examples_parts(struct examples *examples,
                                          const struct example_file *example)
{
    struct example_part *parts =
        pool_alloc(&examples->pool, (size_t)examples->count + 1, sizeof *parts);
    size_t folder_length = (size_t)(base_name(example->path) - example->path);
    int count = 0;
    parts[count++] = (struct example_part){example, base_name(example->path)};
    for (int i = 0; i < examples->count; i++) {
        const struct example_file *file = &examples->files[i];
        if (file == example || example_has_extension(file, ".cfg") ||
            strncmp(file->path, example->path, folder_length) != 0)
            continue;
        if (mentions(example->text, file->path + folder_length))
            parts[count++] = (struct example_part){file, file->path + folder_length};
    }
    return parts;
}

/* The opening comment's first paragraph, or a docstring's first line, on one line. */
static void join_comment(const char *text, struct bytes *out)
{
    if (strncmp(text, "\"\"\"", 3) == 0)
        bytes_printf(out, "%.*s ", (int)strcspn(text + 3, "\"\r\n"), text + 3);
    while (*text == '#' || *text == '/') {
        bool is_interpreter = strncmp(text, "#!", 2) == 0;
        text += strspn(text, "#/ ");
        int length = (int)strcspn(text, "\r\n");
        if (length == 0)
            return;
        if (!is_interpreter)
            bytes_printf(out, "%.*s ", length, text);
        text += length + strspn(text + length, "\r");
        text += *text == '\n';
    }
}

const char *example_describe(const struct example_file *example, struct pool *pool)
{
    struct bytes comment = {0};
    join_comment(example->text, &comment);
    const char *text = pool_text(pool, bytes_text(&comment));
    bytes_free(&comment);
    int clause_end = 0, word_end = 0;
    for (int at = 1; at <= DESCRIPTION_WIDTH + 1 && text[at - 1]; at++) {
        if (text[at] != ' ')
            continue;
        if (strchr(".?", text[at - 1]) || !text[at + 1])
            return pool_span(pool, text, (size_t)(at - (text[at - 1] == '.')));
        if (strchr(",:;", text[at - 1]))
            clause_end = at - 1;
        word_end = at < DESCRIPTION_WIDTH - 2 ? at : word_end;
    }
    if (clause_end > 0 || !*text)
        return pool_span(pool, text, (size_t)clause_end);
    return pool_format(pool, "%.*s...", word_end, text);
}
