/* UTF-8, for the code that must link with libc alone. libc's own decoder follows the locale. */
#ifndef MAZED_BASE_UTF8_H
#define MAZED_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* The size of the valid character at the start of `size` bytes, at least one; or 0 if there is
 * none. Overlong forms, surrogates and anything above U+10FFFF are not valid. */
static inline size_t utf8_character_size(const char *text, size_t size) {
    const uint8_t *bytes = (const uint8_t *)text;
    uint8_t lead = bytes[0];
    if (lead < 0x80) {
        return 1;
    }
    size_t count = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || count > size || bytes[1] < least || bytes[1] > most) {
        return 0;
    }
    for (size_t i = 2; i < count; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
    }
    return count;
}

/* How many bytes from the start are valid UTF-8. */
static inline size_t utf8_valid_size(const char *text, size_t size) {
    size_t valid = 0;
    for (size_t step; valid < size && (step = utf8_character_size(text + valid, size - valid));) {
        valid += step;
    }
    return valid;
}

#endif
