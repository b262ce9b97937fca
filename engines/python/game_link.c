#include "engines/python/game_link.h"

#include "engines/python/helper.h"
#include "engines/python/interpreter.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t out_size;
} steps[STEP_COUNT] = {
    [STEP_START] = {"start"},
    [STEP_PLAYER] = {"player"},
    [STEP_LEGAL] = {"legal"},
    [STEP_APPLY] = {"apply"},
    [STEP_PAYOFFS] = {"payoffs", MAX_SEATS * sizeof(double)},
    [STEP_PRINT] = {"print", PRINT_TEXT_SIZE},
    [STEP_MOVE_TEXT] = {"move_text", MOVE_TEXT_SIZE},
    [STEP_FINISH] = {"finish", sizeof(struct rng)},
    [STEP_HASH] = {"hash", sizeof(uint64_t)},
    [STEP_WEIGHT] = {"weight"},
    [STEP_SCORE] = {"score", MAX_SEATS * sizeof(double)},
    [STEP_HEURISTIC] = {"heuristic", sizeof(double)},
    [STEP_PIECES] = {"pieces"},
    [STEP_MOVE_FACTS] = {"move_facts", sizeof(struct move_facts)},
    [STEP_ENDING] = {"ending", sizeof(struct ending)},
    [STEP_OBSERVE] = {"observe"},
    [STEP_RESAMPLE] = {"resample", sizeof(struct rng)},
    [STEP_SEES] = {"sees"},
    [STEP_END_NAME] = {"end_name"},
    [STEP_MOVE_KINDS] = {"move_kinds"},
};

const char *step_name(enum python_step_name step)
{
    return steps[step].name;
}

size_t step_out_size(const struct game_link *link, enum python_step_name step)
{
    if (step == STEP_LEGAL)
        return (size_t)link->variant->max_moves * sizeof(move_t);
    if (step == STEP_PIECES)
        return (size_t)link->variant->board.site_count * sizeof(struct piece);
    return steps[step].out_size;
}

/* Of a host's workers only the first speaks, and only if it has something else to say than the
 * process that planned the run. */
static void give_notice(const char *notice)
{
    char key[20];
    snprintf(key, sizeof key, "%" PRIx64, hash_text(0, notice));
    const char *given = getenv(NOTICED_VARIABLE);
    const char *worker = getenv("MARATHON_WORKER");
    if (!*notice || (given && strstr(given, key)) || (worker && strcmp(worker, "0") != 0))
        return;
    fprintf(stderr, "marathon: %s\n", notice);
    char *keys = memory_format("%s%s,", given ? given : "", key);
    setenv(NOTICED_VARIABLE, keys, true);
    free(keys);
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
static void read_addresses(struct game_link *link, const json_t *reply)
{
    uintptr_t rules = (uintptr_t)json_integer_value(json_object_get(reply, "rules"));
    for (int step = 0; step < STEP_COUNT; step++) {
        const json_t *plain = json_object_get(json_object_get(reply, "plain"), steps[step].name);
        const json_t *compiled =
            json_object_get(json_object_get(reply, "compiled"), steps[step].name);
        link->plain[step] = (struct step_code){(python_step)(uintptr_t)json_integer_value(plain),
                                               .step = step, .is_plain = true};
        link->fastest[step] = link->plain[step];
        if (compiled)
            link->fastest[step] = (struct step_code){
                (python_step)(uintptr_t)json_integer_value(compiled), (const void *)rules, step};
    }
}
/* NOLINTEND(performance-no-int-to-ptr) */

static bool make_adapter(struct game_link *link, struct error *error)
{
    const char *name = link->file->input->name;
    link->object = python_open(link->file, GAME_ROLE, NULL, error);
    const char *text = link->object ? python_request(link->object, "link", NULL, error) : NULL;
    if (!text) {
        error->located = strncmp(error->message, name, strlen(name)) == 0;
        return false;
    }
    json_t *reply = json_loads(text, 0, NULL);
    if (!reply)
        return error_set(error, "%s: it declares a text or a number that cannot be stored", name);
    link->python = python_reach(error);
    link->is_here = python_is_here();
    read_addresses(link, reply);
    give_notice(json_string_value(json_object_get(reply, "notice")));
    if (!link->facts)
        link->facts = json_incref(json_object_get(reply, "facts"));
    json_decref(reply);
    return true;
}

bool game_link_open(struct game_link *link, const struct variant *variant, struct error *error)
{
    *link = (struct game_link){.file = variant->options, .variant = variant};
    if (!make_adapter(link, error))
        return false;
    link->record_size = (size_t)json_integer_value(json_object_get(link->facts, "state_size"));
    return true;
}

void game_link_close(struct game_link *link)
{
    if (link->object && python_is_reached(link->python))
        python_close(link->object);
    json_decref(link->facts);
}

/* `codes` is a table of the link, which changes if the helper is a new one. */
static int64_t call_in_helper(struct game_link *link, const struct step_code *codes,
                              struct step_call call, void *record, void *out)
{
    if (!python_is_reached(link->python) && !make_adapter(link, &(struct error){0}))
        return STEP_FAILED;
    struct step_request request = {codes[call.step], call.argument, link->record_size,
                                   step_out_size(link, call.step)};
    return helper_call_step(request, record, out);
}

int64_t game_link_call(struct game_link *link, struct step_call call, void *record, void *out)
{
    return link->is_here ? step_watch_call(&link->fastest[call.step], record, call.argument, out)
                         : call_in_helper(link, link->fastest, call, record, out);
}

int64_t game_link_call_plain(struct game_link *link, struct step_call call, void *record, void *out)
{
    return link->is_here ? step_watch_call(&link->plain[call.step], record, call.argument, out)
                         : call_in_helper(link, link->plain, call, record, out);
}

void game_link_explain(struct game_link *link, struct step_call call, const void *record,
                       const struct rng *rng, struct error *error)
{
    struct pool pool = {0};
    void *copy = pool_alloc(&pool, 1, link->record_size + STATE_ALIGNMENT);
    void *out = pool_alloc(&pool, 1, step_out_size(link, call.step) + sizeof *rng);
    memcpy(copy, record, link->record_size);
    if (call.step == STEP_RESAMPLE)
        memcpy(out, rng, sizeof *rng);
    bool fails = link->plain[call.step].function &&
                 game_link_call_plain(link, call, copy, out) <= STEP_FAILED;
    const char *cause = fails ? python_request(link->object, "cause", NULL, error) : NULL;
    if (cause)
        error_fail(error, "%s", cause);
    else
        error_fail(error, "%s: its step `%s` %s", link->file->input->name, step_name(call.step),
                   fails ? "ended the Python that ran it"
                         : "fails when it is compiled, but not as plain Python");
    error->located = true;
    pool_free(&pool);
}
