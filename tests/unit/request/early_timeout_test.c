#include "base/array.h"
#include "request/body.h"
#include "support/suite.h"

static uint64_t timeout_around_maze(const char *before, const char *after) {
    Buffer body = {0};
    buffer_append_text(&body, before);
    for (int i = 0; i < 5000; i++) {
        buffer_append_text(&body, "1,");
    }
    buffer_append_text(&body, after);
    request_init();
    CallInput request = {.body = buffer_text(&body), .body_size = body.size};
    uint64_t timeout_ms = early_timeout_ms(&request);
    buffer_free(&body);
    return timeout_ms;
}

START_TEST(only_the_requests_own_timeout_is_found) {
    static const struct {
        const char *before;
        const char *after;
        uint64_t timeout_ms;
    } CASES[] = {
        {"{\"timeout_ms\":25,\"maze\":[[", "1]]}", 25},
        {"{\"name\":\"{\\\"\", \"timeout_ms\" : 7 ,\"maze\":[[", "1]]}", 7},
        {"{\"maze\":[[", "1]],\"timeout_ms\":300}\n", 300},
        {"{\"maze\":[[", "1]],\"timeout_ms\": 3,\"source\":{\"x\":0,\"y\":0},\"name\":\"}\"}", 3},
        {"{\"maze\":[[", "1]]}", 0},
        {"{\"maze\":{\"timeout_ms\":1,\"data\":[", "1]}}", 0},
        {"{\"maze\":{\"data\":[", "1],\"timeout_ms\":1}}", 0},
        {"{\"name\":\"timeout_ms\",\"maze\":[[", "1]]}", 0},
        {"{\"maze\":[[", "1]],\"timeout_ms\":2e3}", 2000},
        {"{\"maze\":[[", "1]],\"timeout_ms\":null}", 0},
        {"{\"maze\":[[", "1]],\"timeout_ms\":18446744073709551617}", 0},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ck_assert_msg(timeout_around_maze(CASES[i].before, CASES[i].after) == CASES[i].timeout_ms,
                      "%s ... %s", CASES[i].before, CASES[i].after);
    }
}

START_TEST(the_query_string_is_read_too) {
    TextOption options[] = {{"open", 4, "0", 1}, {"timeout_ms", 10, "40", 2}};
    request_init();
    CallInput request = {.body = "", .options = options, .option_count = COUNT_OF(options)};
    ck_assert_uint_eq(early_timeout_ms(&request), 40);
}

SUITE("early timeout", only_the_requests_own_timeout_is_found, the_query_string_is_read_too)
