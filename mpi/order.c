#include "mpi/order.h"

#include "base/clock.h"

void report_put_crash(struct bytes *report, struct crash crash)
{
    bytes_put_integer(report, REPORT_CRASH);
    bytes_put_integer(report, crash.task);
    bytes_put_integer(report, crash.trial);
    bytes_put_text(report, crash.cause);
}

enum report_kind report_begin(struct reader *report, struct crash *crash)
{
    if (reader_integer(report) != REPORT_CRASH)
        return REPORT_HARVESTS;
    crash->task = reader_integer(report);
    crash->trial = reader_integer(report);
    crash->cause = reader_text(report);
    return REPORT_CRASH;
}

void order_play(struct player *player, struct reader order, struct budget *budget,
                struct order_position *position, struct bytes *report)
{
    struct shift shift = {budget, clock_now() + reader_real(&order), &position->trial};
    struct bytes encoded = {0};
    struct task task;
    bytes_put_integer(report, REPORT_HARVESTS);
    if (order.left == 0)
        player_rest(player);
    for (int64_t index = 0; order.left > 0 && !budget->stopped && task_take(&order, &task);
         index++) {
        if (index > 0 && clock_now() > shift.deadline)
            break;
        position->task = index;
        position->trial = task.first;
        struct harvest harvest = harvest_for(&task);
        player_play(player, &task, shift, &harvest);
        encoded.size = 0;
        harvest_put(&encoded, &harvest);
        bytes_put_block(report, encoded.data, encoded.size);
        harvest_free(&harvest);
    }
    bytes_free(&encoded);
}
