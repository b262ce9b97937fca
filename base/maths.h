/* Functions that give the same bits on every machine, which libm's do not. They use only the
 * operations that IEEE 754 rounds exactly, as `sqrt` does. Accurate to a few units in the last
 * place. */
#ifndef MARATHON_BASE_MATHS_H
#define MARATHON_BASE_MATHS_H

#define MATHS_LN2 0.6931471805599453
#define MATHS_LN10 2.302585092994046

double maths_log(double x);
double maths_exp(double x);

/* Replaces each of some positive, finite numbers by its maths_log, and is quicker than that. */
void maths_logs(double *values, int count);

/* Accurate to 1e-15 absolutely. */
double maths_tanh(double x);

#endif
