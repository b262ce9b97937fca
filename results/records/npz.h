/* numpy's .npz: a zip archive, here without compression, of arrays in the format .npy. */
#ifndef MARATHON_RESULTS_RECORDS_NPZ_H
#define MARATHON_RESULTS_RECORDS_NPZ_H

#include "base/bytes.h"

/* Of all the arrays together, since the archive's offsets have 32 bits. */
#define NPZ_MOST_BYTES 4000000000U

struct npz_array {
    const char *name;
    const char *type; /* numpy's, such as "<f4" */
    int shape[3];     /* of one row, up to the first 0 */
    struct bytes data;
};

/* Fills `out` with an archive of arrays that have `rows` rows each, and empties them. */
void npz_pack(struct npz_array *arrays, int count, int64_t rows, struct bytes *out);

#endif
