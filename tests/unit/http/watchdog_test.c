#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "http/watchdog.h"
#include "support/suite.h"

static const ClientLimits LIMITS = {
    .idle_timeout_ms = 5000, .client_timeout_ms = 1000, .min_rate = 100};

typedef struct {
    int client;
    int server;
} Pair;

static Pair connect_on_loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *name = (struct sockaddr *)&address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    Pair pair = {.client = socket(AF_INET, SOCK_STREAM, 0)};
    ck_assert(bind(listener, name, sizeof address) == 0 && listen(listener, 1) == 0 &&
              getsockname(listener, name, &(socklen_t){sizeof address}) == 0 &&
              connect(pair.client, name, sizeof address) == 0);
    pair.server = accept(listener, NULL, NULL);
    close(listener);
    return pair;
}

static void upload(Pair pair, size_t size) {
    char bytes[256] = {0};
    ck_assert_int_eq(write(pair.client, bytes, size), size);
    ck_assert_int_eq(recv(pair.server, bytes, size, MSG_WAITALL), size);
}

static WatchVerdict judge_at(Watch *watch, Pair pair, uint64_t ms) {
    return watch_judge(watch, pair.server, &LIMITS, ms * NS_PER_MS);
}

START_TEST(an_upload_may_take_any_time_while_it_keeps_the_rate) {
    Pair pair = connect_on_loopback();
    Watch watch = {.stage = WATCH_BODY};
    uint64_t ms = 1000;
    for (; ms < 60000; ms += 1000) {
        upload(pair, 101);
        ck_assert_int_eq(judge_at(&watch, pair, ms), WATCH_FINE);
    }
    upload(pair, 99);
    ck_assert_int_eq(judge_at(&watch, pair, ms - 1), WATCH_FINE);
    ck_assert_int_eq(judge_at(&watch, pair, ms), WATCH_TOO_SLOW);
}
END_TEST

START_TEST(headers_have_a_time_limit_and_a_working_request_has_none) {
    Pair pair = connect_on_loopback();
    Watch watch = {.stage = WATCH_HEADERS};
    ck_assert_int_eq(judge_at(&watch, pair, 999), WATCH_FINE);
    ck_assert_int_eq(judge_at(&watch, pair, 1000), WATCH_TOO_SLOW);
    watch_enter(&watch, WATCH_WORKING, 0);
    ck_assert_int_eq(judge_at(&watch, pair, 1000000), WATCH_FINE);
}
END_TEST

SUITE("watchdog", an_upload_may_take_any_time_while_it_keeps_the_rate,
      headers_have_a_time_limit_and_a_working_request_has_none)
