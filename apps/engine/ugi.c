/* The engine's end of UGI and UCI. */
#include "apps/engine/service.h"
#include "base/text.h"
#include "base/version.h"
#include "engines/external/dialect.h"
#include "engines/games/chess/chess.h"
#include "engines/play/move_note.h"

#include <inttypes.h>
#include <string.h>

struct ugi_service {
    struct service *service;
    const struct dialect *dialect;
    struct bytes start, moves; /* as the last `position` spelt them */
    bool is_lost;              /* that position was refused */
};

static void complain(struct service *service, const struct error *error)
{
    fprintf(service->out, "info string error: %s\n", error->message);
}

static bool start_game(struct ugi_service *ugi, const char *start, struct error *error)
{
    static const char fen[] = "fen ";
    ugi->start.size = ugi->moves.size = 0;
    bytes_put(&ugi->start, start, strlen(start));
    const struct variant *variant = ugi->service->variant;
    if (strcmp(start, "startpos") == 0)
        return service_start(ugi->service, chess_is(variant) ? CHESS_START_FEN : NULL, error);
    if (strncmp(start, fen, strlen(fen)) == 0 && variant->more->position_parse)
        return service_start(ugi->service, start + strlen(fen), error);
    return error_set(error, "a position must be \"startpos\"%s, and then any \"moves\"",
                     variant->more->position_parse ? " or \"fen\" with one" : "");
}

/* A runner repeats the whole game each time, so only what is new is parsed. */
static bool set_position(struct ugi_service *ugi, char *rest, struct error *error)
{
    struct service *service = ugi->service;
    const char *start = line_until(&rest, "moves");
    size_t known = ugi->moves.size;
    bool goes_on = !ugi->is_lost && *start && strcmp(start, bytes_text(&ugi->start)) == 0 &&
                   strncmp(rest, bytes_text(&ugi->moves), known) == 0 &&
                   (!known || !rest[known] || rest[known] == ' ');
    if (!goes_on && !start_game(ugi, start, error))
        return false;
    rest += ugi->moves.size;
    bytes_put(&ugi->moves, rest, strlen(rest));
    for (const char *word; *(word = line_word(&rest));)
        if (!service_play(service, word, error))
            return false;
    return true;
}

static struct move_limits read_limits(const struct ugi_service *ugi, char *rest)
{
    int player = ugi->service->position.player;
    const char *seat = player >= 0 ? ugi->dialect->seats[player] : NULL;
    char time_name[NUMBER_TEXT_SIZE];
    char increment_name[NUMBER_TEXT_SIZE];
    snprintf(time_name, sizeof time_name, "%stime", seat ? seat : "");
    snprintf(increment_name, sizeof increment_name, "%sinc", seat ? seat : "");
    struct move_limits limits = {0};
    int64_t left = INT64_MIN;
    int64_t increment = 0;
    int64_t moves_to_go = 0;
    const struct {
        const char *name;
        int64_t *value;
    } fields[] = {{"nodes", &limits.nodes}, {"depth", &limits.depth},
                  {"movetime", &limits.ms}, {"movestogo", &moves_to_go},
                  {time_name, &left},       {increment_name, &increment}};
    for (const char *word; *(word = line_word(&rest));) {
        limits.is_infinite |= strcmp(word, "infinite") == 0;
        for (int i = 0; i < COUNT_OF(fields); i++)
            if (strcmp(word, fields[i].name) == 0)
                text_to_integer(line_word(&rest), fields[i].value);
    }
    if (left > INT64_MIN && !limits.ms)
        limits.ms = service_share_of_clock(
            (struct seat_clock){.left = (double)left / 1000,
                                .increment = (double)increment / 1000,
                                .moves_to_go = moves_to_go < INT32_MAX ? (int)moves_to_go : 0});
    return limits;
}

static void go(struct ugi_service *ugi, char *rest)
{
    struct service *service = ugi->service;
    struct choice choice;
    struct error error = {.message = "the last position was refused"};
    if (ugi->is_lost || !service_choose(service, read_limits(ugi, rest), &choice, &error)) {
        complain(service, &error);
        fprintf(service->out, "bestmove %s\n", ugi->dialect == &uci_dialect ? "(none)" : "none");
        return;
    }
    char text[MOVE_TEXT_SIZE] = "resign";
    struct notation after = service->notation;
    if (choice.end == END_RULES)
        notation_write_move(&after, service->position.state, choice.move, service->swap_word, text);
    fprintf(service->out, "info nodes %" PRId64, choice.playouts ? choice.playouts : choice.nodes);
    struct engine_score score = move_note_of(&choice).score;
    if (score.unit != ENGINE_SCORE_NONE)
        fprintf(service->out, " score %s %d", score.unit == ENGINE_SCORE_MATE ? "mate" : "cp",
                score.amount);
    if (choice.depth)
        fprintf(service->out, " depth %d", choice.depth);
    fprintf(service->out, "\nbestmove %s\n", text);
}

static const char *answer_query(const struct service *service, const char *question)
{
    static const char *const wins[MAX_SEATS] = {"p1win", "p2win", "p3win", "p4win",
                                                "p5win", "p6win", "p7win", "p8win"};
    const struct variant *variant = service->variant;
    int player = service->position.player;
    if (strcmp(question, "p1turn") == 0)
        return player == 0 ? "true" : "false";
    if (strcmp(question, "gameover") == 0)
        return player == PLAYER_NONE ? "true" : "false";
    if (strcmp(question, "result") != 0 || player != PLAYER_NONE)
        return "none";
    double payoffs[MAX_SEATS];
    int seats = variant->players > 2 ? variant->players : 2; /* a puzzle that is lost is "p2win" */
    variant_payoffs(variant, service->position.state, payoffs);
    if (variant->players == 1)
        payoffs[1] = variant->payoff_range.even;
    for (int seat = 0; seat < seats; seat++)
        if (payoff_places(payoffs, seats, seat) == 2 * (seats - 1))
            return wins[seat];
    return "draw";
}

static bool plays_chess960(const struct ugi_service *ugi)
{
    return chess_is(ugi->service->variant) && chess_is_960(ugi->service->variant);
}

static void introduce(const struct ugi_service *ugi)
{
    FILE *out = ugi->service->out;
    fprintf(out, "id name Marathon " MARATHON_VERSION " %s\n", ugi->service->agent_text);
    if (ugi->dialect == &uci_dialect)
        fputs("id author Marathon's authors\n", out);
    if (plays_chess960(ugi))
        fputs("option name UCI_Chess960 type check default true\n", out);
    fprintf(out, "wants seed\n%s\n", ugi->dialect->greeted);
}

/* Other requests are passed over, as UGI asks. "stop" has done its work by now. */
static void obey(struct ugi_service *ugi, const char *command, char *rest)
{
    struct service *service = ugi->service;
    struct error error;
    int64_t seed = 0;
    if (strcmp(command, ugi->dialect->greeting) == 0) {
        introduce(ugi);
    } else if (strcmp(command, "isready") == 0) {
        fputs("readyok\n", service->out);
    } else if (strcmp(command, ugi->dialect->new_game) == 0) {
        ugi->is_lost = !start_game(ugi, "startpos", &error);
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
    } else if (strcmp(command, "setoption") == 0 &&
               !(plays_chess960(ugi) && strcmp(rest, "name UCI_Chess960 value true") == 0)) {
        error_set(&error, "there are no options; set the agent's parameters in its spec");
        complain(service, &error);
    }
}

static void speak(struct service *service, const struct dialect *dialect)
{
    struct ugi_service ugi = {service, dialect};
    service->can_be_stopped = true;
    for (char *rest; (rest = service_next_request(service));) {
        const char *command = line_word(&rest);
        if (strcmp(command, "quit") == 0)
            break;
        obey(&ugi, command, rest);
    }
    bytes_free(&ugi.start);
    bytes_free(&ugi.moves);
}

void service_speak_ugi(struct service *service)
{
    speak(service, &ugi_dialect);
}

void service_speak_uci(struct service *service)
{
    speak(service, &uci_dialect);
}
