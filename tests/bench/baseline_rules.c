/* Usage: baseline_rules < PROBLEM
 *
 * Dijkstra's algorithm with a binary heap, under any rule: the caller works out each cell's moves.
 * The problem is a stream of doubles, in this order:
 *
 *     rows, columns, diagonal cost, turn cost, links, searches
 *     for each cell    its cost, and a bit for each of its moves, clockwise from the one up
 *     for each link    the cell that it leaves, the cell that it enters, its cost
 *     for each search  its source, how many goals end it, the number of goals, the goals
 *
 * For each search it prints the nanoseconds, and the cost of each goal or -1. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "byte_grid.h"

enum { WAYS = 8 };

typedef struct {
    int from;
    int to;
    double cost;
} Link;

typedef struct {
    int cells;
    int offsets[WAYS];
    double diagonal_cost;
    double turn_cost;
    int headings; /* states for each cell: one, unless turning costs */
    double *costs;
    uint8_t *moves;
    bool *has_link;
    Link *links;
    int link_count;
    bool *is_goal;
    double *best; /* by state */
    HeapEntry *heap;
    size_t queued;
} World;

static double read_double(void) {
    double number;
    return *(double *)must_have(fread(&number, sizeof number, 1, stdin) ? &number : NULL);
}

static int read_int(void) {
    return (int)read_double();
}

static void *zeroed(int count, size_t size) {
    return must_have(calloc((size_t)count + 1, size));
}

static void read_cells(World *world) {
    world->costs = zeroed(world->cells, sizeof *world->costs);
    world->moves = zeroed(world->cells, sizeof *world->moves);
    world->has_link = zeroed(world->cells, sizeof *world->has_link);
    world->links = zeroed(world->link_count, sizeof *world->links);
    for (int cell = 0; cell < world->cells; cell++) {
        world->costs[cell] = read_double();
        world->moves[cell] = (uint8_t)read_int();
    }
    for (Link *link = world->links; link < world->links + world->link_count; link++) {
        link->from = read_int();
        link->to = read_int();
        link->cost = read_double();
        world->has_link[link->from] = true;
    }
}

static inline void relax(World *world, int state, double cost) {
    if (cost < world->best[state]) {
        world->best[state] = cost;
        heap_push(world->heap, &world->queued, (HeapEntry){cost, state});
    }
}

static void expand(World *world, int cell, int heading, double so_far) {
    for (unsigned moves = world->moves[cell]; moves; moves &= moves - 1) {
        int way = __builtin_ctz(moves);
        int next = cell + world->offsets[way];
        double cost = so_far + world->costs[next] * (way % 2 ? world->diagonal_cost : 1);
        if (world->headings == 1) {
            relax(world, next, cost);
        } else {
            int eighths = abs(way - heading);
            relax(world, next * WAYS + way,
                  cost + world->turn_cost * (eighths > 4 ? WAYS - eighths : eighths) / 2);
        }
    }
    for (int i = 0; world->has_link[cell] && i < world->link_count; i++) {
        if (world->links[i].from == cell) {
            relax(world, world->links[i].to * world->headings, so_far + world->links[i].cost);
        }
    }
}

/* Unmarks each goal that it settles. */
static void search(World *world, int source, int goals_left) {
    for (int state = 0; state < world->cells * world->headings; state++) {
        world->best[state] = INFINITY;
    }
    world->queued = 0;
    for (int heading = 0; heading < world->headings; heading++) {
        relax(world, source * world->headings + heading, 0);
    }
    while (world->queued > 0 && goals_left > 0) {
        HeapEntry at = heap_pop(world->heap, &world->queued);
        int cell = world->headings == 1 ? at.cell : at.cell / WAYS;
        if (at.cost <= world->best[at.cell]) {
            goals_left -= world->is_goal[cell];
            world->is_goal[cell] = false;
            expand(world, cell, at.cell % WAYS, at.cost);
        }
    }
}

static void run_search(World *world) {
    int source = read_int();
    int enough = read_int();
    int count = read_int();
    int *goals = zeroed(count, sizeof *goals);
    for (int i = 0; i < count; i++) {
        goals[i] = read_int();
        world->is_goal[goals[i]] = true;
    }
    uint64_t began = clock_now_ns();
    search(world, source, enough);
    printf("%.0f", (double)(clock_now_ns() - began));
    for (int i = 0; i < count; i++) {
        double least = INFINITY;
        for (int heading = 0; heading < world->headings; heading++) {
            least = fmin(least, world->best[goals[i] * world->headings + heading]);
        }
        printf(" %.9f", isinf(least) ? -1 : least);
        world->is_goal[goals[i]] = false;
    }
    putchar('\n');
    free(goals);
}

int main(void) {
    int rows = read_int();
    int cols = read_int();
    World world = {.cells = rows * cols,
                   .offsets = {-cols, 1 - cols, 1, cols + 1, cols, cols - 1, -1, -cols - 1}};
    world.diagonal_cost = read_double();
    world.turn_cost = read_double();
    world.headings = world.turn_cost > 0 ? WAYS : 1;
    world.link_count = read_int();
    int searches = read_int();
    read_cells(&world);
    world.is_goal = zeroed(world.cells, sizeof *world.is_goal);
    world.best = zeroed(world.cells * world.headings, sizeof *world.best);
    world.heap = zeroed(world.cells * world.headings + world.link_count, WAYS * sizeof(HeapEntry));
    for (int i = 0; i < searches; i++) {
        run_search(&world);
    }
    void *blocks[] = {world.costs,   world.moves, world.has_link, world.links,
                      world.is_goal, world.best,  world.heap};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        free(blocks[i]);
    }
    return EXIT_SUCCESS;
}
