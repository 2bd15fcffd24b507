#include "solver/bitboard/texture.h"

#include "base/cpu.h"

enum { LEAST_NODES = 1024, SAMPLES = 96 };

/* The bounds of "short" and of "many". */
enum { LEAST_CELLS_PER_LONG_RUN = 13, MOST_RUNS_PER_LOOP = 5 };

/* Runs and links are counted by their first cells. Each link beyond one for each run is a loop. */
static int sample(const Board *board) {
    const MazedGrid *grid = board->grid;
    Node span = grid->node_count - 2 * grid->pitch;
    int cells = 0;
    int runs = 0;
    int links = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint32_t fraction = i * UINT32_C(0x9e3779b9); /* the golden ratio spreads them */
        Node first = grid->pitch + (Node)((uint64_t)fraction * (uint64_t)span >> 32);
        uint64_t open = grid_bits(grid, first);
        uint64_t linked = open & grid_bits(grid, first + grid->pitch);
        cells += __builtin_popcountll(open);
        runs += __builtin_popcountll(open & ~(open << 1 | 1));
        links += __builtin_popcountll(linked & ~(linked << 1 | 1));
    }
    bool is_short = cells < runs * LEAST_CELLS_PER_LONG_RUN;
    if ((links - runs - SAMPLES / 8) * MOST_RUNS_PER_LOOP > runs) { /* a few are chance */
        return is_short ? TEXTURE_NOISE : TEXTURE_SHELVES;
    }
    return is_short ? TEXTURE_NARROW : TEXTURE_OPEN;
}

CPU_AVX2 __attribute__((flatten)) static int sample_with_avx2(const Board *board) {
    return sample(board);
}

Texture board_texture(const Board *board) {
    if (board->grid->node_count < LEAST_NODES) {
        return TEXTURE_TINY;
    }
    return (Texture)board_remembered(board, &board->texture,
                                     cpu_uses_avx2() ? sample_with_avx2 : sample);
}
