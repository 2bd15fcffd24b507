/* POST /v1/generate */
#include <stdio.h>

#include "base/random.h"
#include "base/stop.h"
#include "generate/kinds.h"
#include "grid/world.h"
#include "request/operations/picture.h"
#include "request/world_write.h"

typedef struct {
    MazedPuzzleDef def;
    MazedPuzzle puzzle;
} GenerateQuestion;

/* Short enough to copy by hand. The counter tells apart calls within one tick of the clock. */
static uint64_t fresh_seed(void) {
    static atomic_uint calls;
    return rng_mix(clock_now_ns() + ((uint64_t)atomic_fetch_add(&calls, 1) << 40)) >> 32;
}

static bool check_side(Call *call, Field field, int32_t size, MazedKind kind) {
    const Value *value = &call->fields[field];
    if (!value->node) {
        return value_fail(value, call->problem, PROBLEM_MISSING_FIELD,
                          "`%s` is missing. Give the maze's size as `rows` and `cols`.",
                          value->name);
    }
    if (kind == MAZED_KIND_WILSON && size > MAZED_MAX_WILSON_SIDE) {
        return value_fail(value, call->problem, PROBLEM_TOO_LARGE,
                          "`%s` may be at most %d for the kind \"wilson\", which is slow in a long "
                          "strip. Use \"backtracker\" or \"prim\".",
                          value->name, MAZED_MAX_WILSON_SIDE);
    }
    return kind_is_perfect(kind) || size >= MAZED_MIN_MAP_SIDE ||
           value_fail(value, call->problem, PROBLEM_INVALID_FIELD,
                      "`%s` must be at least %d for the kind \"%s\".", value->name,
                      MAZED_MIN_MAP_SIDE, KIND_NAMES[kind]);
}

static bool check_cells(Call *call, const MazedPuzzleDef *def) {
    int64_t rows = puzzle_side(def, def->rows);
    int64_t cols = puzzle_side(def, def->cols);
    uint64_t limit = call->front_end->limits.max_cells;
    return (uint64_t)rows <= limit / (uint64_t)cols ||
           value_fail(&call->fields[FIELD_ROWS], call->problem, PROBLEM_TOO_LARGE,
                      "The maze would have %lld by %lld cells, which is more than the limit of "
                      "%llu (--max-cells).",
                      (long long)rows, (long long)cols, (unsigned long long)limit);
}

static bool read_generate(Call *call) {
    const Options *options = &call->options;
    MazedPuzzleDef *def = &((GenerateQuestion *)call->question)->def;
    if (call->body_is_file || call_has(call, FIELD_MAZE)) {
        return problem_fail(
            call->problem, PROBLEM_INVALID_JSON,
            "The body must be a JSON object, such as {\"rows\": 20, \"cols\": 30}.");
    }
    *def = (MazedPuzzleDef){(MazedKind)options->kind,
                            (int32_t)options->rows,
                            (int32_t)options->cols,
                            (MazedStyle)options->style,
                            options->loops,
                            call_has(call, FIELD_SEED) ? (uint64_t)options->seed : fresh_seed()};
    if (!kind_is_perfect(def->kind) && (def->style != MAZED_STYLE_CELLS || def->loops > 0)) {
        const Value *value = &call->fields[def->loops > 0 ? FIELD_LOOPS : FIELD_STYLE];
        return value_fail(value, call->problem, PROBLEM_UNSUPPORTED_COMBINATION,
                          "`%s` goes with the kinds \"backtracker\", \"prim\" and \"wilson\", and "
                          "not with \"%s\".",
                          value->name, KIND_NAMES[def->kind]);
    }
    return check_side(call, FIELD_ROWS, def->rows, def->kind) &&
           check_side(call, FIELD_COLS, def->cols, def->kind) && check_cells(call, def);
}

/* A fenced cell is a hexadecimal mask of its walls, since a list of fences would soon pass the
 * limit on lists. Terrain is the digit of its cost. */
static char cell_character(const MazedGrid *grid, Node node) {
    if (grid->has_fences) {
        return "0123456789abcdef"[grid_bars(grid, node, UP) | grid_bars(grid, node, RIGHT) << 1 |
                                  grid_bars(grid, node, DOWN) << 2 |
                                  grid_bars(grid, node, LEFT) << 3];
    }
    int cost =
        grid_is_open(grid, node) * (grid->max_cost > 1 ? (int)grid_node_cost(grid, node) : 1);
    return "#.23456789"[cost];
}

static MazedStatus write_rows(Buffer *out, const MazedGrid *grid, const MazedStop *stop) {
    char *at = buffer_reserve(out, (size_t)grid->rows * ((size_t)grid->cols + 3) + 1);
    if (!at) {
        return MAZED_NO_MEMORY;
    }
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (int32_t row = 0; row < grid->rows && status == MAZED_OK; row++) {
        *at++ = row == 0 ? '[' : ',';
        *at++ = '"';
        Node first = grid_node(grid, (MazedCell){row, 0});
        for (Node node = first; node < first + grid->cols; node++) {
            *at++ = cell_character(grid, node);
        }
        *at++ = '"';
        status = stop_meter_add(&meter, (uint64_t)grid->cols);
    }
    *at++ = ']';
    write_up_to(out, at);
    return status;
}

static MazedStatus write_request(Buffer *out, const MazedPuzzle *puzzle, const MazedStop *stop) {
    const MazedGrid *grid = puzzle->grid;
    Coordinates coordinates = coordinates_of(grid, NOTATION_ROW_COL, (Frame){0});
    buffer_append_text(out, "{\"source\":");
    write_cell(out, &coordinates, puzzle->source);
    buffer_append_text(out, ",\"destination\":");
    write_cell(out, &coordinates, puzzle->destination);
    if (grid->max_cost > 1) {
        buffer_printf(out, ",\"costs\":{\".\":1,\"%d\":%d,\"%d\":%d}", COST_OF_MUD, COST_OF_MUD,
                      COST_OF_WATER, COST_OF_WATER);
    }
    MazedStatus status = MAZED_OK;
    if (grid->has_fences) {
        buffer_append_text(out, ",\"wall_bits\":\"URDL\"");
    } else {
        status = write_world_lists(out, &coordinates, stop);
    }
    buffer_append_text(out, ",\"maze\":");
    if (status == MAZED_OK) {
        status = write_rows(out, grid, stop);
    }
    buffer_append_char(out, '}');
    return status;
}

/* Opens the outer wall above the source and below the destination. */
static MazedStatus open_entrance_and_exit(MazedPuzzle *puzzle) {
    MazedGrid *grid = puzzle->grid;
    if (grid->has_fences) {
        grid_unfence(grid, grid_node(grid, puzzle->source), UP);
        grid_unfence(grid, grid_node(grid, puzzle->destination), DOWN);
        return MAZED_OK;
    }
    MazedCell end = puzzle->destination;
    MazedEdit gaps[] = {{{{0, puzzle->source.col}, puzzle->source}, 1},
                        {{end, {grid->rows - 1, end.col}}, 1}};
    gaps[0].area.high.row -= puzzle->source.row > 0;
    gaps[1].area.low.row += end.row < grid->rows - 1;
    return mazed_grid_edit(grid, gaps, 2);
}

static bool draw_puzzle(Call *call, MazedPuzzle *puzzle, PictureFormat format) {
    Scene scene = {.grid = puzzle->grid,
                   .sources = {&puzzle->source, 1},
                   .destinations = {&puzzle->destination, 1},
                   .route = call->options.solution ? &puzzle->solution.route : NULL,
                   .is_puzzle = !call->options.solution};
    return problem_check(call->problem, open_entrance_and_exit(puzzle)) &&
           reply_with_scene(call, &scene, format);
}

static bool answer_generate(Call *call, const MazedContext *context) {
    GenerateQuestion *question = call->question;
    MazedPuzzle *puzzle = &question->puzzle;
    Reply *reply = &call->reply;
    MazedStatus status = mazed_generate(&question->def, context, puzzle);
    call_end_phase(call, &reply->solve_ns);
    if (!problem_check(call->problem, status)) {
        return false;
    }
    long long seed = (long long)question->def.seed;
    long long length = puzzle->solution.route.length;
    long long decisions = puzzle->decisions;
    long long dead_ends = puzzle->dead_ends;
    snprintf(reply->summary, sizeof reply->summary,
             "seed %lld, length %lld, decisions %lld, dead ends %lld", seed, length, decisions,
             dead_ends);
    PictureFormat format;
    if (accepts_picture(call->request.accept, &format)) {
        return draw_puzzle(call, puzzle, format);
    }
    buffer_printf(&reply->body,
                  "{\"seed\":%lld,\"length\":%lld,\"decisions\":%lld,\"dead_ends\":%lld,"
                  "\"request\":",
                  seed, length, decisions, dead_ends);
    return problem_check(call->problem, write_request(&reply->body, puzzle, context->stop));
}

static void release_generate(void *question) {
    mazed_puzzle_free(&((GenerateQuestion *)question)->puzzle);
}

const Operation GENERATE_OPERATION = {sizeof(GenerateQuestion), read_generate, answer_generate,
                                      release_generate};
