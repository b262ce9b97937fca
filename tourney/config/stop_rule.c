#include "tourney/config/stop_rule.h"

#include <math.h>
#include <string.h>

enum { LARGEST_LOGISTIC_ELO = 1000, LARGEST_NORMALIZED_ELO = 200 };

/* A number above 0 and below a half. */
static bool read_share(const struct node *node, double *out, struct error *error)
{
    return !node || (node_real(node, 0, 0.5, out, error) && *out > 0 && *out < 0.5) ||
           node_expected(node, "a number above 0 and below 0.5", error);
}

static bool read_bounds(struct stop_rule *rule, const struct node *sprt, struct error *error)
{
    const struct node *elo0 = node_member(sprt, "elo0");
    const struct node *elo1 = node_member(sprt, "elo1");
    if (!elo0 || !elo1)
        return node_refuse(sprt, error, "sprt needs both elo0 and elo1");
    double limit = rule->normalized ? LARGEST_NORMALIZED_ELO : LARGEST_LOGISTIC_ELO;
    if (!node_real(elo0, -limit, limit, &rule->elo0, error) ||
        !node_real(elo1, -limit, limit, &rule->elo1, error))
        return rule->normalized && error_append(error, "; for more, use model = \"logistic\"");
    return rule->elo0 < rule->elo1 || node_refuse(elo1, error, "elo1 must be above elo0");
}

static bool read_sprt(struct stop_rule *rule, const struct node *stop, struct error *error)
{
    static const char *const names[] = {"elo0", "elo1", "alpha", "beta", "model", NULL};
    static const char *const models[] = {"logistic", "normalized", NULL};
    const struct node *sprt = node_member(stop, "sprt");
    const struct node *inner = node_member(sprt, "model");
    const struct node *outer = node_member(stop, "model");
    int model = 0;
    if (inner && outer)
        return node_refuse(outer, error, "model is set twice; it is also on line %d", inner->line);
    if (!node_check_group(sprt, names, error) ||
        !node_choice(inner ? inner : outer, models, &model, error))
        return false;
    *rule = (struct stop_rule){.kind = STOP_SPRT, .alpha = 0.05, .beta = 0.05, .normalized = model};
    return read_bounds(rule, sprt, error) &&
           read_share(node_member(sprt, "alpha"), &rule->alpha, error) &&
           read_share(node_member(sprt, "beta"), &rule->beta, error);
}

bool stop_rule_read(struct stop_rule *rule, const struct node *stop, struct error *error)
{
    static const char *const names[] = {"precision", "sprt", "model", NULL};
    if (!node_check_group(stop, names, error))
        return false;
    const struct node *precision = node_member(stop, "precision");
    if (!precision == !node_member(stop, "sprt"))
        return node_refuse(stop, error, "stop needs either precision or sprt");
    if (!precision)
        return read_sprt(rule, stop, error);
    if (node_member(stop, "model"))
        return node_refuse(node_member(stop, "model"), error, "model belongs to sprt");
    rule->kind = STOP_PRECISION;
    /* Only a game with stakes takes a half or more, which the plan sees to. */
    return (node_real(precision, 0, INFINITY, &rule->precision, error) && rule->precision > 0) ||
           node_expected(precision, "a number above 0 and below 0.5, or with stakes any above 0",
                         error);
}

static bool read_band(struct band *band, const struct node *node, struct error *error)
{
    if (node->kind != NODE_LIST || node->count != 2)
        return node_refuse(node, error, "the band for %s must be two numbers, as in [0.45, 0.55]",
                           node->name);
    if (strlen(node->name) >= BAND_NAME_SIZE)
        return node_refuse(node, error, "there is no measure \"%s\"", node->name);
    snprintf(band->measure, sizeof band->measure, "%s", node->name);
    if (!node_real(&node->items[0], -INFINITY, INFINITY, &band->low, error) ||
        !node_real(&node->items[1], -INFINITY, INFINITY, &band->high, error))
        return false;
    return band->low < band->high ||
           node_refuse(node, error, "the band for %s must go from a lower number to a higher one",
                       node->name);
}

bool stop_rule_read_design(struct stop_rule *rule, const struct node *design, struct error *error)
{
    if (design->kind != NODE_GROUP || design->count == 0 || design->count > MAX_BANDS)
        return node_refuse(design, error,
                           "design needs 1 to %d bands, as in { score_first = [0.45, 0.55]; }",
                           MAX_BANDS);
    *rule = (struct stop_rule){.kind = STOP_DESIGN, .band_count = design->count};
    for (int i = 0; i < design->count; i++)
        if (!read_band(&rule->bands[i], &design->items[i], error))
            return false;
    return true;
}
