#include "base/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t caught;

static void note(int number)
{
    if (!caught)
        caught = number;
}

static void handle(int number, void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | flags};
    sigaction(number, &action, NULL);
}

void signals_catch(void)
{
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* as under nohup */
        handle(SIGHUP, note, 0);
    handle(SIGINT, note, (int)SA_RESETHAND);
    handle(SIGTERM, note, 0);
    handle(SIGUSR1, note, 0);
    handle(SIGPIPE, SIG_IGN, 0);
    handle(SIGXFSZ, SIG_IGN, 0);
}

void signals_leave_to_master(void)
{
    handle(SIGTERM, SIG_DFL, 0);
    handle(SIGHUP, SIG_IGN, 0);
    handle(SIGINT, SIG_IGN, 0);
    handle(SIGUSR1, SIG_IGN, 0);
}

int signals_caught(void)
{
    return caught;
}
