/* What the master and a worker say to each other about batches.
 *
 * An order is its terms, then batches, each with a block of the checkpoints of its trials. A worker
 * sends checkpoints while it plays, and then one reply: for each batch that was begun, its seconds
 * and its result as a block. If the worker is lost, its rank replies in its place.
 *
 * Between the master and a rank these travel in bundles: each is a block, after the number of its
 * worker within the rank. */
#ifndef MARATHON_MPI_LINK_ORDER_H
#define MARATHON_MPI_LINK_ORDER_H

#include "tourney/model/batch_result.h"

struct order_terms {
    double seconds;       /* after which the worker hands back what it has not begun */
    double save_interval; /* between the checkpoints of a long trial */
};

void order_terms_put(struct bytes *order, struct order_terms terms);
struct order_terms order_terms_take(struct reader *order);

enum reply_kind { REPLY_RESULTS, REPLY_CRASH, REPLY_CHECKPOINT };

/* A worker that was lost. */
struct crash {
    int64_t batch; /* its place in the order, or -1 if none was being played */
    int64_t trial;
    const char *cause; /* as in "was killed by signal 9" */
};

void reply_put_crash(struct bytes *reply, struct crash crash);
void reply_put_result(struct bytes *reply, const struct batch_result *result, double seconds);

/* Reads the kind, and the crash if it is one. */
enum reply_kind reply_begin(struct reader *reply, struct crash *crash);

void bundle_put(struct bytes *bundle, int worker, struct reader item);

/* False at the end. */
bool bundle_take(struct reader *bundle, int *worker, struct reader *item);

#endif
