/* The calls that concern the library as a whole. */
#include "mazed/library.h"

#include "base/memory.h"

const char *mazed_version(void) {
    return MAZED_VERSION;
}

MazedStatus mazed_set_allocator(const MazedAllocator *allocator) {
    if (allocator && (!allocator->allocate || !allocator->release)) {
        return MAZED_INVALID_ARGUMENT;
    }
    MemoryAllocator hooks = {0};
    if (allocator) {
        hooks = (MemoryAllocator){allocator->allocate, allocator->release, allocator->user};
    }
    return memory_set_allocator(allocator ? &hooks : NULL) ? MAZED_OK : MAZED_INVALID_ARGUMENT;
}

const char *mazed_status_text(MazedStatus status) {
    switch (status) {
    case MAZED_OK:
        return "success";
    case MAZED_NO_MEMORY:
        return "out of memory";
    case MAZED_TIMED_OUT:
        return "the deadline has passed";
    case MAZED_ABANDONED:
        return "the call was abandoned";
    case MAZED_UNSUPPORTED:
        return "the options cannot be combined";
    case MAZED_INVALID_ARGUMENT:
        return "an argument is NULL or out of range";
    }
    return "unknown status";
}
