#include "request/operations/route_write.h"

#include "base/stop.h"
#include "grid/route.h"
#include "grid/world.h"
#include "request/world_write.h"

const char *outcome_name(MazedOutcome outcome) {
    static const char *const NAMES[] = {[MAZED_SOURCE_BLOCKED] = "source_blocked",
                                        [MAZED_DESTINATION_BLOCKED] = "destination_blocked",
                                        [MAZED_NO_PATH] = "no_path",
                                        [MAZED_VIA_BLOCKED] = "via_blocked",
                                        [MAZED_VIA_UNREACHABLE] = "via_unreachable",
                                        [MAZED_TOO_FAR] = "too_far"};
    return NAMES[outcome];
}

static MazedStatus write_path(Buffer *out, const RouteAnswer *answer) {
    StopMeter meter = {.stop = answer->stop};
    MazedStatus status = MAZED_OK;
    buffer_append_char(out, '[');
    RouteWalk walk = route_walk(&answer->result->route);
    while (status == MAZED_OK && route_walk_next(&walk)) {
        char *at = buffer_reserve(out, CELL_ROOM);
        if (!at) {
            return MAZED_NO_MEMORY;
        }
        write_up_to(out, put_cell_item(at, answer->coordinates, walk.cell));
        status = stop_meter_add(&meter, 1);
    }
    write_list_end(out, ']');
    return status;
}

/* Most runs are short, and one store of a fixed size spares them a mispredicted branch. */
static MazedStatus write_moves(Buffer *out, const RouteAnswer *answer) {
    enum { SHORT_RUN = 16 };
    const MazedRoute *route = &answer->result->route;
    char *at = buffer_reserve(out, (size_t)route->length + SHORT_RUN + 2);
    if (!at) {
        return MAZED_NO_MEMORY;
    }
    *at++ = '"';
    const MazedCell *last = route->corners.cells + route->corners.count - 1;
    if (route->jumps.count > 0 || route->hex) {
        mazed_route_steps(route, NULL, at);
        at += route->length;
        last = route->corners.cells;
    }
    for (const MazedCell *corner = route->corners.cells; corner < last; corner++) {
        char letter = direction_letter(direction_between(corner[0], corner[1]));
        size_t moves = (size_t)moves_between(corner[0], corner[1]);
        memset(at, letter, SHORT_RUN);
        if (moves > SHORT_RUN) {
            memset(at, letter, moves);
        }
        at += moves;
    }
    *at++ = '"';
    write_up_to(out, at);
    return MAZED_OK;
}

static MazedStatus write_corners(Buffer *out, const RouteAnswer *answer) {
    return write_cells(out, answer->coordinates, cell_list_view(&answer->result->route.corners),
                       answer->stop);
}

static MazedStatus write_smooth(Buffer *out, const RouteAnswer *answer) {
    const MazedResult *result = answer->result;
    MazedStatus status =
        write_cells(out, answer->coordinates, cell_list_view(&result->smooth), answer->stop);
    buffer_append_text(out, ",\"smooth_length\":");
    write_length(out, answer->coordinates, result->smooth_length);
    return status;
}

static MazedStatus write_legs(Buffer *out, const RouteAnswer *answer) {
    const MazedResult *result = answer->result;
    buffer_append_char(out, '[');
    for (size_t i = 0; i < result->leg_count; i++) {
        buffer_append_text(out, "{\"length\":");
        buffer_append_int(out, result->legs[i].length);
        buffer_append_text(out, ",\"cost\":");
        write_length(out, answer->coordinates, result->legs[i].cost);
        buffer_append_text(out, "},");
    }
    write_list_end(out, ']');
    return MAZED_OK;
}

/* Every row is `[0,0,0],`, so a cell's digit has a fixed place. */
static MazedStatus write_matrix(Buffer *out, const RouteAnswer *answer) {
    size_t rows = (size_t)answer->coordinates->grid->rows;
    size_t row_size = 2 * (size_t)answer->coordinates->grid->cols + 2;
    buffer_append_char(out, '[');
    char *text = buffer_reserve(out, rows * row_size);
    if (!text) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < row_size; i++) {
        text[i] = i % 2 ? '0' : ',';
    }
    text[0] = '[';
    text[row_size - 2] = ']';
    text[row_size - 1] = ',';
    for (size_t row = 1; row < rows; row++) {
        memcpy(text + row * row_size, text, row_size);
    }
    StopMeter meter = {.stop = answer->stop, .work = rows * row_size};
    MazedStatus status = MAZED_OK;
    RouteWalk walk = route_walk(&answer->result->route);
    while (status == MAZED_OK && route_walk_next(&walk)) {
        text[(size_t)walk.cell.row * row_size + 2 * (size_t)walk.cell.col + 1] = '1';
        status = stop_meter_add(&meter, 1);
    }
    out->size += rows * row_size;
    write_list_end(out, ']');
    return status;
}

static void write_links_taken(Buffer *out, const MazedJumpList *jumps) {
    buffer_append_text(out, ",\"links\":[");
    for (size_t i = 0; i < jumps->count; i++) {
        if (jumps->jumps[i].link >= 0) {
            buffer_append_int(out, jumps->jumps[i].link);
            buffer_append_char(out, ',');
        }
    }
    write_list_end(out, ']');
}

static MazedStatus write_route_outputs(Buffer *out, const RouteAnswer *answer) {
    static MazedStatus (*const WRITERS[OUTPUT_MAZE])(Buffer *, const RouteAnswer *) = {
        write_path, write_moves, write_corners, write_smooth, write_legs, write_matrix};
    if (answer->coordinates->grid->links) {
        write_links_taken(out, &answer->result->route.jumps);
    }
    MazedStatus status = MAZED_OK;
    for (size_t output = 0; output < OUTPUT_MAZE && status == MAZED_OK; output++) {
        if (answer->outputs >> output & 1) {
            buffer_append_text(out, ",\"");
            buffer_append_text(out, OUTPUT_NAMES[output]);
            buffer_append_text(out, "\":");
            status = WRITERS[output](out, answer);
        }
    }
    return status;
}

static void write_length_and_cost(Buffer *out, const RouteAnswer *answer) {
    const MazedRoute *route = &answer->result->route;
    buffer_append_text(out, ",\"length\":");
    buffer_append_int(out, route->length);
    buffer_append_text(out, ",\"cost\":");
    write_length(out, answer->coordinates, route->cost);
}

/* A route other than the answer's own. */
static MazedStatus write_route_object(Buffer *out, const RouteAnswer *answer) {
    buffer_append_text(out, "{\"destination\":");
    write_cell(out, answer->coordinates, answer->result->end);
    write_length_and_cost(out, answer);
    MazedStatus status = write_route_outputs(out, answer);
    buffer_append_char(out, '}');
    return status;
}

static void write_ends(Buffer *out, const RouteAnswer *answer, const MazedCell *destination) {
    buffer_append_text(out, ",\"source\":");
    write_cell(out, answer->coordinates, answer->query->source);
    if (destination) {
        buffer_append_text(out, ",\"destination\":");
        write_cell(out, answer->coordinates, *destination);
    }
    bool shows_stops =
        answer->asked->via_extents ? answer->result->outcome == MAZED_REACHED : answer->snaps;
    if (shows_stops && answer->query->via.count > 0) {
        buffer_append_text(out, ",\"via\":");
        write_cells(out, answer->coordinates, answer->query->via, NULL);
    }
}

static MazedStatus write_reached(Buffer *out, const RouteAnswer *answer) {
    const MazedResult *result = answer->result;
    buffer_append_text(out, "{\"reachable\":true");
    write_length_and_cost(out, answer);
    buffer_append_text(out, result->optimal ? ",\"optimal\":true" : ",\"optimal\":false");
    buffer_append_text(out, ",\"algorithm\":\"");
    buffer_append_text(out, mazed_algorithm_name(result->algorithm));
    buffer_append_char(out, '"');
    write_ends(out, answer, &result->end);
    if (answer->query->optimize_order) {
        buffer_append_text(out, ",\"order\":[");
        for (size_t i = 0; i < answer->query->via.count; i++) {
            buffer_append_int(out, result->order[i]);
            buffer_append_char(out, ',');
        }
        write_list_end(out, ']');
    }
    return write_route_outputs(out, answer);
}

static MazedStatus write_not_reached(Buffer *out, const RouteAnswer *answer) {
    const MazedResult *result = answer->result;
    MazedCells destinations = answer->query->destinations;
    buffer_append_text(out, "{\"reachable\":false,\"length\":-1,\"reason\":\"");
    buffer_append_text(out, outcome_name(result->outcome));
    buffer_append_char(out, '"');
    if (result->outcome == MAZED_VIA_BLOCKED || result->outcome == MAZED_VIA_UNREACHABLE) {
        buffer_printf(out, ",\"via_index\":%zu", result->via_index);
    }
    bool is_one_cell = destinations.count == 1 && !answer->asked->destination_extents;
    write_ends(out, answer, is_one_cell ? destinations.cells : NULL);
    if (!result->has_closest) {
        return MAZED_OK;
    }
    buffer_append_text(out, ",\"closest\":");
    return write_route_object(out, answer);
}

static MazedStatus write_routes(Buffer *out, const RouteAnswer *answer) {
    MazedStatus status = MAZED_OK;
    buffer_append_text(out, ",\"routes\":[");
    for (size_t i = 0; i < answer->result->route_count && status == MAZED_OK; i++) {
        RouteAnswer each = *answer;
        each.result = &answer->result->routes[i];
        status = write_route_object(out, &each);
        buffer_append_char(out, ',');
        if (status == MAZED_OK) {
            status = stop_check(answer->stop);
        }
    }
    write_list_end(out, ']');
    return status;
}

static MazedStatus write_questions(Buffer *out, const RouteAnswer *answer) {
    const MazedQuery *query = answer->query;
    const MazedResult *result = answer->result;
    if (query->want_count) {
        buffer_append_text(out, ",\"count\":");
        buffer_append_int(out, (int64_t)result->count);
    }
    MazedStatus status = query->routes ? write_routes(out, answer) : MAZED_OK;
    if (status == MAZED_OK && query->want_chokepoints) {
        buffer_append_text(out, ",\"chokepoints\":");
        status = write_cells(out, answer->coordinates, cell_list_view(&result->chokepoints),
                             answer->stop);
    }
    if (status == MAZED_OK && query->want_visited) {
        buffer_append_text(out, ",\"visited\":");
        status =
            write_cells(out, answer->coordinates, cell_list_view(&result->visited), answer->stop);
    }
    return status;
}

/* The world has an object of its own, since the answer's `links` are those taken. */
static MazedStatus write_maze(Buffer *out, const RouteAnswer *answer) {
    const MazedGrid *grid = answer->coordinates->grid;
    buffer_append_text(out, ",\"maze\":");
    MazedStatus status = write_grid(out, grid, answer->stop);
    if (status == MAZED_OK && answer->query->destinations.count != 1) {
        buffer_append_text(out, ",\"destinations\":");
        status = write_cells(out, answer->coordinates, answer->query->destinations, answer->stop);
    }
    if (status != MAZED_OK) {
        return status;
    }
    Buffer members = {0};
    write_frame(&members, answer->coordinates->frame);
    write_world_shape(&members, grid);
    status = write_world_lists(&members, answer->coordinates, answer->stop);
    if (!members.failed && members.size > 0) {
        buffer_append_text(out, ",\"world\":{");
        buffer_append(out, members.data + 1, members.size - 1);
        buffer_append_char(out, '}');
    }
    out->failed |= members.failed;
    buffer_free(&members);
    return status;
}

MazedStatus write_route_answer(Buffer *out, const RouteAnswer *answer) {
    MazedStatus status = answer->result->outcome == MAZED_REACHED ? write_reached(out, answer)
                                                                  : write_not_reached(out, answer);
    if (status == MAZED_OK) {
        status = write_questions(out, answer);
    }
    if (status == MAZED_OK && answer->outputs >> OUTPUT_MAZE & 1) {
        status = write_maze(out, answer);
    }
    return out->failed ? MAZED_NO_MEMORY : status;
}
