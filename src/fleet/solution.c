#include "fleet/solution.h"

#include <string.h>

#include "base/memory.h"

bool path_resize(Path *path, int32_t length) {
    if (length >= path->capacity) {
        int32_t capacity = length + length / 8 + 4;
        Vertex *vertices = memory_alloc((size_t)capacity, sizeof *vertices);
        if (!vertices) {
            return false;
        }
        memory_free(path->vertices);
        path->vertices = vertices;
        path->capacity = capacity;
    }
    path->length = length;
    return true;
}

bool path_copy(Path *path, const Path *original) {
    if (!path_resize(path, original->length)) {
        return false;
    }
    memcpy(path->vertices, original->vertices, ((size_t)path->length + 1) * sizeof(Vertex));
    return true;
}

bool solution_start(Solution *solution, size_t count) {
    solution->paths = memory_zeroed(count, sizeof(Path));
    solution->count = solution->paths ? count : 0;
    return solution->paths;
}

static bool trace_paths(Solution *solution, const Instance *instance, const Vertex **steps,
                        int32_t last_step) {
    for (size_t agent = 0; agent < instance->count; agent++) {
        int32_t length = last_step;
        while (length > 0 && steps[length - 1][agent] == instance->goals[agent]) {
            length--;
        }
        Path *path = &solution->paths[agent];
        if (!path_resize(path, length)) {
            return false;
        }
        for (int32_t step = 0; step <= length; step++) {
            path->vertices[step] = steps[step][agent];
        }
        solution->cost += length;
    }
    return true;
}

MazedStatus solution_offer(Solution *solution, const Instance *instance, const ConfigSet *configs,
                           ConfigId last) {
    int32_t last_step = -1;
    for (ConfigId id = last; id != NO_CONFIG; id = config_at(configs, id)->parent) {
        last_step++;
    }
    Solution offered = {0};
    const Vertex **steps = memory_alloc((size_t)last_step + 1, sizeof *steps);
    bool ok = steps && solution_start(&offered, instance->count);
    for (int32_t step = last_step; ok && step >= 0; step--) {
        steps[step] = config_at(configs, last)->vertices;
        last = config_at(configs, last)->parent;
    }
    ok = ok && trace_paths(&offered, instance, steps, last_step);
    if (ok && (solution->count == 0 || offered.cost < solution->cost)) {
        solution_free(solution);
        *solution = offered;
    } else {
        solution_free(&offered);
    }
    memory_free(steps);
    return ok ? MAZED_OK : MAZED_NO_MEMORY;
}

int32_t solution_makespan(const Solution *solution) {
    int32_t makespan = 0;
    for (size_t agent = 0; agent < solution->count; agent++) {
        int32_t length = solution->paths[agent].length;
        makespan = length > makespan ? length : makespan;
    }
    return makespan;
}

void solution_free(Solution *solution) {
    for (size_t agent = 0; agent < solution->count; agent++) {
        memory_free(solution->paths[agent].vertices);
    }
    memory_free(solution->paths);
    *solution = (Solution){0};
}
