/* A zlib stream for columns of trials, whose planes of bytes are either regular or noise. It takes
 * only long repeats, and gives each plane a Huffman code of its own. libdeflate spends ten times as
 * long on the short repeats that noise has by chance, and packs it worse. */
#ifndef MARATHON_RESULTS_STORE_NOISE_DEFLATE_H
#define MARATHON_RESULTS_STORE_NOISE_DEFLATE_H

#include "base/bytes.h"

enum { NOISE_MAX_PLANE = 1 << 15 }; /* deflate's window */

struct planes {
    const uint8_t *bytes;
    size_t count, size; /* of each; neither is 0 */
};

/* Appends the stream. */
void noise_deflate(struct planes planes, struct bytes *out);

#endif
