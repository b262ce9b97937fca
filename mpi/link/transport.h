/* Messages between ranks. No call blocks or spins: a blocking MPI call burns a core, and hangs on a
 * peer that has frozen. Long messages travel in pieces that need no handshake. */
#ifndef MARATHON_MPI_LINK_TRANSPORT_H
#define MARATHON_MPI_LINK_TRANSPORT_H

#include "base/bytes.h"

enum message_kind {
    MESSAGE_PIECE, /* part of a longer message */
    MESSAGE_BEAT,  /* either way: still alive */

    /* From the master. */
    MESSAGE_CALL,    /* asks for a hello */
    MESSAGE_WORKERS, /* a struct worker_share */
    MESSAGE_SETUP,   /* settings, inputs and plugins */
    MESSAGE_ORDERS,  /* a bundle; see order.h */
    MESSAGE_WRAP_UP, /* end each trial in which nothing would be lost, and answer the orders */
    MESSAGE_HALT,    /* cut the orders short, and answer them */
    MESSAGE_REST,    /* this play is over; another may follow */
    MESSAGE_QUIT,

    /* From a worker rank. */
    MESSAGE_HELLO,   /* a struct hello */
    MESSAGE_REPLIES, /* a bundle, with one reply for each order, and checkpoints */
    MESSAGE_WARNING, /* for the user, about its CPUs */
    MESSAGE_REFUSAL  /* why its workers cannot play */
};

enum { MASTER_RANK = 0, EVERY_WORKER = -1 };

struct message {
    enum message_kind kind;
    int from;
    struct reader body; /* valid until the next one is received */
};

/* A rank's end. It is in MPI, or in a loopback. */
struct transport {
    int rank, size;
    void (*send)(struct transport *transport, int to, enum message_kind kind, struct reader body);
    bool (*receive)(struct transport *transport, struct message *message);
    void *state;
};

/* Joins MPI. */
void transport_open(struct transport *transport, bool is_on_one_host);

/* Sends what is left, and leaves MPI. A process that MPI keeps waiting is killed by an alarm. */
void transport_close(struct transport *transport);

/* Ends every rank, for when one no longer answers. */
void transport_abort(int exit_code);

/* `body` may be NULL. */
static inline void transport_send(struct transport *transport, int to, enum message_kind kind,
                                  const struct bytes *body)
{
    transport->send(transport, to, kind, body ? reader_over(body) : (struct reader){0});
}

/* False if no whole message has come. */
static inline bool transport_receive(struct transport *transport, struct message *message)
{
    return transport->receive(transport, message);
}

#endif
