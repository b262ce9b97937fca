#include "apps/engine/service.h"

#include <inttypes.h>
#include <poll.h>
#include <string.h>

enum { MOVES_TO_PLAN_FOR = 25 };

static const char *const budget_keys[] = {"nodes", "playouts", "depth", "ms"};

/* A limit that the algorithm has no parameter for is passed over. */
static void impose(struct spec *spec, const struct param_table *table, struct move_limits limits)
{
    int64_t values[] = {limits.nodes, limits.nodes, limits.depth, limits.ms};
    bool is_first = true;
    for (int i = 0; i < COUNT_OF(budget_keys); i++) {
        const struct param *param = param_table_find(table, budget_keys[i]);
        if (!param || values[i] <= 0)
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
                                .out = terms.out};
    if (!service->variant)
        return false;
    trial_open(&service->position, service->variant);
    trial_open(&service->play, service->variant);
    return open_agent(service, (struct move_limits){0}, error);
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

void service_rewind(struct service *service, int count)
{
    service->must_replay = true;
    trial_start_with(&service->position, NULL, 0);
    trial_apply_all(&service->position, service->position.moves.items, count);
}

static bool is_not_told_to_stop(void *context)
{
    struct service *service = context;
    struct line_reader *requests = &service->requests;
    struct pollfd input = {.fd = service->input, .events = POLLIN};
    fflush(service->out);
    if (!requests->has_ended && line_reader_pending(requests) < LONGEST_LINE &&
        poll(&input, 1, 0) > 0)
        line_reader_fill(requests, service->input);
    /* It is for this search unless another is asked for first. */
    const char *waiting = bytes_text(&requests->buffer) + requests->taken;
    for (; *waiting && strncmp(waiting, "go", 2) != 0; waiting += strspn(waiting, " \t\r\n")) {
        if (strncmp(waiting, "stop", 4) == 0)
            return false;
        waiting += strcspn(waiting, "\n");
    }
    return true;
}

static void seat_agent(struct service *service)
{
    const struct trial *position = &service->position;
    struct trial *play = &service->play;
    if (service->must_replay || play->trap.failed || !play->terms.agents[position->player] ||
        play->moves.count == position->moves.count) {
        trial_start_with(play, service->agent, position->player);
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
    if ((!service->agent || memcmp(&limits, &service->limits, sizeof limits) != 0) &&
        !open_agent(service, limits, error))
        return false;
    seat_agent(service);
    struct budget budget = {.pulse = is_not_told_to_stop, .context = service};
    *choice = trial_ask(&service->play, &service->rng, &budget);
    return failure_trap_is_clear(&service->play.trap, error) &&
           (choice->end <= END_RESIGNED ||
            error_fail(error, "%s", choice->reason ? choice->reason : "the agent forfeits"));
}

int64_t service_share_of_clock(int64_t left_ms, int64_t increment_ms)
{
    int64_t share = left_ms / MOVES_TO_PLAN_FOR + increment_ms / 2;
    share = share < left_ms / 2 ? share : left_ms / 2;
    return share > 1 ? share : 1;
}
