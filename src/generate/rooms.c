/* A seed's maze depends on the order in which random numbers are drawn here. People keep seeds, so
 * that order must not change. */
#include "generate/rooms.h"

#include <string.h>

#include "base/memory.h"
#include "grid/world.h"

/* The bits of a room. */
enum {
    PASSAGES = 15,
    JOINED_SHIFT = 4,
    JOINED = 1 << JOINED_SHIFT, /* it is part of the maze */
    NOTE_SHIFT = 5,             /* two bits, for the algorithm's own use */
    NOTE = 3 << NOTE_SHIFT,
    OUTSIDE_SHIFT = 7,
    OUTSIDE = 1 << OUTSIDE_SHIFT, /* it is in the border, which counts as joined too */
};

MazedStatus rooms_init(Rooms *rooms, int32_t rows, int32_t cols, Rng *rng, StopMeter *meter) {
    Node pitch = cols + 1;
    size_t count = (size_t)(rows + 2) * (size_t)pitch;
    *rooms = (Rooms){rows, cols, {pitch, 1, -pitch, -1}, memory_zeroed(count, 1), rng, meter};
    if (!rooms->each) {
        return MAZED_NO_MEMORY;
    }
    memset(rooms->each, OUTSIDE | JOINED, (size_t)pitch);
    memset(rooms->each + count - pitch, OUTSIDE | JOINED, (size_t)pitch);
    for (int32_t row = 0; row < rows; row++) {
        rooms->each[room_at(rooms, row, -1)] = OUTSIDE | JOINED;
    }
    return MAZED_OK;
}

void rooms_free(Rooms *rooms) {
    memory_free(rooms->each);
    rooms->each = NULL;
}

static size_t room_count(const Rooms *rooms) {
    return (size_t)rooms->rows * (size_t)rooms->cols;
}

static Node last_room(const Rooms *rooms) {
    return room_at(rooms, rooms->rows - 1, rooms->cols - 1);
}

/* A bit for each side whose neighbour has bit number `shift` set. */
static inline unsigned sides_with(const Rooms *rooms, Node room, int shift) {
    const uint8_t *at = rooms->each + room;
    Node pitch = rooms->offsets[DOWN];
    return (at[pitch] >> shift & 1U) << DOWN | (at[1] >> shift & 1U) << RIGHT |
           (at[-pitch] >> shift & 1U) << UP | (at[-1] >> shift & 1U) << LEFT;
}

static inline unsigned sides_inside(const Rooms *rooms, Node room) {
    return sides_with(rooms, room, OUTSIDE_SHIFT) ^ PASSAGES;
}

/* One of at least one side, each equally likely. Tables spare it the branches that would miss. */
static inline Direction random_side(Rng *rng, unsigned sides) {
    static const uint8_t COUNTS[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    static const uint8_t NTH[][STRAIGHT_DIRECTIONS] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    return (Direction)NTH[sides][rng_below(rng, COUNTS[sides])];
}

/* Returns the room on that side. */
static inline Node open_passage(Rooms *rooms, Node room, Direction side) {
    Node next = room + rooms->offsets[side];
    rooms->each[room] |= (uint8_t)(1U << side);
    rooms->each[next] |= (uint8_t)(1U << direction_opposite(side));
    return next;
}

static inline Direction noted_side(const Rooms *rooms, Node room) {
    return (Direction)((rooms->each[room] & NOTE) >> NOTE_SHIFT);
}

/* A depth-first walk. Each room notes the way back, so it needs no stack. */
MazedStatus rooms_join_by_backtracking(Rooms *rooms) {
    Node room = room_at(rooms, 0, 0);
    rooms->each[room] = JOINED;
    MazedStatus status = MAZED_OK;
    for (size_t left = room_count(rooms) - 1; left > 0 && status == MAZED_OK; left--) {
        unsigned fresh;
        uint64_t steps = 1;
        for (; !(fresh = sides_with(rooms, room, JOINED_SHIFT) ^ PASSAGES); steps++) {
            room += rooms->offsets[noted_side(rooms, room)];
        }
        Direction side = random_side(rooms->rng, fresh);
        room = open_passage(rooms, room, side);
        rooms->each[room] |= (uint8_t)(JOINED | direction_opposite(side) << NOTE_SHIFT);
        status = stop_meter_add(rooms->meter, steps);
    }
    return status;
}

/* Joins a random room of the frontier to a random neighbour in the maze. A room's note says that it
 * has been put on the frontier. */
MazedStatus rooms_join_by_prim(Rooms *rooms) {
    Node *frontier = memory_alloc(room_count(rooms), sizeof *frontier);
    if (!frontier) {
        return MAZED_NO_MEMORY;
    }
    frontier[0] = room_at(rooms, rooms->rows / 2, rooms->cols / 2);
    MazedStatus status = MAZED_OK;
    for (size_t count = 1; count > 0 && status == MAZED_OK;) {
        size_t place = rng_below(rooms->rng, count);
        Node room = frontier[place];
        frontier[place] = frontier[--count];
        unsigned joined = sides_with(rooms, room, JOINED_SHIFT);
        unsigned in_maze = joined & sides_inside(rooms, room);
        if (in_maze) {
            open_passage(rooms, room, random_side(rooms->rng, in_maze));
        }
        rooms->each[room] |= JOINED;
        unsigned fresh = (joined | sides_with(rooms, room, NOTE_SHIFT)) ^ PASSAGES;
        for (; fresh; fresh &= fresh - 1) {
            frontier[count] = room + rooms->offsets[__builtin_ctz(fresh)];
            rooms->each[frontier[count++]] |= NOTE;
        }
        status = stop_meter_add(rooms->meter, 2);
    }
    memory_free(frontier);
    return status;
}

/* Walks at random until it meets the maze. Each room notes the side by which it was last left,
 * which erases the walk's loops. A step into the border is a step on the spot. */
static MazedStatus walk_to_maze(Rooms *rooms, Node room) {
    MazedStatus status = MAZED_OK;
    while (status == MAZED_OK && !(rooms->each[room] & JOINED)) {
        uint64_t sides = rng_next(rooms->rng);
        int steps = 0;
        for (; steps < 32 && !(rooms->each[room] & JOINED); steps++, sides >>= 2) {
            Node next = room + rooms->offsets[sides & 3];
            rooms->each[room] = (uint8_t)((sides & 3) << NOTE_SHIFT);
            room = rooms->each[next] & OUTSIDE ? room : next;
        }
        status = stop_meter_add(rooms->meter, (uint64_t)steps);
    }
    return status;
}

/* Wilson, "Generating random spanning trees more quickly than the cover time", 1996. The walks take
 * about n log n steps in a square of n rooms, and the square of its length in a narrow strip. */
MazedStatus rooms_join_by_wilson(Rooms *rooms) {
    if (rooms->rows == 1 || rooms->cols == 1) {
        return rooms_join_by_backtracking(rooms); /* there is only one such maze */
    }
    rooms->each[room_at(rooms, rooms->rows / 2, rooms->cols / 2)] = JOINED;
    for (Node start = room_at(rooms, 0, 0); start <= last_room(rooms); start++) {
        MazedStatus status = walk_to_maze(rooms, start);
        if (status != MAZED_OK) {
            return status;
        }
        for (Node room = start; !(rooms->each[room] & JOINED);) {
            rooms->each[room] |= JOINED;
            room = open_passage(rooms, room, noted_side(rooms, room));
        }
    }
    return MAZED_OK;
}

static bool is_dead_end(const Rooms *rooms, Node room) {
    unsigned passages = rooms->each[room] & PASSAGES;
    return passages && !(passages & (passages - 1)) && room != room_at(rooms, 0, 0) &&
           room != last_room(rooms);
}

/* Selection sampling: each dead end is taken with the chance `wanted` in `left`. A new passage may
 * open a neighbouring dead end as well, which counts. */
MazedStatus rooms_open_dead_ends(Rooms *rooms, double share) {
    int64_t left = 0;
    for (Node room = room_at(rooms, 0, 0); share > 0 && room <= last_room(rooms); room++) {
        left += is_dead_end(rooms, room);
    }
    int64_t wanted = (int64_t)(share * (double)left + 0.5);
    MazedStatus status = MAZED_OK;
    for (Node room = room_at(rooms, 0, 0); wanted > 0 && left > 0 && status == MAZED_OK; room++) {
        if (is_dead_end(rooms, room) && rng_below(rooms->rng, (size_t)left--) < wanted) {
            Direction side =
                random_side(rooms->rng, sides_inside(rooms, room) & ~rooms->each[room]);
            bool opens_two = is_dead_end(rooms, room + rooms->offsets[side]);
            open_passage(rooms, room, side);
            wanted -= 1 + opens_two;
            left -= opens_two && side <= RIGHT;
        }
        status = stop_meter_add(rooms->meter, 1);
    }
    return status;
}

MazedStatus rooms_open_walls(Rooms *rooms, double chance) {
    MazedStatus status = MAZED_OK;
    for (Node room = room_at(rooms, 0, 0); room <= last_room(rooms) && status == MAZED_OK; room++) {
        for (Direction side = DOWN; side <= RIGHT; side++) {
            bool is_inner =
                !((rooms->each[room] | rooms->each[room + rooms->offsets[side]]) & OUTSIDE);
            if (is_inner && rng_fraction(rooms->rng) <= chance) {
                open_passage(rooms, room, side);
            }
        }
        status = stop_meter_add(rooms->meter, 1);
    }
    return status;
}

/* The passages on one side of `count` rooms, as bits that lie `stride` apart. */
static uint64_t passage_bits(const Rooms *rooms, Node first, int32_t count, Direction side,
                             int stride) {
    uint64_t bits = 0;
    for (Node room = first + count - 1; room >= first; room--) {
        bits = bits << stride | room_has_passage(rooms, room, side);
    }
    return bits;
}

MazedStatus rooms_draw_cells(const Rooms *rooms, MazedGrid *grid, int32_t left) {
    const uint64_t every_other = UINT64_MAX / 3;
    grid_make_uniform(grid, 1);
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < rooms->rows; row++) {
        for (int32_t col = 0; col < rooms->cols && status == MAZED_OK; col += 32) {
            int32_t count = rooms->cols - col < 32 ? rooms->cols - col : 32;
            Node room = room_at(rooms, row, col);
            Node node = grid_node(grid, (MazedCell){2 * row + 1, left + 2 * col + 1});
            grid_set_bits(grid, node, every_other & bits_up_to(1, 2 * count));
            grid_set_bits(grid, node + 1, passage_bits(rooms, room, count, RIGHT, 2));
            grid_set_bits(grid, node + grid->pitch, passage_bits(rooms, room, count, DOWN, 2));
            status = stop_meter_add(rooms->meter, (uint64_t)count);
        }
    }
    return status;
}

MazedStatus rooms_draw_fences(const Rooms *rooms, MazedGrid *grid) {
    grid_make_uniform(grid, 1);
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < rooms->rows; row++) {
        for (int32_t col = 0; col < rooms->cols && status == MAZED_OK; col += 64) {
            int32_t count = rooms->cols - col < 64 ? rooms->cols - col : 64;
            Node node = grid_node(grid, (MazedCell){row, col});
            uint64_t cells = bits_up_to(1, count);
            grid_set_bits(grid, node, cells);
            status = stop_meter_add(rooms->meter, (uint64_t)count);
            for (Direction side = DOWN; side <= LEFT && status == MAZED_OK; side++) {
                uint64_t walls =
                    cells & ~passage_bits(rooms, room_at(rooms, row, col), count, side, 1);
                status = grid_fence_bits(grid, node, walls, side, MAZED_BLOCKS_BOTH);
            }
        }
    }
    return status;
}
