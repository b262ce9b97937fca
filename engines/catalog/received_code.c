#include "engines/catalog/received_code.h"

#include "engines/python/interpreter.h"
#include "engines/python/python_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool passes_a_link(const char *path)
{
    char *part = memory_text(path);
    bool found = false;
    for (char *end = strchr(part, '\0'); end && !found; end = strrchr(part, '/')) {
        struct stat status;
        *end = '\0';
        found = lstat(part, &status) == 0 && S_ISLNK(status.st_mode);
    }
    free(part);
    return found;
}

/* NULL if there is none. */
static const char *find_objection(struct received_code code)
{
    struct stat status;
    char sha256[SHA256_TEXT_SIZE];
    struct error unused;
    if (code.path[0] != '/')
        return "that path is not absolute";
    if (passes_a_link(code.path))
        return "that path leads through a link";
    if (stat(code.path, &status) != 0 || !S_ISREG(status.st_mode))
        return "there is no such file here";
    if (status.st_uid != geteuid())
        return "another user owns it";
    if (!sha256_of_file(code.path, sha256, &unused))
        return "it cannot be read";
    return strcmp(sha256, code.sha256) == 0 ? NULL : "it differs from the one that played";
}

bool received_code_allow(struct received_code code, FILE *notices, struct error *error)
{
    const char *objection = find_objection(code);
    if (objection)
        return error_set(error,
                         "this needs the %s %s (SHA-256 %.12s), which is not loaded: %s. It would "
                         "run with your rights; if you trust it, give your copy with %s",
                         code.kind, code.path, code.sha256, objection, code.flag);
    if (notices)
        fprintf(notices, "Loaded your %s %s, which the results name.\n", code.kind, code.path);
    return true;
}

bool received_python_allow(const char *pinned, struct inputs *inputs, FILE *notices,
                           struct error *error)
{
    struct received_code code = {.kind = "Python file", .flag = "--trust"};
    if (!python_file_is_named(pinned, &inputs->pool, &code.sha256, &code.path))
        return true;
    const struct input *input = inputs_find(inputs, code.sha256);
    if (!python_restart(error))
        return false;
    if (input && python_trusts(input))
        return true;
    return received_code_allow(code, notices, error) && inputs_load(inputs, NULL, code.path, error);
}
