#include "http/watchdog.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/clock.h"

/* The kernel's clock is coarser than ours. */
enum { CLOCK_SLACK_MS = 20 };

static struct tcp_info counters_of(int fd) {
    struct tcp_info info = {0};
    getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info;
}

static uint64_t ms_between(uint64_t then_ns, uint64_t now_ns) {
    return (now_ns - then_ns) / NS_PER_MS;
}

/* The library says nothing until the headers are whole, but the kernel knows that some have come.
 */
static void look_for_headers(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns) {
    uint64_t looked_ns = watch->measured_ns ? watch->measured_ns : watch->since_ns;
    if (ms_between(looked_ns, now_ns) < limits->client_timeout_ms / 4) {
        return;
    }
    watch->measured_ns = now_ns;
    uint64_t silent_ms = counters_of(fd).tcpi_last_data_recv;
    if (silent_ms + CLOCK_SLACK_MS < ms_between(watch->since_ns, now_ns)) {
        watch_enter(watch, WATCH_HEADERS, now_ns - silent_ms * NS_PER_MS);
    }
}

static bool is_too_slow(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns) {
    bool has_start = watch->measured_ns != 0;
    if (has_start && ms_between(watch->measured_ns, now_ns) < limits->client_timeout_ms) {
        return false;
    }
    struct tcp_info info = counters_of(fd);
    uint64_t bytes = watch->stage == WATCH_BODY ? info.tcpi_bytes_received : info.tcpi_bytes_acked;
    uint64_t moved = bytes - watch->bytes;
    watch->bytes = bytes;
    watch->measured_ns = now_ns;
    return has_start && moved <= limits->min_rate * limits->client_timeout_ms / 1000;
}

bool watch_is_overdue(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns) {
    switch (watch->stage) {
    case WATCH_IDLE:
        look_for_headers(watch, fd, limits, now_ns);
        return ms_between(watch->since_ns, now_ns) >= limits->idle_timeout_ms;
    case WATCH_HEADERS:
        return ms_between(watch->since_ns, now_ns) >= limits->client_timeout_ms;
    case WATCH_WORKING:
        return false;
    default:
        return is_too_slow(watch, fd, limits, now_ns);
    }
}

void watch_cut_off(const Watch *watch, int fd) {
    if (watch->stage == WATCH_ANSWER) {
        setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    }
    shutdown(fd, SHUT_RDWR);
}
