#include "engines/python/interpreter.h"

#include "base/bytes.h"
#include "base/file.h"
#include "base/input_path.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INTERPRETER_VARIABLE "MARATHON_PYTHON"

/* A process has one interpreter, or none. */
static struct {
    python_host host;
    struct bytes reply;
    const char *restart_command;
    char *const *restart_words;
    pid_t restarter; /* a forked child is not the command */
    bool trusts_all, is_used;
} python;

void marathon_set_host(python_host host)
{
    python.host = host;
}

void marathon_reply(const char *text)
{
    python.reply.size = 0;
    bytes_put(&python.reply, text, strlen(text));
}

const char *python_ask(int object, const char *method, const char *request, struct error *error)
{
    if (!python.host) {
        error_fail(error, "this command cannot run Python code");
        return NULL;
    }
    python.reply.size = 0;
    if (python.host(object, method, request) == 0)
        return bytes_text(&python.reply);
    error_set(error, "%s", bytes_text(&python.reply));
    return NULL;
}

bool python_is_here(void)
{
    return python.host;
}

void python_note_use(void)
{
    python.is_used = true;
}

bool python_is_used(void)
{
    return python.is_used;
}

void python_allow_restart(const char *command, char *const *words)
{
    python.restart_command = command;
    python.restart_words = words;
    python.restarter = getpid();
}

void python_trust(void)
{
    python.trusts_all = true;
}

bool python_trusts(const struct input *input)
{
    return python.trusts_all || input_path(input);
}

/* Links are not followed, since a virtual environment's interpreter is one. */
static bool adopt_interpreter(const char *folder, const char *name)
{
    struct stat status;
    char *path = path_join(folder, name);
    char *absolute = path_absolute(path);
    bool is_found = stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
    if (is_found)
        setenv(INTERPRETER_VARIABLE, absolute, true);
    free(absolute);
    free(path);
    return is_found;
}

const char *python_choose(const char *path, struct error *error)
{
    const char *chosen = getenv(INTERPRETER_VARIABLE);
    const char *folders = getenv("PATH");
    char *name = memory_text(path ? path : chosen && *chosen ? chosen : "python3");
    char *searched = memory_text(folders ? folders : "/usr/bin:/bin");
    char *rest = strchr(name, '/') ? NULL : searched;
    bool is_found = !rest && adopt_interpreter(NULL, name);
    for (const char *folder; !is_found && (folder = strsep(&rest, ":"));)
        is_found = *folder && adopt_interpreter(folder, name);
    if (!is_found)
        error_set(error, "there is no program %s; name your interpreter with --python", name);
    free(searched);
    free(name);
    return is_found ? getenv(INTERPRETER_VARIABLE) : NULL;
}

/* A script is named by its path, so that it is this build's, whatever the interpreter has
 * installed and whatever lies in the current folder. */
bool python_script(struct words *words, const char *name, const char *interpreter,
                   struct error *error)
{
    /* Under Python the program is the interpreter, and this library says where Marathon lies. */
    Dl_info library;
    char *program = python.host && dladdr(&python, &library) ? memory_text(library.dli_fname)
                                                             : path_of_program();
    char *folder = path_folder(program);
    const char *script = pool_format(&words->pool, "%s/python/marathon/%s", folder, name);
    if (!file_exists(script))
        script = pool_format(&words->pool, "%s/../lib/marathon/python/marathon/%s", folder, name);
    free(folder);
    free(program);
    words_add(words, "%s", interpreter);
    words_add(words, "%s", script);
    if (access(interpreter, X_OK) != 0)
        return error_set(error, "there is no program %s; give --python one that every host has",
                         interpreter);
    return file_exists(script) ||
           error_fail(error, "%s is missing; make install puts it there", script);
}

bool python_command(struct words *words, const char *interpreter, struct error *error)
{
    setenv("PYTHONHASHSEED", "0",
           false); /* or else each process walks a set of words its own way */
    return python_script(words, "worker.py", interpreter, error);
}

bool python_restart(struct error *error)
{
    if (python.host || python.restarter != getpid())
        return true;
    struct words words = {0};
    const char *interpreter = python_choose(NULL, error);
    if (interpreter && python_command(&words, interpreter, error)) {
        words_add(&words, "%s", python.restart_command);
        for (char *const *word = python.restart_words; *word; word++)
            words_add(&words, "%s", *word);
        fflush(NULL);
        execv(interpreter, (char *const *)words.items);
        error_fail(error, "cannot start %s: %s", interpreter, strerror(errno));
    }
    words_free(&words);
    return false;
}
