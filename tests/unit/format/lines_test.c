#include "format/lines.h"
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
            REQUIRE(!span_has_pair(span, "ab"), "none in %zu bytes", size);
            text[place] = 'a';
            text[place + 1] = 'b';
            REQUIRE(span_has_pair(span, "ab") == (place + 1 < size), "at %zu of %zu", place, size);
        }
    }
}
END_TEST

SUITE("lines", a_pair_is_found_at_every_place_in_every_size)
