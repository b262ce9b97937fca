#include "mpi/link/network.h"

#include "base/memory.h"
#include "mpi/link/library.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INCLUDED "btl_tcp_if_include"
#define EXCLUDED "btl_tcp_if_exclude"

struct ssh_ends network_ssh_ends(void)
{
    struct ssh_ends ends;
    const char *connection = getenv("SSH_CONNECTION");
    if (!connection || sscanf(connection, "%47s %*s %47s", ends.client, ends.server) != 2)
        return (struct ssh_ends){"-", "-"};
    return ends;
}

static void add_once(struct bytes *list, const char *name)
{
    char *all = memory_format(",%s,", bytes_text(list));
    char *one = memory_format(",%s,", name);
    if (!strstr(all, one))
        bytes_printf(list, "%s%s", list->size > 0 ? "," : "", name);
    free(one);
    free(all);
}

static bool has_address(const struct ifaddrs *interface, struct in_addr address)
{
    const struct sockaddr_in *own = (const struct sockaddr_in *)interface->ifa_addr;
    return own && own->sin_family == AF_INET && own->sin_addr.s_addr == address.s_addr;
}

bool network_add_interface(struct bytes *list, const char *address)
{
    struct in_addr wanted;
    struct ifaddrs *interfaces = NULL;
    /* A connection over the loopback is a tunnel, and says nothing about the way between hosts. */
    if (strncmp(address, "127.", 4) == 0 || inet_pton(AF_INET, address, &wanted) != 1 ||
        getifaddrs(&interfaces) != 0)
        return false;
    const struct ifaddrs *found = interfaces;
    while (found && !has_address(found, wanted))
        found = found->ifa_next;
    bool is_found = found;
    if (found)
        add_once(list, found->ifa_name);
    freeifaddrs(interfaces);
    return is_found;
}

/* Connecting a datagram socket sends nothing, and makes the kernel choose the route. */
static void add_interface_toward(struct bytes *list, const char *host)
{
    struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *found = NULL;
    if (getaddrinfo(host, "9", &wanted, &found) != 0)
        return;
    struct sockaddr_in own = {0};
    socklen_t size = sizeof own;
    char address[ADDRESS_SIZE];
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe >= 0 && connect(probe, found->ai_addr, found->ai_addrlen) == 0 &&
        getsockname(probe, (struct sockaddr *)&own, &size) == 0 &&
        inet_ntop(AF_INET, &own.sin_addr, address, sizeof address))
        network_add_interface(list, address);
    if (probe >= 0)
        close(probe);
    freeaddrinfo(found);
}

static void exclude_all_but_loopback(void)
{
    struct ifaddrs *interfaces = NULL;
    struct bytes list = {0};
    add_once(&list, "sppp"); /* as by default, so that the list is never empty */
    if (getifaddrs(&interfaces) == 0) {
        for (const struct ifaddrs *at = interfaces; at; at = at->ifa_next)
            if (strcmp(at->ifa_name, "lo") != 0)
                add_once(&list, at->ifa_name);
        freeifaddrs(interfaces);
    }
    setenv("OMPI_MCA_" EXCLUDED, bytes_text(&list), true);
    bytes_free(&list);
}

void network_use_interfaces(bool is_on_one_host)
{
    const char *from_ssh = getenv(INTERFACES_VARIABLE);
    const char *supervisor = getenv(SUPERVISOR_VARIABLE);
    if (!library_is_open_mpi() || !(is_on_one_host || from_ssh || supervisor))
        return;
    /* Open MPI refuses to start if both lists are set, wherever each was. */
    if (getenv("OMPI_MCA_" EXCLUDED) || library_has_setting_in_a_file(EXCLUDED)) {
        if (is_on_one_host)
            exclude_all_but_loopback();
        return;
    }
    struct bytes list = {0};
    if (is_on_one_host || from_ssh)
        bytes_printf(&list, "%s", is_on_one_host ? "lo" : from_ssh);
    else if (!library_has_setting_in_a_file(INCLUDED))
        add_interface_toward(&list, supervisor);
    if (list.size > 0)
        setenv("OMPI_MCA_" INCLUDED, bytes_text(&list), false);
    bytes_free(&list);
}
