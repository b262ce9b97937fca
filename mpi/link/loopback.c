#include "mpi/link/loopback.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct loopback_message {
    struct loopback_message *next;
    struct message message;
    uint8_t body[];
};

static void deliver(struct loopback *loopback, struct loopback_rank *to, struct message message)
{
    struct loopback_message *copy = memory_alloc(1, sizeof *copy + message.body.left);
    if (message.body.left > 0)
        memcpy(copy->body, message.body.at, message.body.left);
    copy->message = message;
    copy->message.body.at = copy->body;
    *(to->first ? &to->last->next : &to->first) = copy;
    to->last = copy;
    loopback->messages++;
}

static void loopback_send(struct transport *transport, int to, enum message_kind kind,
                          struct reader body)
{
    struct loopback *loopback = transport->state;
    int limit = to == EVERY_WORKER ? transport->size : to + 1;
    for (int rank = to == EVERY_WORKER ? MASTER_RANK + 1 : to; rank < limit; rank++)
        deliver(loopback, &loopback->ranks[rank], (struct message){kind, transport->rank, body});
}

static bool loopback_receive(struct transport *transport, struct message *message)
{
    struct loopback *loopback = transport->state;
    struct loopback_rank *own = &loopback->ranks[transport->rank];
    if (!own->first && transport->rank == MASTER_RANK)
        loopback->turn(loopback->context);
    if (!own->first)
        return false;
    free(own->taken);
    own->taken = own->first;
    own->first = own->first->next;
    *message = own->taken->message;
    return true;
}

void loopback_open(struct loopback *loopback, int size, void (*turn)(void *context), void *context)
{
    *loopback = (struct loopback){memory_alloc(size, sizeof *loopback->ranks), turn, context};
    for (int rank = 0; rank < size; rank++)
        loopback->ranks[rank].transport =
            (struct transport){rank, size, loopback_send, loopback_receive, loopback};
}

void loopback_close(struct loopback *loopback)
{
    for (int rank = 0; rank < loopback->ranks->transport.size; rank++) {
        free(loopback->ranks[rank].taken);
        for (struct loopback_message *next, *at = loopback->ranks[rank].first; at; at = next) {
            next = at->next;
            free(at);
        }
    }
    free(loopback->ranks);
}
