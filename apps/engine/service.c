#include "apps/engine/service.h"

#include "base/clock.h"
#include "engines/play/time_control.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>

static const char *const budget_keys[] = {"nodes", "playouts", "depth", "ms"};

static const int64_t no_limit = INT64_MAX;

enum { WAIT_MILLISECONDS = 50 };

/* A limit that the algorithm has no parameter for is passed over. */
static void impose(struct spec *spec, const struct param_table *table, struct move_limits limits)
{
    int64_t values[] = {limits.nodes, limits.nodes, limits.depth, limits.ms};
    bool is_first = true;
    for (int i = 0; i < COUNT_OF(budget_keys); i++) {
        const struct param *param = param_table_find(table, budget_keys[i]);
        if (!param || values[i] <= 0 || (values[i] == no_limit && !is_first))
            continue;
        for (int key = 0; is_first && key < COUNT_OF(budget_keys); key++)
            spec_remove(spec, budget_keys[key]);
        is_first = false;
        int64_t value = (double)values[i] < param->max ? values[i] : (int64_t)param->max;
        struct error unused;
        spec_set(spec, param->name, pool_format(spec->pool, "%" PRId64, value), &unused);
    }
}

static bool open_agent(struct service *service, struct move_limits limits, struct error *error)
{
    struct pool scratch = {0};
    struct recipe_source source = {.registry = service->registry, .kind = ENGINE_ALGORITHM};
    struct spec spec;
    struct param_table table;
    struct recipe recipe;
    agent_close(service->agent);
    service->agent = NULL;
    if (spec_parse(&spec, &scratch, service->agent_text, error) &&
        recipe_params(source, &spec, &table, error)) {
        impose(&spec, &table, limits);
        if (recipe_resolve(&recipe, &scratch, source, &spec, error))
            service->agent =
                agent_open_pinned(service->registry, recipe.pinned, service->variant, error);
    }
    pool_free(&scratch);
    service->limits = limits;
    service->must_replay = true;
    return service->agent;
}

bool service_open(struct service *service, struct registry *registry, struct service_terms terms,
                  struct error *error)
{
    *service = (struct service){.registry = registry,
                                .variant = variant_open(registry, terms.game, error),
                                .agent_text = terms.agent,
                                .rng = rng_seeded(terms.seed),
                                .input = terms.input,
                                .out = terms.out,
                                .swap_word = terms.swap_word};
    if (!service->variant)
        return false;
    trial_open(&service->position, service->variant);
    trial_open(&service->play, service->variant);
    service->notation.variant = service->variant;
    if (!open_agent(service, (struct move_limits){0}, error))
        return false;
    service->keeps_own_time = service->agent->algorithm->abilities & ABLE_CLOCKS;
    return true;
}

void service_close(struct service *service)
{
    fflush(service->out);
    agent_close(service->agent);
    variant_close(service->variant);
    bytes_free(&service->requests.buffer);
    trial_close(&service->position);
    trial_close(&service->play);
}

char *service_next_request(struct service *service)
{
    char *line = NULL;
    while (!(line = line_reader_take(&service->requests)) && fflush(service->out) == 0 &&
           !service->requests.has_ended)
        line_reader_fill(&service->requests, service->input);
    return line;
}

/* From where the moves of `model` begin, which may be the trial itself. */
static void restart(struct trial *trial, const struct trial *model, struct agent *agent, int seat)
{
    char position[POSITION_TEXT_SIZE];
    struct error unused;
    memcpy(position, model->moves.position, sizeof position);
    trial_start_with(trial, agent, seat);
    if (*position)
        trial_set_position(trial, position, &unused);
}

bool service_start(struct service *service, const char *position, struct error *error)
{
    service->position.moves.position[0] = '\0';
    service_rewind(service, 0);
    return !position || trial_set_position(&service->position, position, error);
}

void service_rewind(struct service *service, int count)
{
    service->must_replay = true;
    restart(&service->position, &service->position, NULL, 0);
    trial_apply_all(&service->position, service->position.moves.items, count);
    if (count <= service->moves_before_swap)
        service->notation.swap = SWAP_PLAIN;
}

bool service_play(struct service *service, const char *word, struct error *error)
{
    move_t move = 0;
    if (service->notation.swap == SWAP_PLAIN)
        service->moves_before_swap = service->position.moves.count;
    if (!notation_read_move(&service->notation, service->position.state, word, &move, error))
        return false;
    trial_apply(&service->position, move);
    return true;
}

static void listen(struct service *service, int milliseconds)
{
    struct line_reader *requests = &service->requests;
    bool has_room = !requests->has_ended && line_reader_pending(requests) < LONGEST_LINE;
    struct pollfd input = {.fd = has_room ? service->input : -1, .events = POLLIN};
    fflush(service->out);
    if (poll(&input, 1, milliseconds) > 0)
        line_reader_fill(requests, service->input);
}

struct search {
    struct service *service;
    double began, seconds; /* 0 for no limit */
    bool is_infinite;
};

static bool is_request(const char *line, const char *word)
{
    size_t length = strlen(word);
    return strncmp(line, word, length) == 0 && line[length] && strchr(" \t\r\n", line[length]);
}

/* Requests are for this search unless another is asked for first. A script pipes in "isready" and
 * "quit" along with "go", so for a moment those wait their turn. */
static bool may_go_on(void *context)
{
    const double moment = 0.25;
    struct search *search = context;
    struct service *service = search->service;
    struct line_reader *requests = &service->requests;
    double seconds = clock_now() - search->began;
    if (search->seconds > 0 && seconds >= search->seconds)
        return false;
    if (!service->can_be_stopped)
        return true;
    listen(service, 0);
    bool is_urgent = search->is_infinite || seconds > moment;
    bytes_text(&requests->buffer);
    char *line = (char *)requests->buffer.data + requests->taken;
    for (; *(line += strspn(line, " \t\r\n")) && !is_request(line, "go");
         line += strcspn(line, "\n")) {
        if (is_request(line, "stop") || (is_urgent && is_request(line, "quit")))
            return false;
        if (is_urgent && is_request(line, "isready")) {
            memset(line, ' ', strlen("isready"));
            fputs("readyok\n", service->out);
        }
    }
    /* Nobody is left to stop it, or the runner has gone on without it. */
    return !search->is_infinite || (!requests->has_ended && !*line);
}

static void seat_agent(struct service *service)
{
    const struct trial *position = &service->position;
    struct trial *play = &service->play;
    if (service->must_replay || play->trap.failed || !play->terms.agents[position->player] ||
        play->moves.count == position->moves.count) {
        restart(play, position, service->agent, position->player);
        service->must_replay = false;
    }
    while (play->moves.count < position->moves.count)
        trial_apply(play, position->moves.items[play->moves.count]);
}

bool service_choose(struct service *service, struct move_limits limits, struct choice *choice,
                    struct error *error)
{
    int player = service->position.player;
    if (player == PLAYER_FAILED)
        return variant_failure(service->variant, service->position.state, error);
    if (player < 0)
        return error_set(error, player == PLAYER_NONE ? "the game is over" : "chance is to move");
    struct search search = {service, .began = clock_now(), .is_infinite = limits.is_infinite};
    if (!service->keeps_own_time && (limits.ms || limits.is_infinite)) {
        search.seconds = (double)limits.ms / 1000;
        limits.ms = no_limit; /* an agent's own ms is CPU time */
    }
    struct move_limits had = service->limits;
    bool is_same = limits.nodes == had.nodes && limits.depth == had.depth && limits.ms == had.ms;
    if ((!service->agent || !is_same) && !open_agent(service, limits, error))
        return false;
    seat_agent(service);
    struct budget budget = {.pulse = may_go_on, .context = &search};
    *choice = trial_ask(&service->play, &service->rng, &budget);
    while (search.is_infinite && may_go_on(&search))
        listen(service, WAIT_MILLISECONDS);
    return failure_trap_is_clear(&service->play.trap, error) &&
           (choice->end <= END_RESIGNED ||
            error_fail(error, "%s", choice->reason ? choice->reason : "the agent forfeits"));
}

int64_t service_share_of_clock(struct seat_clock clock)
{
    double ms = 1000 * seat_clock_share(clock);
    return ms > 1 ? (int64_t)ms : 1;
}
