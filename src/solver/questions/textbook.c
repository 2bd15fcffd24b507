/* The searches as textbooks give them, for people to watch. Their order is part of the API, so they
 * take no short cut, and break every tie by a stated rule. Moves are tried in the order of
 * Direction, and then links. */
#include "solver/questions/questions.h"

static const ScratchKey GOALS = {"textbook goals"};
static const ScratchKey EXPANDED = {"textbook expanded"};
static const ScratchKey TRAIL = {"textbook trail"};
static const ScratchKey QUEUE = {"textbook queue"};
static const ScratchKey ARRIVALS = {"textbook arrivals"};

typedef struct {
    double cost;     /* from the source */
    double estimate; /* of what is left */
    uint64_t number; /* in the order queued */
    Node node;
    Arrival arrival;
} Queued;

typedef struct {
    const Question *question;
    uint64_t *goals; /* these two are planes */
    uint64_t *expanded;
    MazedCellList *visited;
    StopMeter meter;
    /* For the searches with a queue, which is a binary heap: */
    Queued *queue;
    size_t count;
    size_t capacity;
    uint64_t queued;
    bool is_guided;
    Box goal_box;
} Textbook;

bool textbook_has(MazedAlgorithm algorithm) {
    return algorithm == MAZED_RAT || algorithm == MAZED_BACKTRACKING || algorithm == MAZED_BFS ||
           algorithm == MAZED_DIJKSTRA || algorithm == MAZED_ASTAR;
}

static MazedStatus visit(Textbook *book, Node node) {
    plane_add(book->expanded, node);
    MazedStatus status =
        cell_list_push(book->visited, grid_cell(book->question->board->grid, node));
    if (status != MAZED_OK) {
        return status;
    }
    return stop_meter_add(&book->meter, 16);
}

/* The rat stops at the destination. Backtracking turns back there, and goes on to try every other
 * path. It enters cells again and again, but never finds a new one through a cell that it has once
 * backed out of, so it first enters them in the order of one depth-first search. */
static MazedStatus search_depth_first(Textbook *book, Node source, bool stops_at_goal) {
    NodeStack stack = {.workspace = book->question->context->workspace, .key = &TRAIL};
    bool has_memory = node_stack_push(&stack, source);
    while (has_memory && stack.count > 0) {
        Node node = stack.nodes[--stack.count];
        if (plane_has(book->expanded, node)) {
            continue;
        }
        MazedStatus status = visit(book, node);
        bool is_goal = plane_has(book->goals, node);
        if (status != MAZED_OK || (is_goal && stops_at_goal)) {
            return status;
        }
        const MazedGrid *grid = book->question->board->grid;
        for (int side = LEFT; side >= DOWN && !is_goal && has_memory; side--) {
            Node next = node + direction_offset(grid, (Direction)side);
            has_memory = !grid_is_open(grid, next) || node_stack_push(&stack, next);
        }
    }
    return has_memory ? MAZED_OK : MAZED_NO_MEMORY;
}

/* By cost and estimate together, then by estimate, then first in, first out. */
static bool comes_before(const Queued *a, const Queued *b) {
    double one = a->cost + a->estimate;
    double other = b->cost + b->estimate;
    if (one * ROUTE_ROUNDING < other || other * ROUTE_ROUNDING < one) {
        return one < other;
    }
    return a->estimate != b->estimate ? a->estimate < b->estimate : a->number < b->number;
}

/* False when out of memory. */
static bool enqueue(Textbook *book, Node node, double cost, Arrival arrival) {
    const Question *question = book->question;
    const Board *board = question->board;
    double estimate =
        book->is_guided ? board_lower_bound(board, node_box(board, node), book->goal_box) : 0;
    if (book->queued > 0 && cost + estimate > question->limit) {
        return true;
    }
    if (book->count == book->capacity) {
        book->queue = scratch_grow(question->context->workspace, &QUEUE, book->count + 1,
                                   sizeof *book->queue, &book->capacity);
    }
    if (!book->queue) {
        return false;
    }
    Queued entry = {cost, estimate, book->queued++, node, arrival};
    size_t at = book->count++;
    for (; at > 0 && comes_before(&entry, &book->queue[(at - 1) / 2]); at = (at - 1) / 2) {
        book->queue[at] = book->queue[(at - 1) / 2];
    }
    book->queue[at] = entry;
    return true;
}

static Queued dequeue(Textbook *book) {
    Queued *queue = book->queue;
    Queued first = queue[0];
    Queued moved = queue[--book->count];
    size_t at = 0;
    for (size_t child = 1; child < book->count; at = child, child = 2 * at + 1) {
        child += child + 1 < book->count && comes_before(&queue[child + 1], &queue[child]);
        if (!comes_before(&queue[child], &moved)) {
            break;
        }
        queue[at] = queue[child];
    }
    queue[at] = moved;
    return first;
}

static MazedStatus trace(const Question *question, const Arrival *arrivals, Node end,
                         MazedRoute *route) {
    const MazedGrid *grid = question->board->grid;
    NodeStack trail = {.workspace = question->context->workspace, .key = &TRAIL};
    for (Node node = end; node != grid_node(grid, question->source); node = arrivals[node].from) {
        if (!node_stack_push(&trail, node)) {
            return MAZED_NO_MEMORY;
        }
    }
    MazedStatus status = route_start(route, grid, question->source);
    while (status == MAZED_OK && trail.count > 0) {
        Node node = trail.nodes[--trail.count];
        status = route_add_move(route, arrivals[node].way, grid_cell(grid, node));
    }
    if (status == MAZED_OK) {
        route_measure(route, grid, &question->board->rules);
    }
    return status;
}

/* Dijkstra's algorithm, or A*. Where all moves cost the same, the first is breadth-first search. */
static MazedStatus search_with_queue(Textbook *book, Node source, MazedRoute *route) {
    const Question *question = book->question;
    Arrival *arrivals = node_array(question, &ARRIVALS, sizeof *arrivals);
    bool has_memory = arrivals && enqueue(book, source, 0, (Arrival){0});
    while (has_memory && book->count > 0) {
        Queued next = dequeue(book);
        if (plane_has(book->expanded, next.node)) {
            continue;
        }
        arrivals[next.node] = next.arrival;
        MazedStatus status = visit(book, next.node);
        if (status != MAZED_OK) {
            return status;
        }
        if (plane_has(book->goals, next.node)) {
            return trace(question, arrivals, next.node, route);
        }
        Expansion moves;
        for (const Move *move = successors(&moves, question->board, next.node); move && has_memory;
             move = next_move(&moves)) {
            has_memory =
                plane_has(book->expanded, move->node) ||
                enqueue(book, move->node, next.cost + move->cost, (Arrival){next.node, move->way});
        }
    }
    return has_memory ? MAZED_OK : MAZED_NO_MEMORY;
}

MazedStatus textbook_search(const Question *question, MazedAlgorithm algorithm,
                            MazedCellList *visited, MazedRoute *route) {
    const MazedGrid *grid = question->board->grid;
    Textbook book = {.question = question,
                     .goals = empty_plane(question, &GOALS),
                     .expanded = empty_plane(question, &EXPANDED),
                     .visited = visited,
                     .meter = {.stop = question->context->stop},
                     .is_guided = algorithm == MAZED_ASTAR,
                     .goal_box = box_around(question->destinations)};
    if (!book.goals || !book.expanded) {
        return MAZED_NO_MEMORY;
    }
    for (size_t i = 0; i < question->destinations.count; i++) {
        plane_add(book.goals, grid_node(grid, question->destinations.cells[i]));
    }
    route_clear(route);
    Node source = grid_node(grid, question->source);
    return algorithm == MAZED_RAT || algorithm == MAZED_BACKTRACKING
               ? search_depth_first(&book, source, algorithm == MAZED_RAT)
               : search_with_queue(&book, source, route);
}
