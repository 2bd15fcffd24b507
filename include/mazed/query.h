/* The questions one can ask of a map. They borrow their arrays. A cell outside the grid is
 * MAZED_INVALID_ARGUMENT. A field left at zero takes its default. */
#ifndef MAZED_QUERY_H
#define MAZED_QUERY_H

#include <stdbool.h>
#include <stddef.h>

#include "mazed/grid.h"

MAZED_BEGIN_DECLS

typedef enum {
    MAZED_AUTO,
    MAZED_BACKTRACKING,
    MAZED_RAT,
    MAZED_BFS,
    MAZED_BITBOARD,
    MAZED_DIJKSTRA,
    MAZED_ASTAR,
    MAZED_JPS,
    MAZED_INDEX, /* only in results: a prepared map answered */
} MazedAlgorithm;

const char *mazed_algorithm_name(MazedAlgorithm algorithm);

typedef struct {
    const MazedCell *cells;
    size_t count;
} MazedCells;

/* Widens a destination or a stop into an area, of which any cell will do on which the unit can
 * stand. The area is the rectangle that reaches so many rows down and columns right from the cell,
 * or else the cells whose centres are at most `within` from that one's. {0} is the cell alone.
 * Occupied cells of a larger area stay closed, and `snap` moves one only if it is all closed. */
typedef struct {
    int32_t extra_rows;
    int32_t extra_cols;
    double within;
} MazedExtent;

#define MAZED_MAX_ROUTES 1000

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): new members go at the end */
typedef struct {
    MazedCell source;
    MazedCells destinations; /* the cheapest wins; with none, the route ends at its last stop */
    MazedCells via;
    MazedAlgorithm algorithm;
    bool optimize_order;
    bool closest;
    bool fewest_turns;
    bool want_path; /* without it only the length and the cost are sure to be set */
    bool want_smooth;
    bool want_legs;
    char heading;      /* the move letter that the unit faces at the start, or 0 */
    bool has_max_cost; /* a more expensive route is not looked for */
    double max_cost;
    /* Added for each 90 degrees turned between two steps, in proportion. The first move is free
     * unless there is a heading, and so is the one after a link. */
    double turn_cost;
    /* An end or a stop on which the unit cannot stand may move this far, to the nearest cell on
     * which it can. Of several, it takes the one that gives the cheapest route. */
    double snap;
    MazedCells blocked; /* closed for this query, besides the map's */
    /* Many routes will be asked of this map, so some work for them all will pay. The cost stays the
     * same, but another of the cheapest paths may be found. */
    bool is_one_of_many;
    /* Questions about the maze, answered in the result's members of these names. None goes with
     * `via` or `turn_cost`. A route is a sequence of cells, and ends at the first destination. */
    bool want_count;       /* not with links that cost 0 */
    bool want_chokepoints; /* for a unit of one cell */
    bool want_visited;     /* for rat, backtracking, bfs, dijkstra and astar */
    size_t routes;         /* how many to list, up to MAZED_MAX_ROUTES */
    /* Each is NULL, or has one for each cell. The route uses the cells that make all of it
     * cheapest, which mazed_snapped_query() gives. */
    const MazedExtent *destination_extents;
    const MazedExtent *via_extents;
} MazedQuery;

typedef struct {
    MazedCells sources;
    MazedCells destinations;
    MazedAlgorithm algorithm;
    const MazedExtent *destination_extents; /* NULL, or one for each */
    double snap; /* as for a route: each cost is that of the best of the equally near cells */
} MazedTableQuery;

typedef struct {
    MazedCells origins;
    bool toward_origins; /* the cost to the nearest origin, not from it */
    bool has_max_cost;
    double max_cost;
    bool want_flow; /* needs toward_origins */
    MazedAlgorithm algorithm;
    bool as_list; /* list the cells reached, in place of the cost of every cell */
    const MazedExtent *origin_extents; /* NULL, or one for each */
    double snap; /* as for a route: all of the equally near cells become origins */
} MazedFieldQuery;

MAZED_END_DECLS

#endif
