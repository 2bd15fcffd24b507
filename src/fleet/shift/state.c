/* The format, in which a number is a base-128 varint:
 *
 *     version, rows, cols, origin, crowd; if the crowd is not 0, two bytes of lanes for each cell
 *     agents, horizon, the steps in each plan, clock
 *     each agent's plan: its first cell and heading, and then half a byte for each action
 *     each agent's last priority; and, if the horizon is above 1, each one's first
 *     eight bytes of checksum
 *
 * These bytes are written in the URL-safe base 64 of RFC 4648, without padding. */
#include "fleet/shift/state.h"

#include "base/memory.h"
#include "base/random.h"

enum { STATE_VERSION = 1, CHECKSUM_BYTES = 8, LONGEST_NUMBER = 10, ACTION_BITS = 4 };

static uint64_t little_endian(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value |= (uint64_t)bytes[i] << 8 * i;
    }
    return value;
}

static uint64_t checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = size;
    for (; size >= 8; size -= 8, bytes += 8) {
        sum = rng_mix(sum ^ little_endian(bytes, 8));
    }
    return rng_mix(sum ^ little_endian(bytes, size));
}

static void write_number(Buffer *out, uint64_t number) {
    char *start = buffer_reserve(out, LONGEST_NUMBER);
    if (!start) {
        return;
    }
    char *at = start;
    for (; number >= 0x80; number >>= 7) {
        *at++ = (char)(number | 0x80);
    }
    *at++ = (char)number;
    out->size += (size_t)(at - start);
}

static uint64_t read_number(StateReader *reader) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && reader->at < reader->end && !reader->failed;
         shift += 7) {
        uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            return number;
        }
    }
    reader->failed = true;
    return 0;
}

/* NULL if there are not so many. */
static const uint8_t *read_bytes(StateReader *reader, size_t count) {
    reader->failed |= count > (size_t)(reader->end - reader->at);
    if (reader->failed) {
        return NULL;
    }
    reader->at += count;
    return reader->at - count;
}

static uint64_t pose_number(const Roadmap *roadmap, Pose pose) {
    return (uint64_t)roadmap_cell_index(roadmap, pose_place(roadmap, pose)) * STRAIGHT_DIRECTIONS +
           pose_heading(roadmap, pose);
}

static Pose pose_of_number(const Roadmap *roadmap, uint64_t number) {
    uint64_t index = number / STRAIGHT_DIRECTIONS;
    uint32_t cols = (uint32_t)roadmap->cols;
    if (index >= (uint64_t)roadmap->rows * cols) {
        return NO_PLACE;
    }
    MazedCell cell = {(int32_t)((uint32_t)index / cols), (int32_t)((uint32_t)index % cols)};
    Place place = roadmap_place(roadmap, cell);
    return place == NO_PLACE ? NO_PLACE
                             : place << roadmap->heading_bits | pose_heading(roadmap, (Pose)number);
}

static void write_plan(const StateContents *contents, size_t agent, Buffer *out) {
    const Window *window = contents->window;
    const Pose *history = contents->history + agent * (contents->horizon + 1);
    const Pose *future = window_path(window, agent);
    size_t steps = contents->horizon + window->length - 1;
    write_number(out, pose_number(window->roadmap, history[0]));
    uint8_t *bytes = (uint8_t *)buffer_reserve(out, (steps + 1) / 2);
    for (size_t step = 0; bytes && step < steps; step++) {
        const Pose *from =
            step < contents->horizon ? history + step : future + (step - contents->horizon);
        Action action = roadmap_action(window->roadmap, from[0], from[1]);
        bytes[step / 2] = (uint8_t)(step % 2 ? bytes[step / 2] | action << ACTION_BITS : action);
    }
    out->size += bytes ? (steps + 1) / 2 : 0;
}

static void write_priorities(const Priority *priorities, size_t count, Buffer *out) {
    for (const Priority *each = priorities; each < priorities + count; each++) {
        write_number(out, each->goal);
        write_number(out, each->best);
        write_number(out, each->waited);
        if (each->waited > 0) {
            write_number(out, each->stalled);
            write_number(out, each->refuge);
            write_number(out, each->evicted);
        }
    }
}

static void read_priorities(StateReader *reader, Priority *priorities, size_t count) {
    for (Priority *each = priorities; each < priorities + count; each++) {
        *each = (Priority){.goal = (uint32_t)read_number(reader)};
        each->best = (uint32_t)read_number(reader);
        each->waited = (uint32_t)read_number(reader);
        if (each->waited > 0) {
            each->stalled = (uint32_t)read_number(reader);
            each->refuge = (uint32_t)read_number(reader);
            each->evicted = (uint32_t)read_number(reader);
        }
    }
}

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

char *state_seal(Buffer *bytes) {
    uint64_t sum = checksum((const uint8_t *)bytes->data, bytes->size);
    for (size_t i = 0; i < CHECKSUM_BYTES; i++) {
        buffer_append_char(bytes, (char)(sum >> 8 * i));
    }
    size_t size = bytes->size;
    buffer_append(bytes, "\0\0", 2);
    char *text = bytes->failed ? NULL : memory_alloc(size / 3 + 2, 4);
    if (!text) {
        return NULL;
    }
    const uint8_t *from = (const uint8_t *)bytes->data;
    for (char *to = text; from < (const uint8_t *)bytes->data + size; from += 3, to += 4) {
        uint32_t group = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
        to[0] = DIGITS[group >> 18];
        to[1] = DIGITS[group >> 12 & 63];
        to[2] = DIGITS[group >> 6 & 63];
        to[3] = DIGITS[group & 63];
    }
    text[(4 * size + 2) / 3] = '\0';
    return text;
}

/* Any other character reads as the first digit, and is left to the checksum. */
static uint8_t *decode(const char *text, size_t *size) {
    uint8_t values[UINT8_MAX + 1] = {0};
    for (uint8_t value = 0; DIGITS[value]; value++) {
        values[(uint8_t)DIGITS[value]] = value;
    }
    size_t length = strlen(text);
    uint8_t *bytes = memory_alloc(length / 4 + 1, 3);
    for (size_t at = 0; bytes && at < length; at += 4) {
        uint8_t digits[4] = {0};
        if (length - at >= 4) {
            memcpy(digits, text + at, 4);
        } else {
            memcpy(digits, text + at, length - at);
        }
        uint32_t group = (uint32_t)values[digits[0]] << 18 | (uint32_t)values[digits[1]] << 12 |
                         (uint32_t)values[digits[2]] << 6 | values[digits[3]];
        bytes[at / 4 * 3] = (uint8_t)(group >> 16);
        bytes[at / 4 * 3 + 1] = (uint8_t)(group >> 8);
        bytes[at / 4 * 3 + 2] = (uint8_t)group;
    }
    *size = length / 4 * 3 + length % 4 * 3 / 4;
    return bytes;
}

static void write_contents(const StateContents *contents, Buffer *out) {
    const Window *window = contents->window;
    const GuidanceKey *key = contents->key;
    size_t cells =
        key->crowd > 0 ? (size_t)window->roadmap->rows * (size_t)window->roadmap->cols : 0;
    write_number(out, STATE_VERSION);
    write_number(out, (uint64_t)window->roadmap->rows);
    write_number(out, (uint64_t)window->roadmap->cols);
    write_number(out, key->origin);
    write_number(out, key->crowd);
    uint8_t *lanes = (uint8_t *)buffer_reserve(out, 2 * cells);
    for (size_t cell = 0; lanes && cell < cells; cell++) {
        lanes[2 * cell] = (uint8_t)key->lanes[cell];
        lanes[2 * cell + 1] = (uint8_t)(key->lanes[cell] >> 8);
    }
    out->size += lanes ? 2 * cells : 0;
    write_number(out, window->agent_count);
    write_number(out, contents->horizon);
    write_number(out, contents->horizon + window->length - 1);
    write_number(out, contents->clock);
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        write_plan(contents, agent, out);
    }
    write_priorities(contents->last_priorities, window->agent_count, out);
    write_priorities(contents->first_priorities, contents->horizon > 1 ? window->agent_count : 0,
                     out);
}

char *state_write(const StateContents *contents) {
    Buffer bytes = {0};
    write_contents(contents, &bytes);
    char *text = state_seal(&bytes);
    buffer_free(&bytes);
    return text;
}

void state_close(StateReader *reader) {
    memory_free(reader->bytes);
    memory_free(reader->key.lanes);
}

bool state_open(StateReader *reader, const char *text, const MazedGrid *grid) {
    size_t size = 0;
    uint8_t *bytes = text && *text ? decode(text, &size) : NULL;
    GuidanceKey *key = &reader->key;
    *reader = (StateReader){.bytes = bytes, .at = bytes};
    if (!bytes || size < CHECKSUM_BYTES) {
        return false;
    }
    reader->end = bytes + size - CHECKSUM_BYTES;
    if (checksum(bytes, size - CHECKSUM_BYTES) != little_endian(reader->end, CHECKSUM_BYTES) ||
        read_number(reader) != STATE_VERSION || read_number(reader) != (uint64_t)grid->rows ||
        read_number(reader) != (uint64_t)grid->cols) {
        return false;
    }
    key->origin = read_number(reader);
    key->crowd = (uint32_t)read_number(reader);
    if (key->crowd == 0) {
        return !reader->failed;
    }
    size_t cells = (size_t)grid->rows * (size_t)grid->cols;
    const uint8_t *lanes = read_bytes(reader, 2 * cells);
    key->lanes = lanes ? memory_alloc(cells, sizeof(CellLanes)) : NULL;
    for (size_t cell = 0; key->lanes && cell < cells; cell++) {
        key->lanes[cell] = (CellLanes)little_endian(lanes + 2 * cell, 2);
    }
    return key->lanes;
}

/* A plan of the state, walked on the map as it is now. */
typedef struct {
    const Roadmap *roadmap;
    const uint8_t *actions;
    size_t steps;
    size_t step;
    Pose pose; /* NO_PLACE once the plan has ended, or met a move that is no longer possible */
} PlanWalk;

static PlanWalk read_plan(StateReader *reader, const Roadmap *roadmap, size_t steps) {
    Pose pose = pose_of_number(roadmap, read_number(reader));
    const uint8_t *actions = read_bytes(reader, (steps + 1) / 2);
    return (PlanWalk){roadmap, actions, steps, .pose = pose};
}

static void walk_on(PlanWalk *walk) {
    if (!walk->actions || walk->step == walk->steps) {
        walk->pose = NO_PLACE;
        return;
    }
    unsigned action = walk->actions[walk->step / 2] >> walk->step % 2 * ACTION_BITS;
    walk->pose = roadmap_follow(walk->roadmap, walk->pose, (Action)(action % ACTION_COUNT));
    walk->step++;
}

/* The step of the plans at which most agents are now, and the last of those. */
static size_t steps_taken(StateReader reader, const Window *window, size_t horizon, size_t steps) {
    Agent votes[MAZED_MAX_HORIZON + 1] = {0};
    for (size_t agent = 0; agent < window->agent_count; agent++) {
        for (PlanWalk walk = read_plan(&reader, window->roadmap, steps);
             walk.pose != NO_PLACE && walk.step <= horizon; walk_on(&walk)) {
            votes[walk.step] += walk.pose == window_path(window, agent)[0];
        }
    }
    size_t taken = 0;
    for (size_t step = 1; step <= horizon; step++) {
        taken = votes[step] >= votes[taken] ? step : taken;
    }
    return taken;
}

static void recall_plan(PlanWalk walk, size_t taken, Window *window, size_t agent) {
    Pose *path = window_path(window, agent);
    while (walk.pose != NO_PLACE && walk.step < taken) {
        walk_on(&walk);
    }
    if (walk.pose != path[0]) {
        return;
    }
    uint8_t *known = &window->itineraries[agent].known;
    for (walk_on(&walk); walk.pose != NO_PLACE && *known < window->length; walk_on(&walk)) {
        path[++*known] = walk.pose;
    }
}

bool state_recall(StateReader *reader, Window *window, Memories *memories) {
    uint64_t agents = read_number(reader);
    uint64_t horizon = read_number(reader);
    uint64_t steps = read_number(reader);
    uint64_t clock = read_number(reader);
    if (reader->failed || agents != window->agent_count || horizon > MAZED_MAX_HORIZON ||
        steps > horizon + LONGEST_WINDOW) {
        return false;
    }
    size_t taken = steps_taken(*reader, window, (size_t)horizon, (size_t)steps);
    for (size_t agent = 0; agent < agents; agent++) {
        recall_plan(read_plan(reader, window->roadmap, (size_t)steps), taken, window, agent);
    }
    read_priorities(reader, memories->priorities, window->agent_count);
    memories->clock = clock;
    memories->elapsed = 1;
    if (taken < horizon && horizon > 1) {
        read_priorities(reader, memories->priorities, window->agent_count);
        memories->elapsed = taken > 0 ? (uint32_t)taken : 1;
    }
    return true;
}
