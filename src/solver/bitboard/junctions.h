/* A* (Hart, Nilsson and Raphael, 1968) from junction to junction, where a junction is a run or a
 * rectangle with several ways on. It may be wide, so the search keeps a label for each arrival
 * there that no other matches in every cell. The caller takes labels, and finds the ways on. */
#ifndef MAZED_SOLVER_BITBOARD_JUNCTIONS_H
#define MAZED_SOLVER_BITBOARD_JUNCTIONS_H

#include "solver/bitboard/profile.h"
#include "solver/frontier.h"
#include "solver/solver.h"

enum { NO_LABEL = -1 };

/* In moves: how far out of order labels may be taken, and how far ahead the frontier sorts. A label
 * beyond waits at that horizon, and is queued again. */
enum { JUNCTION_ROUGHNESS = 4, JUNCTION_HORIZON = 2000 };

/* Four-way keys never fall and are all even or all odd, so buckets this wide keep them in order. */
enum { FOUR_WAY_KEY_STEP = 2 };

/* How a walker came from a label. */
typedef struct {
    int32_t from;
    int32_t first; /* the caller's notes */
    int32_t last;
} Passage;

typedef struct {
    Walker at;
    Passage way;
    int32_t next; /* in the same slot */
    uint32_t slot;
    double least; /* that a route by it can cost; INFINITY once a later label matches it */
} Label;

typedef struct {
    Metric metric;
    Walker goal;      /* as it sets out toward the start */
    double best;      /* the cost of the best route so far, or else the limit */
    Passage best_way; /* from NO_LABEL while there is none */
    Label *labels;
    int32_t label_count;
    size_t label_room;
    int32_t *slots; /* a hash table of places. An entry counts only if its label names that slot */
    int slot_shift;
    Frontier *frontier; /* borrowed */
    double key;         /* the last one taken */
    double disorder;    /* how far below that a later one may be */
    int64_t work_left;  /* below zero, it has failed, or met too many loops */
    MazedWorkspace *workspace;
    StopMeter meter;
    MazedStatus status;
} JunctionSearch;

/* Queues `start` as label 0. `places` is roughly how many junctions there may be. False when out of
 * memory. */
bool junctions_begin(JunctionSearch *search, Walker start, Passage way, int32_t places);

/* The slow path of junctions_arrive(). False when out of memory. */
bool junctions_grow(JunctionSearch *search);

static inline void junctions_fail(JunctionSearch *search, MazedStatus status) {
    search->status = status;
    search->work_left = -1;
}

static inline void junctions_spend(JunctionSearch *search, int64_t work) {
    search->work_left -= work;
    MazedStatus status = stop_meter_add(&search->meter, (uint64_t)work);
    if (status != MAZED_OK) {
        junctions_fail(search, status);
    }
}

static inline double junctions_estimate(const JunctionSearch *search, const Metric *metric,
                                        const Walker *at) {
    return profiles_joined(metric, at->profile, search->goal.profile,
                           abs(at->row - search->goal.row));
}

static inline void junctions_queue(JunctionSearch *search, int32_t label) {
    double least = search->labels[label].least;
    double horizon = search->key + JUNCTION_HORIZON;
    if (frontier_reserve(search->frontier, 1)) {
        frontier_push_rough(search->frontier, least < horizon ? least : horizon, label);
    } else {
        junctions_fail(search, MAZED_NO_MEMORY);
    }
}

static inline bool walker_matches(const Metric *metric, const Walker *one, const Walker *other) {
    return profile_matches(
        metric, profile_carried(metric, one->profile, abs(one->row - other->row)), other->profile);
}

/* Queues a label, unless it cannot lead to a better route. `metric` is the search's own, which the
 * caller may know as a constant. */
SPECIALISED void junctions_arrive_by(JunctionSearch *search, const Metric *metric, Walker at,
                                     Passage way) {
    double least = junctions_estimate(search, metric, &at);
    if (least >= search->best || search->work_left < 0 ||
        ((size_t)search->label_count == search->label_room && !junctions_grow(search))) {
        return;
    }
    Label *labels = search->labels;
    uint32_t slot = (uint32_t)at.place * 0x9e3779b1U >> search->slot_shift;
    int32_t *link = &search->slots[slot];
    *link = (uint32_t)*link < (uint32_t)search->label_count && labels[*link].slot == slot
                ? *link
                : NO_LABEL;
    while (*link != NO_LABEL) {
        Label *rival = &labels[*link];
        junctions_spend(search, 1);
        bool is_here = rival->at.place == at.place;
        if (is_here && walker_matches(metric, &rival->at, &at)) {
            return;
        }
        if (is_here && least <= rival->least && walker_matches(metric, &at, &rival->at)) {
            rival->least = INFINITY;
            *link = rival->next;
        } else {
            link = &rival->next;
        }
    }
    labels[search->label_count] = (Label){at, way, search->slots[slot], slot, least};
    search->slots[slot] = search->label_count;
    junctions_queue(search, search->label_count++);
}

SPECIALISED void junctions_arrive(JunctionSearch *search, Walker at, Passage way) {
    junctions_arrive_by(search, &search->metric, at, way);
}

/* Notes the route on which a walker meets one that has come from the goal to the same place. */
static inline void junctions_finish(JunctionSearch *search, Walker at, Walker from_goal,
                                    Passage way) {
    double cost = profiles_joined(&search->metric, at.profile, from_goal.profile,
                                  abs(at.row - from_goal.row));
    if (cost < search->best) {
        search->best = cost;
        search->best_way = way;
    }
}

static inline bool junctions_gave_up(const JunctionSearch *search) {
    return search->status == MAZED_OK && search->work_left < 0;
}

/* NO_LABEL when the best route is known, and when the search has failed or given up. */
SPECIALISED int32_t junctions_take(JunctionSearch *search) {
    FrontierEntry entry;
    while (search->work_left >= 0 && frontier_pop(search->frontier, &entry) &&
           entry.key < search->best + search->disorder) {
        double least = search->labels[entry.node].least;
        search->key = entry.key;
        if (least < search->best) {
            if (least == entry.key) {
                return entry.node;
            }
            junctions_queue(search, entry.node);
        }
    }
    return NO_LABEL;
}

#endif
