#include "solver/bitboard/runs.h"

#include <string.h>

#include "base/cpu.h"
#include "solver/four_words.h"
#include "solver/workspace.h"

static const ScratchKey ROWS[2] = {{"runs of a row"}, {"runs of another row"}};

/* Runs and links are counted by their first cells. */
static int32_t count_runs(const MazedGrid *grid, int32_t runs_per_loop) {
    int32_t runs = 0;
    int32_t links = 0;
    for (Node node = 0; node < grid->node_count - grid->pitch; node += 4 * 64) {
        FourWords open, before, below, before_below;
        four_words_read(&open, grid->open, node);
        four_words_read(&before, grid->open, node - 1);
        four_words_read(&below, grid->open, node + grid->pitch);
        four_words_read(&before_below, grid->open, node + grid->pitch - 1);
        uint64_t firsts[2][4];
        memcpy(firsts[0], &(FourWords[]){open & ~before}, sizeof open);
        memcpy(firsts[1], &(FourWords[]){open & below & ~(before & before_below)}, sizeof open);
        UNROLL(4)
        for (int i = 0; i < 4; i++) {
            runs += __builtin_popcountll(firsts[0][i]);
            links += __builtin_popcountll(firsts[1][i]);
        }
    }
    return (size_t)links <= run_most_links((size_t)runs, runs_per_loop) ? runs : 0;
}

CPU_AVX2 __attribute__((flatten)) static int32_t count_runs_with_avx2(const MazedGrid *grid,
                                                                      int32_t runs_per_loop) {
    return count_runs(grid, runs_per_loop);
}

int32_t run_count_if_few_loops(const MazedGrid *grid, int32_t runs_per_loop) {
    return cpu_uses_avx2() ? count_runs_with_avx2(grid, runs_per_loop)
                           : count_runs(grid, runs_per_loop);
}

bool row_runs_init(RowRuns rows[2], const MazedGrid *grid, int32_t run_count,
                   MazedWorkspace *workspace) {
    size_t words = (size_t)grid->cols / 64 + 4;
    size_t runs = (size_t)(grid->cols / 2 < run_count ? grid->cols / 2 : run_count) + 8;
    for (int i = 0; i < 2; i++) {
        RowRuns *row = &rows[i];
        row->changes =
            scratch_get(workspace, &ROWS[i], words + runs, sizeof(uint64_t) + sizeof(int32_t));
        if (!row->changes) {
            return false;
        }
        row->runs = (Run *)(row->changes + words);
        row->changes_before = (int32_t *)(row->runs + runs);
        row->labels = row->changes_before + words;
        for (int32_t word = 0; word < 4; word++) {
            int32_t first = 64 * word;
            row->in_row[word] = first <= grid->cols % 256 ? bits_up_to(first, grid->cols % 256) : 0;
        }
    }
    return true;
}

/* Writes the places of the lowest bits, and anything in place of those that are missing. */
SPECIALISED uint64_t take_bits(uint64_t bits, int32_t first, int count, int32_t *places) {
    UNROLL(8)
    for (int i = 0; i < count; i++, bits &= bits - 1) {
        places[i] = first + (bits ? __builtin_ctzll(bits) : 64);
    }
    return bits;
}

static bool read_row(RowRuns *runs, const MazedGrid *grid, int32_t row, const RowRuns *previous) {
    int32_t words = grid->cols / 64 + 1;
    Node first = grid_node(grid, (MazedCell){row, 0});
    uint64_t *changes = runs->changes;
    FourWords differences = {!previous};
    for (int32_t word = 0; word < words; word += 4) {
        FourWords open, before, old;
        four_words_read(&open, grid->open, first + 64 * word);
        four_words_read(&before, grid->open, first + 64 * word - 1);
        open ^= before;
        if (word + 4 >= words) {
            memcpy(&before, runs->in_row, sizeof before);
            open &= before;
        }
        memcpy(changes + word, &open, sizeof open);
        memcpy(&old, (previous ? previous : runs)->changes + word, sizeof old);
        differences |= open ^ old;
    }
    if (!(differences[0] | differences[1] | differences[2] | differences[3])) {
        return false;
    }
    /* How many changes a word has cannot be predicted, so they are taken several at a time. */
    int32_t *changes_before = runs->changes_before;
    int32_t *places = &runs->runs->first;
    int64_t count = 0;
    for (int32_t word = 0; word < words; word++) {
        uint64_t bits = changes[word];
        int32_t *place = places + count;
        changes_before[word] = (int32_t)count;
        count += __builtin_popcountll(bits);
        bits = take_bits(bits, 64 * word, 3, place);
        for (place += 3; bits; place += 8) {
            bits = take_bits(bits, 64 * word, 8, place);
        }
    }
    runs->count = (int32_t)(count / 2);
    runs->runs[runs->count] = runs->runs[runs->count + 1] = (Run){INT32_MAX, INT32_MAX};
    return true;
}

CPU_AVX2 __attribute__((flatten)) static bool
read_row_with_avx2(RowRuns *runs, const MazedGrid *grid, int32_t row, const RowRuns *previous) {
    return read_row(runs, grid, row, previous);
}

bool row_runs_read(RowRuns *runs, const MazedGrid *grid, int32_t row, const RowRuns *previous) {
    return (cpu_uses_avx2() ? read_row_with_avx2 : read_row)(runs, grid, row, previous);
}
