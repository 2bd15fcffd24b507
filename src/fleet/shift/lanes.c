/* This is traffic assignment by successive averages. Each round sends traffic from every cell to a
 * few goals by the lightest routes, blends it into the flows so far, and weighs the moves anew.
 * Opposing flows repel each other, so corridors and doors become one-way where there is another
 * way back. The costs are those of Chen and others, "Traffic Flow Optimisation for Lifelong
 * Multi-Agent Path Finding", AAAI 2024. */
#include "fleet/shift/lanes.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/stop.h"
#include "fleet/shift/cost_table.h"

enum {
    ROUNDS = 64,
    MOST_GOALS_PER_ROUND = 8,
    POSES_PER_ROUND = 1 << 19, /* so a large map has fewer goals, and a larger one no lanes */
    BIASED_ROUNDS = 16,
    FEWEST_AGENTS = 16,
    MOST_CELLS_PER_AGENT = 128,
    STALE_SHARE = 8, /* lanes are stale once 1 in this many of their cells has opened or closed */
};

/* The steps of delay from a flow of one agent a step. The last two grow with the square of the flow
 * through the cell entered. */
static const float ONCOMING_DELAY = 5;
static const float TURNING_ONCOMING_DELAY = 20; /* for agents that must turn to step aside */
static const float CROWDING_DELAY = 3;
static const float NARROW_ONCOMING_DELAY = 40; /* where two cannot pass */

/* Agents that queue do not flow, so flows are scaled down until no cell has more than this. */
static const float HIGHEST_FLOW = 1.6F;

typedef struct {
    Roadmap roadmap;
    CostSearch search;
    float *loads;   /* by pose: the traffic that passes it on the way to one goal */
    float *sampled; /* by place and Direction: the traffic of this round */
    float *flows;   /* likewise: agents a step, over all rounds */
    CellLanes *lanes;
} Assignment;

bool lanes_are_wanted(const MazedGrid *grid, size_t agent_count, bool rotates) {
    size_t cells = (size_t)grid->rows * (size_t)grid->cols;
    return agent_count >= FEWEST_AGENTS && cells <= agent_count * MOST_CELLS_PER_AGENT &&
           grid_open_count(grid) * (rotates ? STRAIGHT_DIRECTIONS : 1) <= POSES_PER_ROUND;
}

/* Sends one unit from each pose to the goal. Returns the steps that they take in all. */
static float send_traffic(Assignment *job) {
    const Roadmap *roadmap = &job->roadmap;
    const uint32_t *costs = job->search.costs;
    float steps = 0;
    for (size_t i = job->search.settled_count; i-- > 0;) {
        Pose pose = job->search.settled[i];
        const Arc *begin = arcs_begin(&roadmap->forward, pose);
        const Arc *end = arcs_end(&roadmap->forward, pose);
        float load = job->loads[pose] + 1;
        job->loads[pose] = 0;
        unsigned ways = 0;
        for (const Arc *arc = begin; arc < end; arc++) {
            ways += costs[arc->other] + arc->weight == costs[pose];
        }
        if (ways == 0) {
            continue;
        }
        steps += load;
        load /= (float)ways;
        float *sampled = job->sampled + (size_t)pose_place(roadmap, pose) * STRAIGHT_DIRECTIONS;
        for (const Arc *arc = begin; arc < end; arc++) {
            float share = costs[arc->other] + arc->weight == costs[pose] ? load : 0;
            job->loads[arc->other] += share;
            if (arc->action < STRAIGHT_DIRECTIONS) {
                sampled[arc->action] += share;
            }
        }
    }
    return steps;
}

static unsigned level_of(float weight) {
    unsigned level = 1;
    while (level + 1 < LANE_LEVELS &&
           2 * weight > (float)(LANE_WEIGHTS[level] + LANE_WEIGHTS[level + 1])) {
        level++;
    }
    return level;
}

/* Rows and columns alternate in direction, like the streets of Manhattan. */
static bool is_against_pattern(MazedCell cell, Direction side) {
    int32_t line = side == RIGHT || side == LEFT ? cell.row : cell.col;
    return (line % 2 == 0) == (side == LEFT || side == DOWN);
}

/* Whether no other lane runs alongside the move, so that two agents cannot pass there. */
static bool is_narrow(const Roadmap *roadmap, Pose pose, const Arc *arc) {
    const FleetTile *tiles = roadmap->graph.forward.tiles;
    Vertex from = pose_vertex(roadmap, pose);
    Vertex to = pose_vertex(roadmap, arc->other);
    bool has_passing_place = false;
    for (unsigned side = (arc->action + 1U) % 2; side < STRAIGHT_DIRECTIONS; side += 2) {
        has_passing_place |= tiles[vertex_tile(from)].exits[side] & vertex_bit(from) &&
                             tiles[vertex_tile(to)].exits[side] & vertex_bit(to);
    }
    return !has_passing_place;
}

static float flow_through(const Assignment *job, Place place) {
    const float *flows = job->flows + (size_t)place * STRAIGHT_DIRECTIONS;
    return flows[DOWN] + flows[RIGHT] + flows[UP] + flows[LEFT];
}

static float flow_scale(const Assignment *job) {
    float highest = HIGHEST_FLOW;
    for (Place place = 0; place < job->roadmap.place_count; place++) {
        float flow = flow_through(job, place);
        highest = flow > highest ? flow : highest;
    }
    return HIGHEST_FLOW / highest;
}

/* `bias` favours the pattern, from which tidy lanes grow in open ground. */
static void set_lanes(Assignment *job, float bias) {
    const Roadmap *roadmap = &job->roadmap;
    float scale = flow_scale(job);
    float oncoming_delay = roadmap->heading_bits > 0 ? TURNING_ONCOMING_DELAY : ONCOMING_DELAY;
    for (Pose pose = 0; pose < roadmap->pose_count; pose++) {
        Place from = pose_place(roadmap, pose);
        CellLanes *lanes = &job->lanes[roadmap_cell_index(roadmap, from)];
        *lanes = pose_heading(roadmap, pose) == DOWN ? 0 : *lanes;
        const Arc *end = arcs_end(&roadmap->forward, pose);
        for (const Arc *arc = arcs_begin(&roadmap->forward, pose);
             arc < end && arc->action < STRAIGHT_DIRECTIONS; arc++) {
            Place to = pose_place(roadmap, arc->other);
            float oncoming =
                scale *
                job->flows[(size_t)to * STRAIGHT_DIRECTIONS + direction_opposite(arc->action)];
            float through = scale * flow_through(job, to);
            float crowding = CROWDING_DELAY +
                             (is_narrow(roadmap, pose, arc) ? NARROW_ONCOMING_DELAY * oncoming : 0);
            float delay = oncoming_delay * oncoming + crowding * through * through;
            delay += is_against_pattern(roadmap->cells[from], arc->action) ? bias : 0;
            *lanes |= (CellLanes)(level_of(STEP_WEIGHT * (1 + delay)) << LANE_BITS * arc->action);
        }
    }
}

static MazedStatus assign(Assignment *job, size_t agent_count, const MazedStop *stop) {
    Roadmap *roadmap = &job->roadmap;
    size_t moves = (size_t)roadmap->place_count * STRAIGHT_DIRECTIONS;
    size_t goals = POSES_PER_ROUND / roadmap->pose_count;
    goals = goals < MOST_GOALS_PER_ROUND ? goals : MOST_GOALS_PER_ROUND;
    Rng rng = {0};
    for (int round = 0; round < ROUNDS; round++) {
        MazedStatus status = stop_check(stop);
        set_lanes(job, round < BIASED_ROUNDS ? 1 - (float)round / BIASED_ROUNDS : 0);
        roadmap_weigh(roadmap, job->lanes);
        memset(job->sampled, 0, moves * sizeof(float));
        float steps = 1;
        for (size_t i = 0; status == MAZED_OK && i < goals; i++) {
            /* One goal from each part of the map, which evens out the sample. */
            uint64_t drawn =
                (uint64_t)i * roadmap->place_count + rng_below(&rng, roadmap->place_count);
            status = cost_search_run(&job->search, (Place)(drawn / goals), stop);
            steps += send_traffic(job);
        }
        if (status != MAZED_OK) {
            return status;
        }
        float share = 2 / ((float)round + 4);
        float scale = (float)agent_count / steps;
        for (size_t i = 0; i < moves; i++) {
            job->flows[i] += share * (job->sampled[i] * scale - job->flows[i]);
        }
    }
    set_lanes(job, 0);
    return MAZED_OK;
}

MazedStatus lanes_find(const Board *board, size_t agent_count, bool rotates, const MazedStop *stop,
                       CellLanes *lanes) {
    Assignment job = {.lanes = lanes};
    memset(lanes, 0, (size_t)board->grid->rows * (size_t)board->grid->cols * sizeof *lanes);
    MazedStatus status = roadmap_build(&job.roadmap, board, (MazedCells){0}, rotates, NULL, stop);
    if (status == MAZED_OK && job.roadmap.place_count > 0) {
        job.loads = memory_zeroed(job.roadmap.pose_count, sizeof(float));
        job.sampled = memory_alloc(job.roadmap.place_count, STRAIGHT_DIRECTIONS * sizeof(float));
        job.flows = memory_zeroed(job.roadmap.place_count, STRAIGHT_DIRECTIONS * sizeof(float));
        bool ok =
            job.loads && job.sampled && job.flows && cost_search_init(&job.search, &job.roadmap);
        status = ok ? assign(&job, agent_count, stop) : MAZED_NO_MEMORY;
    }
    cost_search_free(&job.search);
    memory_free(job.loads);
    memory_free(job.sampled);
    memory_free(job.flows);
    roadmap_free(&job.roadmap);
    return status;
}

bool lanes_suit(const CellLanes *lanes, const MazedGrid *grid) {
    size_t open = 0;
    size_t changed = 0;
    for (MazedCell cell = {0, 0}; cell.row < grid->rows; cell.row++) {
        for (cell.col = 0; cell.col < grid->cols; cell.col++) {
            bool is_open = grid_cell_is_open(grid, cell);
            open += is_open;
            changed += is_open != (*lanes++ != 0);
        }
    }
    return changed <= open / STALE_SHARE;
}
