#include "engines/python/helper.h"

#include "base/child.h"
#include "base/signals.h"
#include "engines/play/tags_in_play.h"
#include "engines/python/game_steps.h"
#include "engines/python/interpreter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_ASK, MESSAGE_STEP, MESSAGE_TAGS };

static struct {
    struct child child;
    pid_t parent; /* a forked process must not talk to the helper of the one that it copies */
    int number;
    bool was_stopping; /* when it was started, so that it is wanted all the same */
    bool was_stopped;
} helper;

static bool has_helper(void)
{
    return helper.child.process && helper.parent == getpid();
}

void helper_dismiss(void)
{
    if (has_helper())
        child_end(&helper.child, 0);
}

static bool start_helper(struct error *error)
{
    struct words words = {0};
    const char *interpreter = python_choose(NULL, error);
    bool has_started = interpreter && python_command(&words, interpreter, error);
    words_split(&words, "rank --helper");
    has_started = has_started && child_start_program(&helper.child, words.items, error);
    words_free(&words);
    if (!has_started)
        return false;
    helper.parent = getpid();
    helper.was_stopping = signals_caught();
    if (helper.number++ == 0)
        atexit(helper_dismiss);
    return true;
}

int python_reach(struct error *error)
{
    python_note_use();
    if (python_is_here())
        return 1;
    return has_helper() || (python_restart(error) && start_helper(error)) ? helper.number : 0;
}

bool python_is_reached(int number)
{
    return python_is_here() || (has_helper() && helper.number == number);
}

bool helper_was_stopped(void)
{
    return helper.was_stopped;
}

static bool is_asked_to_stop(void)
{
    return signals_caught() && !helper.was_stopping;
}

/* Takes the message. Compiling takes a while, and a request to stop does not wait for it. */
static bool exchange(struct bytes *message, struct reader *answer, struct error *error)
{
    bool is_sent = has_helper() && child_send(&helper.child, message->data, message->size);
    bytes_free(message);
    enum child_news news = is_sent ? CHILD_SILENT : CHILD_GONE;
    while (news == CHILD_SILENT && !is_asked_to_stop())
        news = child_receive(&helper.child, 0.1, answer);
    if (news == CHILD_MESSAGE)
        return true;
    if (is_asked_to_stop()) {
        helper_dismiss();
        helper.was_stopped = true;
        return error_fail(error, "stopped while Python was loading the file");
    }
    char *ending = process_describe_end(has_helper() ? child_end(&helper.child, 5) : 0);
    error_set(error, "%s %s while it loaded the file", python_choose(NULL, error), ending);
    free(ending);
    return false;
}

const char *python_request(int object, const char *method, const char *request, struct error *error)
{
    if (python_is_here())
        return python_ask(object, method, request, error);
    struct bytes message = {0};
    struct reader answer;
    bytes_put_integer(&message, MESSAGE_ASK);
    bytes_put_integer(&message, object);
    bytes_put_text(&message, method);
    bytes_put_text(&message, request ? request : "");
    if (!exchange(&message, &answer, error))
        return NULL;
    if (reader_integer(&answer))
        return reader_text(&answer);
    error_set(error, "%s", reader_text(&answer));
    return NULL;
}

static void answer_question(struct reader *message, struct bytes *answer)
{
    struct error error;
    int object = (int)reader_integer(message);
    const char *method = reader_text(message);
    const char *request = reader_text(message);
    const char *reply = python_ask(object, method, *request ? request : NULL, &error);
    bytes_put_integer(answer, reply != NULL);
    bytes_put_text(answer, reply ? reply : error.message);
}

int64_t helper_call_step(struct step_request request, void *state, void *out)
{
    struct bytes message = {0};
    struct reader answer;
    bytes_put_integer(&message, MESSAGE_STEP);
    bytes_put(&message, &request, sizeof request);
    bytes_put(&message, state, request.state_size);
    bytes_put(&message, out, request.out_size);
    if (!exchange(&message, &answer, &(struct error){0}))
        return STEP_FAILED;
    int64_t result = reader_integer(&answer);
    memcpy(state, reader_take(&answer, request.state_size), request.state_size);
    if (request.out_size > 0)
        memcpy(out, reader_take(&answer, request.out_size), request.out_size);
    return result;
}

static void *take_aligned(struct reader *message, size_t size, struct pool *pool)
{
    return memcpy(pool_alloc(pool, 1, size + 64), reader_take(message, size), size);
}

static void answer_step(struct reader *message, struct bytes *answer)
{
    struct pool pool = {0};
    struct step_request request;
    memcpy(&request, reader_take(message, sizeof request), sizeof request);
    void *state = take_aligned(message, request.state_size, &pool);
    void *out = take_aligned(message, request.out_size, &pool);
    bytes_put_integer(answer, step_watch_call(&request.code, state, request.argument, out));
    bytes_put(answer, state, request.state_size);
    bytes_put(answer, out, request.out_size);
    pool_free(&pool);
}

bool helper_find_tags(const struct variant *variant, uint32_t *tags)
{
    const struct game_link *link = python_link_of(variant);
    if (!link || link->is_here || !python_is_reached(link->python))
        return false;
    struct bytes message = {0};
    struct reader answer;
    bytes_put_integer(&message, MESSAGE_TAGS);
    bytes_put(&message, link, sizeof *link);
    bytes_put_integer(&message, variant->max_moves);
    *tags = exchange(&message, &answer, &(struct error){0}) ? (uint32_t)reader_integer(&answer) : 0;
    return true;
}

/* Of the link, only the steps mean something here. */
static void answer_tags(struct reader *message, struct bytes *answer)
{
    struct game_link link;
    memcpy(&link, reader_take(message, sizeof link), sizeof link);
    struct variant variant = {.max_moves = (int)reader_integer(message)};
    struct python_rules rules = {&link};
    link.variant = &variant;
    link.is_here = true;
    python_steps_fill(&variant, &rules, false);
    bytes_put_integer(answer, tags_in_play(&variant));
    python_steps_forget(&rules);
    pool_free(&variant.pool);
}

void helper_serve(void)
{
    struct child parent = child_open_parent();
    struct bytes answer = {0};
    for (struct reader message; child_receive(&parent, INFINITY, &message) == CHILD_MESSAGE;) {
        answer.size = 0;
        int64_t kind = reader_integer(&message);
        if (kind == MESSAGE_ASK)
            answer_question(&message, &answer);
        else if (kind == MESSAGE_STEP)
            answer_step(&message, &answer);
        else
            answer_tags(&message, &answer);
        child_send(&parent, answer.data, answer.size);
    }
    bytes_free(&answer);
    bytes_free(&parent.received);
    bytes_free(&parent.unsent);
}
