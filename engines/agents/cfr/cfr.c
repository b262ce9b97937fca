/* Counterfactual regret minimisation, as CFR+ (Tammelin, 2014): seats take turns to learn, regrets
 * never fall below zero, and later iterations weigh more in the average, which is what is played.
 * It learns before its first move, and the same whatever the trial. */
#include "engines/agents/cfr/cfr.h"

#include "engines/agents/cfr/sequences.h"

#include <math.h>
#include <string.h>

struct cfr_options {
    int64_t iterations;
};

static const struct param cfr_params[] = {
    PARAM_COUNT(struct cfr_options, iterations, 1000, 1, 1e9,
                "passes over the whole game, made once before its first move"),
};

/* Each array has an entry for each sequence. */
struct cfr {
    struct sequence_form form;
    int64_t iterations; /* done so far */
    double *regrets;
    double *sums;   /* the reach of all iterations, weighted */
    double *reach;  /* the probability that its seat plays it, given the chance to */
    double *values; /* counterfactual */
};

/* The probability of a sequence at its set, in proportion to `weights`. */
static double share_of(const struct information_set *set, const double *weights, int sequence)
{
    double total = 0;
    for (int i = set->first; i < set->first + set->count; i++)
        total += weights[i];
    return total > 0 ? weights[sequence] / total : 1.0 / set->count;
}

static void follow(struct cfr *cfr, int seat, const double *weights)
{
    const struct sequence_form *form = &cfr->form;
    for (const struct information_set *set = form->sets; set < form->sets + form->set_count; set++)
        for (int i = set->first; set->seat == seat && i < set->first + set->count; i++)
            cfr->reach[i] = cfr->reach[set->parent] * share_of(set, weights, i);
}

/* Gives each of the seat's sequences the value of the ends that come before its next move. */
static void value_ends(struct cfr *cfr, int seat)
{
    const struct sequence_form *form = &cfr->form;
    size_t seats = (size_t)form->seats;
    memset(cfr->values, 0, (size_t)form->sequence_count * sizeof *cfr->values);
    for (size_t at = 0; at < form->end_count * seats; at += seats) {
        const int *sequences = form->end_sequences + at;
        double value = form->end_payoffs[at + seat];
        for (int other = 0; other < form->seats; other++)
            if (other != seat)
                value *= cfr->reach[sequences[other]];
        cfr->values[sequences[seat]] += value;
    }
}

static double mean_value(const struct cfr *cfr, const struct information_set *set,
                         const double *weights)
{
    double value = 0;
    for (int i = set->first; i < set->first + set->count; i++)
        value += share_of(set, weights, i) * cfr->values[i];
    return value;
}

static void learn(struct cfr *cfr, int seat)
{
    value_ends(cfr, seat);
    for (int index = cfr->form.set_count - 1; index >= 0; index--) {
        const struct information_set *set = &cfr->form.sets[index];
        if (set->seat != seat)
            continue;
        double value = mean_value(cfr, set, cfr->regrets);
        cfr->values[set->parent] += value;
        for (int i = set->first; i < set->first + set->count; i++) {
            cfr->regrets[i] = fmax(0, cfr->regrets[i] + cfr->values[i] - value);
            cfr->sums[i] += (double)cfr->iterations * cfr->reach[i];
        }
    }
    follow(cfr, seat, cfr->regrets);
}

static void train(struct agent *agent, struct budget *budget)
{
    struct cfr *cfr = agent->data;
    const struct cfr_options *options = agent->options;
    while (cfr->iterations < options->iterations && budget_spend(budget, 1)) {
        cfr->iterations++;
        for (int seat = 0; seat < cfr->form.seats; seat++)
            learn(cfr, seat);
    }
}

/* The seat's payoff against `reach`, if it plays by `weights` or, for NULL, as well as it can. */
static double payoff_of(struct cfr *cfr, int seat, const double *weights)
{
    value_ends(cfr, seat);
    for (int index = cfr->form.set_count - 1; index >= 0; index--) {
        const struct information_set *set = &cfr->form.sets[index];
        if (set->seat != seat)
            continue;
        double best = -INFINITY;
        for (int i = set->first; i < set->first + set->count; i++)
            best = fmax(best, cfr->values[i]);
        cfr->values[set->parent] += weights ? mean_value(cfr, set, weights) : best;
    }
    return cfr->values[0];
}

struct cfr_worth cfr_worth_of(struct agent *agent)
{
    struct cfr *cfr = agent->data;
    struct cfr_worth worth = {.information_sets = cfr->form.set_count};
    train(agent, &(struct budget){0});
    for (int seat = 0; seat < cfr->form.seats; seat++)
        follow(cfr, seat, cfr->sums);
    for (int seat = 0; seat < cfr->form.seats; seat++) {
        worth.payoffs[seat] = payoff_of(cfr, seat, cfr->sums);
        worth.gains[seat] = fmax(0, payoff_of(cfr, seat, NULL) - worth.payoffs[seat]);
    }
    return worth;
}

static void cfr_get_ready(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    (void)choice;
    train(agent, turn->budget);
}

static void cfr_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    struct cfr *cfr = agent->data;
    const struct information_set *set =
        sequence_form_find(&cfr->form, agent->variant, turn->state, turn->player);
    double ticket = rng_unit(turn->rng);
    int index = 0;
    for (; index + 1 < turn->move_count; index++) {
        ticket -= set && set->count == turn->move_count
                      ? share_of(set, cfr->sums, set->first + index)
                      : 1.0 / turn->move_count;
        if (ticket < 0)
            break;
    }
    choice->move = turn->moves[index];
}

static bool cfr_open(struct agent *agent, struct error *error)
{
    if (!agent->variant->more->observe)
        return error_set(error, "it is for small games with hidden information, such as kuhn");
    struct cfr *cfr = pool_alloc(&agent->pool, 1, sizeof *cfr);
    if (!sequence_form_open(&cfr->form, agent->variant, error)) {
        sequence_form_close(&cfr->form);
        return false;
    }
    double **arrays[] = {&cfr->regrets, &cfr->sums, &cfr->reach, &cfr->values};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = pool_alloc(&agent->pool, (size_t)cfr->form.sequence_count, sizeof(double));
    cfr->reach[0] = 1;
    for (int seat = 0; seat < cfr->form.seats; seat++)
        follow(cfr, seat, cfr->regrets);
    agent->data = cfr;
    agent->stateless = true;
    return true;
}

static void cfr_close(struct agent *agent)
{
    sequence_form_close(&((struct cfr *)agent->data)->form);
}

const struct algorithm cfr_algorithm = {
    .about = {.name = "cfr",
              .help = "an equilibrium of a small game with hidden information, by CFR+",
              .revision = 1,
              ABOUT_PARAMS(struct cfr_options, cfr_params)},
    .open = cfr_open,
    .choose = cfr_choose,
    .close = cfr_close,
    .get_ready = cfr_get_ready,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES,
};
