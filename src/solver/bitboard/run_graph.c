#include "solver/bitboard/run_graph.h"

#include <string.h>

#include "base/cpu.h"
#include "base/memory.h"

enum {
    MIN_NODES = 512,    /* a smaller grid is searched sooner than its graph is built */
    MAX_RUNS = 3 << 19, /* bounds the memory, and the time for which a build cannot be stopped */
    MIN_RUNS_PER_LOOP = 16,
};

/* The open bits of 64 nodes, and of those below them. */
typedef struct {
    uint64_t open;
    uint64_t below;
} Word;

static inline Word word_at(const MazedGrid *grid, Node node) {
    return (Word){grid->open[node >> 6], grid_bits(grid, node + grid->pitch)};
}

/* The first bit of each stretch of set bits, given the word before. */
static inline uint64_t starts(uint64_t bits, uint64_t before) {
    return bits & ~(bits << 1 | before >> 63);
}

static inline uint64_t link_starts(Word word, Word before) {
    return starts(word.open & word.below, before.open & before.below);
}

/* A tree has about as many links as runs, and each further link closes a loop. */
int32_t run_count_if_few_loops(const MazedGrid *grid) {
    int32_t runs = 0;
    int32_t links = 0;
    Word before = {0};
    for (Node node = 0; node < grid->node_count - grid->pitch; node += 64) {
        Word word = word_at(grid, node);
        runs += __builtin_popcountll(starts(word.open, before.open));
        links += __builtin_popcountll(link_starts(word, before));
        before = word;
    }
    return links - runs <= runs / MIN_RUNS_PER_LOOP ? runs : 0;
}

/* The run that holds a node is known by how many runs begin up to it. */
static void find_and_link_runs(Run *runs, const MazedGrid *grid) {
    int32_t begun = 0;
    int32_t begun_below = 0;
    int32_t ended = 0;
    Word before = {0};
    for (Node node = 0; node < grid->node_count - grid->pitch; node += 64) {
        Word word = word_at(grid, node);
        uint64_t firsts = starts(word.open, before.open);
        uint64_t firsts_below = starts(word.below, before.below);
        for (uint64_t bits = link_starts(word, before); bits; bits &= bits - 1) {
            uint64_t up_to_link = bits ^ (bits - 1);
            int32_t upper = begun + __builtin_popcountll(firsts & up_to_link) - 1;
            int32_t lower = begun_below + __builtin_popcountll(firsts_below & up_to_link) - 1;
            runs[upper].rank++;
            runs[upper].link ^= lower;
            runs[lower].rank++;
            runs[lower].link ^= upper;
        }
        begun_below += __builtin_popcountll(firsts_below);
        for (uint64_t bits = firsts; bits; bits &= bits - 1) {
            runs[begun++].first = node + __builtin_ctzll(bits);
        }
        for (uint64_t bits = starts(~word.open, ~before.open); bits; bits &= bits - 1) {
            runs[ended++].last = node + __builtin_ctzll(bits) - 1;
        }
        before = word;
    }
}

/* A queue keeps the steps apart, so that the CPU can overlap them. False when out of memory. */
static bool fill_dead_ends(Run *runs, int32_t count) {
    int32_t *queue = memory_alloc((size_t)count + 1, sizeof *queue);
    if (!queue) {
        return false;
    }
    int32_t queued = 0;
    for (int32_t run = 0; run < count; run++) {
        queue[queued] = run;
        queued += runs[run].rank == 1;
    }
    for (int32_t i = 0; i < queued; i++) {
        Run *run = &runs[queue[i]];
        if (run->rank == 1) { /* else it is the last of its tree */
            Run *parent = &runs[run->link];
            run->rank = i - count;
            parent->link ^= queue[i];
            queue[queued] = run->link;
            queued += --parent->rank == 1;
        }
    }
    memory_free(queue);
    return true;
}

/* Returns how many corridors leave them. */
static int32_t number_junctions(Run *runs, int32_t count) {
    int32_t corridors = 0;
    for (Run *run = runs; run < runs + count; run++) {
        if (run_is_junction(run)) {
            run->link = corridors;
            corridors += run->rank;
        }
    }
    return corridors;
}

int32_t run_graph_find(const RunGraph *graph, Node node) {
    int32_t run = 0;
    for (int32_t count = graph->run_count; count > 1; count -= count / 2) {
        run += count / 2 & -(graph->runs[run + count / 2].last < node);
    }
    return run + (graph->runs[run].last < node);
}

static int32_t first_core_run(const RunGraph *graph, int32_t run, Node last) {
    for (; run < graph->run_count && graph->runs[run].first <= last; run++) {
        if (graph->runs[run].rank >= 0) {
            return run;
        }
    }
    return NO_RUN;
}

int32_t run_graph_next_link(const RunGraph *graph, int32_t run, int32_t previous) {
    const Run *from = &graph->runs[run];
    int32_t next =
        previous == NO_RUN ? run_graph_find(graph, from->first - graph->pitch) : previous + 1;
    if (previous < run) {
        int32_t above = first_core_run(graph, next, from->last - graph->pitch);
        if (above != NO_RUN) {
            return above;
        }
        next = run_graph_find(graph, from->first + graph->pitch);
    }
    return first_core_run(graph, next, from->last + graph->pitch);
}

/* Walks it from both ends of the junction. The two come out as far apart as the straight way
 * through is wide, and the difference in their moves tells where it begins. */
static Corridor survey(const RunGraph *graph, int32_t junction, int32_t via) {
    const Run *from = &graph->runs[junction];
    Walker left = {junction, from->first, 0};
    Walker right = {junction, from->last, 0};
    int32_t back = junction;
    for (int32_t next = via;; next = run_graph_onward(graph, back, next)) {
        back = left.run;
        walker_step(&left, graph, next);
        walker_step(&right, graph, next);
        if (run_is_junction(&graph->runs[next])) {
            break;
        }
    }
    int32_t width = right.node - left.node;
    int32_t margin = (from->last - from->first - width + left.moves - right.moves) / 2;
    Node first = from->first + margin;
    return (Corridor){first, first + width, left.node - first, left.moves - margin, left.run, back};
}

static void survey_corridors(RunGraph *graph) {
    for (int32_t run = 0, count = 0; count < graph->corridor_count; run++) {
        if (!run_is_junction(&graph->runs[run])) {
            continue;
        }
        for (int32_t i = 0, via = NO_RUN; i < graph->runs[run].rank; i++) {
            via = run_graph_next_link(graph, run, via);
            Corridor corridor = graph->corridors[count++] = survey(graph, run, via);
            if (corridor.moves > graph->most_moves) {
                graph->most_moves = corridor.moves;
            }
        }
    }
}

/* Makes `block` a graph of this shape, keeping its runs. Frees it when out of memory. */
static RunGraph *allocate(RunGraph *block, RunGraph shape) {
    RunGraph *graph = memory_resize(block, 1,
                                    sizeof shape + (size_t)shape.run_count * sizeof(Run) +
                                        (size_t)shape.corridor_count * sizeof(Corridor));
    if (!graph) {
        memory_free(block);
        return NULL;
    }
    *graph = shape;
    graph->runs = (Run *)(graph + 1);
    graph->corridors = (Corridor *)(graph->runs + shape.run_count);
    return graph;
}

static RunGraph *build(const MazedGrid *grid) {
    int32_t runs = run_count_if_few_loops(grid);
    RunGraph shape = {.pitch = grid->pitch, .run_count = runs <= MAX_RUNS ? runs : 0};
    RunGraph *graph = allocate(NULL, shape);
    if (!graph || shape.run_count == 0) {
        return graph;
    }
    memset(graph->runs, 0, (size_t)shape.run_count * sizeof(Run));
    find_and_link_runs(graph->runs, grid);
    if (!fill_dead_ends(graph->runs, shape.run_count)) {
        memory_free(graph);
        return NULL;
    }
    shape.corridor_count = number_junctions(graph->runs, shape.run_count);
    graph = allocate(graph, shape);
    if (graph) {
        survey_corridors(graph);
    }
    return graph;
}

/* The same code, with instructions that count bits. */
CPU_AVX2 __attribute__((flatten)) static RunGraph *build_with_avx2(const MazedGrid *grid) {
    return build(grid);
}

static void *build_for_this_cpu(const Board *board) {
    return cpu_uses_avx2() ? build_with_avx2(board->grid) : build(board->grid);
}

const RunGraph *run_graph(const Board *board) {
    static const BoardView VIEW = {build_for_this_cpu};
    static const RunGraph NONE = {0};
    return board->grid->node_count < MIN_NODES ? &NONE : board_view(board, &VIEW);
}
