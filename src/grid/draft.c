#include "grid/draft.h"

#include <string.h>

#include "base/memory.h"
#include "grid/raster.h"

/* A spare is kept only while this many times its size is unused. */
enum { UNUSED_PER_SPARE = 4 };

size_t draft_next_touched(const MazedGrid *draft, size_t word) {
    Raster touched = {.words = draft->touched};
    return (size_t)raster_find(&touched, 0, (int32_t)word, (int32_t)grid_word_count(draft), true);
}

static bool owns_costs_like(const MazedGrid *draft, const MazedGrid *model) {
    return !(draft->borrowed & GRID_COSTS) &&
           ((draft->classes && model->classes) || (draft->numbers && model->numbers));
}

/* Makes `draft` equal to `model`, from which it differs only in the words that `marked` touched. */
static void copy_touched(MazedGrid *draft, const MazedGrid *model, const MazedGrid *marked) {
    bool copies_costs = owns_costs_like(draft, model);
    for (size_t word = draft_next_touched(marked, 0); word < grid_word_count(draft);
         word = draft_next_touched(marked, word + 1)) {
        size_t first = word * 64;
        size_t left = (size_t)draft->node_count - first;
        size_t count = left < 64 ? left : 64;
        draft->open[word] = model->open[word];
        if (copies_costs && draft->classes) {
            memcpy(draft->classes + first, model->classes + first, count);
        } else if (copies_costs) {
            memcpy(draft->numbers + first, model->numbers + first, count * sizeof *draft->numbers);
        }
    }
    if (!copies_costs) {
        grid_borrow_costs(draft, model);
    } else if (draft->palette) {
        *draft->palette = *model->palette;
    }
    draft->min_cost = model->min_cost;
    draft->max_cost = model->max_cost;
    grid_borrow_world(draft, model);
    memset(draft->touched, 0, memory_size(draft->touched));
}

static MazedGrid *take_spare(DraftPool *pool) {
    for (size_t i = 0; i < DRAFT_POOL_SIZE; i++) {
        MazedGrid *spare = atomic_exchange(&pool->spares[i], NULL);
        if (spare) {
            atomic_fetch_sub(&pool->spare_bytes, grid_bytes(spare));
            return spare;
        }
    }
    return NULL;
}

static MazedGrid *new_draft(const MazedGrid *original) {
    MazedGrid *draft = mazed_grid_overlay(original);
    if (!draft) {
        return NULL;
    }
    draft->touched = memory_zeroed(grid_word_count(draft) / 64 + 2, sizeof *draft->touched);
    if (!draft->touched) {
        mazed_grid_free(draft);
        return NULL;
    }
    return draft;
}

/* Where the original is a draft, a spare of its own pool needs only the words that it changed. */
MazedGrid *draft_take(DraftPool *pool) {
    const MazedGrid *original = pool->original;
    MazedGrid *draft = take_spare(pool);
    if (!draft && original->pool && (draft = take_spare(original->pool))) {
        copy_touched(draft, original, original);
    }
    draft = draft ? draft : new_draft(original);
    if (draft) {
        draft->pool = pool;
    }
    return draft;
}

/* Restores the draft, and returns whether its pool has kept it. */
static bool put_back(MazedGrid *draft) {
    DraftPool *pool = draft->pool;
    size_t bytes = grid_bytes(draft);
    if (memory_unused() / UNUSED_PER_SPARE < bytes) {
        return false;
    }
    copy_touched(draft, pool->original, draft);
    bytes = grid_bytes(draft);
    atomic_fetch_add(&pool->spare_bytes, bytes);
    for (size_t i = 0; i < DRAFT_POOL_SIZE; i++) {
        if (atomic_compare_exchange_strong(&pool->spares[i], &(MazedGrid *){NULL}, draft)) {
            return true;
        }
    }
    atomic_fetch_sub(&pool->spare_bytes, bytes);
    return false;
}

void mazed_grid_free(MazedGrid *grid) {
    if (grid && !(grid->pool && put_back(grid))) {
        grid_destroy(grid);
    }
}

void draft_keep(MazedGrid *draft) {
    if (draft) {
        memory_free(draft->touched);
        draft->touched = NULL;
        draft->pool = NULL;
    }
}

/* Where the original is a draft, the spares pass to its pool. */
void draft_pool_free(DraftPool *pool) {
    for (MazedGrid *spare; pool->spare_bytes > 0 && (spare = take_spare(pool));) {
        const MazedGrid *original = pool->original;
        spare->pool = original->pool;
        if (spare->pool) {
            memcpy(spare->touched, original->touched, memory_size(spare->touched));
        }
        mazed_grid_free(spare);
    }
}
