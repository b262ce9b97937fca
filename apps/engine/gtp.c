/* The engine's end of GTP, version 2. */
#include "apps/engine/service.h"
#include "base/text.h"
#include "base/version.h"
#include "engines/external/notation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct gtp_service {
    struct service *service;
    char *rest;         /* the request's arguments */
    struct bytes reply; /* without a last newline */
    int64_t ms[2];      /* for a move, by player; 0 for the agent's own budget */
    bool has_quit;
};

static bool say(struct gtp_service *gtp, const char *text)
{
    bytes_put(&gtp->reply, text, strlen(text));
    return true;
}

static bool refuse(struct gtp_service *gtp, const char *text)
{
    gtp->reply.size = 0;
    return !say(gtp, text);
}

static bool take_number(struct gtp_service *gtp, int64_t *out)
{
    return (text_to_integer(line_word(&gtp->rest), out) && *out >= 0 && *out <= UINT32_MAX) ||
           refuse(gtp, "syntax error");
}

static bool take_colour(struct gtp_service *gtp, int *out)
{
    const char *word = line_word(&gtp->rest);
    for (*out = PLAYER_CHANCE; *word && *out < 2; ++*out)
        if (strncasecmp(word, notation_colour(gtp->service->notation, *out), strlen(word)) == 0)
            return true;
    return refuse(gtp, "syntax error");
}

/* Some runners never send a pass, and just name the other colour. */
static bool give_turn_to(struct service *service, int player)
{
    struct trial *position = &service->position;
    if (position->player >= 0 && position->player != player &&
        notation_must_pass(service->variant, position->state, position->legal,
                           trial_legal(position)))
        trial_apply(&service->position, position->legal[0]);
    return position->player == player;
}

static bool do_play(struct gtp_service *gtp)
{
    struct service *service = gtp->service;
    int count = service->position.moves.count;
    int player = 0;
    struct error unused;
    if (!take_colour(gtp, &player))
        return false;
    if (give_turn_to(service, player) && service_play(service, line_word(&gtp->rest), &unused))
        return true;
    service_rewind(service, count);
    return refuse(gtp, "illegal move");
}

static bool generate(struct gtp_service *gtp, bool is_played)
{
    struct service *service = gtp->service;
    int count = service->position.moves.count;
    int player = 0;
    if (!take_colour(gtp, &player))
        return false;
    if (service->position.player == PLAYER_NONE)
        return say(gtp, "pass");
    struct choice choice;
    struct error error = {.message = "that colour is not to move"};
    if (!give_turn_to(service, player) ||
        !service_choose(service, (struct move_limits){.ms = gtp->ms[player == 1]}, &choice, &error))
        return refuse(gtp, error.message);
    if (choice.end == END_RESIGNED)
        return say(gtp, "resign");
    char text[MOVE_TEXT_SIZE];
    struct notation after = service->notation;
    notation_write_move(&after, service->position.state, choice.move, service->swap_word, text);
    if (is_played)
        service_play(service, text, &error);
    else
        service_rewind(service, count);
    return say(gtp, text);
}

static bool do_genmove(struct gtp_service *gtp)
{
    return generate(gtp, true);
}

static bool do_reg_genmove(struct gtp_service *gtp)
{
    return generate(gtp, false);
}

static bool do_clear_board(struct gtp_service *gtp)
{
    service_rewind(gtp->service, 0);
    return true;
}

static bool do_undo(struct gtp_service *gtp)
{
    int count = gtp->service->position.moves.count;
    if (count == 0)
        return refuse(gtp, "cannot undo");
    service_rewind(gtp->service, count - 1);
    return true;
}

static bool do_boardsize(struct gtp_service *gtp)
{
    struct board_size size = notation_board_size(gtp->service->variant);
    int64_t width = 0;
    if (!take_number(gtp, &width))
        return false;
    int64_t height = width;
    if (*gtp->rest && !take_number(gtp, &height))
        return false;
    if (size.width && (width != size.width || height != size.height))
        return refuse(gtp, "unacceptable size");
    return do_clear_board(gtp);
}

static bool do_list_games(struct gtp_service *gtp)
{
    const char *name = notation_game_name(gtp->service->variant);
    return say(gtp, name ? name : gtp->service->variant->game->about.name);
}

static bool do_set_game(struct gtp_service *gtp)
{
    do_list_games(gtp);
    bool is_ours = strcasecmp(gtp->rest, bytes_text(&gtp->reply)) == 0;
    gtp->reply.size = 0;
    return is_ours || refuse(gtp, "unsupported game");
}

static bool do_set_random_seed(struct gtp_service *gtp)
{
    int64_t seed = 0;
    if (!take_number(gtp, &seed))
        return false;
    gtp->service->rng = rng_seeded((uint64_t)seed);
    return true;
}

static int64_t ms_for_a_move(int64_t seconds, int64_t stones)
{
    return stones ? 1 + 900 * seconds / stones
                  : service_share_of_clock((struct seat_clock){.left = (double)seconds});
}

static bool do_time_settings(struct gtp_service *gtp)
{
    int64_t main_seconds = 0;
    int64_t seconds = 0;
    int64_t stones = 0;
    if (!take_number(gtp, &main_seconds) || !take_number(gtp, &seconds) ||
        !take_number(gtp, &stones))
        return false;
    bool is_untimed = seconds ? stones == 0 : main_seconds == 0;
    int64_t ms = seconds ? ms_for_a_move(seconds, stones) : ms_for_a_move(main_seconds, 0);
    gtp->ms[0] = gtp->ms[1] = is_untimed ? 0 : ms;
    return true;
}

static bool do_time_left(struct gtp_service *gtp)
{
    int player = 0;
    int64_t seconds = 0;
    int64_t stones = 0;
    if (!take_colour(gtp, &player) || !take_number(gtp, &seconds) || !take_number(gtp, &stones))
        return false;
    gtp->ms[player == 1] = ms_for_a_move(seconds, stones);
    return true;
}

/* An empty line would end the reply. */
static bool do_showboard(struct gtp_service *gtp)
{
    const struct variant *variant = gtp->service->variant;
    char *text = NULL;
    size_t size = 0;
    FILE *picture = open_memstream(&text, &size);
    if (!picture)
        return refuse(gtp, "out of memory");
    variant->steps.print(variant->rules, gtp->service->position.state, picture);
    fclose(picture);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        bytes_printf(&gtp->reply, "\n%s", line);
    free(text);
    return true;
}

static bool do_final_score(struct gtp_service *gtp)
{
    const struct variant *variant = gtp->service->variant;
    const struct trial *position = &gtp->service->position;
    if (position->player != PLAYER_NONE)
        return refuse(gtp, "cannot score");
    int outcome = variant->steps.outcome(variant->rules, position->state);
    double points[2] = {0, 0};
    if (variant->steps.score)
        variant->steps.score(variant->rules, position->state, points);
    bool is_black = *notation_colour(gtp->service->notation, outcome < 0) == 'b';
    say(gtp, outcome == 0 ? "0" : is_black ? "B+" : "W+");
    if (outcome * (points[0] - points[1]) > 0)
        bytes_printf(&gtp->reply, "%g", fabs(points[0] - points[1]));
    return true;
}

static bool do_quit(struct gtp_service *gtp)
{
    gtp->has_quit = true;
    return true;
}

static bool do_known_command(struct gtp_service *gtp);
static bool do_list_commands(struct gtp_service *gtp);

/* Each has a function or a fixed reply. The variant sets the komi, but GTP lets no engine refuse
 * one. */
static const struct gtp_command {
    const char *name;
    bool (*run)(struct gtp_service *gtp);
    const char *reply;
} commands[] = {
    {"boardsize", do_boardsize},
    {"clear_board", do_clear_board},
    {"final_score", do_final_score},
    {"genmove", do_genmove},
    {"known_command", do_known_command},
    {"komi", .reply = ""},
    {"list_commands", do_list_commands},
    {"list_games", do_list_games},
    {"name", .reply = "Marathon"},
    {"play", do_play},
    {"protocol_version", .reply = "2"},
    {"quit", do_quit},
    {"reg_genmove", do_reg_genmove},
    {"set_game", do_set_game},
    {"set_random_seed", do_set_random_seed},
    {"showboard", do_showboard},
    {"time_left", do_time_left},
    {"time_settings", do_time_settings},
    {"undo", do_undo},
    {"version", .reply = MARATHON_VERSION},
};

static const struct gtp_command *find_command(const char *name)
{
    for (int i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static bool do_known_command(struct gtp_service *gtp)
{
    return say(gtp, find_command(gtp->rest) ? "true" : "false");
}

static bool do_list_commands(struct gtp_service *gtp)
{
    for (int i = 0; i < COUNT_OF(commands); i++)
        bytes_printf(&gtp->reply, "%s%s", i ? "\n" : "", commands[i].name);
    return true;
}

static void answer(struct gtp_service *gtp)
{
    char id[NUMBER_TEXT_SIZE] = "";
    const char *name = line_word(&gtp->rest);
    if (!*name)
        return;
    if (!name[strspn(name, "0123456789")]) {
        snprintf(id, sizeof id, "%s", name);
        name = line_word(&gtp->rest);
    }
    const struct gtp_command *command = find_command(name);
    gtp->reply.size = 0;
    bool done = !command       ? refuse(gtp, "unknown command")
                : command->run ? command->run(gtp)
                               : say(gtp, command->reply);
    fprintf(gtp->service->out, "%c%s %s\n\n", done ? '=' : '?', id, bytes_text(&gtp->reply));
}

/* The protocol keeps only the tab, which it reads as a space. */
static void drop_control_characters(char *line)
{
    char *end = line;
    for (const char *at = line; *at; at++)
        if (*at == '\t' || !iscntrl((unsigned char)*at))
            *end++ = *at;
    *end = '\0';
}

void service_speak_gtp(struct service *service)
{
    struct gtp_service gtp = {service};
    for (char *line; !gtp.has_quit && (line = service_next_request(service));) {
        drop_control_characters(line);
        line[strcspn(line, "#")] = '\0';
        gtp.rest = line_until(&line, "#");
        answer(&gtp);
    }
    bytes_free(&gtp.reply);
}
