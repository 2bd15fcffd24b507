/* A request that is refused before its body has come gets its answer at once, and the connection
 * closes. Closing with bytes unread would reset it, and a client that is still sending would never
 * see that answer. So a second handle on the socket stays open for a while, discarding the rest.
 * One thread uses a set; start it as {0}. */
#ifndef MAZED_HTTP_LINGER_H
#define MAZED_HTTP_LINGER_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LINGER_MAX = 64 };

typedef struct {
    size_t count;
    struct {
        int fd;
        uint64_t until_ns;
    } sockets[LINGER_MAX];
} LingerSet;

/* Fails if the set is full. The caller keeps `fd`. */
bool linger_add(LingerSet *set, int fd, uint64_t until_ns);

/* Fills `set->count` entries to wait on. */
void linger_fill_poll(const LingerSet *set, struct pollfd *entries);

/* Discards what has come, and closes the sockets that have ended or whose time is up. */
void linger_serve(LingerSet *set, uint64_t now_ns);

#endif
