/* The eleven numbers that sum up a series of samples from one trial. */
#ifndef MARATHON_TOURNEY_CONCEPTS_SERIES_H
#define MARATHON_TOURNEY_CONCEPTS_SERIES_H

enum aggregate {
    AGGREGATE_AVERAGE,
    AGGREGATE_MEDIAN,
    AGGREGATE_MAXIMUM,
    AGGREGATE_MINIMUM,
    AGGREGATE_VARIANCE,
    AGGREGATE_CHANGE_AVERAGE,
    AGGREGATE_CHANGE_SIGN,
    AGGREGATE_CHANGE_LINE_BEST_FIT,
    AGGREGATE_CHANGE_NUM_TIMES,
    AGGREGATE_MAX_INCREASE,
    AGGREGATE_MAX_DECREASE,
    AGGREGATE_COUNT,
};

/* All are 0 for an empty series. Reorders the samples. */
void series_aggregate(double *samples, int count, double out[AGGREGATE_COUNT]);

#endif
