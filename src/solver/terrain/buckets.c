#include "solver/terrain/buckets.h"

#include "solver/workspace.h"

static const ScratchKey CHUNKS = {"chunks of buckets"};

bool chunks_grow(Chunks *chunks, size_t items) {
    chunks->items = items > INT32_MAX ? NULL
                                      : scratch_grow(chunks->workspace, &CHUNKS, items,
                                                     sizeof(Node), &chunks->capacity);
    return chunks->items != NULL;
}
