#include "tourney/model/payoffs.h"

#include "tourney/model/summary.h"

#include <math.h>

static struct moments scaled_moments(struct sums sums, double scale)
{
    double count = (double)sums.count;
    double variance = count > 1 ? sums_variance(sums) * (count - 1) / count : 0;
    return (struct moments){count, scale * sums_mean(sums), scale * scale * variance};
}

struct bounded_mean match_mean(const struct match *match, enum quantity quantity,
                               enum holder holder, int index)
{
    if (quantity == QUANTITY_PAYOFF) {
        struct joint_payoffs joint = match_joint_payoffs(match, holder);
        struct weights one = {0};
        one.of[index] = 1;
        return joint_sum(&joint, one);
    }
    int seats = match->seats;
    if (seats == 1)
        return (struct bounded_mean){{0, NAN, NAN}, 0, 1};
    int own = holder == HELD_BY_SIDE ? match->order.side_of[index] : index;
    struct sums sums = tally_find(&match->progress.played, rotation_key(quantity, holder, own));
    int most = quantity == QUANTITY_WINS ? seats : 2 * seats * (seats - 1);
    return (struct bounded_mean){scaled_moments(sums, 1.0 / most), 0, 1};
}

struct joint_payoffs match_joint_payoffs(const struct match *match, enum holder holder)
{
    int seats = match->seats;
    double scale = payoff_unit(match->payoff_range) / seats;
    struct joint_payoffs joint = {.seats = seats,
                                  .noise = ldexp(scale * scale, 3 - SUMS_FRACTION_BITS),
                                  .range = match->payoff_range};
    struct moments own[MAX_SEATS];
    double leads[MAX_SEATS][MAX_SEATS] = {0}; /* the variances of differences */
    for (int i = 0; i < seats; i++)
        own[i] = (struct moments){0, NAN, NAN};
    uint64_t name = rotation_key(QUANTITY_PAYOFF, holder, SIDE_NONE);
    for (struct tally_walk walk = tally_walk(&match->progress.played); tally_next(&walk);) {
        struct tally_key_parts key = tally_key_split(walk.entry.key);
        if (key.name != name || key.side < 0 || key.side >= seats || key.bin >= seats)
            continue;
        struct moments moments = scaled_moments(walk.entry.sums, scale);
        int i = holder == HELD_BY_SIDE ? match->order.entrant_of[key.side] : key.side;
        if (key.bin < 0) {
            own[i] = moments;
            joint.count = moments.count;
            continue;
        }
        int j = holder == HELD_BY_SIDE ? match->order.entrant_of[key.bin] : key.bin;
        leads[i][j] = leads[j][i] = moments.variance;
    }
    for (int i = 0; i < seats; i++) {
        joint.means[i] = own[i].mean;
        for (int j = 0; j < seats; j++)
            joint.covariances[i][j] = (own[i].variance + own[j].variance - leads[i][j]) / 2;
    }
    return joint;
}

struct weights weights_of_agent(const struct match *match, int agent)
{
    struct weights weights = {0};
    int count = 0;
    for (int entrant = 0; entrant < match->seats; entrant++)
        count += match->agents[entrant] == agent;
    for (int entrant = 0; entrant < match->seats; entrant++)
        weights.of[entrant] = match->agents[entrant] == agent ? 1.0 / count : 0;
    return weights;
}

double joint_covariance(const struct joint_payoffs *joint, struct weights one, struct weights other)
{
    double covariance = 0;
    for (int i = 0; i < joint->seats; i++)
        for (int j = 0; j < joint->seats; j++)
            covariance += one.of[i] * other.of[j] * joint->covariances[i][j];
    return fabs(covariance) < joint->noise ? 0 : covariance;
}

struct bounded_mean joint_sum(const struct joint_payoffs *joint, struct weights weights)
{
    struct bounded_mean sum = {{joint->count, 0, joint_covariance(joint, weights, weights)}};
    for (int i = 0; i < joint->seats; i++) {
        double weight = weights.of[i];
        sum.moments.mean += weight * joint->means[i];
        sum.floor += weight * (weight > 0 ? joint->range.least : joint->range.most);
        sum.ceiling += weight * (weight > 0 ? joint->range.most : joint->range.least);
    }
    /* What cancels in a zero-sum game is exactly 0, and not what rounding left. */
    if (fabs(sum.moments.mean) < 1e-9 * (sum.ceiling - sum.floor))
        sum.moments.mean = 0;
    return sum;
}

struct bounded_mean match_seat_gap(const struct match *match)
{
    struct joint_payoffs joint = match_joint_payoffs(match, HELD_BY_SEAT);
    struct moments gap = {joint.count, joint.count > 0 ? 0 : NAN, 0};
    for (int i = 0; i < joint.seats; i++) {
        for (int j = 0; j < i; j++) {
            struct weights lead = {0};
            lead.of[i] = 1;
            lead.of[j] = -1;
            gap.mean = fmax(gap.mean, fabs(joint.means[i] - joint.means[j]));
            gap.variance = fmax(gap.variance, joint_covariance(&joint, lead, lead));
        }
    }
    /* Bonferroni's correction for m pairs adds about 2 log(m) to a squared width of 4 or more. */
    if (joint.seats > 2)
        gap.variance *= 1 + maths_log(joint.seats * (joint.seats - 1) / 2.0) / 2;
    double span = joint.range.most - joint.range.least;
    return (struct bounded_mean){gap, -span, span};
}

struct estimate mean_estimate(struct bounded_mean mean, bool of_stakes)
{
    struct moments seen = mean.moments;
    if (!of_stakes || !(seen.variance > 0))
        return bounded_mean_interval(mean, Z_95);
    double half = student_width(seen.count - 1) * sqrt(seen.variance / (seen.count - 1));
    return (struct estimate){seen.mean, fmax(seen.mean - half, mean.floor),
                             fmin(seen.mean + half, mean.ceiling)};
}

struct estimate seat_gap_estimate(const struct match *match)
{
    struct estimate gap = mean_estimate(match_seat_gap(match), match->has_stakes);
    gap.low = gap.low < 0 ? 0 : gap.low;
    return gap;
}

double rule_p_value(const struct stop_rule *rule, struct difference difference)
{
    return rule->kind == STOP_DESIGN ? difference_sequential_p_value(difference)
                                     : difference_p_value(difference);
}

double match_payoff_p_value(const struct match *match, const struct stop_rule *rule)
{
    struct weights lead = weights_of_agent(match, match->agents[0]);
    int others = 0;
    for (int entrant = 0; entrant < match->seats; entrant++)
        others += lead.of[entrant] == 0;
    for (int entrant = 0; entrant < match->seats; entrant++)
        if (lead.of[entrant] == 0)
            lead.of[entrant] = -1.0 / others;
    struct joint_payoffs joint = match_joint_payoffs(match, HELD_BY_SIDE);
    struct moments moments = joint_sum(&joint, lead).moments;
    double freedom = moments.count - 1;
    return rule_p_value(rule,
                        (struct difference){moments.mean, moments.variance / freedom, freedom});
}

static bool is_precise(struct bounded_mean mean, bool of_stakes, double precision)
{
    /* A result that has not come in n tries may still have a rate of 3 / n. */
    enum { UNSEEN = 3 };
    struct moments seen = mean.moments;
    double reach = fmax(mean.ceiling - seen.mean, seen.mean - mean.floor);
    double variance = seen.variance + UNSEEN * reach * reach / seen.count;
    if (!(Z_95 * sqrt(variance / seen.count) <= precision))
        return false;
    struct estimate estimate = mean_estimate(mean, of_stakes);
    return estimate.high - estimate.low <= 2 * precision;
}

bool match_payoffs_are_precise(const struct match *match, double precision)
{
    enum holder last = match_is_self_play(match) ? HELD_BY_SEAT : HELD_BY_SIDE;
    for (enum holder holder = HELD_BY_SIDE; holder <= last; holder++)
        for (int i = 0; i < match->seats; i++)
            if (!is_precise(match_mean(match, QUANTITY_PAYOFF, holder, i), match->has_stakes,
                            precision))
                return false;
    return true;
}
