#include "solver/search/reach.h"

#include <string.h>

#include "solver/expansion/expansion.h"

static const ScratchKey PLANES = {"reach planes"};
static const ScratchKey QUEUES[2] = {{"reach ahead"}, {"reach behind"}};

enum { WORK_PER_TURN = 8 };

static void add(Reach *reach, ReachSide *side, Node node) {
    if (side->count == side->capacity) {
        size_t capacity = 0;
        Node *queue =
            scratch_grow(reach->workspace, side->key, side->count + 256, sizeof *queue, &capacity);
        if (!queue) {
            reach->status = MAZED_NO_MEMORY;
            return;
        }
        side->queue = queue;
        side->capacity = capacity;
    }
    side->seen[node >> 6] |= UINT64_C(1) << (node & 63);
    side->queue[side->count++] = node;
}

/* Expands the side's next node, and returns whether that met the other side. */
static bool advance(Reach *reach, ReachSide *side, const ReachSide *other) {
    bool has_met = false;
    Expansion moves;
    const Move *move =
        expand(&moves, reach->board, side->queue[side->expanded++], side == &reach->behind);
    for (; move && reach->status == MAZED_OK; move = next_move(&moves)) {
        if (!plane_has(side->seen, move->node)) {
            has_met |= plane_has(other->seen, move->node);
            add(reach, side, move->node);
        }
    }
    return has_met;
}

void reach_start(Reach *reach, const Board *board, MazedCell source, size_t turns,
                 const MazedContext *context) {
    size_t words = grid_word_count(board->grid);
    uint64_t *planes = scratch_get(context->workspace, &PLANES, 2 * words, sizeof *planes);
    *reach = (Reach){.board = board,
                     .workspace = context->workspace,
                     .turns_left = turns,
                     .meter = {.stop = context->stop},
                     .status = planes ? MAZED_OK : MAZED_NO_MEMORY};
    if (planes) {
        memset(planes, 0, 2 * words * sizeof *planes);
        reach->ahead = (ReachSide){.key = &QUEUES[0], .seen = planes};
        reach->behind = (ReachSide){.key = &QUEUES[1], .seen = planes + words};
        add(reach, &reach->ahead, grid_node(board->grid, source));
    }
}

static ReachVerdict meet(Reach *reach) {
    for (; reach->turns_left > 0 && reach->status == MAZED_OK; reach->turns_left--) {
        if (reach->behind.expanded == reach->behind.count || reach_is_complete(reach)) {
            return REACH_NO;
        }
        if (advance(reach, &reach->behind, &reach->ahead) ||
            (reach->status == MAZED_OK && advance(reach, &reach->ahead, &reach->behind))) {
            return REACH_YES;
        }
        if (reach->status == MAZED_OK) {
            reach->status = stop_meter_add(&reach->meter, WORK_PER_TURN);
        }
    }
    return REACH_UNKNOWN;
}

ReachVerdict reach_test(Reach *reach, MazedCell cell) {
    Node node = grid_node(reach->board->grid, cell);
    ReachSide *behind = &reach->behind;
    if (reach->status != MAZED_OK) {
        return REACH_UNKNOWN;
    }
    if (plane_has(reach->ahead.seen, node)) {
        return REACH_YES;
    }
    if (!grid_is_open(reach->board->grid, node) || plane_has(behind->seen, node) ||
        reach_is_complete(reach)) {
        return REACH_NO;
    }
    behind->count = behind->expanded = 0;
    add(reach, behind, node);
    ReachVerdict verdict = meet(reach);
    for (size_t i = 0; verdict != REACH_NO && reach->status == MAZED_OK && i < behind->count; i++) {
        behind->seen[behind->queue[i] >> 6] &= ~(UINT64_C(1) << (behind->queue[i] & 63));
    }
    if (verdict == REACH_YES && reach->status == MAZED_OK && !plane_has(reach->ahead.seen, node)) {
        add(reach, &reach->ahead, node);
    }
    return reach->status == MAZED_OK ? verdict : REACH_UNKNOWN;
}
