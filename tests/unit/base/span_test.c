#include "base/array.h"
#include "base/span.h"
#include "support/random.h"
#include "support/suite.h"

/* Each of the two bytes is all around, and the last place lies across the span's end. */
START_TEST(a_pair_is_found_at_every_place_in_every_size) {
    char text[400];
    for (size_t size = 1; size < sizeof text; size++) {
        for (size_t place = 0; place < size; place++) {
            for (size_t i = 0; i < sizeof text; i++) {
                text[i] = "a.b."[i % 4];
            }
            Span span = {text, text + size};
            REQUIRE(!span_has_text(span, "ab"), "none in %zu bytes", size);
            text[place] = 'a';
            text[place + 1] = 'b';
            REQUIRE(span_has_text(span, "ab") == (place + 1 < size), "at %zu of %zu", place, size);
        }
    }
}
END_TEST

START_TEST(a_text_is_found_where_memmem_finds_it) {
    static const char *const TEXTS[] = {"b", "ab", "bb", "abc", "aaaabac"};
    Random random = {1};
    char bytes[600];
    for (int trial = 0; trial < 5000; trial++) {
        memset(bytes, 'a', sizeof bytes);
        for (int n = 0; n < 3; n++) {
            char *at = bytes + random_between(&random, 0, sizeof bytes - 3);
            at[0] = 'b';
            at[random_between(&random, 1, 2)] = "bc"[random_between(&random, 0, 1)];
        }
        const char *text = TEXTS[trial % COUNT_OF(TEXTS)];
        size_t size = (size_t)random_between(&random, 0, sizeof bytes);
        REQUIRE(span_find_text((Span){bytes, bytes + size}, text) ==
                    memmem(bytes, size, text, strlen(text)),
                "trial %d", trial);
    }
}
END_TEST

SUITE("lines", a_pair_is_found_at_every_place_in_every_size, a_text_is_found_where_memmem_finds_it)
