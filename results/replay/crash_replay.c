#include "results/replay/crash_replay.h"

#include "base/file.h"

#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_SILENCE_MS = 10000 };

/* The child writes words: a move, or one of these. */
enum { WORD_ALIVE = -1, WORD_FINISHED = -2 };

static bool send_word(void *context, int64_t word)
{
    return file_write_all(*(const int *)context, &word, sizeof word);
}

static void send_move(void *context, move_t move)
{
    send_word(context, move);
}

static bool send_pulse(void *context)
{
    return send_word(context, WORD_ALIVE);
}

static void play_as_child(struct batch_runner *runner, const struct batch *batch, int descriptor)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct budget budget = {.pulse = send_pulse, .context = &descriptor};
    struct shift shift = {.budget = &budget, .witness = {send_move, &descriptor}};
    struct batch_result result;
    batch_runner_play(runner, batch, shift, &result);
    send_word(&descriptor, WORD_FINISHED);
}

static bool receive_moves(int descriptor, struct move_list *moves)
{
    struct pollfd wait = {.fd = descriptor, .events = POLLIN};
    int64_t word = WORD_ALIVE;
    while (word != WORD_FINISHED && poll(&wait, 1, LONGEST_SILENCE_MS) > 0 &&
           read(descriptor, &word, sizeof word) == sizeof word)
        if (word >= 0)
            move_list_add(moves, (move_t)word);
    return word == WORD_FINISHED;
}

bool crash_replay_play(struct batch_runner *runner, const struct batch *batch,
                       struct move_list *moves)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        play_as_child(runner, batch, ends[1]);
        _exit(0);
    }
    close(ends[1]);
    bool finished = child > 0 && receive_moves(ends[0], moves);
    close(ends[0]);
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    return finished;
}
