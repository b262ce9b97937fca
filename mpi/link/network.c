#include "mpi/link/network.h"

#include "base/memory.h"
#include <arpa/inet.h>
#include <ifaddrs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void network_use_interfaces(bool is_on_one_host)
{
    const char *interfaces = is_on_one_host ? "lo" : getenv(INTERFACES_VARIABLE);
    if (interfaces && *interfaces && !getenv("OMPI_MCA_btl_tcp_if_exclude"))
        setenv("OMPI_MCA_btl_tcp_if_include", interfaces, false);
}
