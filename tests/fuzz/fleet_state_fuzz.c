/* The `state` of a fleet that keeps running. The input is laid over the bytes of a true state,
 * which then gets its checksum, so that every part of it is reached. Whatever it says, the agents
 * must move without a collision. */
#include <sodium.h>
#include <stdlib.h>

#include "base/memory.h"
#include "fleet/shift/state.h"

enum { SIDE = 6, AGENTS = 16, HORIZON = 2, CHECKSUM_BYTES = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

typedef struct {
    MazedMap *map;
    MazedGoal goals[AGENTS];
    MazedNextAgent agents[AGENTS];
    MazedNextQuery query;
    uint8_t state[1024];
    size_t state_size;
} Fixture;

/* The last row is a dead end. */
static bool is_open(MazedCell cell) {
    return cell.row != SIDE - 2 || cell.col == 0;
}

static void set_up(Fixture *fixture, bool rotates) {
    MazedGrid *grid = mazed_grid_new(SIDE, SIDE);
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        MazedCell cell = {i / SIDE, i % SIDE};
        require(!is_open(cell) || mazed_grid_open(grid, cell, 1) == MAZED_OK);
    }
    for (int32_t i = 0; i < AGENTS; i++) {
        fixture->goals[i].cell = (MazedCell){i % 2 ? SIDE - 1 : 0, i % SIDE};
        MazedCell source = {i < SIDE ? SIDE - 1 : 1 + i / SIDE, i % SIDE};
        fixture->agents[i] =
            (MazedNextAgent){source, &fixture->goals[i], i % 5 > 0, .heading = 'L'};
    }
    fixture->map = mazed_map_new(grid, mazed_default_rules(), (MazedCells){0});
    fixture->query = (MazedNextQuery){fixture->agents, AGENTS, HORIZON, rotates,
                                      .cache = mazed_fleet_cache_new()};
    MazedNextResult first = {0};
    require(mazed_fleet_next(fixture->map, &fixture->query, &(MazedContext){0}, &first) ==
            MAZED_OK);
    require(sodium_base642bin(fixture->state, sizeof fixture->state, first.state,
                              strlen(first.state), NULL, &fixture->state_size, NULL,
                              sodium_base64_VARIANT_URLSAFE_NO_PADDING) == 0);
    fixture->state_size -= CHECKSUM_BYTES;
    mazed_next_result_free(&first);
}

static void check(const MazedNextPlan *plans) {
    for (size_t i = 0; i < AGENTS; i++) {
        for (const MazedCell *to = plans[i].route.cells + 1; to <= plans[i].route.cells + HORIZON;
             to++) {
            require(is_open(*to) && abs(to->row - to[-1].row) + abs(to->col - to[-1].col) <= 1);
            for (size_t j = 0; j < i; j++) {
                const MazedCell *other = plans[j].route.cells + (to - plans[i].route.cells);
                require(!cell_equal(*to, *other) &&
                        !(cell_equal(*to, other[-1]) && cell_equal(to[-1], *other)));
            }
        }
    }
}

/* The input is a byte of options, two that say where the rest goes, and the rest. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Fixture fixtures[2];
    if (size < 3) {
        return 0;
    }
    Fixture *fixture = &fixtures[data[0] & 1];
    if (!fixture->map) {
        set_up(fixture, data[0] & 1);
    }
    size_t start = (size_t)(data[1] | data[2] << 8) % fixture->state_size;
    size_t resumed = start + (data[0] >> 3);
    Buffer bytes = {0};
    buffer_append(&bytes, fixture->state, start);
    buffer_append(&bytes, data + 3, size - 3);
    if (resumed < fixture->state_size) {
        buffer_append(&bytes, fixture->state + resumed, fixture->state_size - resumed);
    }
    char *text = data[0] & 2 ? NULL : state_seal(&bytes);
    fixture->query.state = text ? text : buffer_text(&bytes);
    fixture->query.wants_after = data[0] & 4;
    MazedNextResult result = {0};
    require(mazed_fleet_next(fixture->map, &fixture->query, &(MazedContext){0}, &result) ==
            MAZED_OK);
    check(result.plans);
    mazed_next_result_free(&result);
    memory_free(text);
    buffer_free(&bytes);
    return 0;
}
