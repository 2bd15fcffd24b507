/* The profiles of a maze whose grid keeps its values (grid/values.h), and what each value costs
 * each of them. One thread builds them while the maze is read. After that they are read-only, and
 * shared by all mazes that are derived from it. */
#ifndef MAZED_FORMAT_PROFILES_H
#define MAZED_FORMAT_PROFILES_H

#include "engine/map.h"
#include "format/value_table.h"
#include "grid/maze.h"
#include "grid/overlays.h"

typedef struct Profiles Profiles;

typedef struct {
    char name[NAME_MAX_LENGTH + 1];
    Legend legend; /* with what it inherits */
    MazedRules rules;
    MazedClearance clearance;
    const Profiles *owner;
} Profile;

enum { PROFILES_RECENT_BITS = 8 };

struct Profiles {
    Shared shared;
    ValueDialect dialect;
    FloatFormat floats; /* of the file's numbers; {0} for doubles */
    ValueTable texts;   /* the legends borrow from it */
    Legend common;      /* from beside `profiles` */
    /* For tiles: the walls and costs that the level declares, and what no tile at all costs. */
    Legend declared;
    /* Only while the maze is read: */
    MazedStatus failure; /* of profiles_read_value() */
    CellMeaning recent[1 << PROFILES_RECENT_BITS];
    size_t count;
    Profile each[]; /* by name */
};

/* With space for `count` profiles, all zeros but their owner. NULL when out of memory. The maze
 * that gets them frees them. */
Profiles *profiles_new(size_t count);

/* NULL if the maze has none. */
static inline const Profiles *profiles_of(const Maze *maze) {
    return (const Profiles *)maze->profiles;
}

const Profile *profiles_find(const Profiles *profiles, const char *name);

size_t profiles_bytes(const Profiles *profiles);

/* Makes a finished legend independent of the text that it borrowed. */
MazedStatus profiles_keep_legend(Profiles *profiles, Legend *legend);

/* Gives the finished legend of a profile, or of a question, what it leaves out: the common `open`
 * or `walls` unless it has one of them, the common `costs` unless `has_costs`, and the named ends.
 * Returns false for lack of memory. */
bool profiles_inherit(const Profiles *profiles, bool has_costs, Legend *legend);

/* For the readers. */

/* The legend for them to consult: the common one, in which what the profiles name is no stranger.
 * Free it in any case. */
bool profiles_reading_legend(const Profiles *profiles, Legend *legend);

/* Says that the file's numbers are short floats. Returns false for lack of memory. */
bool profiles_set_floats(Profiles *profiles, FloatFormat floats);

/* Whether the common legend or any profile names the value, by itself or in a range. */
bool profiles_name(const Profiles *profiles, CellValue value);

/* Whether every profile has `open` or `walls`. */
bool profiles_sort_all(const Profiles *profiles);

/* Whether any has `open`, `walls` or `costs`. */
bool profiles_need_values(const Profiles *profiles);

/* A cell that holds this value: an open one or a mark, whose cost is the value's code. CELL_UNKNOWN
 * if nothing names the value, and some profile has no meaning for it; and if `failure` is set. */
CellMeaning profiles_read_value(Profiles *profiles, CellValue value);

/* Whether an edit may give a cell this value, as a maze may hold it. */
bool profiles_know(const Profiles *profiles, CellValue value);

/* The code of a cell that has `tile` on top of those that `below` stands for, which is 0 for none.
 * The value of several tiles is their ids with a + between. Returns 0 if it sets `failure`. */
double profiles_stack_tile(Profiles *profiles, double below, uint32_t tile);

/* Sets `floor` to a grid that is open wherever any profile is, unless `profiles` is NULL. The
 * caller frees it in any case. */
MazedStatus profiles_floor(const Profiles *profiles, const MazedGrid *values, const MazedStop *stop,
                           MazedGrid **floor);

/* For questions. */

/* It borrows the profile. */
ProfileDef profile_def(const Profile *profile);

/* Makes the map of any maze; `rules` count only if it has no profiles. `relaxed` may be NULL, or is
 * a changed copy of the maze's grid: the map is then of that, or with profiles, of whichever of the
 * two is cheaper in each cell. `reason` may be NULL. */
MazedStatus maze_make_map(const Maze *maze, MazedRules rules, const MazedGrid *relaxed,
                          const MazedStop *stop, MazedMap **map, MazedReason *reason);

#endif
