#include <unistr.h>

#include "base/hint.h"
#include "base/utf8.h"
#include "support/random.h"
#include "support/suite.h"

static void expect_value(const Hint *hint, size_t place, const char *name, const char *text,
                         bool is_option) {
    ck_assert_uint_gt(hint->values.count, place);
    const MessageValue *value = &hint->values.each[place];
    ck_assert_str_eq(value->name, name);
    ck_assert_uint_eq(value->size, strlen(text));
    ck_assert_mem_eq(hint->text + value->start, text, value->size);
    ck_assert_int_eq(value->is_option, is_option);
}

START_TEST(values_are_captured_from_the_format) {
    Hint hint = {0};
    hint_add(&hint, "code", "No `walls` in {\"a\": 1}.");
    hint_add(&hint, "code", "Try \"{layer=%s}\": set `open=%d` and `%s=%s`.", "a}b", 7, "source",
             "1,2");
    ck_assert_str_eq(hint.text,
                     "No `walls` in {\"a\": 1}. Try \"a}b\": set `open=7` and `source=1,2`.");
    ck_assert_uint_eq(hint.values.count, 3);
    expect_value(&hint, 0, "layer", "a}b", false);
    expect_value(&hint, 1, "open", "7", true);
    expect_value(&hint, 2, "source", "1,2", true);
}
END_TEST

START_TEST(an_argument_proposes_nothing) {
    Hint hint = {0};
    hint_add(&hint, "code", "The layer is %s.", "`open=0` {file=x}");
    ck_assert_uint_eq(hint.values.count, 0);
}
END_TEST

START_TEST(a_second_proposal_is_dropped_whole) {
    Hint hint = {0};
    hint_add(&hint, "code", "Set `open=0`.");
    hint_add(&hint, "code", "Set `walls=1`.");
    ck_assert_str_eq(hint.text, "Set `open=0`.");
    ck_assert_uint_eq(hint.values.count, 1);
}
END_TEST

START_TEST(a_value_that_is_cut_short_is_not_proposed) {
    for (int width = MESSAGE_TEXT_ROOM - 20; width < MESSAGE_TEXT_ROOM + 2; width++) {
        Problem problem;
        problem_set(&problem, PROBLEM_BAD_CELL, "%*s`open=%s`", width, "", "ééé");
        size_t size = strlen(problem.detail);
        ck_assert_uint_eq(utf8_valid_size(problem.detail, size), size);
        ck_assert_uint_eq(problem.values.count, width + 13 < MESSAGE_TEXT_ROOM);
    }
}
END_TEST

START_TEST(utf8_is_judged_as_libunistring_judges_it) {
    static const uint8_t EDGES[] = {0x00, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1,
                                    0xc2, 0xdf, 0xe0, 0xec, 0xed, 0xef, 0xf0, 0xf3, 0xf4, 0xf5};
    Random random = {1};
    for (int trial = 0; trial < 400000; trial++) {
        uint8_t bytes[5];
        size_t size = 1 + random_next(&random) % sizeof bytes;
        for (size_t i = 0; i < size; i++) {
            bytes[i] = EDGES[random_next(&random) % sizeof EDGES];
        }
        const uint8_t *invalid = u8_check(bytes, size);
        REQUIRE(utf8_valid_size((const char *)bytes, size) ==
                    (invalid ? (size_t)(invalid - bytes) : size),
                "trial %d", trial);
    }
}
END_TEST

SUITE("message", values_are_captured_from_the_format, an_argument_proposes_nothing,
      a_second_proposal_is_dropped_whole, a_value_that_is_cut_short_is_not_proposed,
      utf8_is_judged_as_libunistring_judges_it)
