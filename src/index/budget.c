#include "index/budget.h"

void *budget_take(BuildBudget *budget, size_t count, size_t item_size) {
    bool fits = count <= budget->bytes / item_size;
    if (!budget_require(budget, fits)) {
        return NULL;
    }
    void *block = memory_zeroed(count, item_size);
    budget_note(budget, block ? MAZED_OK : MAZED_NO_MEMORY);
    budget->bytes -= memory_size(block);
    return block;
}

static void *resize(BuildBudget *budget, void *block, size_t count, size_t item_size) {
    size_t before = memory_size(block);
    void *resized = memory_resize(block, count, item_size);
    if (!resized) {
        budget_note(budget, MAZED_NO_MEMORY);
        return block;
    }
    budget->bytes += before - memory_size(resized);
    return resized;
}

void *budget_grow(BuildBudget *budget, void *block, size_t count, size_t item_size) {
    size_t size = memory_size(block);
    if (block && count * item_size <= size) {
        return block;
    }
    size_t most = (size + budget->bytes) / item_size;
    if (!budget_require(budget, count <= most)) {
        return block;
    }
    /* Spare room never takes more than half of what is left, since other blocks grow too. */
    size_t spare = count / 4 < (most - count) / 2 ? count / 4 : (most - count) / 2;
    return resize(budget, block, count + spare, item_size);
}

void *budget_trim(BuildBudget *budget, void *block, size_t count, size_t item_size) {
    return block ? resize(budget, block, count, item_size) : NULL;
}

void budget_return(BuildBudget *budget, void *block) {
    budget->bytes += memory_size(block);
    memory_free(block);
}
