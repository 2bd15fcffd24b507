#include "http/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

bool linger_add(LingerSet *set, int fd, uint64_t until_ns) {
    int copy = set->count < LINGER_MAX ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy >= 0) {
        set->sockets[set->count].fd = copy;
        set->sockets[set->count++].until_ns = until_ns;
    }
    return copy >= 0;
}

void linger_fill_poll(const LingerSet *set, struct pollfd *entries) {
    for (size_t i = 0; i < set->count; i++) {
        entries[i] = (struct pollfd){.fd = set->sockets[i].fd, .events = POLLIN};
    }
}

/* Returns whether more may come. */
static bool discard(int fd) {
    char unused[64 * 1024];
    ssize_t size = recv(fd, unused, sizeof unused, MSG_DONTWAIT);
    return size > 0 || (size < 0 && errno == EAGAIN);
}

void linger_serve(LingerSet *set, uint64_t now_ns) {
    for (size_t i = set->count; i-- > 0;) {
        if (now_ns >= set->sockets[i].until_ns || !discard(set->sockets[i].fd)) {
            close(set->sockets[i].fd);
            set->sockets[i] = set->sockets[--set->count];
        }
    }
}
