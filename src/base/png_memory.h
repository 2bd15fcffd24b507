/* Callbacks that keep libpng inside the memory budget and off the standard error. Its `mem_ptr`
 * is a bool, which is set when an allocation fails: libpng carries on after some of those. */
#ifndef MAZED_BASE_PNG_MEMORY_H
#define MAZED_BASE_PNG_MEMORY_H

#include <png.h>

#include "base/memory.h"

static inline png_voidp png_memory_alloc(png_structp png, png_alloc_size_t size) {
    void *block = memory_alloc(size, 1);
    *(bool *)png_get_mem_ptr(png) |= !block;
    return block;
}

static inline void png_memory_free(png_structp png, png_voidp block) {
    (void)png;
    memory_free(block);
}

static inline void png_memory_stay_quiet(png_structp png, png_const_charp warning) {
    (void)png;
    (void)warning;
}

#endif
