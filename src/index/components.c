/* Union-find over runs. A run's parent is never a later run, so one pass flattens the trees. */
#include "index/components.h"

#include <string.h>

#include "base/memory.h"
#include "grid/world.h"
#include "solver/expansion/expansion.h"

static uint32_t root_of(uint32_t *parents, uint32_t run) {
    while (parents[run] != run) {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    return run;
}

static void join(const RankWord *run_starts, uint32_t *parents, Node node, Node other_node) {
    uint32_t one = root_of(parents, ranks_of(run_starts, node));
    uint32_t other = root_of(parents, ranks_of(run_starts, other_node));
    parents[one > other ? one : other] = one > other ? other : one;
}

/* Joins each open node to the one `offset` before it, where that is open too. */
static MazedStatus join_rows(const MazedGrid *grid, const RankWord *run_starts, Node offset,
                             uint32_t *parents, StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    for (Node first = offset; first < grid->node_count && status == MAZED_OK; first += 64) {
        uint64_t both = grid_bits(grid, first) & grid_bits(grid, first - offset);
        for (uint64_t starts = both & ~(both << 1); starts; starts &= starts - 1) {
            Node node = first + __builtin_ctzll(starts);
            join(run_starts, parents, node, node - offset);
        }
        status = stop_meter_add(meter, 16);
    }
    return status;
}

static MazedStatus join_moves(const Board *board, const RankWord *run_starts, uint32_t *parents,
                              StopMeter *meter) {
    MazedStatus status = MAZED_OK;
    for (Node node = 0; node < board->grid->node_count && status == MAZED_OK; node++) {
        Expansion moves;
        const Move *move = grid_is_open(board->grid, node) ? successors(&moves, board, node) : NULL;
        for (; move; move = next_move(&moves)) {
            join(run_starts, parents, node, move->node);
        }
        status = stop_meter_add(meter, 1);
    }
    return status;
}

/* Under `always`, `parents` has been joined under `never` already. */
static MazedStatus join_under(const MazedGrid *grid, MazedDiagonal rule, const RankWord *run_starts,
                              uint32_t *parents, StopMeter *meter) {
    if (!grid_is_plain(grid)) {
        Board board;
        board_init(&board, grid, (MazedRules){rule, 1, 1});
        MazedStatus status = join_moves(&board, run_starts, parents, meter);
        board_destroy(&board);
        return status;
    }
    if (rule == MAZED_DIAGONAL_NEVER) {
        return join_rows(grid, run_starts, grid->pitch, parents, meter);
    }
    MazedStatus status = join_rows(grid, run_starts, grid->pitch - 1, parents, meter);
    if (status != MAZED_OK) {
        return status;
    }
    return join_rows(grid, run_starts, grid->pitch + 1, parents, meter);
}

/* A forest has one edge fewer than cells in each tree, and so does its forest of runs. */
static bool is_forest(const MazedGrid *grid, const uint32_t *labels, uint32_t run_count) {
    size_t count = 0;
    for (uint32_t run = 0; run < run_count; run++) {
        count += labels[run] == run;
    }
    for (Node first = grid->pitch; first < grid->node_count; first += 64) {
        count += (size_t)__builtin_popcountll(grid_bits(grid, first) &
                                              grid_bits(grid, first - grid->pitch));
    }
    return count == run_count;
}

static void flatten(uint32_t *parents, uint32_t run_count) {
    for (uint32_t run = 0; run < run_count; run++) {
        parents[run] = parents[parents[run]];
    }
}

static uint64_t run_starts_in(const MazedGrid *grid, size_t word) {
    uint64_t goes_on = grid_bits(grid, (Node)word * 64 - 1);
    if (grid->barred) {
        goes_on &= ~(barred_plane(grid, LEFT)[word] &
                     plane_bits(barred_plane(grid, RIGHT), (Node)word * 64 - 1));
    }
    return grid->open[word] & ~goes_on;
}

static uint32_t number_runs(const MazedGrid *grid, RankWord *run_starts) {
    uint32_t count = 0;
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        count = ranks_store(run_starts, word, run_starts_in(grid, word), count);
    }
    return count;
}

size_t components_bytes_for(const MazedGrid *grid) {
    size_t runs = 0;
    for (size_t word = 0; word < grid_word_count(grid); word++) {
        runs += (size_t)__builtin_popcountll(run_starts_in(grid, word));
    }
    return ranks_word_count(grid) * sizeof(RankWord) + 2 * runs * sizeof(uint32_t);
}

MazedStatus components_build(Components *components, const MazedGrid *grid, const MazedStop *stop) {
    RankWord *starts = memory_alloc(ranks_word_count(grid), sizeof *starts);
    uint32_t run_count = starts ? number_runs(grid, starts) : 0;
    uint32_t *by_sides = memory_alloc(run_count, sizeof *by_sides);
    uint32_t *by_corners = memory_alloc(run_count, sizeof *by_corners);
    *components = (Components){starts, by_sides, by_corners, false};
    if (!starts || !by_sides || !by_corners) {
        return MAZED_NO_MEMORY;
    }
    for (uint32_t run = 0; run < run_count; run++) {
        by_sides[run] = run;
    }
    StopMeter meter = {.stop = stop};
    MazedStatus status = join_under(grid, MAZED_DIAGONAL_NEVER, starts, by_sides, &meter);
    flatten(by_sides, run_count);
    components->is_forest = grid_is_plain(grid) && is_forest(grid, by_sides, run_count);
    memcpy(by_corners, by_sides, run_count * sizeof *by_sides);
    if (status == MAZED_OK) {
        status = join_under(grid, MAZED_DIAGONAL_ALWAYS, starts, by_corners, &meter);
    }
    flatten(by_corners, run_count);
    return status;
}

void components_free(Components *components) {
    memory_free(components->run_starts);
    memory_free(components->by_sides);
    memory_free(components->by_corners);
}

size_t components_bytes(const Components *components) {
    return memory_size(components->run_starts) + memory_size(components->by_sides) +
           memory_size(components->by_corners);
}

Node components_main_node(const Components *components, const MazedGrid *grid, MazedDiagonal rule) {
    enum { SAMPLES = 128 };
    Node nodes[SAMPLES];
    uint32_t labels[SAMPLES];
    size_t count = 0;
    size_t stride = grid_open_count(grid) / SAMPLES + 1;
    size_t passed = 0;
    for (size_t at = 0; at < grid_word_count(grid); at++) {
        passed += (size_t)__builtin_popcountll(grid->open[at]);
        for (; count * stride < passed; count++) {
            nodes[count] = (Node)at * 64 + __builtin_ctzll(grid->open[at]);
            labels[count] = component_of(components, rule, nodes[count]);
        }
    }
    Node best = 0;
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        size_t votes = 0;
        for (size_t j = i; j < count; j++) {
            votes += labels[j] == labels[i];
        }
        best = votes > most ? nodes[i] : best;
        most = votes > most ? votes : most;
    }
    return best;
}
