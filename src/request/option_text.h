/* The short spellings of the query string. Each becomes the JSON that it stands for, so that one
 * reader checks a field wherever it was given. Any but SYNTAX_TEXT may also be written as JSON. */
#ifndef MAZED_REQUEST_OPTION_TEXT_H
#define MAZED_REQUEST_OPTION_TEXT_H

#include "json/parser.h"
#include "json/read.h"

typedef enum {
    SYNTAX_TEXT,      /* astar */
    SYNTAX_NUMBER,    /* 1.5 */
    SYNTAX_BOOLEAN,   /* true, false, 1, 0, or nothing for true */
    SYNTAX_CELL,      /* 7,5 */
    SYNTAX_END,       /* 7,5 or A */
    SYNTAX_CELLS,     /* 1,2;3,4 */
    SYNTAX_WORDS,     /* moves,corners */
    SYNTAX_OPEN,      /* 0,. or 0..49 */
    SYNTAX_COSTS,     /* 1:1,2:5.5 or values */
    SYNTAX_FRAME,     /* 0.05,-10,2.5 or 0.05 */
    SYNTAX_CLEARANCE, /* 0.5,4 */
} OptionSyntax;

/* Sets the field's node from `text`, which is valid UTF-8. */
bool option_parse(const char *text, OptionSyntax syntax, JsonParser *parser, Value *field,
                  Problem *problem);

#endif
