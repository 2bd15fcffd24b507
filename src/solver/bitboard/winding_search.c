/* Breadth-first search from both ends, for a maze that turns at nearly every cell. Its rectangles
 * are hardly larger than cells, so one leg is found sooner than their graph is built.
 *
 * A byte for each node holds its exits until the node is taken from the queue, and then how it was
 * entered. Every exit but the way back is queued unseen, so nothing branches on the maze's shape. A
 * node that is taken again is where the two sides meet, or where a loop closes. */
#include "solver/bitboard/winding_search.h"

#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "grid/world.h"
#include "solver/workspace.h"

static const ScratchKey MARKS = {"winding marks"};
static const ScratchKey QUEUE = {"winding queue"};

/* A mark has a bit for each Direction that is an exit, or else TAKEN and these. An entry of the
 * queue has its node above the first two. */
enum { WAY_IN = 3, FROM_DESTINATION = 4, NODE_SHIFT = 3, IS_END = 32, TIED = 64, TAKEN = 128 };

enum { LEAST_NODES = 4096, MOST_NODES = 1 << (31 - NODE_SHIFT), SAMPLES = 64 };

/* The steps between two looks at the room that is left, and at the clock. */
enum { ROUND = 1024 };

typedef int32_t Entry;
typedef Entry FourEntries __attribute__((vector_size(16)));
typedef uint8_t Bytes __attribute__((vector_size(32)));
typedef uint32_t EightHalves __attribute__((vector_size(32)));

typedef struct {
    const MazedGrid *grid;
    MazedWorkspace *workspace;
    StopMeter meter;
    uint8_t *marks;
    /* By exits and the way in: what to add to an entry for each way on, and how many there are. */
    FourEntries onward[64];
    uint8_t onward_count[64];
    Entry *queue;
    size_t head;
    size_t tail;
} Search;

/* Which of 64 cells, if they are open, have a move that way. */
SPECIALISED uint64_t exits_from(const MazedGrid *grid, Node first, Direction way) {
    uint64_t exits = grid_bits(grid, first + direction_offset(grid, way));
    return grid->barred ? exits & ~plane_bits(barred_plane(grid, way), first) : exits;
}

/* By a sample: many cells are bends, and they have two exits on average, as in a tree. */
static bool is_winding(const MazedGrid *grid) {
    int cells = 0, bends = 0, exits = 0;
    Node span = grid->node_count - 2 * grid->pitch - 64;
    for (uint32_t sample = 0; sample < SAMPLES && span > 0; sample++) {
        uint32_t fraction = sample * UINT32_C(0x9e3779b9); /* the golden ratio spreads them */
        Node first = grid->pitch + (Node)((uint64_t)fraction * (uint64_t)span >> 32);
        uint64_t open = grid_bits(grid, first);
        uint64_t along[2] = {0};
        for (Direction way = DOWN; way <= LEFT; way++) {
            uint64_t moves = open & exits_from(grid, first, way);
            along[way % 2] |= moves;
            exits += __builtin_popcountll(moves);
        }
        cells += __builtin_popcountll(open);
        bends += __builtin_popcountll(along[0] & along[1]);
        if (exits > 3 * cells + 64) {
            return false;
        }
    }
    return 8 * bends > cells && exits < 2 * cells + cells / 16;
}

/* Sets `flag` in byte n for each bit n. */
SPECIALISED void spread_bits(Bytes *bytes, uint32_t bits, uint8_t flag) {
#define EIGHT(byte) byte, byte, byte, byte, byte, byte, byte, byte
#define EACH_BIT 1, 2, 4, 8, 16, 32, 64, 128
    static const Bytes BIT = {EACH_BIT, EACH_BIT, EACH_BIT, EACH_BIT};
    bits = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? bits : __builtin_bswap32(bits);
    Bytes copies = (Bytes)(EightHalves){EIGHT(bits)};
    copies = __builtin_shufflevector(copies, copies, EIGHT(0), EIGHT(1), EIGHT(18), EIGHT(19));
    *bytes |= (Bytes)((copies & BIT) == BIT) & flag;
}

static MazedStatus mark_exits(Search *search) {
    const MazedGrid grid = *search->grid;
    uint8_t *marks = search->marks;
    MazedStatus status = MAZED_OK;
    for (Node node = grid.pitch; node < grid.node_count - grid.pitch && status == MAZED_OK;
         node += 64) {
        Bytes low = {0}, high = {0};
#pragma GCC unroll 4
        for (Direction way = DOWN; way <= LEFT; way++) {
            uint64_t exits = exits_from(&grid, node, way);
            spread_bits(&low, (uint32_t)exits, (uint8_t)(1 << way));
            spread_bits(&high, (uint32_t)(exits >> 32), (uint8_t)(1 << way));
        }
        memcpy(marks + node, &low, sizeof low);
        memcpy(marks + node + sizeof low, &high, sizeof high);
        status = stop_meter_add(&search->meter, 1);
    }
    return status;
}

static void list_ways_on(Search *search) {
    for (int key = 0; key < 64; key++) {
        Direction way_in = (Direction)(key & WAY_IN);
        uint8_t count = 0;
        for (Direction way = DOWN; way <= LEFT; way++) {
            search->onward[key][count] =
                direction_offset(search->grid, way) * (1 << NODE_SHIFT) + (int)way - (int)way_in;
            count += key >> 2 >> way & (way != direction_opposite(way_in));
        }
        search->onward_count[key] = count;
    }
}

static void queue_end(Search *search, MazedCell cell, Entry side) {
    Node node = grid_node(search->grid, cell);
    for (Direction way = DOWN; way <= LEFT; way++) {
        Node next = node + direction_offset(search->grid, way);
        search->queue[search->tail] = next << NODE_SHIFT | side | (Entry)way;
        search->tail += search->marks[node] >> way & 1;
    }
    search->marks[node] = (uint8_t)(TAKEN | IS_END | side);
}

static inline bool is_meeting(const Search *search, Entry entry) {
    uint8_t mark = search->marks[entry >> NODE_SHIFT];
    return mark & TAKEN && (mark ^ entry) & FROM_DESTINATION;
}

/* Takes entries until the head is at `last`. True if it stops before, at a meeting. */
static bool take_entries(Search *search, size_t last) {
    uint8_t *marks = search->marks;
    Entry *queue = search->queue;
    size_t head = search->head;
    size_t tail = search->tail;
    for (; head < tail && head < last; head++) {
        Entry entry = queue[head];
        uint8_t *mark = &marks[entry >> NODE_SHIFT];
        if (__builtin_expect(*mark & TAKEN, false)) {
            if (is_meeting(search, entry)) {
                break;
            }
            *mark |= TIED;
            continue;
        }
        size_t key = (size_t)*mark << 2 | (entry & WAY_IN);
        *mark = TAKEN | (entry & (WAY_IN | FROM_DESTINATION));
        FourEntries next = search->onward[key] + entry;
        memcpy(queue + tail, &next, sizeof next);
        tail += search->onward_count[key];
    }
    search->head = head;
    search->tail = tail;
    return head < tail && head < last;
}

/* Drops what was taken, once that costs little, and makes room for the next round. */
static bool renew_queue(Search *search) {
    if (search->head > search->tail / 2) {
        search->tail -= search->head;
        memmove(search->queue, search->queue + search->head, search->tail * sizeof(Entry));
        search->head = 0;
    }
    search->queue = scratch_grow(search->workspace, &QUEUE, search->tail + 4 * (size_t)ROUND,
                                 sizeof(Entry), &(size_t){0});
    return search->queue != NULL;
}

/* Leaves the first meeting at the head of the queue, or the queue empty. */
static MazedStatus explore(Search *search, const Leg *leg) {
    search->marks =
        scratch_get(search->workspace, &MARKS, (size_t)search->grid->node_count + 64, 1);
    MazedStatus status =
        search->marks && renew_queue(search) ? mark_exits(search) : MAZED_NO_MEMORY;
    if (status != MAZED_OK) {
        return status;
    }
    list_ways_on(search);
    queue_end(search, leg->source, 0);
    queue_end(search, leg->destination, FROM_DESTINATION);
    while (status == MAZED_OK && search->head < search->tail &&
           !take_entries(search, search->head + ROUND)) {
        status = renew_queue(search) ? stop_meter_add(&search->meter, ROUND) : MAZED_NO_MEMORY;
    }
    return status;
}

CPU_AVX2 __attribute__((flatten)) static MazedStatus explore_with_avx2(Search *search,
                                                                       const Leg *leg) {
    return explore(search, leg);
}

/* The path so far, which is traced from the meeting to each end in turn. */
typedef struct {
    MazedCellList *corners;
    int64_t moves;
    unsigned marks; /* of all its nodes together */
} Trail;

/* Adds the corners after `node`, with the end as the last. Turns cannot be predicted, so every cell
 * is written, and those are kept. */
static MazedStatus trace_to_end(Search *search, Node node, Trail *trail) {
    MazedCell cell = grid_cell(search->grid, node);
    Node offsets[STRAIGHT_DIRECTIONS];
    for (Direction way = DOWN; way <= LEFT; way++) {
        offsets[way] = direction_offset(search->grid, way);
    }
    unsigned mark = search->marks[node];
    MazedStatus status = MAZED_OK;
    while (status == MAZED_OK && !(mark & IS_END) &&
           (status = cell_list_reserve(trail->corners, ROUND)) == MAZED_OK) {
        MazedCell *corner = trail->corners->cells + trail->corners->count;
        int moves = 0;
        unsigned passed = 0;
        for (; moves < ROUND && !(mark & IS_END); moves++) {
            unsigned way = mark & WAY_IN;
            passed |= mark;
            node -= offsets[way];
            cell = (MazedCell){cell.row - DIRECTION_ROW[way], cell.col - DIRECTION_COL[way]};
            mark = search->marks[node];
            *corner = cell;
            corner += (mark & (IS_END | WAY_IN)) != way;
        }
        trail->corners->count = (size_t)(corner - trail->corners->cells);
        trail->moves += moves;
        trail->marks |= passed;
        status = stop_meter_add(&search->meter, ROUND);
    }
    return status;
}

/* The meeting's move joins a node of each side. */
static MazedStatus trace(Search *search, Entry meeting, MazedRoute *route, Trail *trail) {
    Node to = meeting >> NODE_SHIFT;
    Node from = to - direction_offset(search->grid, (Direction)(meeting & WAY_IN));
    Node near = meeting & FROM_DESTINATION ? to : from;
    Node far = from ^ to ^ near;
    MazedCellList *corners = &route->corners;
    MazedStatus status = trace_to_end(search, near, trail);
    cell_list_reverse(corners);
    status = status == MAZED_OK ? route_extend(route, grid_cell(search->grid, near)) : status;
    status = status == MAZED_OK ? route_extend(route, grid_cell(search->grid, far)) : status;
    if (status != MAZED_OK) {
        return status;
    }
    Direction joint = direction_between(corners->cells[corners->count - 2], route_end(route));
    corners->count -= (search->marks[far] & (IS_END | WAY_IN)) == direction_opposite(joint);
    return trace_to_end(search, far, trail);
}

MazedStatus winding_search(const Board *board, const Leg *leg, const MazedContext *context,
                           MazedRoute *route, bool *declined) {
    const MazedGrid *grid = board->grid;
    *declined =
        grid->node_count < LEAST_NODES || grid->node_count > MOST_NODES || !is_winding(grid);
    if (*declined) {
        return MAZED_OK;
    }
    route_clear(route);
    Search search = {
        .grid = grid, .workspace = context->workspace, .meter = {.stop = context->stop}};
    MazedStatus status = (cpu_uses_avx2() ? explore_with_avx2 : explore)(&search, leg);
    if (status != MAZED_OK || search.head == search.tail) {
        return status;
    }
    Entry meeting = search.queue[search.head];
    Trail trail = {.corners = &route->corners, .moves = 1};
    status = trace(&search, meeting, route, &trail);
    route_set_moves(route, grid, &board->rules, trail.moves, 0);
    /* Any other path as short joins this one, or has a meeting of its own in the queue by now. */
    bool is_tied = trail.marks & TIED;
    for (size_t i = search.head + 1; i < search.tail; i++) {
        is_tied |= !((search.queue[i] ^ meeting) & FROM_DESTINATION) &&
                   is_meeting(&search, search.queue[i]);
    }
    *declined = is_tied && leg->want_path;
    return status;
}
