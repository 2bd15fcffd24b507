/* What one answer hands on to the next request: the lanes, each agent's priority, and its plan,
 * which goes on beyond the horizon. A state is untrusted. Its checksum catches damage, and whatever
 * a forged one says is checked against the map before it is used. */
#ifndef MAZED_FLEET_SHIFT_STATE_H
#define MAZED_FLEET_SHIFT_STATE_H

#include "base/buffer.h"
#include "fleet/shift/guidance.h"
#include "fleet/shift/priority.h"

typedef struct {
    GuidanceKey key;
    uint8_t *bytes;
    const uint8_t *at;
    const uint8_t *end;
    bool failed; /* reads then give 0 */
} StateReader;

/* Reads the key. Returns false if the state is damaged or for a
 * grid of another size, or memory is short. `text` may be NULL. Close it in any case. */
bool state_open(StateReader *reader, const char *text, const MazedGrid *grid);
void state_close(StateReader *reader);

typedef struct {
    uint64_t clock;   /* the steps that have been planned since the shift began */
    uint32_t elapsed; /* the steps since `priorities` were last brought up to date */
    Priority *priorities;
} Memories;

/* Reads the rest. It finds how many steps of their plans most agents have taken, and gives the rest
 * of each such plan to the window, which has its first poses. Returns false, with nothing changed,
 * if the state is for another number of agents. */
bool state_recall(StateReader *reader, Window *window, Memories *memories);

typedef struct {
    const GuidanceKey *key;
    const Window *window; /* it has moved on to the horizon */
    const Pose *history;  /* by agent, and step from 0 to `horizon` */
    uint32_t horizon;
    uint64_t clock;
    const Priority *first_priorities; /* as they were for the first step */
    const Priority *last_priorities;  /* and for the last */
} StateContents;

/* These return a text from memory_alloc(), or NULL. */
char *state_write(const StateContents *contents);

/* Adds the checksum to the bytes of a state, and makes them text. */
char *state_seal(Buffer *bytes);

#endif
