#include "index/subgoals/stop_maps.h"

#include "base/hash.h"
#include "solver/bit_square.h"

/* After each bitmap, for scans and stores that run past its end. */
enum { SPARE_WORDS = 2 };

/* The subgoals among 64 nodes that segments of one slant graze. */
static uint64_t grazed_bits(const MazedGrid *grid, Node first, Stops slant) {
    if (first >= grid->node_count - grid->pitch - 1 || first + 63 <= grid->pitch) {
        return 0;
    }
    uint64_t grazed = 0;
    for (Node down = -1; down <= 1; down += 2) {
        Node beside = slant == STOPS_RISING ? down : -down;
        Node level = first + down * grid->pitch;
        grazed |= grid_bits(grid, level) & grid_bits(grid, first + beside) &
                  ~grid_bits(grid, level + beside);
    }
    return grazed & grid_bits(grid, first);
}

uint64_t subgoal_bits(const MazedGrid *grid, Node first) {
    return grazed_bits(grid, first, STOPS_FALLING) | grazed_bits(grid, first, STOPS_RISING);
}

double subgoal_share(const MazedGrid *grid) {
    enum { SAMPLES = 128 };
    uint64_t words = grid_word_count(grid);
    int subgoals = 0;
    int open = 1;
    for (uint32_t i = 0; i < SAMPLES && i < words; i++) {
        uint64_t word = words <= SAMPLES ? i : sample_place(i, words);
        subgoals += __builtin_popcountll(subgoal_bits(grid, (Node)word * 64));
        open += __builtin_popcountll(grid->open[word]);
    }
    return (double)subgoals / open;
}

static size_t words_of_map(const MazedGrid *grid) {
    return ((size_t)grid->cols + 2) * ((size_t)grid->rows + 2) / 64 + 1;
}

size_t stop_maps_bytes(const MazedGrid *grid) {
    return (words_of_map(grid) + SPARE_WORDS) * sizeof(uint64_t) * STRAIGHT_DIRECTIONS *
           STOPS_COUNT;
}

void stop_maps_place(StopMaps *maps, const MazedGrid *grid, void *bytes) {
    int64_t across = grid->cols + 1;
    int64_t down = grid->rows + 1;
    int64_t last = (int64_t)words_of_map(grid) * 64 - 1;
    *maps = (StopMaps){
        .toward =
            {[DOWN] = {.frame = {.origin = down + 1, .per_row = 1, .per_col = down}},
             [RIGHT] = {.frame = {.origin = across + 1, .per_row = across, .per_col = 1}},
             [UP] = {.frame = {.origin = last - down - 1, .per_row = -1, .per_col = -down}},
             [LEFT] = {.frame = {.origin = last - across - 1, .per_row = -across, .per_col = -1}}},
        .bytes = bytes,
    };
    for (size_t i = 0; i < (size_t)STRAIGHT_DIRECTIONS * STOPS_COUNT; i++) {
        maps->toward[i % STRAIGHT_DIRECTIONS].stops[i / STRAIGHT_DIRECTIONS] =
            (uint64_t *)bytes + i * (words_of_map(grid) + SPARE_WORDS);
    }
}

/* Clears the bits of a square of cells in the columns, where they are clear in the rows. */
static void transpose_square(const StopMaps *maps, const MazedGrid *grid, Stops stops,
                             MazedCell first) {
    BitSquare square = {0};
    Node node = grid_node(grid, first);
    for (int32_t row = 0; row < SQUARE_SIDE && first.row + row < grid->rows; row++) {
        square.lines[row] = ~plane_bits(maps->toward[RIGHT].stops[stops], node + row * grid->pitch);
    }
    square_transpose(square.fours);
    const StopMap *down = &maps->toward[DOWN];
    for (int32_t col = 0; col < SQUARE_SIDE && first.col + col < grid->cols; col++) {
        int64_t place = stop_map_place(down, (MazedCell){first.row, first.col + col});
        plane_clear_bits(down->stops[stops] + place / 64, (Node)(place % 64), square.lines[col]);
    }
}

/* Makes the bitmaps of the other two directions, and puts all four in their byte order. */
static void mirror_maps(const StopMaps *maps, Stops stops, size_t words) {
    for (Direction way = DOWN; way <= RIGHT; way++) {
        uint64_t *forward = maps->toward[way].stops[stops];
        uint64_t *back = maps->toward[direction_opposite(way)].stops[stops];
        for (size_t word = 0; word < words; word++) {
            back[words - 1 - word] = htole64(bits_reversed(forward[word]));
            forward[word] = htole64(forward[word]);
        }
    }
}

MazedStatus stop_maps_fill(const StopMaps *maps, const MazedGrid *grid, const MazedStop *stop) {
    memset(maps->bytes, UINT8_MAX, stop_maps_bytes(grid));
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (Stops stops = 0; stops < STOPS_COUNT && status == MAZED_OK; stops++) {
        for (size_t word = 0; word < grid_word_count(grid); word++) {
            uint64_t grazed = stops == STOPS_WALLS ? 0 : grazed_bits(grid, (Node)word * 64, stops);
            maps->toward[RIGHT].stops[stops][word] = ~grid->open[word] | grazed;
        }
        for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row += SQUARE_SIDE) {
            for (int32_t col = 0; col < grid->cols && status == MAZED_OK; col += SQUARE_SIDE) {
                transpose_square(maps, grid, stops, (MazedCell){row, col});
                status = stop_meter_add(&meter, SQUARE_SIDE);
            }
        }
        mirror_maps(maps, stops, words_of_map(grid));
    }
    return status;
}
