/* Iterated local search. The moves are 2-opt (Croes, 1958) and Or-opt (Or, 1976), tried between
 * near neighbours and only around places whose surroundings changed. Each round then swaps two
 * short stretches, descends again, and keeps the outcome unless it is more expensive (Martin, Otto
 * and Felten, 1991). The rounds are counted, not timed, so the answer is the same on any machine.
 *
 * Among one-way moves a stretch can seldom be reversed. A directed tour is improved by letting two
 * stretches of any length trade places (Kanellakis and Papadimitriou, 1980), and disturbed by
 * three. It has deeper local minima, so its rounds may lose a little (Dueck's record-to-record
 * travel, 1993). */
#include <math.h>
#include <string.h>

#include "base/cpu.h"
#include "base/stop.h"
#include "engine/tour.h"
#include "grid/tolerance.h"
#include "solver/workspace.h"

static const ScratchKey PLACES = {"tour places"};
static const ScratchKey SUMS = {"tour sums"};

enum { MOST_NEIGHBOURS = 14, LONGEST_MOVED = 3, RUNS = 12, MOST_RESTARTED_STOPS = 120 };

typedef struct {
    size_t neighbours;
    size_t longest_swapped;
    size_t rounds_per_stop;
    size_t most_rounds;
    double slack; /* how far a round may end above the best of its run, in legs of average cost */
} Effort;

static const Effort UNDIRECTED = {8, 30, 10, 5000, 0};
static const Effort DIRECTED = {MOST_NEIGHBOURS, 10, 100, 6000, 1};

/* The route has the start in slot 0, the stops in slots 1 to `stops`, and the end after them. */
typedef struct {
    const Tour *tour;
    size_t stops;
    Effort effort;
    uint32_t *route;
    uint32_t *kept; /* the route from which each round starts */
    uint32_t *best;
    double least; /* its cost */
    uint32_t *slot_of;
    uint32_t *neighbours; /* of each place, nearest first */
    uint32_t *waiting;    /* a stack of the stops to look at */
    uint32_t *is_waiting;
    size_t waiting_count;
    double *forward;  /* the cost from the start to each slot */
    double *backward; /* the same with every leg reversed */
    double *prices;   /* by place, for a directed tour */
    uint64_t random;
    StopMeter meter;
} LocalSearch;

/* Takes the stretch of slots `first` to `last` and puts it after slot `after`, which is outside it.
 * With `after` just before `first`, it is reversed where it lies. */
typedef struct {
    size_t first;
    size_t last;
    size_t after;
    bool reversed;
} Relocation;

static double leg(const LocalSearch *search, size_t from_slot, size_t to_slot) {
    return tour_cost(search->tour, search->route[from_slot], search->route[to_slot]);
}

static uint32_t *neighbours_of(const LocalSearch *search, size_t place) {
    return search->neighbours + place * search->effort.neighbours;
}

static double total(const LocalSearch *search) {
    return search->forward[search->stops + 1];
}

static void measure_from(LocalSearch *search, size_t first) {
    double forward = search->forward[first - 1];
    double backward = search->backward[first - 1];
    for (size_t slot = first; slot <= search->stops + 1; slot++) {
        search->slot_of[search->route[slot]] = (uint32_t)slot;
        search->forward[slot] = forward += leg(search, slot - 1, slot);
        search->backward[slot] = backward += leg(search, slot, slot - 1);
    }
}

SPECIALISED double gain_of(const LocalSearch *search, Relocation move) {
    size_t head = move.reversed ? move.last : move.first;
    size_t tail = move.reversed ? move.first : move.last;
    double gain = leg(search, move.first - 1, move.first) + leg(search, move.last, move.last + 1) -
                  leg(search, move.after, head);
    if (move.reversed) {
        gain += (search->forward[move.last] - search->forward[move.first]) -
                (search->backward[move.last] - search->backward[move.first]);
    }
    if (move.after + 1 == move.first) {
        return gain - leg(search, tail, move.last + 1);
    }
    return gain + leg(search, move.after, move.after + 1) - leg(search, tail, move.after + 1) -
           leg(search, move.first - 1, move.last + 1);
}

static void wake(LocalSearch *search, size_t slot) {
    uint32_t place = search->route[slot];
    if (place < search->stops && !search->is_waiting[place]) {
        search->is_waiting[place] = true;
        search->waiting[search->waiting_count++] = place;
    }
}

static void reverse(uint32_t *route, size_t first, size_t last) {
    for (; first < last; first++, last--) {
        uint32_t place = route[first];
        route[first] = route[last];
        route[last] = place;
    }
}

/* Two stretches trade places when each is reversed and then both are. */
static void apply(LocalSearch *search, Relocation move) {
    size_t cuts[] = {move.first - 1, move.last, move.after};
    for (size_t i = 0; i < 3; i++) {
        wake(search, cuts[i]);
        wake(search, cuts[i] + 1);
    }
    bool goes_back = move.after < move.first;
    size_t low = goes_back ? move.after + 1 : move.first;
    size_t high = goes_back ? move.last : move.after;
    if (!move.reversed) {
        reverse(search->route, move.first, move.last);
    }
    reverse(search->route, goes_back ? low : move.last + 1, goes_back ? move.first - 1 : high);
    reverse(search->route, low, high);
    measure_from(search, low);
}

SPECIALISED bool try_move(LocalSearch *search, Relocation move) {
    bool fits = move.first >= 1 && move.first <= move.last && move.last <= search->stops &&
                (move.after < move.first || move.after > move.last);
    if (!fits || gain_of(search, move) <= LEAST_TOUR_GAIN * total(search)) {
        return false;
    }
    apply(search, move);
    return true;
}

/* Tries each move that would put the stops of two slots side by side. */
static bool try_to_join(LocalSearch *search, size_t slot, size_t other) {
    size_t low = slot < other ? slot : other;
    size_t high = slot < other ? other : slot;
    bool moved = try_move(search, (Relocation){low + 1, high, low, true}) ||
                 try_move(search, (Relocation){low, high - 1, low - 1, true});
    for (size_t more = 0; more < LONGEST_MOVED && !moved; more++) {
        moved = try_move(search, (Relocation){slot, slot + more, other, false}) ||
                try_move(search, (Relocation){slot, slot + more, other - 1, true}) ||
                (more > 0 && (try_move(search, (Relocation){slot - more, slot, other - 1, false}) ||
                              try_move(search, (Relocation){slot - more, slot, other, true})));
    }
    return moved;
}

static void improve_around(LocalSearch *search, uint32_t stop) {
    size_t slot = search->slot_of[stop];
    if (try_move(search, (Relocation){1, slot, 0, true}) ||
        try_move(search, (Relocation){slot, search->stops, slot - 1, true})) {
        return; /* it now comes first, or last */
    }
    double longer_leg = fmax(leg(search, slot - 1, slot), leg(search, slot, slot + 1));
    for (size_t i = 0; i < search->effort.neighbours; i++) {
        size_t other = search->slot_of[neighbours_of(search, stop)[i]];
        bool is_nearer =
            leg(search, slot, other) < longer_leg || leg(search, other, slot) < longer_leg;
        if (is_nearer && try_to_join(search, slot, other)) {
            return;
        }
    }
}

SPECIALISED double nearness(const LocalSearch *search, size_t from, size_t to) {
    return tour_cost(search->tour, from, to) +
           (search->tour->is_directed ? -search->prices[to] : tour_cost(search->tour, to, from));
}

/* Gaps are numbered by the slot before them. The end's place is that of the start. */
static size_t gap_before(const LocalSearch *search, uint32_t place) {
    return search->slot_of[place] - (size_t)1;
}

static bool swap_between_gaps(LocalSearch *search, size_t a, size_t b, size_t c) {
    if (a < b && b < c) {
        return try_move(search, (Relocation){a + 1, b, c, false});
    }
    if (b < c && c < a) {
        return try_move(search, (Relocation){b + 1, c, a, false});
    }
    return c < a && a < b && try_move(search, (Relocation){c + 1, a, b, false});
}

/* Leads `stop` on to a neighbour, and whatever came before that on to a neighbour of its own, for
 * as long as that gains. The third new leg closes the tour. */
static void redirect(LocalSearch *search, uint32_t stop) {
    size_t a = search->slot_of[stop];
    const uint32_t *firsts = neighbours_of(search, stop);
    for (size_t i = 0; i < search->effort.neighbours; i++) {
        double gain =
            nearness(search, stop, search->route[a + 1]) - nearness(search, stop, firsts[i]);
        if (gain <= 0) {
            return;
        }
        size_t b = gap_before(search, firsts[i]);
        const uint32_t *seconds = neighbours_of(search, search->route[b]);
        gain += nearness(search, search->route[b], firsts[i]);
        for (size_t j = 0;
             j < search->effort.neighbours && nearness(search, search->route[b], seconds[j]) < gain;
             j++) {
            if (swap_between_gaps(search, a, b, gap_before(search, seconds[j]))) {
                return;
            }
        }
    }
}

static MazedStatus descend(LocalSearch *search) {
    MazedStatus status = MAZED_OK;
    while (search->waiting_count > 0 && status == MAZED_OK) {
        uint32_t stop = search->waiting[--search->waiting_count];
        search->is_waiting[stop] = false;
        if (search->tour->is_directed) {
            redirect(search, stop);
        } else {
            improve_around(search, stop);
        }
        status = stop_meter_add(&search->meter, search->stops);
    }
    return status;
}

/* From 0 to `count` - 1, by Knuth's MMIX generator. */
static size_t random_below(LocalSearch *search, size_t count) {
    search->random = search->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((search->random >> 32) * count >> 32);
}

static size_t random_stretch(LocalSearch *search, size_t stretches) {
    size_t longest = search->effort.longest_swapped;
    return 1 + random_below(search, search->stops / stretches < longest ? search->stops / stretches
                                                                        : longest);
}

static void swap_two_stretches(LocalSearch *search) {
    size_t moved = random_stretch(search, 2);
    size_t passed = random_stretch(search, 2);
    size_t first = 1 + random_below(search, search->stops - moved - passed + 1);
    apply(search, (Relocation){first, first + moved - 1, first + moved + passed - 1, false});
}

/* The first and the last of three stretches trade places, which no one move undoes. */
static void swap_three_stretches(LocalSearch *search) {
    size_t one = random_stretch(search, 3);
    size_t two = random_stretch(search, 3);
    size_t three = random_stretch(search, 3);
    size_t first = 1 + random_below(search, search->stops - one - two - three + 1);
    apply(search, (Relocation){first, first + one - 1, first + one + two + three - 1, false});
    apply(search, (Relocation){first, first + two - 1, first + two + three - 1, false});
}

static void find_neighbours(LocalSearch *search, size_t place) {
    uint32_t *nearest = neighbours_of(search, place);
    size_t most = search->effort.neighbours;
    size_t count = 0;
    for (uint32_t other = 0; other < search->stops + search->tour->is_directed; other++) {
        if (other == place) {
            continue;
        }
        double cost = nearness(search, place, other);
        size_t at = count;
        for (; at > 0 && cost < nearness(search, place, nearest[at - 1]); at--) {
            nearest[at < most ? at : at - 1] = nearest[at - 1];
        }
        if (at < most) {
            nearest[at] = other;
            count += count < most;
        }
    }
}

static void swap_slots(LocalSearch *search, size_t one, size_t other) {
    uint32_t place = search->route[one];
    search->route[one] = search->route[other];
    search->route[other] = place;
}

static void start_afresh(LocalSearch *search) {
    for (size_t slot = 1; slot <= search->stops; slot++) {
        wake(search, slot);
    }
    measure_from(search, 1);
}

static void go_to_each_nearest_stop(LocalSearch *search) {
    for (size_t slot = 1; slot <= search->stops; slot++) {
        size_t nearest = slot;
        for (size_t other = slot + 1; other <= search->stops; other++) {
            bool is_nearer = leg(search, slot - 1, other) < leg(search, slot - 1, nearest);
            nearest = is_nearer ? other : nearest;
        }
        swap_slots(search, slot, nearest);
    }
}

static MazedStatus guess_route(LocalSearch *search) {
    MazedStatus status = MAZED_OK;
    if (search->tour->is_directed) {
        status =
            tour_by_assignment(search->tour, search->meter.stop, search->route + 1, search->prices);
    } else {
        go_to_each_nearest_stop(search);
    }
    start_afresh(search);
    return status;
}

static bool search_init(LocalSearch *search, const Tour *tour, const uint32_t *order,
                        const MazedContext *context) {
    size_t slots = tour->stops + 2;
    uint32_t *places =
        scratch_get(context->workspace, &PLACES, slots, (6 + MOST_NEIGHBOURS) * sizeof *places);
    double *sums = scratch_get(context->workspace, &SUMS, slots, 3 * sizeof *sums);
    if (!places || !sums) {
        return false;
    }
    *search = (LocalSearch){.tour = tour,
                            .stops = tour->stops,
                            .effort = tour->is_directed ? DIRECTED : UNDIRECTED,
                            .route = places,
                            .best = places + slots,
                            .slot_of = places + 2 * slots,
                            .waiting = places + 3 * slots,
                            .is_waiting = memset(places + 4 * slots, 0, slots * sizeof *places),
                            .kept = places + 5 * slots,
                            .neighbours = places + 6 * slots,
                            .forward = sums,
                            .backward = sums + slots,
                            .prices = sums + 2 * slots,
                            .meter = {.stop = context->stop}};
    search->route[0] = search->route[slots - 1] = (uint32_t)tour->stops;
    search->forward[0] = search->backward[0] = 0;
    memcpy(search->route + 1, order, tour->stops * sizeof *order);
    measure_from(search, 1);
    return true;
}

static void copy_route(const LocalSearch *search, uint32_t *to, const uint32_t *from) {
    memcpy(to, from, (search->stops + 2) * sizeof *to);
}

static void go_back(LocalSearch *search) {
    size_t slot = 1;
    while (slot <= search->stops && search->route[slot] == search->kept[slot]) {
        slot++;
    }
    copy_route(search, search->route, search->kept);
    measure_from(search, slot);
}

/* One run of rounds, from the route as it is. The first always keeps its outcome. */
static MazedStatus iterate(LocalSearch *search, size_t rounds) {
    double record = INFINITY;
    MazedStatus status = MAZED_OK;
    for (size_t round = 0; round < rounds && status == MAZED_OK; round++) {
        status = descend(search);
        record = fmin(record, total(search));
        if (total(search) <= search->least) {
            search->least = total(search);
            copy_route(search, search->best, search->route);
        }
        if (total(search) <= record + search->effort.slack * record / (double)search->stops) {
            copy_route(search, search->kept, search->route);
        } else {
            go_back(search);
        }
        if (search->tour->is_directed) {
            swap_three_stretches(search);
        } else {
            swap_two_stretches(search);
        }
    }
    return status;
}

static void shuffle(LocalSearch *search) {
    for (size_t slot = search->stops; slot > 0; slot--) {
        swap_slots(search, slot, 1 + random_below(search, slot));
    }
    start_afresh(search);
}

/* A run soon settles on the broad shape of a short directed tour, so there several runs pay. */
static MazedStatus iterate_in_runs(LocalSearch *search) {
    size_t rounds = search->effort.rounds_per_stop * search->stops;
    rounds = rounds < search->effort.most_rounds ? rounds : search->effort.most_rounds;
    size_t runs = search->tour->is_directed && search->stops <= MOST_RESTARTED_STOPS ? RUNS : 1;
    MazedStatus status = iterate(search, rounds / runs);
    for (size_t run = 1; run < runs && status == MAZED_OK; run++) {
        shuffle(search);
        status = iterate(search, rounds / runs);
    }
    return status;
}

MazedStatus tour_search(const Tour *tour, const MazedContext *context, uint32_t *order) {
    LocalSearch search;
    if (!search_init(&search, tour, order, context)) {
        return MAZED_NO_MEMORY;
    }
    search.least = total(&search);
    copy_route(&search, search.best, search.route);
    MazedStatus status = guess_route(&search);
    for (size_t place = 0; place <= tour->stops && status == MAZED_OK; place++) {
        find_neighbours(&search, place);
        status = stop_meter_add(&search.meter, tour->stops);
    }
    if (status == MAZED_OK) {
        status = iterate_in_runs(&search);
    }
    memcpy(order, search.best + 1, tour->stops * sizeof *order);
    return status;
}
