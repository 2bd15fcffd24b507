#include "index/allowance.h"

void *allowance_take(Allowance *allowance, size_t count, size_t item_size) {
    bool fits = count <= allowance->bytes / item_size;
    if (!allowance_require(allowance, fits)) {
        return NULL;
    }
    void *block = memory_zeroed(count, item_size);
    allowance_note(allowance, block ? MAZED_OK : MAZED_NO_MEMORY);
    allowance->bytes -= memory_size(block);
    return block;
}

static void *resize(Allowance *allowance, void *block, size_t count, size_t item_size) {
    size_t before = memory_size(block);
    void *resized = memory_resize(block, count, item_size);
    if (!resized) {
        allowance_note(allowance, MAZED_NO_MEMORY);
        return block;
    }
    allowance->bytes += before - memory_size(resized);
    return resized;
}

void *allowance_grow(Allowance *allowance, void *block, size_t count, size_t item_size) {
    size_t size = memory_size(block);
    if (block && count * item_size <= size) {
        return block;
    }
    size_t most = (size + allowance->bytes) / item_size;
    if (!allowance_require(allowance, count <= most)) {
        return block;
    }
    /* Spare room never takes more than half of what is left, since other blocks grow too. */
    size_t spare = count / 4 < (most - count) / 2 ? count / 4 : (most - count) / 2;
    return resize(allowance, block, count + spare, item_size);
}

void *allowance_trim(Allowance *allowance, void *block, size_t count, size_t item_size) {
    return block ? resize(allowance, block, count, item_size) : NULL;
}

void allowance_return(Allowance *allowance, void *block) {
    allowance->bytes += memory_size(block);
    memory_free(block);
}
