#include "render/ink.h"

#include "base/array.h"

static const uint32_t PLAIN[INK_TERRAIN] = {
    [INK_OPEN] = 0xffffff,    [INK_WALL] = 0x1c2128,        [INK_PALE_WALL] = 0xa4abb5,
    [INK_BLOCKED] = 0xe9c3d8, [INK_ROUTE] = 0xd55e00,       [INK_SMOOTH] = 0x0072b2,
    [INK_SOURCE] = 0x009e73,  [INK_DESTINATION] = 0x0b4f8a, [INK_STOP] = 0xf0e442,
    [INK_ONE_WAY] = 0xe3f1fa, [INK_ARROW] = 0x3d8fc0,       [INK_LINK] = 0x9b4f96,
};
static const uint32_t TERRAIN[] = {0xf1ecd2, 0xa39a68};
static const uint32_t HEAT[] = {0xfbe94a, 0x8fd45a, 0x2fae80, 0x27809a, 0x4a4f9e};

/* Shade `shade` of `shades`, spread evenly over the colours. */
static uint32_t blend(const uint32_t *colours, uint32_t count, uint32_t shade, uint32_t shades) {
    uint32_t steps = shades - 1;
    uint32_t position = shade * (count - 1);
    uint32_t below = position / steps;
    uint32_t part = position % steps;
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t from = colours[below] >> shift & 0xff;
        uint32_t to = colours[below + (part > 0)] >> shift & 0xff;
        colour |= (from * (steps - part) + to * part) / steps << shift;
    }
    return colour;
}

uint32_t ink_colour(Ink ink) {
    if (ink >= INK_HEAT) {
        return blend(HEAT, COUNT_OF(HEAT), ink - INK_HEAT, HEAT_SHADES);
    }
    return ink >= INK_TERRAIN ? blend(TERRAIN, COUNT_OF(TERRAIN), ink - INK_TERRAIN, TERRAIN_SHADES)
                              : PLAIN[ink];
}
