#include "mpi/link/transport.h"

#include "base/awake_clock.h"
#include "base/memory.h"
#include "mpi/link/network.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Below the 4 KB that Open MPI's shared memory sends without waiting for the receiver. */
enum { PIECE_SIZE = 3840, SECONDS_TO_LEAVE = 60 };

/* A message on its way. */
struct parcel {
    struct parcel *next;
    MPI_Request *requests;
    int request_count;
    uint8_t body[];
};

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
    /* Over TCP the master holds a socket for each worker. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < 65536) {
        files.rlim_cur = files.rlim_max < 65536 ? files.rlim_max : 65536;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    setenv("OMPI_MCA_mpi_warn_on_fork", "0", 0);
    network_use_interfaces(is_on_one_host);
    prefer_native_security();
    *transport = (struct transport){0};
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &transport->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport->size);
    transport->pieces = memory_alloc(transport->rank == MASTER_RANK ? transport->size : 1,
                                     sizeof *transport->pieces);
}

static void drop_sent(struct transport *transport)
{
    for (struct parcel **at = &transport->sending; *at;) {
        struct parcel *parcel = *at;
        int is_sent = 0;
        MPI_Testall(parcel->request_count, parcel->requests, &is_sent, MPI_STATUSES_IGNORE);
        if (!is_sent) {
            at = &parcel->next;
            continue;
        }
        *at = parcel->next;
        free(parcel->requests);
        free(parcel);
    }
}

void transport_close(struct transport *transport)
{
    alarm(SECONDS_TO_LEAVE);
    double pause = 0;
    for (drop_sent(transport); transport->sending; drop_sent(transport))
        back_off(&pause, 0.002);
    MPI_Finalize();
    alarm(0);
    for (int rank = 0; rank < (transport->rank == MASTER_RANK ? transport->size : 1); rank++)
        bytes_free(&transport->pieces[rank]);
    free(transport->pieces);
    bytes_free(&transport->received);
}

void transport_abort(int exit_code)
{
    alarm(SECONDS_TO_LEAVE);
    MPI_Abort(MPI_COMM_WORLD, exit_code);
}

void transport_send(struct transport *transport, int to, enum message_kind kind,
                    const struct bytes *body)
{
    size_t size = body ? body->size : 0;
    size_t pieces = size / PIECE_SIZE + 1;
    int first = to == EVERY_WORKER ? MASTER_RANK + 1 : to;
    int limit = to == EVERY_WORKER ? transport->size : to + 1;
    struct parcel *parcel = memory_alloc(1, sizeof *parcel + size);
    if (size > 0)
        memcpy(parcel->body, body->data, size);
    parcel->requests = memory_alloc(pieces * (size_t)(limit - first), sizeof(MPI_Request));
    for (int rank = first; rank < limit; rank++) {
        for (size_t piece = 0; piece < pieces; piece++) {
            bool is_last = piece + 1 == pieces;
            MPI_Isend(parcel->body + piece * PIECE_SIZE, is_last ? size % PIECE_SIZE : PIECE_SIZE,
                      MPI_BYTE, rank, is_last ? kind : MESSAGE_PIECE, MPI_COMM_WORLD,
                      &parcel->requests[parcel->request_count++]);
        }
    }
    parcel->next = transport->sending;
    transport->sending = parcel;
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

bool transport_receive(struct transport *transport, struct message *message)
{
    MPI_Status status;
    while (probe(transport, &status)) {
        struct bytes *pieces = &transport->pieces[status.MPI_SOURCE];
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(bytes_extend(pieces, (size_t)size), size, MPI_BYTE, status.MPI_SOURCE,
                 status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (status.MPI_TAG == MESSAGE_PIECE)
            continue;
        bytes_free(&transport->received);
        transport->received = *pieces;
        *pieces = (struct bytes){0};
        *message = (struct message){(enum message_kind)status.MPI_TAG, status.MPI_SOURCE,
                                    reader_over(&transport->received)};
        return true;
    }
    drop_sent(transport);
    return false;
}
