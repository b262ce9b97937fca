/* The user's Python, as a process meets it. Marathon links no interpreter: instead Python loads the
 * program as a library, and hands it one function through which all calls go. */
#ifndef MARATHON_ENGINES_PYTHON_INTERPRETER_H
#define MARATHON_ENGINES_PYTHON_INTERPRETER_H

#include "base/input.h"
#include "base/process.h"

/* Tells the processes that a run starts which notices about its games have been given. */
#define NOTICED_VARIABLE "MARATHON_NOTICED"

/* Object 0 is python/marathon/_host.py, whose methods take and give JSON. Any other is an Adapter.
 * Returns 0, or else 1 for a failure; either may have left text with marathon_reply. */
typedef int (*python_host)(int object, const char *method, const char *request);

/* Python calls these two. */
void marathon_set_host(python_host host);
void marathon_reply(const char *text);

/* The reply is valid until the next call. NULL on failure. */
const char *python_ask(int object, const char *method, const char *request, struct error *error);

/* Whether this process runs under Python. engines/python/helper.h serves those that do not. */
bool python_is_here(void);

/* From now on, this process starts again under Python, as this command with these words,
 * when it first meets a Python file. They end with NULL, and stay in place. */
void python_allow_restart(const char *command, char *const *words);

/* Does that now, if it is allowed and has not been done. */
bool python_restart(struct error *error);

/* Whether this process has met a Python file. */
bool python_is_used(void);
void python_note_use(void);

/* Code runs only if this process has read it from the user's disk, or else after this call. Workers
 * make it, since their master has read what they are sent. */
void python_trust(void);
bool python_trusts(const struct input *input);

/* Sets the interpreter, for this process and those that it starts: `path`, or with NULL the one
 * that is set already, or else python3. Returns its absolute path, or NULL if there is no such
 * program. */
const char *python_choose(const char *path, struct error *error);

/* Adds the words that run this program under an interpreter. Its arguments are to follow. */
bool python_command(struct words *words, const char *interpreter, struct error *error);

/* Likewise for a script of the package, such as "worker.py". */
bool python_script(struct words *words, const char *name, const char *interpreter,
                   struct error *error);

#endif
