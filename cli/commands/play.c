/* marathon play: a person against an agent, in the terminal or on a page. */
#include "cli/commands/play.h"

#include "apps/play/terminal.h"
#include "apps/play/words.h"
#include "base/clock.h"
#include "base/text.h"
#include "cli/companion.h"
#include "cli/robot_program.h"
#include "engines/catalog/recipe.h"

#include <pwd.h>
#include <unistd.h>

/* A seed that is drawn is short enough to type again. */
enum { DRAWN_SEEDS = 1000000 };

enum { LONGEST_NAME = 80 }; /* in bytes */

static const struct flag play_flags[] = {
    {"--against", "AGENT",
     "who takes each other seat (default uct, or ismcts if cards are hidden)"},
    {"--seat", "SEAT", "which player you are: first (the default), second, and so on"},
    {"--hint", "AGENT", "who gives hints (default: a search that suits the game)"},
    {"--seed", "N", "the same seed and moves bring the same game (default: a new one)"},
    {"--output", "FILE", "add each finished game to this results file", "-o"},
    {"--player", "NAME", "your name in that file (default: your login name)"},
    {"--rival", "NAME", "a second person, who takes the other seat at this screen"},
    {"--web", NULL, "play on a page with a clickable board, served to this machine alone"},
    {"--port", "N", "the port of that page (default: any that is free)"},
    ROBOT_FLAGS,
};

/* Each of these refuses the games that it is not made for. */
static struct agent *open_adviser(struct call *call, const struct variant *variant)
{
    static const char *const candidates[] = {"beam",
                                             "idastar:ms=2000",
                                             "bfs:ms=2000",
                                             "uct:ms=500,solver=true,prune=true",
                                             "uct:ms=500,solver=true",
                                             "uct:ms=500"};
    const char *given = call_text(call, "--hint");
    if (given || variant->more->observe)
        return agent_open(call->registry, given ? given : "ismcts:ms=500", variant, &call->error);
    struct agent *agent = NULL;
    for (int i = 0; !agent && i < COUNT_OF(candidates); i++)
        agent = agent_open(call->registry, candidates[i], variant, &call->error);
    return agent;
}

/* Without the spaces around it. Leaves `name` as it is if the flag was not given. */
static bool read_name(struct call *call, const char *flag, const char **name)
{
    const char *text = call_text(call, flag);
    if (!text)
        return true;
    text += strspn(text, " ");
    size_t size = strlen(text);
    while (size > 0 && text[size - 1] == ' ')
        size--;
    if (size == 0 || size > LONGEST_NAME)
        return error_set(&call->error, "%s takes a name of 1 to %d bytes", flag, LONGEST_NAME);
    bool is_plain = text_valid_prefix(text, size) == size;
    for (const uint8_t *at = (const uint8_t *)text; *at; at++)
        is_plain &= *at >= ' ' && *at != 0x7F && !(at[0] == 0xC2 && at[1] < 0xA0);
    *name = pool_span(&call->registry->pool, text, size);
    return is_plain ||
           error_set(&call->error, "%s takes UTF-8 text without control characters", flag);
}

static bool name_people(struct call *call, struct session *session)
{
    const struct variant *variant = session->variant;
    const struct passwd *login = getpwuid(getuid());
    session->player = pool_text(&call->registry->pool, login ? login->pw_name : "player");
    if (!read_name(call, "--player", &session->player) ||
        !read_name(call, "--rival", &session->rival))
        return false;
    if (!session->rival)
        return true;
    if (call_text(call, "--against"))
        return error_set(&call->error, "give --against for an agent, or --rival for a person");
    if (variant->players != 2 || variant_hides(variant))
        return error_set(&call->error,
                         "--rival shares your screen, so it needs a game of two seats that hides "
                         "nothing, which %s is not",
                         variant->spec);
    return strcmp(session->player, session->rival) != 0 ||
           error_set(&call->error,
                     "both people are called %s; give --player and --rival different names",
                     session->rival);
}

static const char *opponent_spec(struct call *call, const struct session *session)
{
    if (session->rival || session->variant->players == 1)
        return NULL;
    const char *against = call_text(call, "--against");
    return against ? against : session->variant->more->observe ? "ismcts" : "uct";
}

static bool open_keeper(struct call *call, struct session *session)
{
    struct sitting sitting = {call_text(call, "--output"),  call->registry,  call->operands[0],
                              opponent_spec(call, session), session->player, session->rival};
    if (!sitting.path)
        return true;
    session->keeper = keeper_open(sitting, &call->error);
    return session->keeper;
}

static bool seat_players(struct call *call, struct session *session)
{
    const struct variant *variant = session->variant;
    const char *against = call_text(call, "--against");
    const char *seat = call_text(call, "--seat");
    session->seat = seat ? words_read_seat(seat) : 0;
    if (variant->players == 1 && (against || session->seat))
        return error_set(&call->error, "%s has one player, so leave out %s", variant->spec,
                         against ? "--against; --hint chooses who helps you" : "--seat");
    if (session->seat < 0 || session->seat >= variant->players) {
        char word[WORDS_SIZE];
        error_set(&call->error, "--seat takes first");
        for (int other = 1; other < variant->players; other++)
            error_append(&call->error, "|%s", words_for_seat(other, word));
        return error_append(&call->error, " in %s, not \"%s\"", variant->spec, seat);
    }
    against = opponent_spec(call, session);
    if (variant_warning(variant))
        fprintf(stderr, "warning: %s: %s\n", variant->spec, variant_warning(variant));
    for (int other = 0; against && other < variant->players - 1; other++) {
        session->opponents[other] = agent_open(call->registry, against, variant, &call->error);
        if (!session->opponents[other])
            return false;
    }
    session->adviser = open_adviser(call, variant);
    return session->adviser;
}

int play_through(struct call *call, bool (*front_end)(struct session *session, struct call *call))
{
    int64_t seed = (int64_t)(hash_mix((uint64_t)(clock_now() * 1e6)) % DRAWN_SEEDS);
    if (!call_integer(call, "--seed", 0, INT64_MAX, &seed))
        return call_fail(call);
    struct variant *variant = variant_open(call->registry, call->operands[0], &call->error);
    struct session session = {.variant = variant, .seed = seed};
    bool done = variant && name_people(call, &session) && seat_players(call, &session) &&
                open_keeper(call, &session) && session_open(&session, &call->error) &&
                front_end(&session, call);
    if (!keeper_close(session.keeper) && done)
        done = error_fail(&call->error, "a finished game could not be kept");
    session_close(&session);
    agent_close(session.adviser);
    for (int other = 0; other < MAX_SEATS; other++)
        agent_close(session.opponents[other]);
    variant_close(variant);
    return done ? EXIT_DONE : call_fail(call);
}

static bool play_in_terminal(struct session *session, struct call *call)
{
    return terminal_play(session, NULL, &call->error);
}

static bool play_at_table(struct session *session, struct call *call)
{
    struct real_table table = {.has_camera = call_text(call, "--camera")};
    struct words words = {0};
    bool done = robot_program_words(call, "play", &words) &&
                real_table_open(&table, words.items, &call->error) &&
                terminal_play(session, &table, &call->error);
    real_table_close(&table);
    words_free(&words);
    return done;
}

static void run_companion(struct call *call)
{
    struct pool *pool = &call->registry->pool;
    char **words = pool_alloc(pool, (size_t)call->given_count + 2, sizeof *words);
    int count = 0;
    for (; count < call->given_count; count++) {
        const struct given_flag *given = &call->given[count];
        words[count] = pool_format(pool, "%s%s%s", given->flag->name, given->flag->value ? "=" : "",
                                   given->value);
    }
    words[count++] = pool_text(pool, "--");
    words[count++] = call->operands[0];
    struct companion companion = {"marathon-play", "libcivetweb-dev"};
    companion_exec(companion, count, words, &call->error);
}

static int run(struct call *call)
{
    bool is_at_table = call_text(call, "--robot") || call_text(call, "--camera");
    if (call_text(call, "--table") && !is_at_table)
        error_set(&call->error, "--table is for a real board; add --robot, --camera or both");
    else if (call_text(call, "--web") && is_at_table)
        error_set(&call->error, "a real board is played from the terminal; leave out --web");
    else if (call_text(call, "--web"))
        run_companion(call);
    else if (call_text(call, "--port"))
        error_set(&call->error, "--port is for the page; add --web");
    else
        return play_through(call, is_at_table ? play_at_table : play_in_terminal);
    return call_fail(call);
}

const struct command play_command = {
    .name = "play",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "play a game yourself, in the terminal, on a page or at a real board",
    .details = "Type a move, or moves, hint, undo, resign, board, history, new, first, second,\n"
               "help or quit. A script may send the same words to standard input.",
    .example = "marathon play connect4 -o club.h5 --player Ann\n"
               "marathon play hex:size=7 --against uct:playouts=20000 --seat second --web",
    COMMAND_FLAGS(play_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = run,
};
