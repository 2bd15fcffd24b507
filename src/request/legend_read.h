/* Reading the fields that say what the values of a maze mean. */
#ifndef MAZED_REQUEST_LEGEND_READ_H
#define MAZED_REQUEST_LEGEND_READ_H

#include "format/masks.h"
#include "request/fields.h"

/* `open`, `walls` and `costs`, of a request or of a profile. */
typedef struct {
    Value open;
    Value walls;
    Value costs;
} LegendFields;

static inline LegendFields legend_fields_of(const Value fields[FIELD_COUNT]) {
    return (LegendFields){fields[FIELD_OPEN], fields[FIELD_WALLS], fields[FIELD_COSTS]};
}

/* It borrows any text from the node. */
bool read_cell_value(const Value *item, CellValue *value, Problem *problem);

/* As read_legend(), for these three alone. */
bool read_legend_fields(LegendFields fields, ListLimit limit, Legend *legend, Problem *problem);

/* The legend borrows text from the nodes. The caller frees it, after a failure too. An end that is
 * given by its value moves from `fields` into the legend. */
bool read_legend(Value fields[FIELD_COUNT], ListLimit limit, Legend *legend, Problem *problem);

/* The `wall_bits` or the `passage_bits` that was given, or NULL. */
const Value *masks_field(const Value fields[FIELD_COUNT]);

bool read_mask_sides(const Value fields[FIELD_COUNT], MaskSides *sides, Problem *problem);

#endif
