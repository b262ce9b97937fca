#include "tests/support/fake_transport.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct fake_message {
    struct fake_message *next;
    struct message message;
    uint8_t body[];
};

static void deliver(struct fake_network *network, struct fake_rank *to, struct message message)
{
    if (to->is_cut || network->ranks[message.from].is_cut)
        return;
    struct fake_message *copy = memory_alloc(1, sizeof *copy + message.body.left);
    if (message.body.left > 0)
        memcpy(copy->body, message.body.at, message.body.left);
    copy->message = message;
    copy->message.body.at = copy->body;
    *(to->first ? &to->last->next : &to->first) = copy;
    to->last = copy;
    network->messages++;
    network->bytes += (int64_t)message.body.left;
}

static void fake_send(struct transport *transport, int to, enum message_kind kind,
                      struct reader body)
{
    struct fake_network *network = transport->state;
    int limit = to == EVERY_WORKER ? transport->size : to + 1;
    for (int rank = to == EVERY_WORKER ? MASTER_RANK + 1 : to; rank < limit; rank++)
        deliver(network, &network->ranks[rank], (struct message){kind, transport->rank, body});
}

static bool fake_receive(struct transport *transport, struct message *message)
{
    struct fake_network *network = transport->state;
    struct fake_rank *own = &network->ranks[transport->rank];
    if (!own->first && transport->rank == MASTER_RANK)
        network->turn(network->context);
    if (!own->first)
        return false;
    free(own->taken);
    own->taken = own->first;
    own->first = own->first->next;
    *message = own->taken->message;
    return true;
}

void fake_network_open(struct fake_network *network, int size, void (*turn)(void *context),
                       void *context)
{
    *network = (struct fake_network){memory_alloc(size, sizeof *network->ranks), turn, context};
    for (int rank = 0; rank < size; rank++)
        network->ranks[rank].transport =
            (struct transport){rank, size, fake_send, fake_receive, network};
}

void fake_network_close(struct fake_network *network)
{
    for (int rank = 0; rank < network->ranks->transport.size; rank++) {
        free(network->ranks[rank].taken);
        for (struct fake_message *next, *at = network->ranks[rank].first; at; at = next) {
            next = at->next;
            free(at);
        }
    }
    free(network->ranks);
}
