/* marathon-play: `marathon play --web`, which needs a web server. */
#include "cli/commands/play.h"

#include "apps/play/web/site.h"
#include "engines/python/interpreter.h"

static bool play_on_page(struct session *session, struct call *call)
{
    int64_t port = 0;
    return call_integer(call, "--port", 0, UINT16_MAX, &port) &&
           site_serve(session, (int)port, &call->error);
}

static int run(struct call *call)
{
    return play_through(call, play_on_page);
}

int main(int argc, char **argv)
{
    struct command command = play_command;
    command.run = run;
    python_allow_restart("marathon-play", argv + 1);
    return command_execute(&command, argc - 1, argv + 1);
}
