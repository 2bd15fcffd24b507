/* Walks an array of cells, or of rows of cells, whether cJSON parsed it or it is still text.
 *
 * The text side is the fast lane. cJSON spends 80 bytes and 100 ns on a number, so the lane reads
 * plain numbers, booleans and ASCII strings itself, and hands cJSON any other item on its own.
 *
 *     for (cursor_enter(cursor); cursor_more(cursor);) {
 *         cursor_take_run(cursor, ...);       optional; an item always follows
 *         cursor_take_item(cursor, &item);    or a loop like this one, if cursor_at_array()
 *     }
 *
 * After a fault, `failed` is set and nothing more is found. */
#ifndef MAZED_FORMAT_JSON_CURSOR_H
#define MAZED_FORMAT_JSON_CURSOR_H

#include "base/stop.h"
#include "format/json/bit_run.h"
#include "format/json/packed.h"
#include "format/legend.h"
#include "json/parser.h"

enum { LONGEST_RUN = 4096 };

/* Cells of one digit each: first some zeros and ones, then any digits. Either part may be empty. */
typedef struct {
    size_t bit_count;
    size_t digit_count;
    uint64_t bits[LONGEST_RUN / 64 + 2];
    char digits[LONGEST_RUN];
} CellRun;

/* The text of an array, or, with `text` NULL, its tree. */
typedef struct {
    const cJSON *tree;
    const char *text;
    const char *text_end; /* of the whole body */
    int depth;            /* the brackets around the text */
    size_t count;         /* of its items */
    PackedRows packed;
} CellArray;

typedef struct {
    const char *at; /* NULL for a tree */
    const char *end;
    const cJSON *next[3]; /* in a tree: the item to come at each level */
    int level;
    int outer_depth;
    bool at_first;
    BitSpelling spelling;
    JsonParser parser; /* holds the latest item that went to cJSON */
    StopMeter meter;
    bool failed;
    JsonFault fault;
} CellCursor;

typedef struct {
    CellValue value;    /* strings stay text, even "1"; valid until the next item */
    const cJSON *other; /* if it is no number, boolean or string */
    bool is_ascii;      /* known to be, so that a string has a character for each byte */
} CursorItem;

/* The value of a null. A string that says "null" has another `text`. */
extern const CellValue NULL_CELL;

/* The cursor stands before the array. It takes its limits from `like`. */
void cursor_start(CellCursor *cursor, const CellArray *array, const JsonParser *like);
void cursor_finish(CellCursor *cursor);

bool cursor_at_array(const CellCursor *cursor);

/* Two levels at most. */
void cursor_enter(CellCursor *cursor);

/* Whether the array has another item. If not, the cursor leaves it. */
bool cursor_more(CellCursor *cursor);

/* Takes up to `max` cells, and returns how many. */
size_t cursor_take_run(CellCursor *cursor, size_t max, CellRun *run);

/* The same for whole numbers of up to nine digits, such as the ids of tiles. */
size_t cursor_take_ids(CellCursor *cursor, uint32_t ids[LONGEST_RUN]);

bool cursor_take_item(CellCursor *cursor, CursorItem *item);

/* Goes to the end of the array it is in, and returns how many items were left. */
size_t cursor_skip_rest(CellCursor *cursor);

#endif
