/* optimize_order with fewest_turns. Orders often tie on cost and differ in turns, so a second
 * dynamic programme runs over the states that lie on cheapest orders, counting straight runs. Only
 * the legs between such states are searched, each once. */
#include "base/memory.h"
#include "base/stop.h"
#include "engine/rays.h"
#include "engine/trip.h"

/* A heading is a Direction, or this for a route that has no more moves. */
enum { AT_REST = ALL_DIRECTIONS, HEADINGS };

/* The fewest straight runs, and a bit for each heading with which so few can start. */
typedef struct {
    uint32_t runs;
    uint16_t headings;
    bool matters; /* a state is on a cheapest order; a leg has been searched */
} Runs;

/* What a leg adds to a route that goes on with each heading. */
typedef Runs LegRuns[HEADINGS];

/* Places are numbered as in the Tour. A state is a place and the set of stops left. */
typedef struct {
    const Trip *trip;
    size_t stops;
    TourRest rest;
    Runs *states;
    LegRuns *legs;
    MazedCellList corners;
} Chooser;

static Runs *state_at(const Chooser *chooser, size_t place, unsigned left) {
    return &chooser->states[left * (chooser->stops + 1) + place];
}

static Runs *leg_between(const Chooser *chooser, size_t from, size_t to) {
    return chooser->legs[from * (chooser->stops + 1) + to];
}

static unsigned lowest(unsigned bits) {
    return (unsigned)__builtin_ctz(bits);
}

static MazedStatus count_runs(Chooser *chooser, const FloodedLeg *leg, unsigned heading,
                              Runs *runs) {
    *runs = (Runs){.headings = leg->cost == 0 ? (uint16_t)(1U << heading) : 0, .matters = true};
    bool is_four_way = chooser->trip->board->rules.diagonal == MAZED_DIAGONAL_NEVER;
    if (leg->cost == 0 || (is_four_way && heading >= STRAIGHT_DIRECTIONS && heading != AT_REST)) {
        return MAZED_OK;
    }
    Departures onward = {.count = heading != AT_REST, .ways = {(uint8_t)heading}};
    Departures found;
    chooser->corners.count = 0;
    MazedStatus status = rays_find(leg, &onward, chooser->trip->context, &chooser->corners, &found);
    runs->runs = found.runs;
    for (int i = 0; i < found.count; i++) {
        runs->headings |= (uint16_t)(1U << found.ways[i]);
    }
    return status;
}

static MazedStatus search_leg(Chooser *chooser, size_t from, size_t to) {
    const Trip *trip = chooser->trip;
    Runs *runs = leg_between(chooser, from, to);
    if (runs[AT_REST].matters) {
        return MAZED_OK;
    }
    MazedCell start = from == chooser->stops ? trip->query.source : trip->query.via.cells[from];
    FloodedLeg leg;
    MazedStatus status = rays_flood(trip->board, trip->result->algorithm, start,
                                    trip_leg_ends(trip, to), trip->context, &leg);
    for (unsigned heading = to == chooser->stops ? AT_REST : 0;
         heading < HEADINGS && status == MAZED_OK; heading++) {
        status = count_runs(chooser, &leg, heading, &runs[heading]);
    }
    return status == MAZED_OK ? stop_check(trip->context->stop) : status;
}

static MazedStatus mark_next_states(Chooser *chooser, size_t place, unsigned left) {
    MazedStatus status = left ? MAZED_OK : search_leg(chooser, place, chooser->stops);
    for (unsigned nexts = tour_cheapest_next(&chooser->rest, place, left);
         nexts && status == MAZED_OK; nexts &= nexts - 1) {
        unsigned next = lowest(nexts);
        state_at(chooser, next, left ^ 1U << next)->matters = true;
        status = search_leg(chooser, place, next);
    }
    return status;
}

static void count_state(const Chooser *chooser, size_t place, unsigned left) {
    Runs *state = state_at(chooser, place, left);
    *state =
        left ? (Runs){.runs = UINT32_MAX} : leg_between(chooser, place, chooser->stops)[AT_REST];
    for (unsigned nexts = tour_cheapest_next(&chooser->rest, place, left); nexts;
         nexts &= nexts - 1) {
        unsigned next = lowest(nexts);
        Runs onward = *state_at(chooser, next, left ^ 1U << next);
        for (unsigned headings = onward.headings; headings; headings &= headings - 1) {
            Runs leg = leg_between(chooser, place, next)[lowest(headings)];
            if (leg.runs + onward.runs < state->runs) {
                *state = (Runs){.runs = leg.runs + onward.runs};
            }
            state->headings |= leg.runs + onward.runs == state->runs ? leg.headings : 0;
        }
    }
}

/* The stop that lets a state start with one of `*wanted`, which becomes what the next must. */
static uint32_t pick_next(const Chooser *chooser, size_t place, unsigned left, unsigned *wanted) {
    uint32_t runs = state_at(chooser, place, left)->runs;
    for (unsigned nexts = tour_cheapest_next(&chooser->rest, place, left);; nexts &= nexts - 1) {
        unsigned next = lowest(nexts);
        Runs onward = *state_at(chooser, next, left ^ 1U << next);
        unsigned fitting = 0;
        for (unsigned headings = onward.headings; headings; headings &= headings - 1) {
            Runs leg = leg_between(chooser, place, next)[lowest(headings)];
            bool fits = leg.runs + onward.runs == runs && leg.headings & *wanted;
            fitting |= (unsigned)fits << lowest(headings);
        }
        if (fitting) {
            *wanted = fitting;
            return next;
        }
    }
}

static MazedStatus choose_order(Chooser *chooser, uint32_t *order) {
    size_t places = chooser->stops + 1;
    unsigned all = (1U << chooser->stops) - 1;
    size_t state_count = (all + 1) * places;
    StopMeter meter = {.stop = chooser->trip->context->stop};
    MazedStatus status = MAZED_OK;
    state_at(chooser, chooser->stops, all)->matters = true;
    for (size_t i = state_count; i-- > 0 && status == MAZED_OK;) {
        if (chooser->states[i].matters) {
            status = mark_next_states(chooser, i % places, (unsigned)(i / places));
            status = status == MAZED_OK ? stop_meter_add(&meter, places) : status;
        }
    }
    for (size_t i = 0; i < state_count && status == MAZED_OK; i++) {
        if (chooser->states[i].matters) {
            count_state(chooser, i % places, (unsigned)(i / places));
            status = stop_meter_add(&meter, places);
        }
    }
    size_t place = chooser->stops;
    unsigned wanted = state_at(chooser, place, all)->headings;
    for (unsigned left = all; left && status == MAZED_OK; left ^= 1U << place) {
        place = *order++ = pick_next(chooser, place, left, &wanted);
    }
    return status;
}

MazedStatus trip_order_straightest(const Trip *trip, const Tour *tour, uint32_t *order) {
    size_t places = tour->stops + 1;
    Chooser chooser = {.trip = trip,
                       .stops = tour->stops,
                       .states = memory_zeroed(places << tour->stops, sizeof(Runs)),
                       .legs = memory_zeroed(places * places, sizeof(LegRuns))};
    MazedStatus status = chooser.states && chooser.legs
                             ? tour_measure_rest(tour, trip->context, &chooser.rest)
                             : MAZED_NO_MEMORY;
    status = status == MAZED_OK ? choose_order(&chooser, order) : status;
    memory_free(chooser.states);
    memory_free(chooser.legs);
    cell_list_free(&chooser.corners);
    return status;
}
