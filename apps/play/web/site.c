#include "apps/play/web/site.h"

#include "apps/play/winning_line.h"
#include "apps/play/words.h"
#include "apps/web/server.h"
#include "base/embed.h"
#include "engines/games/myogo/myogo.h"
#include "results/html/board_json.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

EMBED_TEXT(play_index_html, "apps/play/web/page/index.html");
EMBED_TEXT(play_style_css, "apps/play/web/page/style.css");
EMBED_TEXT(play_main_js, "apps/play/web/page/main.js");
EMBED_TEXT(play_picker_js, "apps/play/web/page/picker.js");
EMBED_TEXT(play_record_js, "apps/play/web/page/record.js");
EMBED_TEXT(play_story_js, "apps/play/web/page/story.js");
EMBED_TEXT(play_strokes_js, "apps/play/web/page/strokes.js");
EMBED_TEXT(play_drag_js, "apps/play/web/page/drag.js");

struct site_state {
    struct session *session;
    json_int_t version; /* counts the changes, so that a tab that is behind makes none */
    bool has_failed;
    struct error failure;
    char run[48]; /* tells this server from an earlier one on its port */

    /* All that a page needs to begin. It is kept ready, since the session may be in a search. */
    json_t *hello;
    pthread_mutex_t hello_lock;
};

/* The kinds of move that the page has words for. */
static const char *kind_of(struct move_facts facts)
{
    if (facts.tags & TAG_REMOVE_DECISION)
        return "remove";
    if (facts.tags & TAG_SHOOT_DECISION)
        return "shoot";
    return facts.tags & TAG_ROLL ? "roll" : "";
}

static json_t *value_to_json(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *history_to_json(const struct session *session)
{
    json_t *history = json_array();
    for (int i = 0; i < session->move_count; i++) {
        const struct session_move *move = &session->moves[i];
        bool revealed = session_reveals(session, i);
        struct move_facts facts = {.from = SITE_NONE, .to = SITE_NONE};
        if (revealed)
            facts = move->facts;
        json_array_append_new(
            history, json_pack("{ss si so si si sb sb so}", "kind", kind_of(facts), "player",
                               move->player, "text", text_to_json(revealed ? move->text : "?"),
                               "from", facts.from, "to", facts.to, "hidden", !revealed, "swap",
                               (facts.tags & TAG_SWAP_PLAYERS_DECISION) != 0, "value",
                               value_to_json(move->value)));
    }
    return history;
}

static json_t *legal_to_json(struct session *session)
{
    json_t *legal = json_array();
    int count = session_turn(session) == SESSION_PERSON ? trial_legal(&session->trial) : 0;
    const struct variant *variant = session->variant;
    for (int i = 0; i < count; i++) {
        move_t move = session->trial.legal[i];
        json_t *entry = move_to_json(variant, session->seen, move);
        if (variant->steps.move_facts) {
            struct move_facts facts =
                variant->steps.move_facts(variant->rules, session->seen, move);
            json_object_set_new(entry, "kind", json_string(kind_of(facts)));
        }
        json_array_append_new(legal, entry);
    }
    return legal;
}

static void add_stroke(void *strokes, const int *sites, int count)
{
    json_t *stroke = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(stroke, json_integer(sites[i]));
    json_array_append_new(strokes, stroke);
}

/* The sites of each word on a board of MyoGo. */
static json_t *scored_words_to_json(const struct session *session)
{
    json_t *list = json_array();
    if (session->variant->steps.pieces != myogo_pieces)
        return list;
    const struct myogo_state *state = session->seen;
    struct myogo_word words[MYOGO_MAX_WORDS];
    int count = myogo_words(session->variant->rules, &state->board, words);
    for (int i = 0; i < count; i++) {
        json_t *sites = json_array();
        for (int at = 0; at < words[i].length; at++)
            json_array_append_new(sites, json_integer(words[i].sites[at]));
        json_array_append_new(list, sites);
    }
    return list;
}

/* Empty unless the rules have ended the game with a winner. */
static json_t *deciding_to_json(const struct site_state *site)
{
    const struct session *session = site->session;
    json_t *strokes = json_array();
    if (!site->has_failed && session->trial.player == PLAYER_NONE &&
        session->trial.end == END_RULES && session->trial.payoffs[session->seat] != 0)
        winning_line_draw(session, (struct pen){add_stroke, strokes});
    return strokes;
}

static json_t *state_to_json(const struct site_state *site)
{
    static const char *const turns[] = {
        [SESSION_PERSON] = "person", [SESSION_OPPONENT] = "opponent", [SESSION_OVER] = "over"};
    struct session *session = site->session;
    enum session_turn turn = site->has_failed ? SESSION_OVER : session_turn(session);
    char seed[32];
    char lead[WORDS_SIZE];
    char words[WORDS_SIZE];
    const char *result = site->has_failed       ? site->failure.message
                         : turn == SESSION_OVER ? words_for_result(session, words)
                                                : "";
    snprintf(seed, sizeof seed, "%" PRId64, session->seed);
    json_t *position = session_has_view(session) ? position_to_json(session->variant, session->seen)
                                                 : json_pack("{s[]}", "pieces");
    return json_pack(
        "{ss so sb so so sI si si ss ss so so so so so so sb}", "run", site->run, "kept",
        text_to_json(session->kept), "isAssisted", session->is_assisted, "words",
        scored_words_to_json(session), "deciding", deciding_to_json(site), "version", site->version,
        "mover", session->trial.player, "seat", session->seat, "seed", seed, "turn", turns[turn],
        "result", text_to_json(result), "lead", text_to_json(words_for_lead(session, lead)),
        "position", position, "legal", site->has_failed ? json_array() : legal_to_json(session),
        "history", history_to_json(session), "startValue", value_to_json(session->start_value),
        "canUndo", session_can_undo(session));
}

static json_t *hello_to_json(const struct site_state *site)
{
    struct session *session = site->session;
    const struct variant *variant = session->variant;
    const struct agent *opponent = session->opponents[0];
    const void *start = variant_new_state(variant, &session->pool);
    json_t *position = variant->steps.view || variant->more->observe || !variant->steps.pieces
                           ? json_pack("{s[]}", "pieces")
                           : position_to_json(variant, start);
    return json_pack("{so so so sb so so so so so}", "variant", text_to_json(variant->spec), "you",
                     text_to_json(words_for_you(session)), "keptAs",
                     text_to_json(session->keeper ? session->player : ""), "hasRival",
                     session->rival != NULL, "opponent",
                     text_to_json(opponent ? opponent->spec : words_for_opponent(session)),
                     "opponentName", text_to_json(words_for_opponent(session)), "board",
                     board_to_json(variant), "start", position, "state", state_to_json(site));
}

static json_t *handle_hello(void *context, const json_t *request, struct error *error)
{
    (void)request;
    (void)error;
    struct site_state *site = context;
    pthread_mutex_lock(&site->hello_lock);
    json_t *hello = json_deep_copy(site->hello);
    pthread_mutex_unlock(&site->hello_lock);
    return hello;
}

static bool advise(struct session *session, json_t **advice, struct error *error)
{
    struct choice hint;
    char words[WORDS_SIZE];
    if (!session_hint(session, &hint, error))
        return false;
    *advice = json_pack("{so so}", "move", move_to_json(session->variant, session->seen, hint.move),
                        "words", text_to_json(words_for_hint(session, hint, words)));
    return true;
}

static bool act(struct session *session, const json_t *request, json_t **advice,
                struct error *error)
{
    const char *action = "";
    const char *move = "";
    int seat = session->seat;
    if (json_unpack((json_t *)request, "{ss s?s s?i}", "action", &action, "move", &move, "seat",
                    &seat) != 0)
        return error_set(error, "a call needs an action, and may have a move or a seat");
    if (strcmp(action, "move") == 0)
        return session_play(session, move, error);
    if (strcmp(action, "reply") == 0)
        return session_reply(session, error);
    if (strcmp(action, "undo") == 0)
        return session_undo_turn(session, error);
    if (strcmp(action, "resign") == 0)
        return session_resign(session, error);
    if (strcmp(action, "new") == 0)
        return session_renew(session, seat, error);
    if (strcmp(action, "hint") == 0)
        return advise(session, advice, error);
    return error_set(error, "the actions are move, reply, undo, resign, new and hint");
}

/* Always answers with the state. A refusal is its "notice", and a hint its "hint". */
static json_t *handle_act(void *context, const json_t *request, struct error *error)
{
    struct site_state *site = context;
    json_t *advice = NULL;
    const char *run = json_string_value(json_object_get(request, "run"));
    bool is_current = json_integer_value(json_object_get(request, "version")) == site->version &&
                      (!run || strcmp(run, site->run) == 0);
    bool done = is_current ? act(site->session, request, &advice, error)
                           : error_set(error, "the game has moved on in another tab");
    bool refused = !done && error->bad_input;
    if (!refused && !advice) {
        site->version++;
        site->has_failed = !done;
        site->failure = *error;
    }
    json_t *state = state_to_json(site);
    pthread_mutex_lock(&site->hello_lock);
    json_object_set_new(site->hello, "state", json_deep_copy(state));
    pthread_mutex_unlock(&site->hello_lock);
    if (refused)
        json_object_set_new(state, "notice", text_to_json(error->message));
    if (advice)
        json_object_set_new(state, "hint", advice);
    return state;
}

/* The server takes signals only between calls, and a search may be long. */
static bool no_signal_waits(void *context)
{
    (void)context;
    sigset_t waiting;
    sigpending(&waiting);
    return !sigismember(&waiting, SIGINT) && !sigismember(&waiting, SIGTERM) &&
           !sigismember(&waiting, SIGHUP);
}

bool site_serve(struct session *session, int port, struct error *error)
{
    static const struct web_route routes[] = {{"/api/hello", handle_hello, .is_concurrent = true},
                                              {"/api/act", handle_act}};
    const struct web_asset assets[] = {
        {"/", play_index_html},           {"/style.css", play_style_css},
        {"/main.js", play_main_js},       {"/picker.js", play_picker_js},
        {"/record.js", play_record_js},   {"/board.js", board_script()},
        {"/board.css", board_style()},    {"/story.js", play_story_js},
        {"/strokes.js", play_strokes_js}, {"/drag.js", play_drag_js},
    };
    struct site_state state = {session, .version = 1, .hello_lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(state.run, sizeof state.run, "%lld-%d", (long long)time(NULL), (int)getpid());
    state.hello = hello_to_json(&state);
    struct web_site site = {assets, COUNT_OF(assets), routes, COUNT_OF(routes), &state, port};
    session->budget.pulse = no_signal_waits;
    bool served = web_serve(&site, error);
    json_decref(state.hello);
    return served;
}
