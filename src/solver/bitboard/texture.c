#include "solver/bitboard/texture.h"

#include "base/cpu.h"
#include "base/hash.h"
#include "solver/bitboard/runs.h"

enum { LEAST_NODES = 1024, SAMPLES = 64 };

/* With so few rows the blocks of jump point search are mostly empty, and soon outgrow the cache. So
 * the runs go first there, whatever the loops. */
enum { STRIP_ROWS = 16 };

/* Mean lengths of a run, in cells. */
enum { LONG_RUN = 13, NARROW_RUN = 6 };

/* Runs and links are counted by their first cells. Each link beyond one for each run is a loop. */
static int sample(const Board *board) {
    const MazedGrid *grid = board->grid;
    Node span = grid->node_count - 2 * grid->pitch;
    int cells = 0;
    int runs = 0;
    int links = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        Node first = grid->pitch + (Node)sample_place(i, (uint64_t)span);
        uint64_t open = grid_bits(grid, first);
        uint64_t linked = open & grid_bits(grid, first + grid->pitch);
        cells += __builtin_popcountll(open);
        runs += __builtin_popcountll(open & ~(open << 1 | 1));
        links += __builtin_popcountll(linked & ~(linked << 1 | 1));
    }
    bool is_long = cells >= runs * LONG_RUN;
    if ((links - runs - SAMPLES / 8) * RUNS_PER_LOOP_WITH_DIAGONALS > runs) { /* a few are chance */
        return is_long ? TEXTURE_CLUTTERED : TEXTURE_NOISE;
    }
    if (is_long) {
        return TEXTURE_OPEN;
    }
    /* A sample cannot tell few loops from none, and here a search takes far longer than a count. */
    if (cells < runs * NARROW_RUN) {
        return run_count_if_few_loops(grid, RUNS_PER_LOOP) ? TEXTURE_NARROW_MAZE
                                                           : TEXTURE_DENSE_NOISE;
    }
    return run_count_if_few_loops(grid, runs_per_loop_on(board)) ? TEXTURE_OPEN : TEXTURE_CLUTTERED;
}

CPU_AVX2 __attribute__((flatten)) static int sample_with_avx2(const Board *board) {
    return sample(board);
}

Texture board_texture(const Board *board) {
    if (board->grid->node_count < LEAST_NODES) {
        return TEXTURE_TINY;
    }
    if (board->grid->rows <= STRIP_ROWS && board_has_diagonal_move(board)) {
        return TEXTURE_OPEN;
    }
    return (Texture)board_remembered(board, &board->texture,
                                     cpu_uses_avx2() ? sample_with_avx2 : sample);
}
