#include "base/cpu.h"
#include "base/text.h"
#include "cli/command.h"
#include "engines/catalog/recipe.h"
#include "engines/play/speed.h"

#include <jansson.h>
#include <string.h>

static const struct flag bench_flags[] = {
    {"--agent", "AGENT", "measure this agent over whole games against itself"},
    {"--seconds", "S", "CPU time for each measurement (default 1)"},
    {"--format", "text|json", "how to print (default text)"},
};

enum { MAX_RATES = 3 };

struct findings {
    const char *variant, *agent, *cpu;
    struct rate {
        const char *key, *label;
        double per_second;
    } rates[MAX_RATES];
};

/* The fraction matters only in small rates. */
static const char *rate_text(double rate, char out[NUMBER_TEXT_SIZE])
{
    if (rate >= 100 || rate == 0)
        return text_from_count((int64_t)(rate + 0.5), out);
    snprintf(out, NUMBER_TEXT_SIZE, "%.3g", rate);
    return out;
}

static void print_text(const struct findings *findings)
{
    if (findings->agent)
        printf("%s on ", findings->agent);
    printf("%s, per CPU second on one core (%s):\n", findings->variant, findings->cpu);
    char digits[NUMBER_TEXT_SIZE];
    for (int i = 0; i < MAX_RATES && findings->rates[i].key; i++)
        printf("%15s %s\n", rate_text(findings->rates[i].per_second, digits),
               findings->rates[i].label);
}

static void print_json(const struct findings *findings)
{
    json_t *object = json_pack("{s:s?, s:s*, s:s}", "variant", findings->variant, "agent",
                               findings->agent, "cpu", findings->cpu);
    for (int i = 0; i < MAX_RATES && findings->rates[i].key; i++)
        json_object_set_new(object, findings->rates[i].key,
                            json_real(findings->rates[i].per_second));
    json_dumpf(object, stdout, JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(object);
}

static void print_findings(const struct call *call, const struct variant *variant,
                           struct findings *findings)
{
    const char *format = call_text(call, "--format");
    findings->variant = variant->spec;
    findings->cpu = cpu_path_name(variant->cpu);
    if (format && strcmp(format, "json") == 0)
        print_json(findings);
    else
        print_text(findings);
}

static bool bench_playouts(struct call *call, const struct variant *variant, double seconds)
{
    struct playout_speed speed;
    if (!speed_of_playouts(variant, seconds, &speed, &call->error))
        return false;
    struct findings findings = {
        .rates = {{"playouts_per_second", "playouts, one at a time", speed.single},
                  {"batch_playouts_per_second", "playouts, in batches", speed.batch}}};
    if (speed.light > 0)
        findings.rates[2] =
            (struct rate){"light_playouts_per_second", "light playouts", speed.light};
    print_findings(call, variant, &findings);
    return true;
}

static bool bench_agent(struct call *call, const struct variant *variant, double seconds)
{
    struct agent *seats[MAX_SEATS] = {NULL};
    struct agent_speed speed;
    bool done = true;
    for (int seat = 0; seat < variant->players && done; seat++) {
        seats[seat] = agent_open(call->registry, call_text(call, "--agent"), variant, &call->error);
        done = seats[seat] != NULL;
    }
    done = seats[0] && done && speed_of_agents(variant, seats, seconds, &speed, &call->error);
    if (done) {
        struct findings findings = {
            .agent = seats[0]->spec,
            .rates = {{"simulations_per_second", "simulations", speed.simulations},
                      {"nodes_per_second", "nodes", speed.nodes},
                      {"moves_per_second", "moves", speed.moves}}};
        print_findings(call, variant, &findings);
    }
    for (int seat = 0; seat < variant->players; seat++)
        agent_close(seats[seat]);
    return done;
}

static int bench_run(struct call *call)
{
    double seconds = 1;
    if (!call_real(call, "--seconds", 0.001, 3600, &seconds))
        return call_fail(call);
    struct variant *variant = variant_open(call->registry, call->operands[0], &call->error);
    bool done = variant && (call_text(call, "--agent") ? bench_agent(call, variant, seconds)
                                                       : bench_playouts(call, variant, seconds));
    variant_close(variant);
    return done ? EXIT_DONE : call_fail(call);
}

const struct command bench_command = {
    .name = "bench",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "measure the speed of a game or an agent",
    .details =
        "Without --agent, it times uniformly random playouts from the start: one at a time,\n"
        "then 256 at a time. An agent always finishes its game, however long that takes.\n"
        "MARATHON_CPU=portable or MARATHON_CPU=avx2 measures a lesser path.",
    .example = "marathon bench connect4\n"
               "marathon bench hex:size=7 --agent uct:playouts=1000 --format json",
    COMMAND_FLAGS(bench_flags),
    .plays_here = true,
    .uses_engines = true,
    .run = bench_run,
};
