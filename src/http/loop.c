#include "http/loop.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "http/connection.h"

enum {
    WATCHDOG_MS = 100,
    /* After the last answer of a drain, requests already on their way get this long to arrive and
     * be refused, which tells the client that it is safe to try elsewhere. */
    LAST_CALL_MS = 100,
};

struct Loop {
    Connections connections;
    struct MHD_Daemon *daemon;
    int epoll_fd;
    int inbox[2];           /* a pipe of accepted sockets */
    atomic_size_t assigned; /* those, and the open ones */
    size_t counted_open;
    uint64_t polled_ns;
    uint64_t checked_jobs_ns;
    uint64_t checked_clients_ns;
    uint64_t quiet_since_ns;
    pthread_t thread;
    atomic_bool ended;
};

void loop_adopt(Loop *loop, int fd) {
    loop->assigned++;
    loop->connections.site->connections++;
    if (write(loop->inbox[1], &fd, sizeof fd) != sizeof fd) {
        close(fd);
        loop->assigned--;
        loop->connections.site->connections--;
    }
}

/* Takes the sockets that have closed, or failed to open, out of the counts. */
static void settle_counts(Loop *loop) {
    size_t closed = loop->counted_open - loop->connections.open_count;
    if (closed > 0) {
        loop->counted_open -= closed;
        loop->assigned -= closed;
        loop->connections.site->connections -= closed;
    }
}

static void empty_inbox(Loop *loop) {
    int fds[256];
    ssize_t size = read(loop->inbox[0], fds, sizeof fds);
    for (ssize_t i = 0; i < size / (ssize_t)sizeof *fds; i++) {
        struct sockaddr_storage address;
        socklen_t address_size = sizeof address;
        loop->counted_open++;
        if (getpeername(fds[i], (struct sockaddr *)&address, &address_size) == 0) {
            MHD_add_connection(loop->daemon, fds[i], (struct sockaddr *)&address, address_size);
        } else {
            close(fds[i]);
        }
    }
}

static int sleep_limit_ms(const Loop *loop) {
    const Connections *all = &loop->connections;
    if (!TAILQ_EMPTY(&all->dispatcher.out) || all->site->stage >= SITE_CLOSED) {
        return DISPATCH_CHECK_MS;
    }
    return all->open_count + all->lingering.count > 0 ? WATCHDOG_MS : -1;
}

static void poll_events(Loop *loop, int timeout_ms) {
    enum { LIBRARY, WAKEUP, INBOX, LINGERING };
    Connections *all = &loop->connections;
    struct pollfd entries[LINGERING + LINGER_MAX];
    entries[LIBRARY] = (struct pollfd){.fd = loop->epoll_fd, .events = POLLIN};
    entries[WAKEUP] = (struct pollfd){.fd = all->dispatcher.event_fd, .events = POLLIN};
    entries[INBOX] = (struct pollfd){.fd = loop->inbox[0], .events = POLLIN};
    linger_fill_poll(&all->lingering, entries + LINGERING);
    poll(entries, LINGERING + all->lingering.count, timeout_ms);
    loop->polled_ns = clock_now_ns();
    if (entries[WAKEUP].revents) {
        eventfd_read(all->dispatcher.event_fd, &(eventfd_t){0});
    }
    if (entries[INBOX].revents) {
        empty_inbox(loop);
    }
    linger_serve(&all->lingering, loop->polled_ns);
}

/* While there is work in hand, the rest is looked at only every millisecond. */
static void wait_for_work(Loop *loop, uint64_t now_ns) {
    MHD_UNSIGNED_LONG_LONG library_ms;
    bool library_is_ready = MHD_get_timeout(loop->daemon, &library_ms) && library_ms == 0;
    if (!library_is_ready && dispatcher_may_sleep(&loop->connections.dispatcher)) {
        poll_events(loop, sleep_limit_ms(loop));
    } else if (now_ns - loop->polled_ns >= NS_PER_MS) {
        poll_events(loop, 0);
    }
}

static bool is_due(uint64_t *last_ns, uint64_t period_ms, uint64_t now_ns) {
    bool due = now_ns - *last_ns >= period_ms * NS_PER_MS;
    *last_ns = due ? now_ns : *last_ns;
    return due;
}

static bool is_finished(Loop *loop, uint64_t now_ns) {
    const Connections *all = &loop->connections;
    SiteStage stage = all->site->stage;
    if (stage == SITE_GIVING_UP) {
        return TAILQ_EMPTY(&all->dispatcher.out) && !all->dispatcher.has_answers;
    }
    if (stage < SITE_CLOSED || all->requests > 0) {
        loop->quiet_since_ns = 0;
        return false;
    }
    loop->quiet_since_ns = loop->quiet_since_ns ? loop->quiet_since_ns : now_ns;
    return loop->assigned + all->lingering.count == 0 ||
           now_ns - loop->quiet_since_ns >= LAST_CALL_MS * NS_PER_MS;
}

static void *run(void *argument) {
    Loop *loop = argument;
    Connections *all = &loop->connections;
    pthread_setname_np(pthread_self(), "mazed-io");
    for (uint64_t now_ns = clock_now_ns(); !is_finished(loop, now_ns);) {
        wait_for_work(loop, now_ns);
        if (dispatcher_collect(&all->dispatcher)) {
            MHD_run(loop->daemon); /* one run queues the answers, and the next sends them */
        }
        MHD_run(loop->daemon);
        dispatcher_flush(&all->dispatcher);
        settle_counts(loop);
        now_ns = clock_now_ns();
        if (is_due(&loop->checked_jobs_ns, DISPATCH_CHECK_MS, now_ns)) {
            dispatcher_check(&all->dispatcher, now_ns);
        }
        if (is_due(&loop->checked_clients_ns, WATCHDOG_MS, now_ns)) {
            connections_check(all, now_ns);
        }
    }
    empty_inbox(loop);
    MHD_stop_daemon(loop->daemon);
    loop->daemon = NULL;
    linger_serve(&all->lingering, UINT64_MAX);
    loop->ended = true;
    return NULL;
}

static bool open_loop(Loop *loop) {
    Connections *all = &loop->connections;
    if (!dispatcher_open(&all->dispatcher, all->site) ||
        pipe2(loop->inbox, O_CLOEXEC | O_NONBLOCK) != 0) {
        return false;
    }
    loop->daemon = connections_start_daemon(all);
    if (!loop->daemon) {
        return false;
    }
    loop->epoll_fd = MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    return pthread_create(&loop->thread, NULL, run, loop) == 0;
}

Loop *loop_start(Site *site, Counters *counters) {
    Loop *loop = memory_alloc(1, sizeof *loop);
    if (!loop) {
        return NULL;
    }
    *loop = (Loop){.connections = {.site = site, .counters = counters}, .inbox = {-1, -1}};
    if (!open_loop(loop)) {
        loop_free(loop);
        return NULL;
    }
    return loop;
}

size_t loop_connections(const Loop *loop) {
    return loop->assigned;
}

void loop_wake(Loop *loop) {
    dispatcher_wake(&loop->connections.dispatcher);
}

bool loop_has_ended(const Loop *loop) {
    return loop->ended;
}

void loop_join(Loop *loop) {
    pthread_join(loop->thread, NULL);
}

void loop_free(Loop *loop) {
    if (loop->daemon) {
        MHD_stop_daemon(loop->daemon);
    }
    dispatcher_close(&loop->connections.dispatcher);
    close(loop->inbox[0]);
    close(loop->inbox[1]);
    memory_free(loop);
}
