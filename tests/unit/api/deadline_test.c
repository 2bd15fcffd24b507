/* Bodies that are one long run of something must not hold a worker past the deadline. Each is
 * measured in CPU time against plain passes over the same bytes, so a busy machine cannot fail it.
 */
#include <time.h>

#include "base/array.h"
#include "base/clock.h"
#include "support/asking.h"
#include "support/suite.h"

enum { BODY_BYTES = 8 << 20, MOST_PASSES = 6, TIMEOUT_MS = 2 };

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double one_pass_ms(const Buffer *body) {
    double start = cpu_ms();
    volatile uint32_t hash = 0;
    for (size_t i = 0; i < body->size; i++) {
        hash = hash * 31 + (uint8_t)body->data[i];
    }
    return cpu_ms() - start;
}

START_TEST(a_long_run_of_anything_keeps_the_deadline) {
    static const char *const FRAMES[][2] = {{"1,1", ""},
                                            {"", "1,1"},
                                            {"1,1\n", "\n1,1"},
                                            {"m = [[1,", "1]]"},
                                            {"[[1,", "1]]"},
                                            {"{\"maze\":[[1]],\"via\":[", "1]}"},
                                            {"+-+-+\n|", "|\n+-+-+"}};
    static const char *const RUNS[] = {",", " ", "\n", "1", "█", "\"1\","};
    api_init();
    ApiService service = {.limits = api_default_limits()};
    service.limits.timeout_ms = TIMEOUT_MS;
    double pass_ms = 0;
    for (size_t i = 0; i < COUNT_OF(FRAMES) * COUNT_OF(RUNS); i++) {
        const char *const *frame = FRAMES[i / COUNT_OF(RUNS)];
        const char *run = RUNS[i % COUNT_OF(RUNS)];
        Buffer body = {0};
        buffer_append_text(&body, frame[0]);
        size_t start = body.size;
        buffer_append_text(&body, run);
        char *room = buffer_reserve(&body, BODY_BYTES + 64);
        REQUIRE(room, "out of memory");
        while (body.size - start <= BODY_BYTES / 2) {
            buffer_append(&body, body.data + start, body.size - start);
        }
        buffer_append_text(&body, frame[1]);
        pass_ms = i % COUNT_OF(RUNS) ? pass_ms : one_pass_ms(&body);
        ApiRequest request = {
            .body = buffer_text(&body), .body_size = body.size, .received_ns = clock_now_ns()};
        double began = cpu_ms();
        ApiReply reply = ask(&service, &request, LANE_FAST);
        double spent_ms = cpu_ms() - began;
        REQUIRE(spent_ms < TIMEOUT_MS + MOST_PASSES * pass_ms,
                "<%s> <%s>... took %.0f ms, and a pass %.0f ms", frame[0], run, spent_ms, pass_ms);
        buffer_free(&reply.body);
        buffer_free(&body);
    }
}
END_TEST

SUITE("deadline of a body", a_long_run_of_anything_keeps_the_deadline)
