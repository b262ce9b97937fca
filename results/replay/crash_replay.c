#include "results/replay/crash_replay.h"

#include "base/child.h"

#include <sys/resource.h>

static const double longest_silence = 10;

/* Each message is a move, or one of these. */
enum { WORD_ALIVE = -1, WORD_FINISHED = -2 };

struct failed_trial {
    struct batch_runner *runner;
    const struct batch *batch;
};

static bool send_word(void *parent, int64_t word)
{
    return child_send(parent, &word, sizeof word);
}

static void send_move(void *parent, move_t move)
{
    send_word(parent, move);
}

static bool send_pulse(void *parent)
{
    return send_word(parent, WORD_ALIVE);
}

static void play_as_child(struct child *parent, void *context)
{
    const struct failed_trial *trial = context;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct budget budget = {.pulse = send_pulse, .context = parent};
    struct shift shift = {.budget = &budget, .witness = {send_move, parent}};
    struct batch_result result;
    batch_runner_play(trial->runner, trial->batch, shift, &result);
    send_word(parent, WORD_FINISHED);
}

bool crash_replay_play(struct batch_runner *runner, const struct batch *batch,
                       struct move_list *moves)
{
    struct child child = {0};
    struct reader message;
    int64_t word = WORD_ALIVE;
    if (!child_start(&child, play_as_child, &(struct failed_trial){runner, batch}))
        return false;
    while (word != WORD_FINISHED &&
           child_receive(&child, longest_silence, &message) == CHILD_MESSAGE)
        if ((word = (int64_t)reader_word(&message)) >= 0)
            move_list_add(moves, (move_t)word);
    child_end(&child, 0);
    return word == WORD_FINISHED;
}
