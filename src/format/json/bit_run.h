/* Packs evenly spaced zeros and ones, such as `1,0,1,` or `1.0, 0.0, `, into bits. */
#ifndef MAZED_FORMAT_JSON_BIT_RUN_H
#define MAZED_FORMAT_JSON_BIT_RUN_H

#include <stddef.h>
#include <stdint.h>

enum { BIT_RUN_WINDOW = 32 };

/* The spelling last seen, kept between runs. Start it as {0}. */
typedef struct {
    size_t stride;                   /* bytes from one digit to the next */
    uint8_t pattern[BIT_RUN_WINDOW]; /* the text of a run of zeros */
    uint8_t mask[BIT_RUN_WINDOW];    /* the bits of it that every run shares */
    uint32_t digits;                 /* a bit for each digit in the window's whole cells */
} BitSpelling;

/* Takes up to `max` cells from `*text`, each with the comma after it, and moves past them. It may
 * stop early. `bits` needs max / 64 + 2 words. Returns how many cells it took. */
size_t bit_run_read(BitSpelling *spelling, const char **text, const char *end, size_t max,
                    uint64_t *bits);

#endif
