#include "cli/command.h"

#include "base/clock.h"
#include "base/output.h"
#include "base/text.h"
#include "engines/catalog/plugin_loader.h"
#include "engines/python/interpreter.h"
#include "mpi/launch/environment.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct flag engine_flags[] = {
    {"--plugin", "FILE", "a shared library with more games or algorithms; may be repeated"},
    {"--python", "PATH", "the interpreter for Python files; python3 on the PATH by default"},
    {"--trust", "FILE", "your copy of a Python file that results name, which may then run"},
};

const struct flag *command_flag(const struct command *command, int index)
{
    if (index < command->flag_count)
        return &command->flags[index];
    index -= command->flag_count;
    return command->uses_engines && index < COUNT_OF(engine_flags) ? &engine_flags[index] : NULL;
}

static void print_indented(const char *lines, FILE *out)
{
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        fprintf(out, "  %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void command_print_help(const struct command *command, FILE *out)
{
    fprintf(out, "Usage: marathon %s%s%s%s\n\n", command->name, *command->operands ? " " : "",
            command->operands, command_flag(command, 0) ? " [OPTIONS]" : "");
    if (command->summary)
        fprintf(out, "%c%s.\n", toupper(command->summary[0]), command->summary + 1);
    if (command->details)
        fprintf(out, "\n%s\n", command->details);
    const struct flag *flag = NULL;
    for (int i = 0; (flag = command_flag(command, i)); i++) {
        fputs(i == 0 ? "\nOptions:\n" : "", out);
        int width = fprintf(out, "  %s%s%s %s", flag->alias ? flag->alias : "",
                            flag->alias ? ", " : "", flag->name, flag->value ? flag->value : "");
        if (width > 22)
            width = fprintf(out, "\n") - 1;
        fprintf(out, "%*s%s\n", 24 - width, "", flag->help);
    }
    if (command->example) {
        fputs("\nExample:\n", out);
        print_indented(command->example, out);
    }
}

static const struct flag *find_flag(struct call *call, const char *name)
{
    struct suggestion suggestion = {.typed = name};
    const struct flag *flag = NULL;
    for (int i = 0; (flag = command_flag(call->command, i)); i++) {
        if (strcmp(flag->name, name) == 0 || (flag->alias && strcmp(flag->alias, name) == 0))
            return flag;
        suggestion_offer(&suggestion, flag->name);
    }
    error_set(&call->error, "%s has no option %s", call->command->name, name);
    suggestion_append(&suggestion, "see its --help", &call->error);
    return NULL;
}

static bool is_allowed(const struct flag *flag, const char *value)
{
    if (!strchr(flag->value, '|'))
        return true;
    for (const char *at = flag->value; *at;) {
        size_t length = strcspn(at, "|");
        if (length == strlen(value) && strncmp(at, value, length) == 0)
            return true;
        at += length + (at[length] == '|');
    }
    return false;
}

/* Takes the flag at `words[*at]`, with its value. */
static bool take_flag(struct call *call, int count, char **words, int *at)
{
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    const struct flag *flag = find_flag(call, pool_span(&call->registry->pool, word, length));
    if (!flag)
        return false;
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!flag->value && value)
        return error_set(&call->error, "%s takes no value", flag->name);
    if (flag->value && !value) {
        if (*at + 1 == count)
            return error_set(&call->error, "%s needs a value: %s", flag->name, flag->value);
        value = words[++*at];
    }
    if (value && !is_allowed(flag, value))
        return error_set(&call->error, "%s takes %s, not \"%s\"", flag->name, flag->value, value);
    call->given[call->given_count++] = (struct given_flag){flag, value ? value : ""};
    return true;
}

static bool check_operands(struct call *call)
{
    const struct command *command = call->command;
    if (call->operand_count > command->max_operands)
        error_set(&call->error, "unexpected \"%s\"", call->operands[command->max_operands]);
    else if (call->operand_count < command->min_operands)
        error_set(&call->error, "%s needs %s", command->name, command->operands);
    else
        return true;
    return error_append(&call->error, "; see marathon %s --help", command->name);
}

static bool parse(struct call *call, int count, char **words)
{
    bool flags_ended = false;
    for (int at = 0; at < count; at++) {
        const char *word = words[at];
        bool is_divider = !flags_ended && strcmp(word, "--") == 0;
        if (call->command->passes_all || (is_divider && call->command->takes_rest)) {
            at += !call->command->passes_all;
            call->rest = words + at;
            call->rest_count = count - at;
            break;
        }
        if (is_divider)
            flags_ended = true;
        else if (flags_ended || word[0] != '-' || !word[1] || isdigit((unsigned char)word[1]))
            call->operands[call->operand_count++] = words[at];
        else if (!take_flag(call, count, words, &at))
            return false;
    }
    return check_operands(call);
}

static bool asks_for_help(const struct command *command, int count, char **words)
{
    for (int i = 0; i < count && strcmp(words[i], "--") != 0 && !command->passes_all; i++)
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return true;
    return false;
}

static bool load_plugins(struct call *call)
{
    const char *path = NULL;
    for (int i = 0; (path = call_nth_text(call, "--plugin", i)); i++)
        if (!plugin_load(call->registry, (struct plugin_file){.path = path}, &call->error))
            return false;
    return true;
}

static bool prepare_python(struct call *call)
{
    const char *path = NULL;
    for (int i = 0; (path = call_nth_text(call, "--trust", i)); i++)
        if (!inputs_load(&call->registry->inputs, NULL, path, &call->error))
            return false;
    path = call_text(call, "--python");
    return !path || python_choose(path, &call->error);
}

int command_finish(int code)
{
    struct call call = {0};
    if (output_flush(&call.error) || code == EXIT_FAILED || code == EXIT_BAD_INPUT)
        return code;
    call_fail(&call);
    return code == EXIT_DONE ? EXIT_FAILED : code;
}

int command_execute(const struct command *command, int count, char **words)
{
    if (asks_for_help(command, count, words)) {
        command_print_help(command, stdout);
        return command_finish(EXIT_DONE);
    }
    struct registry registry;
    registry_open(&registry);
    struct call call = {
        .command = command,
        .registry = &registry,
        .operands = pool_alloc(&registry.pool, (size_t)count + 1, sizeof *call.operands),
        .given = pool_alloc(&registry.pool, (size_t)count, sizeof *call.given),
    };
    bool ready = parse(&call, count, words) && load_plugins(&call) && prepare_python(&call);
    int code = ready ? command->run(&call) : call_fail(&call);
    registry_close(&registry);
    return command_finish(code);
}

const char *call_nth_text(const struct call *call, const char *flag, int index)
{
    for (int i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].flag->name, flag) == 0 && index-- == 0)
            return call->given[i].value;
    return NULL;
}

struct text_list call_list(const struct call *call, const char *flag)
{
    const char **items = pool_alloc(&call->registry->pool, call->given_count + 1, sizeof *items);
    int count = 0;
    while ((items[count] = call_nth_text(call, flag, count)))
        count++;
    return (struct text_list){count, items};
}

const char *call_text(const struct call *call, const char *flag)
{
    for (int i = call->given_count - 1; i >= 0; i--)
        if (strcmp(call->given[i].flag->name, flag) == 0)
            return call->given[i].value;
    return NULL;
}

bool call_integer(struct call *call, const char *flag, int64_t min, int64_t max, int64_t *value)
{
    const char *text = call_text(call, flag);
    if (!text || (text_to_integer(text, value) && *value >= min && *value <= max))
        return true;
    return error_set(&call->error,
                     "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", flag,
                     min, max, text);
}

bool call_real(struct call *call, const char *flag, double min, double max, double *value)
{
    const char *text = call_text(call, flag);
    if (!text || (text_to_real(text, value) && *value >= min && *value <= max))
        return true;
    return error_set(&call->error, "%s must be a number from %g to %g, not \"%s\"", flag, min, max,
                     text);
}

int call_fail(const struct call *call)
{
    /* Every task meets the same bad input, and the first reports it. A launcher ends the job at the
     * first exit, so the others leave that to it. */
    if (call->error.bad_input && environment_is_follower())
        clock_sleep(2);
    else
        fprintf(stderr, "%s%s\n", call->error.located ? "" : "marathon: ", call->error.message);
    return call->error.bad_input ? EXIT_BAD_INPUT : EXIT_FAILED;
}
