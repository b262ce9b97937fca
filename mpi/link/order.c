#include "mpi/link/order.h"

void order_terms_put(struct bytes *order, struct order_terms terms)
{
    bytes_put_real(order, terms.seconds);
    bytes_put_real(order, terms.save_interval);
}

struct order_terms order_terms_take(struct reader *order)
{
    struct order_terms terms = {.seconds = reader_real(order)};
    terms.save_interval = reader_real(order);
    return terms;
}

void reply_put_crash(struct bytes *reply, struct crash crash)
{
    bytes_put_integer(reply, REPLY_CRASH);
    bytes_put_integer(reply, crash.batch);
    bytes_put_integer(reply, crash.trial);
    bytes_put_text(reply, crash.cause);
}

void reply_put_result(struct bytes *reply, const struct batch_result *result, double seconds)
{
    struct bytes encoded = {0};
    batch_result_put(&encoded, result);
    bytes_put_real(reply, seconds);
    bytes_put_block(reply, encoded.data, encoded.size);
    bytes_free(&encoded);
}

enum reply_kind reply_begin(struct reader *reply, struct crash *crash)
{
    enum reply_kind kind = (enum reply_kind)reader_integer(reply);
    if (kind == REPLY_CRASH) {
        crash->batch = reader_integer(reply);
        crash->trial = reader_integer(reply);
        crash->cause = reader_text(reply);
    }
    return kind;
}

void bundle_put(struct bytes *bundle, int worker, struct reader item)
{
    bytes_put_integer(bundle, worker);
    bytes_put_block(bundle, item.at, item.left);
}

bool bundle_take(struct reader *bundle, int *worker, struct reader *item)
{
    *worker = (int)reader_integer(bundle);
    *item = reader_block(bundle);
    return !bundle->failed;
}
