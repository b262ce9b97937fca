#include "mpi/link/order.h"

#include "base/clock.h"

void reply_put_crash(struct bytes *reply, struct crash crash)
{
    bytes_put_integer(reply, REPLY_CRASH);
    bytes_put_integer(reply, crash.batch);
    bytes_put_integer(reply, crash.trial);
    bytes_put_text(reply, crash.cause);
}

enum reply_kind reply_begin(struct reader *reply, struct crash *crash)
{
    if (reader_integer(reply) != REPLY_CRASH)
        return REPLY_RESULTS;
    crash->batch = reader_integer(reply);
    crash->trial = reader_integer(reply);
    crash->cause = reader_text(reply);
    return REPLY_CRASH;
}

void order_play(struct batch_runner *runner, struct reader order, struct budget *budget,
                struct order_position *position, struct bytes *reply)
{
    struct shift shift = {budget, clock_now() + reader_real(&order), &position->trial};
    struct bytes encoded = {0};
    struct batch batch;
    bytes_put_integer(reply, REPLY_RESULTS);
    if (order.left == 0)
        batch_runner_rest(runner);
    for (int64_t index = 0; order.left > 0 && !budget->stopped && batch_take(&order, &batch);
         index++) {
        if (index > 0 && clock_now() > shift.deadline)
            break;
        position->batch = index;
        position->trial = batch.first;
        struct batch_result result = batch_result_for(&batch);
        batch_runner_play(runner, &batch, shift, &result);
        encoded.size = 0;
        batch_result_put(&encoded, &result);
        bytes_put_block(reply, encoded.data, encoded.size);
        batch_result_free(&result);
    }
    bytes_free(&encoded);
}
