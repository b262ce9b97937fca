#include "tourney/concepts/series.h"

#include <string.h>

/* Hoare's selection: the item that would stand at `rank` if they were sorted. */
static double select_rank(double *items, int count, int rank)
{
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = items[rank];
        int left = low;
        int right = high;
        while (left <= right) {
            while (items[left] < pivot)
                left++;
            while (items[right] > pivot)
                right--;
            if (left <= right) {
                double moved = items[left];
                items[left++] = items[right];
                items[right--] = moved;
            }
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
    return items[rank];
}

static void aggregate_levels(const double *samples, int count, double out[AGGREGATE_COUNT])
{
    double sum = 0;
    double highest = samples[0];
    double lowest = samples[0];
    for (int i = 0; i < count; i++) {
        sum += samples[i];
        highest = samples[i] > highest ? samples[i] : highest;
        lowest = samples[i] < lowest ? samples[i] : lowest;
    }
    double mean = sum / count;
    double squares = 0;
    double products = 0;
    for (int i = 0; i < count; i++) {
        squares += (samples[i] - mean) * (samples[i] - mean);
        products += (samples[i] - mean) * (i - (count - 1) / 2.0);
    }
    out[AGGREGATE_AVERAGE] = mean;
    out[AGGREGATE_MAXIMUM] = highest;
    out[AGGREGATE_MINIMUM] = lowest;
    out[AGGREGATE_VARIANCE] = squares / count;
    if (count > 1)
        out[AGGREGATE_CHANGE_LINE_BEST_FIT] = 12 * products / (count * ((double)count * count - 1));
}

static void aggregate_steps(const double *samples, int count, double out[AGGREGATE_COUNT])
{
    int balance = 0;
    int turns = 0;
    int last_sign = 0;
    double rise = 0;
    double fall = 0;
    for (int i = 1; i < count; i++) {
        double step = samples[i] - samples[i - 1];
        int sign = (step > 0) - (step < 0);
        balance += sign;
        turns += sign != 0 && sign != last_sign;
        last_sign = sign;
        rise = step > rise ? step : rise;
        fall = step < fall ? step : fall;
    }
    out[AGGREGATE_CHANGE_AVERAGE] = (samples[count - 1] - samples[0]) / (count - 1);
    out[AGGREGATE_CHANGE_SIGN] = (double)balance / (count - 1);
    out[AGGREGATE_CHANGE_NUM_TIMES] = (double)turns / (count - 1);
    out[AGGREGATE_MAX_INCREASE] = rise;
    out[AGGREGATE_MAX_DECREASE] = fall;
}

void series_aggregate(double *samples, int count, double out[AGGREGATE_COUNT])
{
    memset(out, 0, AGGREGATE_COUNT * sizeof *out);
    if (count == 0)
        return;
    aggregate_levels(samples, count, out);
    if (count > 1)
        aggregate_steps(samples, count, out);
    out[AGGREGATE_MEDIAN] = select_rank(samples, count, count / 2);
}
