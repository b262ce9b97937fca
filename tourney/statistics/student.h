/* Student's t distribution, by Hill's transformation to the normal one. Its quantiles are right to
 * 0.4% for two degrees of freedom, and to 0.02% from three. */
#ifndef MARATHON_TOURNEY_STATISTICS_STUDENT_H
#define MARATHON_TOURNEY_STATISTICS_STUDENT_H

/* The standard errors on each side of a 95% interval. NaN below one degree of freedom. */
double student_width(double freedom);

/* A difference, with the squared standard error that independent samples gave it. */
struct difference {
    double value, squared_error, freedom;
};

/* Two-sided, against a true difference of zero. Never less than the chance that all the samples
 * share their sign. */
double difference_p_value(struct difference difference);

/* The same, but valid however the results decided when to stop. */
double difference_sequential_p_value(struct difference difference);

#endif
