/* Prints completion.bash, and then the table that it works from. */
#include "cli/install/manual.h"

#include "base/embed.h"
#include "results/report/report.h"

#include <string.h>

EMBED_TEXT(completion_script, "cli/install/completion.bash");

static void print_command(const struct command *command, FILE *out)
{
    const struct flag *flag = NULL;
    fprintf(out, "    ['operands %s']='%s'\n", command->name, command->operands);
    fprintf(out, "    ['flags %s']='--help", command->name);
    for (int i = 0; (flag = command_flag(command, i)); i++)
        fprintf(out, " %s", flag->name);
    fputs("'\n", out);
    for (int i = 0; (flag = command_flag(command, i)); i++) {
        if (flag->value)
            fprintf(out, "    ['value %s %s']='%s'\n", command->name, flag->name, flag->value);
        if (flag->value && flag->alias)
            fprintf(out, "    ['value %s %s']='%s'\n", command->name, flag->alias, flag->value);
    }
}

static void print_params(const char *kind, const struct about *about, FILE *out)
{
    fprintf(out, "    ['%s %s']='", kind, about->name);
    for (int i = 0; i < about->param_count; i++)
        if (!(about->params[i].flags & PARAM_INTERNAL))
            fprintf(out, " %s=", about->params[i].name);
    fputs("'\n", out);
    for (int i = 0; i < about->param_count; i++) {
        const struct param *param = &about->params[i];
        const char *values = param->type == PARAM_TYPE_CHOICE ? param->choices
                             : param->type == PARAM_TYPE_BOOL ? "true false"
                             : param->type == PARAM_TYPE_FILE ? "FILE"
                                                              : NULL;
        if (values)
            fprintf(out, "    ['%s %s %s']='%s'\n", kind, about->name, param->name, values);
    }
}

static void print_engines(const struct registry *registry, enum engine_kind kind, FILE *out)
{
    const char *placeholder = kind == ENGINE_GAME ? "GAME" : "AGENT";
    fprintf(out, "    [%s]='", placeholder);
    for (int i = 0; i < registry->counts[kind]; i++)
        fprintf(out, " %s", registry->entries[kind][i].about->name);
    fputs("'\n", out);
    for (int i = 0; i < registry->counts[kind]; i++)
        print_params(placeholder, registry->entries[kind][i].about, out);
}

/* The help says only NAME for these. This entry replaces that one. */
static void print_tables(FILE *out)
{
    fputs("    ['value report --table']='", out);
    for (int i = 0; sheet_builder_at(i); i++)
        fprintf(out, "%s%s", i ? "|" : "", sheet_builder_at(i)->name);
    fputs("'\n", out);
}

void manual_print_completion(const struct command *const *commands, const struct registry *registry,
                             FILE *out)
{
    fputs(completion_script, out);
    fputs("\n_marathon_table=(\n    [COMMAND]='", out);
    for (int i = 0; commands[i]; i++)
        if (!strchr(commands[i]->name, ' '))
            fprintf(out, " %s", commands[i]->name);
    fputs("'\n", out);
    for (int i = 0; commands[i]; i++)
        print_command(commands[i], out);
    print_tables(out);
    print_engines(registry, ENGINE_GAME, out);
    print_engines(registry, ENGINE_ALGORITHM, out);
    fputs(")\n", out);
}
