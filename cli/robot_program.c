#include "cli/robot_program.h"

#include "engines/python/interpreter.h"

bool robot_program_words(struct call *call, const char *task, struct words *words)
{
    const char *interpreter = python_choose(NULL, &call->error);
    if (!interpreter || !python_script(words, "robot/__main__.py", interpreter, &call->error))
        return false;
    words_add(words, "task=%s", task);
    words_add(words, "game=%s", call->operands[call->operand_count - 1]);
    for (int i = 0; i < call->given_count; i++)
        words_add(words, "%s=%s", call->given[i].flag->name, call->given[i].value);
    return true;
}
