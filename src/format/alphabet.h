/* The ASCII characters known so far to be walls, and those known to be open, for sorting a row's
 * text 64 characters at a time. Start it as {0}. */
#ifndef MAZED_FORMAT_ALPHABET_H
#define MAZED_FORMAT_ALPHABET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Character c is bit c / 16 of byte c % 16, the shape that a byte shuffle can look up. */
typedef struct {
    uint8_t known[16];
    uint8_t open[16];
} Alphabet;

static inline void alphabet_add(Alphabet *alphabet, char character, bool is_open) {
    alphabet->known[character % 16] |= (uint8_t)(1 << character / 16);
    alphabet->open[character % 16] |= (uint8_t)(is_open << character / 16);
}

/* Returns how many characters come before an unknown one, and sets a bit for each open one among
 * them. `open` has a word for each 64 characters or fewer, and at least one. */
size_t alphabet_sort(const Alphabet *alphabet, const char *text, size_t size, uint64_t *open);

#endif
