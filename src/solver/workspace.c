#include "solver/workspace.h"

#include <string.h>

#include "base/memory.h"

typedef struct Scratch {
    const ScratchKey *key;
    struct Scratch *next;
    void *block;
    size_t size;
    uint32_t stamp;
} Scratch;

struct MazedWorkspace {
    Scratch *first;
    size_t bytes;
};

MazedWorkspace *mazed_workspace_new(void) {
    return memory_zeroed(1, sizeof(MazedWorkspace));
}

void mazed_workspace_trim(MazedWorkspace *workspace) {
    if (!workspace) {
        return;
    }
    while (workspace->first) {
        Scratch *scratch = workspace->first;
        workspace->first = scratch->next;
        memory_free(scratch->block);
        memory_free(scratch);
    }
    workspace->bytes = 0;
}

void mazed_workspace_free(MazedWorkspace *workspace) {
    mazed_workspace_trim(workspace);
    memory_free(workspace);
}

size_t mazed_workspace_bytes(const MazedWorkspace *workspace) {
    return workspace ? workspace->bytes : 0;
}

static Scratch *scratch_for(MazedWorkspace *workspace, const ScratchKey *key) {
    for (Scratch *scratch = workspace->first; scratch; scratch = scratch->next) {
        if (scratch->key == key) {
            return scratch;
        }
    }
    Scratch *added = memory_alloc(1, sizeof *added);
    if (added) {
        *added = (Scratch){.key = key, .next = workspace->first};
        workspace->first = added;
    }
    return added;
}

static bool holds(const Scratch *scratch, size_t count, size_t item_size) {
    size_t size;
    return scratch->block && !__builtin_mul_overflow(count, item_size, &size) &&
           size <= scratch->size;
}

static void adopt(MazedWorkspace *workspace, Scratch *scratch, void *block) {
    workspace->bytes += memory_size(block) - scratch->size;
    scratch->block = block;
    scratch->size = memory_size(block);
}

void *scratch_get(MazedWorkspace *workspace, const ScratchKey *key, size_t count,
                  size_t item_size) {
    Scratch *scratch = scratch_for(workspace, key);
    if (scratch && !holds(scratch, count, item_size)) {
        memory_free(scratch->block);
        adopt(workspace, scratch, memory_alloc(count, item_size));
    }
    return scratch ? scratch->block : NULL;
}

void *scratch_grow(MazedWorkspace *workspace, const ScratchKey *key, size_t count, size_t item_size,
                   size_t *capacity) {
    Scratch *scratch = scratch_for(workspace, key);
    if (!scratch) {
        return NULL;
    }
    if (!holds(scratch, count, item_size)) {
        size_t ample = scratch->size / item_size * 3 / 2;
        void *block = memory_resize(scratch->block, count > ample ? count : ample, item_size);
        if (!block) {
            return NULL;
        }
        adopt(workspace, scratch, block);
    }
    *capacity = scratch->size / item_size;
    return scratch->block;
}

void *scratch_stamped(MazedWorkspace *workspace, const ScratchKey *key, size_t count,
                      size_t item_size, uint32_t max_stamp, uint32_t *stamp) {
    Scratch *scratch = scratch_for(workspace, key);
    if (!scratch) {
        return NULL;
    }
    if (!holds(scratch, count, item_size)) {
        memory_free(scratch->block);
        adopt(workspace, scratch, memory_zeroed(count, item_size));
        scratch->stamp = 0;
    } else if (scratch->stamp >= max_stamp) {
        memset(scratch->block, 0, scratch->size);
        scratch->stamp = 0;
    }
    *stamp = ++scratch->stamp;
    return scratch->block;
}
