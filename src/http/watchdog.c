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

/* The library misses a hang-up that arrives together with the last bytes before it. */
static bool is_gone(int fd) {
    return recv(fd, &(char){0}, 1, MSG_PEEK | MSG_DONTWAIT) == 0;
}

/* The library says nothing until headers are whole, but the kernel knows that some have come. */
static WatchVerdict judge_idle(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns) {
    uint64_t idle_ms = ms_between(watch->since_ns, now_ns);
    uint64_t looked_ns = watch->measured_ns ? watch->measured_ns : watch->since_ns;
    bool is_over = idle_ms >= limits->idle_timeout_ms;
    if (!is_over && ms_between(looked_ns, now_ns) < limits->client_timeout_ms / 4) {
        return WATCH_FINE;
    }
    watch->measured_ns = now_ns;
    uint64_t silent_ms = counters_of(fd).tcpi_last_data_recv;
    if (silent_ms + CLOCK_SLACK_MS < idle_ms) {
        watch_enter(watch, WATCH_HEADERS, now_ns - silent_ms * NS_PER_MS);
        return WATCH_FINE;
    }
    return is_over ? WATCH_IDLE_TOO_LONG : is_gone(fd) ? WATCH_GONE : WATCH_FINE;
}

static WatchVerdict judge_rate(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns) {
    bool has_start = watch->measured_ns != 0;
    if (has_start && ms_between(watch->measured_ns, now_ns) < limits->client_timeout_ms) {
        return WATCH_FINE;
    }
    struct tcp_info info = counters_of(fd);
    uint64_t bytes = watch->stage == WATCH_BODY ? info.tcpi_bytes_received : info.tcpi_bytes_acked;
    uint64_t least = limits->min_rate * limits->client_timeout_ms / 1000;
    bool too_slow = has_start && bytes - watch->bytes <= least;
    watch->bytes = bytes;
    watch->measured_ns = now_ns;
    return too_slow ? WATCH_TOO_SLOW : WATCH_FINE;
}

WatchVerdict watch_judge(Watch *watch, int fd, const ClientLimits *limits, uint64_t now_ns) {
    switch (watch->stage) {
    case WATCH_IDLE:
        return judge_idle(watch, fd, limits, now_ns);
    case WATCH_HEADERS:
        if (ms_between(watch->since_ns, now_ns) >= limits->client_timeout_ms) {
            return WATCH_TOO_SLOW;
        }
        return is_gone(fd) ? WATCH_GONE : WATCH_FINE;
    case WATCH_BODY:
        return is_gone(fd) ? WATCH_GONE : judge_rate(watch, fd, limits, now_ns);
    case WATCH_ANSWER:
        return judge_rate(watch, fd, limits, now_ns);
    default:
        return WATCH_FINE;
    }
}

void watch_cut_off(const Watch *watch, int fd) {
    if (watch->stage == WATCH_ANSWER) {
        setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    }
    shutdown(fd, SHUT_RDWR);
}
