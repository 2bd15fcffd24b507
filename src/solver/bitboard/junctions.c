#include "solver/bitboard/junctions.h"

#include "solver/workspace.h"

static const ScratchKey LABELS = {"junction labels"};
static const ScratchKey SLOTS = {"junction slots"};

enum { LEAST_SLOTS = 256 };

bool junctions_begin(JunctionSearch *search, Walker start, Passage way, int32_t places) {
    search->best_way.from = NO_LABEL;
    search->key = junctions_estimate(search, &search->metric, &start);
    bool is_rough = metric_has_diagonals(&search->metric);
    search->disorder = is_rough ? JUNCTION_ROUGHNESS : 0;
    frontier_init_rough(search->frontier, search->workspace, search->key,
                        is_rough ? JUNCTION_ROUGHNESS : FOUR_WAY_KEY_STEP, JUNCTION_HORIZON);
    search->slot_shift = __builtin_clz((uint32_t)(places | (LEAST_SLOTS - 1)));
    search->slots = scratch_zeroed(search->workspace, &SLOTS,
                                   (size_t)1 << (32 - search->slot_shift), sizeof *search->slots);
    if (!search->slots || !junctions_grow(search)) {
        return false;
    }
    search->labels[0] = (Label){start, way, NO_LABEL, UINT32_MAX, search->key};
    junctions_queue(search, search->label_count++);
    return search->status == MAZED_OK;
}

bool junctions_grow(JunctionSearch *search) {
    Label *labels = scratch_grow(search->workspace, &LABELS, search->label_room + 1, sizeof *labels,
                                 &search->label_room);
    if (!labels) {
        junctions_fail(search, MAZED_NO_MEMORY);
        return false;
    }
    search->labels = labels;
    return true;
}
