#include "solver/bitboard/junctions.h"

#include "solver/workspace.h"

static const ScratchKey LABELS = {"junction labels"};
static const ScratchKey QUEUE = {"junction queue"};
static const ScratchKey SLOTS = {"junction slots"};

enum { LEAST_SLOTS = 256 };

bool junctions_begin(JunctionSearch *search, int32_t places) {
    search->best_way.from = NO_LABEL;
    search->slot_shift = __builtin_clz((uint32_t)(places | (LEAST_SLOTS - 1)));
    search->slots = scratch_zeroed(search->workspace, &SLOTS,
                                   (size_t)1 << (32 - search->slot_shift), sizeof *search->slots);
    return search->slots && junctions_grow(search);
}

bool junctions_grow(JunctionSearch *search) {
    size_t room = search->label_room + LEAST_SLOTS;
    Label *labels = scratch_grow(search->workspace, &LABELS, room, sizeof *labels, &room);
    HeapItem *items = scratch_grow(search->workspace, &QUEUE, room, sizeof *items, &(size_t){0});
    search->labels = labels ? labels : search->labels;
    search->queue.items = items ? items : search->queue.items;
    if (!labels || !items) {
        search->status = MAZED_NO_MEMORY;
        return false;
    }
    search->label_room = room;
    return true;
}
