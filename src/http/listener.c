#include "http/listener.h"

#include <errno.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "http/log.h"

enum { CROWDED_PAUSE_MS = 5 };

static int listen_on(const struct addrinfo *address) {
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0) {
        return -1;
    }
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6) {
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    }
    if (bind(fd, address->ai_addr, address->ai_addrlen) != 0 || listen(fd, INT_MAX) != 0) {
        int cause = errno;
        close(fd);
        errno = cause;
        return -1;
    }
    return fd;
}

static void note_address(int fd, HostPolicy *hosts) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } address = {.v6 = {0}};
    getsockname(fd, &address.any, &(socklen_t){sizeof address});
    bool is_v4 = address.any.sa_family == AF_INET;
    const struct in6_addr *v6 = &address.v6.sin6_addr;
    hosts->port = ntohs(is_v4 ? address.v4.sin_port : address.v6.sin6_port);
    hosts->is_loopback = is_v4 ? ntohl(address.v4.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                               : IN6_IS_ADDR_LOOPBACK(v6) || (IN6_IS_ADDR_V4MAPPED(v6) &&
                                                              v6->s6_addr[12] == IN_LOOPBACKNET);
}

bool listener_open(Listener *listener, Site *site, Problem *problem) {
    *listener = (Listener){.site = site, .fd = -1};
    const char *host = site->options.host;
    char port[8];
    snprintf(port, sizeof port, "%u", (unsigned)site->options.port);
    struct addrinfo *found;
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD, "--host \"%s\" is no address: %s",
                            excerpt_of(host, strlen(host)).text, gai_strerror(error));
    }
    for (const struct addrinfo *each = found; each && listener->fd < 0; each = each->ai_next) {
        listener->fd = listen_on(each);
    }
    error = errno;
    freeaddrinfo(found);
    if (listener->fd < 0) {
        return problem_fail(problem, PROBLEM_INVALID_FIELD,
                            "cannot listen on %s port %s: %s; choose another with %s", host, port,
                            strerror(error), error == EADDRNOTAVAIL ? "--host" : "--port");
    }
    note_address(listener->fd, &site->hosts);
    return true;
}

static Loop *least_loaded(const Listener *listener) {
    Loop *best = listener->loops[0];
    for (size_t i = 1; i < listener->site->options.io_threads; i++) {
        if (loop_connections(listener->loops[i]) < loop_connections(best)) {
            best = listener->loops[i];
        }
    }
    return best;
}

static bool has_client_waiting(const Listener *listener) {
    return poll(&(struct pollfd){.fd = listener->fd, .events = POLLIN}, 1, 0) > 0;
}

/* Returns false if a client must wait for room. */
static bool accept_all(Listener *listener) {
    const Site *site = listener->site;
    while (site->connections < site->options.max_connections) {
        int fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (fd < 0) {
            return errno != EMFILE && errno != ENFILE && errno != ENOBUFS && errno != ENOMEM;
        }
        loop_adopt(least_loaded(listener), fd);
    }
    return !has_client_waiting(listener);
}

static void *run(void *argument) {
    Listener *listener = argument;
    pthread_setname_np(pthread_self(), "mazed-accept");
    struct pollfd entries[] = {{.fd = listener->stop_bell, .events = POLLIN},
                               {.fd = listener->fd, .events = POLLIN}};
    bool crowded = false;
    while (!entries[0].revents) {
        poll(entries, crowded ? 1 : 2, crowded ? CROWDED_PAUSE_MS : -1);
        crowded = !accept_all(listener);
        if (!atomic_exchange(&listener->site->crowded, crowded) && crowded) {
            log_message(LOG_WARN, "crowded", "Clients wait to connect; see --max-connections.");
        }
    }
    return NULL;
}

bool listener_start(Listener *listener, Loop *const *loops) {
    listener->loops = loops;
    listener->stop_bell = eventfd(0, EFD_CLOEXEC);
    listener->started =
        listener->stop_bell >= 0 && pthread_create(&listener->thread, NULL, run, listener) == 0;
    if (!listener->started) {
        close(listener->stop_bell);
    }
    return listener->started;
}

void listener_close(Listener *listener) {
    if (listener->started) {
        eventfd_write(listener->stop_bell, 1);
        pthread_join(listener->thread, NULL);
        close(listener->stop_bell);
        listener->started = false;
    }
    if (listener->fd >= 0) {
        close(listener->fd);
        listener->fd = -1;
    }
}
