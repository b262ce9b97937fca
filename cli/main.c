#include "base/text.h"
#include "base/version.h"
#include "cli/commands.h"
#include "engines/python/interpreter.h"

#include <string.h>

static void print_overview(FILE *out)
{
    fputs("Usage: marathon COMMAND [ARGUMENTS]\n\n"
          "Plays tournaments between game-playing algorithms, and measures the games.\n\n"
          "Commands:\n",
          out);
    const struct command *command = NULL;
    for (int i = 0; (command = commands_at(i)); i++)
        if (command->summary)
            fprintf(out, "  %-10s%s\n", command->name, command->summary);
    fputs("\nEach command takes --help. To begin:\n"
          "  marathon match connect4 uct:playouts=100 random\n",
          out);
}

static int dispatch(const char *name, int count, char **words)
{
    struct suggestion suggestion = {.typed = name};
    const struct command *command = NULL;
    for (int i = 0; (command = commands_at(i)); i++) {
        if (strcmp(command->name, name) == 0) {
            if (command->plays_here)
                python_allow_restart(name, words);
            return command_execute(command, count, words);
        }
        if (command->summary)
            suggestion_offer(&suggestion, command->name);
    }
    struct call call = {0};
    error_set(&call.error, "there is no command \"%s\"", name);
    suggestion_append(&suggestion, "see marathon --help", &call.error);
    return call_fail(&call);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        puts("marathon " MARATHON_VERSION);
        return command_finish(EXIT_DONE);
    }
    if (strcmp(name, "--help") != 0 && strcmp(name, "-h") != 0 && strcmp(name, "help") != 0)
        return dispatch(name, argc - 2, argv + 2);
    char help[] = "--help";
    if (argc > 2)
        return dispatch(argv[2], 1, (char *[]){help, NULL});
    print_overview(stdout);
    return command_finish(EXIT_DONE);
}
