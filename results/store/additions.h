/* What a user added to a results file, with h5py for one. An export writes a new file, and carries
 * those groups, columns and attributes over. */
#ifndef MARATHON_RESULTS_STORE_ADDITIONS_H
#define MARATHON_RESULTS_STORE_ADDITIONS_H

#include "results/store/hdf.h"

#include <stdio.h>

/* Copies to `fresh`, which is otherwise complete, what was added to `old`. A column that was added
 * to a table whose rows have changed is left behind, and named in `notices`. */
void additions_carry_over(struct hdf *old, struct hdf *fresh, FILE *notices);

#endif
