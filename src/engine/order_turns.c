/* optimize_order with fewest_turns. Orders often tie on cost and differ in turns, so a second
 * dynamic programme runs over the states that lie on cheapest orders, counting turns. Only
 * the legs between such states are searched, each once. */
#include "base/memory.h"
#include "base/stop.h"
#include "engine/line_search.h"
#include "engine/trip.h"

/* The fewest turns, and a bit for each heading with which so few can start. */
typedef struct {
    uint32_t turns;
    uint16_t headings;
    bool matters; /* a state is on a cheapest order; a leg has been searched */
} Turns;

/* What a leg adds to a route that goes on with each heading. */
typedef Turns LegTurns[HEADING_COUNT];

/* Places are numbered as in the Tour. A state is a place and the set of stops left. */
typedef struct {
    const Trip *trip;
    size_t stops;
    TourRest rest;
    Turns *states;
    LegTurns *legs;
    Buffer lines;
} Chooser;

static Turns *state_at(const Chooser *chooser, size_t place, unsigned left) {
    return &chooser->states[left * (chooser->stops + 1) + place];
}

static Turns *leg_between(const Chooser *chooser, size_t from, size_t to) {
    return chooser->legs[from * (chooser->stops + 1) + to];
}

static unsigned lowest(unsigned bits) {
    return (unsigned)__builtin_ctz(bits);
}

static MazedStatus count_turns(Chooser *chooser, const SearchedLeg *leg, unsigned heading,
                               Turns *turns) {
    *turns = (Turns){.headings = leg->has_moves ? 0 : (uint16_t)(1U << heading), .matters = true};
    bool is_unused = heading >= STRAIGHT_DIRECTIONS && heading != ANY_HEADING &&
                     board_is(chooser->trip->board, BOARD_STRAIGHT_ONLY);
    if (!leg->has_moves || is_unused) {
        return MAZED_OK;
    }
    Departures found;
    chooser->lines.size = 0;
    MazedStatus status =
        line_search(leg, 1U << heading, chooser->trip->context, &chooser->lines, &found);
    turns->turns = found.turns;
    turns->headings = (uint16_t)found.headings;
    return status;
}

static MazedStatus search_leg(Chooser *chooser, size_t from, size_t to) {
    const Trip *trip = chooser->trip;
    Turns *turns = leg_between(chooser, from, to);
    if (turns[ANY_HEADING].matters) {
        return MAZED_OK;
    }
    MazedCell start = from == chooser->stops ? trip->query.source : trip->query.via.cells[from];
    SearchedLeg leg;
    MazedStatus status =
        line_search_prepare(trip->board, trip->result->algorithm, start, trip_leg_ends(trip, to),
                            INFINITY, trip->context, &leg);
    for (unsigned heading = to == chooser->stops ? ANY_HEADING : 0;
         heading < HEADING_COUNT && status == MAZED_OK; heading++) {
        status = count_turns(chooser, &leg, heading, &turns[heading]);
    }
    if (status != MAZED_OK) {
        return status;
    }
    return stop_check(trip->context->stop);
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
    Turns *state = state_at(chooser, place, left);
    *state = left ? (Turns){.turns = UINT32_MAX}
                  : leg_between(chooser, place, chooser->stops)[ANY_HEADING];
    for (unsigned nexts = tour_cheapest_next(&chooser->rest, place, left); nexts;
         nexts &= nexts - 1) {
        unsigned next = lowest(nexts);
        Turns onward = *state_at(chooser, next, left ^ 1U << next);
        for (unsigned headings = onward.headings; headings; headings &= headings - 1) {
            Turns leg = leg_between(chooser, place, next)[lowest(headings)];
            if (leg.turns + onward.turns < state->turns) {
                *state = (Turns){.turns = leg.turns + onward.turns};
            }
            state->headings |= leg.turns + onward.turns == state->turns ? leg.headings : 0;
        }
    }
}

/* The stop that lets a state start with one of `*wanted`, which becomes what the next must. */
static uint32_t pick_next(const Chooser *chooser, size_t place, unsigned left, unsigned *wanted) {
    uint32_t turns = state_at(chooser, place, left)->turns;
    for (unsigned nexts = tour_cheapest_next(&chooser->rest, place, left);; nexts &= nexts - 1) {
        unsigned next = lowest(nexts);
        Turns onward = *state_at(chooser, next, left ^ 1U << next);
        unsigned fitting = 0;
        for (unsigned headings = onward.headings; headings; headings &= headings - 1) {
            Turns leg = leg_between(chooser, place, next)[lowest(headings)];
            bool fits = leg.turns + onward.turns == turns && leg.headings & *wanted;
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
            if (status == MAZED_OK) {
                status = stop_meter_add(&meter, places);
            }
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
    Way faced = trip_heading(chooser->trip);
    unsigned straight_on = faced < WAY_LINK ? wanted & (1U << faced | 1U << ANY_HEADING) : 0;
    wanted = straight_on ? straight_on : wanted;
    for (unsigned left = all; left && status == MAZED_OK; left ^= 1U << place) {
        place = *order++ = pick_next(chooser, place, left, &wanted);
    }
    return status;
}

MazedStatus trip_order_straightest(const Trip *trip, const Tour *tour, uint32_t *order) {
    size_t places = tour->stops + 1;
    Chooser chooser = {.trip = trip,
                       .stops = tour->stops,
                       .states = memory_zeroed(places << tour->stops, sizeof(Turns)),
                       .legs = memory_zeroed(places * places, sizeof(LegTurns))};
    MazedStatus status = chooser.states && chooser.legs
                             ? tour_measure_rest(tour, trip->context, &chooser.rest)
                             : MAZED_NO_MEMORY;
    if (status == MAZED_OK) {
        status = choose_order(&chooser, order);
    }
    memory_free(chooser.states);
    memory_free(chooser.legs);
    buffer_free(&chooser.lines);
    return status;
}
