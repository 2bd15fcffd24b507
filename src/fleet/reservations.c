#include "fleet/reservations.h"

#include <string.h>

#include "base/memory.h"

static bool ensure_free_chunks(Reservations *table, size_t wanted) {
    if (table->free_count >= wanted) {
        return true;
    }
    size_t count = table->chunk_count + table->chunk_count / 4 + wanted + 1;
    uint32_t *free_chunks = memory_resize(table->free_chunks, count, sizeof *free_chunks);
    if (!free_chunks) {
        return false;
    }
    table->free_chunks = free_chunks;
    Slot *slots = memory_resize(table->slots, count, PERIOD_STEPS * sizeof *slots);
    if (!slots) {
        return false;
    }
    table->slots = slots;
    memset(slots + table->chunk_count * PERIOD_STEPS, 0,
           (count - table->chunk_count) * PERIOD_STEPS * sizeof *slots);
    for (size_t chunk = count - 1; chunk >= table->chunk_count && chunk > 0; chunk--) {
        free_chunks[table->free_count++] = (uint32_t)chunk;
    }
    table->chunk_count = count;
    return true;
}

bool reservations_init(Reservations *table, const Instance *instance, int32_t horizon) {
    size_t periods = (size_t)horizon / PERIOD_STEPS + 1;
    *table = (Reservations){.instance = instance,
                            .horizon = horizon,
                            .periods =
                                memory_zeroed(periods * instance->graph.tile_count, sizeof(Period)),
                            .paths = memory_zeroed(instance->count, sizeof(Path *))};
    return table->periods && table->paths && ensure_free_chunks(table, 1);
}

void reservations_free(Reservations *table) {
    memory_free(table->periods);
    memory_free(table->slots);
    memory_free(table->free_chunks);
    memory_free(table->paths);
}

/* Flips the path's bits, which adds it or removes it. */
static inline void flip_path(Reservations *table, const Path *path, bool is_added) {
    const Edges *edges = &table->instance->graph.forward;
    int32_t parked_from = (path->length / PERIOD_STEPS + 1) * PERIOD_STEPS;
    Vertex before = path->vertices[0];
    for (int32_t step = 0; step < parked_from; step++) {
        Vertex vertex = path_at(path, step);
        Period *period = reservations_period(table, vertex_tile(vertex), step);
        if (is_added && period->uses++ == 0) {
            period->chunk = table->free_chunks[--table->free_count];
        }
        Slot *slot = reservations_slot(table, period, step);
        unsigned side = edges_side(edges, vertex, before);
        slot->taken ^= vertex_bit(vertex);
        slot->entered_from[side % STRAIGHT_DIRECTIONS] ^= side == NO_SIDE ? 0 : vertex_bit(vertex);
        if (!is_added && --period->uses == 0) {
            table->free_chunks[table->free_count++] = period->chunk;
            period->chunk = 0;
        }
        before = vertex;
    }
    for (int32_t step = parked_from; step <= table->horizon; step += PERIOD_STEPS) {
        reservations_period(table, vertex_tile(before), step)->parked ^= vertex_bit(before);
    }
}

bool reservations_add(Reservations *table, Agent agent, const Path *path) {
    if (!ensure_free_chunks(table, (size_t)path->length + 1)) {
        return false;
    }
    flip_path(table, path, true);
    table->paths[agent] = path;
    return true;
}

void reservations_remove(Reservations *table, Agent agent) {
    if (table->paths[agent]) {
        flip_path(table, table->paths[agent], false);
        table->paths[agent] = NULL;
    }
}

int32_t reservations_free_from(const Reservations *table, Vertex vertex, int32_t earliest) {
    for (int32_t step = table->horizon; step >= earliest; step--) {
        if (reservations_is_taken(table, vertex, step)) {
            return step + 1;
        }
        if (reservations_period(table, vertex_tile(vertex), step)->uses == 0) {
            step -= step % PERIOD_STEPS;
        }
    }
    return earliest;
}

Agent reservations_agent_at(const Reservations *table, Vertex vertex, int32_t step) {
    if (reservations_is_taken(table, vertex, step)) {
        for (size_t agent = 0; agent < table->instance->count; agent++) {
            if (table->paths[agent] && path_at(table->paths[agent], step) == vertex) {
                return (Agent)agent;
            }
        }
    }
    return NO_AGENT;
}

bool reservations_swap(const Reservations *table, Vertex from, Vertex to, int32_t step) {
    if (from == to || !reservations_is_taken(table, from, step)) {
        return false;
    }
    unsigned side = edges_side(&table->instance->graph.forward, from, to);
    if (side != NO_SIDE) {
        const Period *period = reservations_period(table, vertex_tile(from), step);
        return reservations_slot(table, period, step)->entered_from[side] & vertex_bit(from);
    }
    Agent other = reservations_agent_at(table, to, step - 1);
    return other != NO_AGENT && path_at(table->paths[other], step) == from;
}

bool reservations_fit(const Reservations *table, const Path *path) {
    const Vertex *vertices = path->vertices;
    for (int32_t step = 1; step <= path->length; step++) {
        if (reservations_is_taken(table, vertices[step], step) ||
            reservations_swap(table, vertices[step - 1], vertices[step], step)) {
            return false;
        }
    }
    return reservations_free_from(table, vertices[path->length], path->length) == path->length;
}
