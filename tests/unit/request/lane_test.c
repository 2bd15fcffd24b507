/* The fast lane against cJSON alone, on mazes in many spellings, whole and damaged. */
#include "base/array.h"
#include "request/diagnostics.h"
#include "support/asking.h"
#include "support/random.h"
#include "support/suite.h"

#define PICK(random, choices) (choices)[random_next(random) % COUNT_OF(choices)]

static const char *const COMMAS[] = {",", ",", ", ", ",\n", ",\r\n    ", ",\n          ", " , "};
static const char *const SPELLINGS[][2] = {{"0", "1"},        {"0", "1"},         {"0.0", "1.0"},
                                           {"false", "true"}, {"\"#\"", "\".\""}, {"-0", "1e0"},
                                           {"0", "2"},        {"2", "1"}};
static const char *const ODD_CELLS[] = {
    "2",     "10",    "0.1",   "12.375",      "0.30000000000000004",
    "1E2",   "-3",    "01",    "1.",          "123456789012345678",
    "\"S\"", "\"E\"", "\"█\"", "\"\\u0031\"", "\"1.5\"",
    "1e999", "null",  "[1]",   "{}",          "2147483655"};
static const char *const OPTIONS[] = {"", "\"open\":[0],", "\"costs\":\"values\",",
                                      "\"open\":{\"min\":1},", "\"costs\":{\"0\":2,\"2\":3},"};

static const char *const MASK_OPTIONS[] = {"\"wall_bits\":\"URDL\",", "\"passage_bits\":\"LDUR\",",
                                           "\"costs\":\"values\","};

static void write_small_numbers(Random *random, Buffer *body, int32_t count, int32_t odd_percent) {
    const char *comma = PICK(random, COMMAS);
    for (int32_t i = 0; i < count; i++) {
        buffer_printf(body, "%s%d", i ? comma : "",
                      random_between(random, 0, random_chance(random, odd_percent) ? 120 : 15));
    }
}

static void write_cells(Random *random, Buffer *body, int32_t count, int32_t odd_percent) {
    const char *comma = PICK(random, COMMAS);
    const char *const *spelling = PICK(random, SPELLINGS);
    for (int32_t i = 0; i < count; i++) {
        buffer_append_text(body, i ? comma : "");
        bool is_odd = random_chance(random, odd_percent);
        buffer_append_text(body,
                           is_odd ? PICK(random, ODD_CELLS) : spelling[random_chance(random, 80)]);
    }
}

static void write_request(Random *random, Buffer *body) {
    int32_t rows = random_between(random, 1, 5);
    int32_t cols = random_between(random, 1, random_chance(random, 1) ? 9000 : 150);
    int32_t odd_percent = random_chance(random, 30) ? 2 : 0;
    bool has_masks = random_chance(random, 25);
    buffer_printf(body,
                  "{%s\"maze\": ", has_masks ? PICK(random, MASK_OPTIONS) : PICK(random, OPTIONS));
    if (random_chance(random, 25)) {
        buffer_printf(body, "{\"type\":\"%s\",\"data\":[", odd_percent ? "tilelayer" : "");
        write_cells(random, body, rows * cols, odd_percent);
        buffer_printf(body, "],\"width\":%d}", cols);
    } else {
        for (int32_t row = 0; row < rows; row++) {
            buffer_append_text(body, row ? "],\n[" : "[[");
            (has_masks ? write_small_numbers : write_cells)(random, body, cols, odd_percent);
        }
        buffer_append_text(body, "]]");
    }
    buffer_append_text(body, ",\"output\":[\"maze\",\"moves\"]}");
}

START_TEST(every_lane_reads_a_maze_alike) {
    request_init();
    FrontEnd service = {.limits = request_default_limits()};
    service.limits.timeout_ms = 0;
    int codes[PROBLEM_CODE_COUNT] = {0};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Random random = {seed};
        Buffer body = {0};
        write_request(&random, &body);
        if (seed % 2) {
            body.data[random_next(&random) % body.size] = PICK(&random, "012,,[]\" .e-\\\x80{");
        }
        CallInput request = {.body = buffer_text(&body), .body_size = body.size};
        REQUIRE(lanes_agree(&service, &request), "seed %d: %.300s", (int)seed, request.body);
        Reply reply = ask(&service, &request, LANE_FAST);
        codes[reply.problem.code]++;
        buffer_free(&reply.body);
        buffer_free(&body);
    }
    ck_assert_int_gt(codes[PROBLEM_NONE], 1000);
    ck_assert_int_gt(codes[PROBLEM_INVALID_JSON], 300);
    ck_assert_int_gt(codes[PROBLEM_BAD_CELL], 100);
    ck_assert_int_gt(codes[PROBLEM_RAGGED_MAZE], 10);
}
END_TEST

START_TEST(a_typed_array_is_read_as_its_json_would_be) {
    enum { COUNT = 1200 };
    request_init();
    FrontEnd service = {.limits = request_default_limits()};
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = {seed};
        uint8_t bytes[COUNT];
        double numbers[COUNT];
        Buffer bodies[2] = {0};
        buffer_printf(&bodies[0], "{%s\"output\":[\"maze\"],\"maze\":{\"width\":%d,\"data\":[",
                      PICK(&random, OPTIONS), seed % 7 ? 600 : 7);
        buffer_append(&bodies[1], bodies[0].data, bodies[0].size);
        for (size_t i = 0; i < COUNT; i++) {
            numbers[i] = bytes[i] = (uint8_t)random_between(&random, 0, seed % 3 ? 1 : 3);
            buffer_printf(&bodies[1], i ? ",%d" : "%d", bytes[i]);
        }
        TypedCells typed[2] = {{COUNT, seed % 2 ? bytes : NULL, seed % 2 ? NULL : numbers}};
        Reply replies[2];
        for (size_t i = 0; i < 2; i++) {
            buffer_append_text(&bodies[i], "]}}");
            CallInput input = {.body = buffer_text(&bodies[i]),
                               .body_size = bodies[i].size,
                               .typed_cells = typed[i]};
            replies[i] = ask(&service, &input, LANE_FAST);
        }
        ck_assert_str_eq(replies[0].problem.detail, replies[1].problem.detail);
        ck_assert_str_eq(replies[0].problem.pointer, replies[1].problem.pointer);
        ck_assert(strcmp(buffer_text(&replies[0].body), buffer_text(&replies[1].body)) == 0);
        for (size_t i = 0; i < 2; i++) {
            buffer_free(&bodies[i]);
            buffer_free(&replies[i].body);
        }
    }
}
END_TEST

SUITE("fast lane", every_lane_reads_a_maze_alike, a_typed_array_is_read_as_its_json_would_be)
