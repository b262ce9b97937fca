#include "mpi/link/transport.h"

#include "base/awake_clock.h"
#include "base/memory.h"
#include "base/process.h"
#include "mpi/link/network.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Below the 4 KB that Open MPI's shared memory sends without waiting for the receiver. */
enum { PIECE_SIZE = 3840, SECONDS_TO_LEAVE = 60 };

struct outgoing {
    struct outgoing *next;
    MPI_Request *requests;
    int request_count;
    uint8_t body[];
};

struct mpi_state {
    struct outgoing *sending;
    struct bytes *pieces; /* by sender */
    struct bytes received;
};

static void drop_sent(struct mpi_state *state)
{
    for (struct outgoing **at = &state->sending; *at;) {
        struct outgoing *outgoing = *at;
        int is_sent = true;
        while (is_sent && outgoing->request_count > 0) {
            MPI_Test(&outgoing->requests[outgoing->request_count - 1], &is_sent, MPI_STATUS_IGNORE);
            if (is_sent)
                outgoing->request_count--;
        }
        if (!is_sent) {
            at = &outgoing->next;
            continue;
        }
        *at = outgoing->next;
        free(outgoing->requests);
        free(outgoing);
    }
}

static void send_by_mpi(struct transport *transport, int to, enum message_kind kind,
                        struct reader body)
{
    struct mpi_state *state = transport->state;
    size_t size = body.left;
    size_t pieces = size / PIECE_SIZE + 1;
    int first = to == EVERY_WORKER ? MASTER_RANK + 1 : to;
    int limit = to == EVERY_WORKER ? transport->size : to + 1;
    struct outgoing *outgoing = memory_alloc(1, sizeof *outgoing + size);
    if (size > 0)
        memcpy(outgoing->body, body.at, size);
    outgoing->requests = memory_alloc(pieces * (size_t)(limit - first), sizeof(MPI_Request));
    for (int rank = first; rank < limit; rank++) {
        for (size_t piece = 0; piece < pieces; piece++) {
            bool is_last = piece + 1 == pieces;
            MPI_Isend(outgoing->body + piece * PIECE_SIZE, is_last ? size % PIECE_SIZE : PIECE_SIZE,
                      MPI_BYTE, rank, is_last ? kind : MESSAGE_PIECE, MPI_COMM_WORLD,
                      &outgoing->requests[outgoing->request_count++]);
        }
    }
    outgoing->next = state->sending;
    state->sending = outgoing;
}

/* A probe that finds nothing reads the network afterwards, so only a second miss is a real one. */
static bool probe(const struct transport *transport, MPI_Status *status)
{
    int from = transport->rank == MASTER_RANK ? MPI_ANY_SOURCE : MASTER_RANK;
    int found = 0;
    for (int attempt = 0; attempt < 2 && !found; attempt++)
        MPI_Iprobe(from, MPI_ANY_TAG, MPI_COMM_WORLD, &found, status);
    return found;
}

static bool receive_by_mpi(struct transport *transport, struct message *message)
{
    struct mpi_state *state = transport->state;
    MPI_Status status;
    while (probe(transport, &status)) {
        struct bytes *pieces = &state->pieces[status.MPI_SOURCE];
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(bytes_extend(pieces, (size_t)size), size, MPI_BYTE, status.MPI_SOURCE,
                 status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (status.MPI_TAG == MESSAGE_PIECE)
            continue;
        bytes_free(&state->received);
        state->received = *pieces;
        *pieces = (struct bytes){0};
        *message = (struct message){(enum message_kind)status.MPI_TAG, status.MPI_SOURCE,
                                    reader_over(&state->received)};
        return true;
    }
    drop_sent(state);
    return false;
}

/* srun offers munge first, and a PMIx without it, such as conda's, warns at length in every rank
 * before it takes the next on offer. */
static void prefer_native_security(void)
{
    const char *offered = getenv("PMIX_SECURITY_MODE");
    if (offered && strstr(offered, "munge") && strstr(offered, "native"))
        setenv("PMIX_MCA_psec", "native", false);
}

void transport_open(struct transport *transport, bool is_on_one_host)
{
    process_raise_file_limit(); /* over TCP the master holds a socket for each rank */
    setenv("OMPI_MCA_mpi_warn_on_fork", "0", 0);
    network_use_interfaces(is_on_one_host);
    prefer_native_security();
    struct mpi_state *state = memory_alloc(1, sizeof *state);
    *transport = (struct transport){.send = send_by_mpi, .receive = receive_by_mpi, .state = state};
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &transport->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport->size);
    state->pieces =
        memory_alloc(transport->rank == MASTER_RANK ? transport->size : 1, sizeof *state->pieces);
}

void transport_close(struct transport *transport)
{
    struct mpi_state *state = transport->state;
    alarm(SECONDS_TO_LEAVE);
    double pause = 0;
    for (drop_sent(state); state->sending; drop_sent(state))
        back_off(&pause, 0.002);
    MPI_Finalize();
    alarm(0);
    for (int rank = 0; rank < (transport->rank == MASTER_RANK ? transport->size : 1); rank++)
        bytes_free(&state->pieces[rank]);
    free(state->pieces);
    bytes_free(&state->received);
    free(state);
}

void transport_abort(int exit_code)
{
    alarm(SECONDS_TO_LEAVE);
    MPI_Abort(MPI_COMM_WORLD, exit_code);
}
