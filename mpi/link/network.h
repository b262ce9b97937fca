/* Picks the network interfaces for Open MPI's messages: those that ssh has just used or, under
 * Slurm, the one that leads to the supervisor. Left to itself, Open MPI takes every interface, and
 * hangs on one that leads nowhere, such as Docker's. */
#ifndef MARATHON_MPI_LINK_NETWORK_H
#define MARATHON_MPI_LINK_NETWORK_H

#include "base/bytes.h"

enum { ADDRESS_SIZE = 48 };

/* Carries a host's interfaces, with commas between them, to the ranks on that host. */
#define INTERFACES_VARIABLE "MARATHON_INTERFACES"

/* Carries the name of the supervisor's host to ranks that Slurm starts. */
#define SUPERVISOR_VARIABLE "MARATHON_SUPERVISOR"

/* The ends of the ssh connection that started this process; "-" if there is none. */
struct ssh_ends {
    char client[ADDRESS_SIZE], server[ADDRESS_SIZE];
};

struct ssh_ends network_ssh_ends(void);

/* Adds the interface with that IPv4 address to a list, once. False if this host has none. */
bool network_add_interface(struct bytes *list, const char *address);

/* For a rank, before MPI starts; on one host, the loopback. Among several hosts it yields to
 * the interfaces that the user has excluded, and always to those included by the environment. */
void network_use_interfaces(bool is_on_one_host);

#endif
