/* Compiled code heeds no signal, so a timer on the thread's CPU time looks whether the same call is
 * still running, and its handler jumps out. The interpreter cannot be left that way. It is asked to
 * raise an exception instead, by the handler that _game_adapter.py has set for the same signal. */
#include "engines/python/step_watch.h"

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* Its default is to do nothing, which suits a tick that comes while Python shuts down. */
#define TICK_SIGNAL SIGURG

enum { TICKS_A_SECOND = 4, TICK_LIMIT = STEP_SECONDS * TICKS_A_SECOND, HOPELESS = 4 * TICK_LIMIT };

static const long tick_nanoseconds = 1000000000 / TICKS_A_SECOND;

/* The timer is wound only while steps are being called. */
struct watch {
    const struct step_code *volatile running;
    volatile int ticks; /* of this call */
    volatile bool is_wound;
    bool has_timer;
    timer_t timer;
    jmp_buf exit;
};

static _Thread_local struct watch of_this_thread;
static void (*tell_python)(int);

static void wind(struct watch *watch, long nanoseconds)
{
    watch->is_wound = true;
    timer_settime(watch->timer, 0, &(struct itimerspec){.it_value.tv_nsec = nanoseconds}, NULL);
}

/* Not in a library's, such as malloc, which must be left to finish. */
static bool is_in_compiled_code(const ucontext_t *context)
{
#if defined(__x86_64__)
    uintptr_t address = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
    uintptr_t address = context->uc_mcontext.pc;
#else
    uintptr_t address = 0;
    (void)context;
#endif
    return !dladdr((void *)address, &(Dl_info){0}); /* NOLINT(performance-no-int-to-ptr) */
}

static void give_up(void)
{
    static const char message[] =
        "marathon: a step of the game in Python does not end, and cannot be stopped\n";
    ssize_t unused = write(STDERR_FILENO, message, sizeof message - 1);
    (void)unused;
    _Exit(EXIT_FAILURE);
}

static void tick(int number, siginfo_t *info, void *context)
{
    if (info->si_code != SI_TIMER)
        return;
    struct watch *watch = info->si_value.sival_ptr;
    watch->is_wound = false;
    if (!watch->running)
        return;
    bool is_late = ++watch->ticks > TICK_LIMIT;
    if (is_late && !watch->running->is_plain && is_in_compiled_code(context))
        _longjmp(watch->exit, 1);
    if (is_late && watch->running->is_plain && tell_python)
        tell_python(number);
    if (watch->running->is_plain && watch->ticks > HOPELESS)
        give_up();
    wind(watch, is_late && !watch->running->is_plain ? 1000000 : tick_nanoseconds);
}

/* A child inherits no timer. */
static void forget_timer(void)
{
    of_this_thread.has_timer = of_this_thread.is_wound = false;
}

static void take_signal(void)
{
    struct sigaction ours = {.sa_sigaction = tick,
                             .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    struct sigaction pythons;
    sigaction(TICK_SIGNAL, &ours, &pythons);
    if (pythons.sa_handler != SIG_DFL && pythons.sa_handler != SIG_IGN &&
        !(pythons.sa_flags & SA_SIGINFO))
        tell_python = pythons.sa_handler;
    pthread_atfork(NULL, NULL, forget_timer);
}

static void start_watching(struct watch *watch)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_signal);
    if (!watch->has_timer) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                                 .sigev_signo = TICK_SIGNAL,
                                 .sigev_value.sival_ptr = watch};
        event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
        watch->has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &watch->timer) == 0;
    }
    watch->is_wound = true;
    if (watch->has_timer)
        wind(watch, tick_nanoseconds);
}

int64_t step_watch_call(const struct step_code *code, void *state, int64_t argument, void *out)
{
    struct watch *volatile watch = &of_this_thread;
    if (_setjmp(watch->exit)) {
        watch->running = NULL;
        return STEP_ENDLESS;
    }
    watch->ticks = 0;
    watch->running = code;
    if (!watch->is_wound)
        start_watching(watch);
    int64_t result = code->function(code->rules, state, argument, out, code->step);
    watch->running = NULL;
    if (result == STEP_INTERRUPTED)
        raise(SIGINT); /* for the Python that called this library */
    return result;
}
