/* The engine's end of UGI. */
#include "apps/engine/service.h"
#include "base/text.h"
#include "base/version.h"
#include "engines/external/notation.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct ugi_service {
    struct service *service;
    struct bytes moves; /* as the last `position` spelt them */
    bool is_lost;       /* that position was refused */
};

static void complain(struct service *service, const struct error *error)
{
    fprintf(service->out, "info string error: %s\n", error->message);
}

static void start_game(struct ugi_service *ugi)
{
    service_rewind(ugi->service, 0);
    ugi->moves.size = 0;
    ugi->is_lost = false;
}

/* A runner repeats the whole game each time, so only what is new is parsed. */
static bool set_position(struct ugi_service *ugi, char *rest, struct error *error)
{
    struct service *service = ugi->service;
    if (strcmp(line_until(&rest, "moves"), "startpos") != 0)
        return error_set(error, "a position must be \"startpos\", and then any \"moves\"");
    size_t known = ugi->moves.size;
    if (ugi->is_lost || strncmp(rest, bytes_text(&ugi->moves), known) != 0 ||
        (known && rest[known] && rest[known] != ' '))
        start_game(ugi);
    rest += ugi->moves.size;
    bytes_put(&ugi->moves, rest, strlen(rest));
    for (const char *word; *(word = line_word(&rest));) {
        move_t move = 0;
        if (!notation_read_move(service->variant, service->position.state, word, &move, error))
            return false;
        trial_apply(&service->position, move);
    }
    return true;
}

static struct move_limits read_limits(char *rest, int player)
{
    struct move_limits limits = {0};
    int64_t left = -1;
    int64_t increment = 0;
    const struct {
        const char *name;
        int64_t *value;
    } fields[] = {{"nodes", &limits.nodes},
                  {"depth", &limits.depth},
                  {"movetime", &limits.ms},
                  {player == 0 ? "p1time" : "p2time", &left},
                  {player == 0 ? "p1inc" : "p2inc", &increment}};
    for (const char *word; *(word = line_word(&rest));)
        for (int i = 0; i < COUNT_OF(fields); i++)
            if (strcmp(word, fields[i].name) == 0)
                text_to_integer(line_word(&rest), fields[i].value);
    if (left >= 0 && !limits.ms)
        limits.ms = service_share_of_clock(left, increment);
    return limits;
}

static void go(struct ugi_service *ugi, char *rest)
{
    struct service *service = ugi->service;
    const struct variant *variant = service->variant;
    struct choice choice;
    struct error error = {.message = "the last position was refused"};
    if (ugi->is_lost ||
        !service_choose(service, read_limits(rest, service->position.player), &choice, &error)) {
        complain(service, &error);
        fputs("bestmove none\n", service->out);
        return;
    }
    char text[MOVE_TEXT_SIZE] = "resign";
    if (choice.end == END_RULES)
        variant->steps.move_text(variant->rules, service->position.state, choice.move, text);
    fprintf(service->out, "info nodes %" PRId64, choice.playouts ? choice.playouts : choice.nodes);
    if (isfinite(choice.value))
        fprintf(service->out, " score cp %ld", lround(1000 * choice.value));
    fprintf(service->out, "\nbestmove %s\n", text);
}

static const char *answer_query(const struct service *service, const char *question)
{
    static const char *const results[] = {"p2win", "draw", "p1win"};
    const struct variant *variant = service->variant;
    int player = service->position.player;
    if (strcmp(question, "p1turn") == 0)
        return player == 0 ? "true" : "false";
    if (strcmp(question, "gameover") == 0)
        return player == PLAYER_NONE ? "true" : "false";
    if (strcmp(question, "result") != 0 || player != PLAYER_NONE)
        return "none";
    return results[variant->steps.outcome(variant->rules, service->position.state) + 1];
}

/* Other requests are passed over, as UGI asks. "stop" has done its work by now. */
static void obey(struct ugi_service *ugi, const char *command, char *rest)
{
    struct service *service = ugi->service;
    struct error error;
    int64_t seed = 0;
    if (strcmp(command, "ugi") == 0) {
        fprintf(service->out, "id name Marathon " MARATHON_VERSION " %s\nwants seed\nugiok\n",
                service->agent_text);
    } else if (strcmp(command, "isready") == 0) {
        fputs("readyok\n", service->out);
    } else if (strcmp(command, "uginewgame") == 0) {
        start_game(ugi);
    } else if (strcmp(command, "position") == 0) {
        ugi->is_lost = !set_position(ugi, rest, &error);
        if (ugi->is_lost)
            complain(service, &error);
    } else if (strcmp(command, "seed") == 0 && text_to_integer(rest, &seed)) {
        service->rng = rng_seeded((uint64_t)seed);
    } else if (strcmp(command, "go") == 0) {
        go(ugi, rest);
    } else if (strcmp(command, "query") == 0) {
        fprintf(service->out, "response %s\n", answer_query(service, rest));
    } else if (strcmp(command, "setoption") == 0) {
        error_set(&error, "there are no options; set the agent's parameters in its spec");
        complain(service, &error);
    }
}

void service_speak_ugi(struct service *service)
{
    struct ugi_service ugi = {service};
    for (char *rest; (rest = service_next_request(service));) {
        const char *command = line_word(&rest);
        if (strcmp(command, "quit") == 0)
            break;
        obey(&ugi, command, rest);
    }
    bytes_free(&ugi.moves);
}
