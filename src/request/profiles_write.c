#include "request/profiles_write.h"

#include <math.h>

#include "request/world_write.h"

static void write_list(Buffer *out, const Legend *legend) {
    buffer_append_text(out, legend->has_open ? ",\"open\":" : ",\"walls\":");
    if (legend->has_range) {
        buffer_append_text(out, "{\"min\":");
        write_signed_number(out, fmax(legend->min, -DBL_MAX));
        buffer_append_text(out, ",\"max\":");
        write_signed_number(out, fmin(legend->max, DBL_MAX));
        buffer_append_char(out, '}');
        return;
    }
    buffer_append_char(out, '[');
    for (size_t i = 0; i < legend_entry_count(legend); i++) {
        if (legend_entries(legend)[i].is_listed) {
            write_cell_value(out, legend_entries(legend)[i].value);
            buffer_append_char(out, ',');
        }
    }
    write_list_end(out, ']');
}

static void write_costs(Buffer *out, const Legend *legend) {
    size_t start = out->size;
    for (size_t i = 0; i < legend_entry_count(legend); i++) {
        const LegendEntry *entry = &legend_entries(legend)[i];
        if (entry->cost > 0) {
            const char *quote = entry->value.text ? "" : "\"";
            buffer_printf(out, "%s%s", out->size == start ? ",\"costs\":{" : ",", quote);
            write_cell_value(out, entry->value);
            buffer_printf(out, "%s:", quote);
            write_exact_number(out, entry->cost);
        }
    }
    buffer_append_text(out, out->size > start          ? "}"
                            : legend->values_are_costs ? ",\"costs\":\"values\""
                                                       : "");
}

void write_profiles(Buffer *out, const Coordinates *coordinates, const Profiles *profiles) {
    buffer_append_text(out, ",\"profiles\":{");
    for (const Profile *profile = profiles->each; profile < profiles->each + profiles->count;
         profile++) {
        buffer_printf(out, "\"%s\":{", profile->name);
        write_rules(out, profile->rules);
        write_clearance(out, coordinates, profile->clearance);
        if (legend_sorts_all(&profile->legend)) {
            write_list(out, &profile->legend);
        }
        write_costs(out, &profile->legend);
        buffer_append_text(out, "},");
    }
    write_list_end(out, '}');
}

/* Where in the output the text of a code was last written. */
typedef struct {
    double code;
    size_t start;
    size_t size;
} Written;

enum { WRITTEN_BITS = 8 };

static void write_again(Buffer *out, const Profiles *profiles, double code, Written *written) {
    if (written->code != code) {
        *written = (Written){code, out->size, 0};
        write_code(out, profiles, code);
        written->size = out->size - written->start;
    } else if (buffer_reserve(out, written->size)) {
        buffer_append(out, out->data + written->start, written->size);
    }
}

static MazedStatus write_cells_of_values(Buffer *out, Buffer *edits, const Coordinates *coordinates,
                                         const Profiles *profiles, const MazedStop *stop) {
    const MazedGrid *grid = coordinates->grid;
    Written written[1 << WRITTEN_BITS] = {0};
    StopMeter meter = {.stop = stop};
    MazedStatus status = MAZED_OK;
    for (MazedCell cell = {0}; cell.row < grid->rows && status == MAZED_OK; cell.row++) {
        buffer_append_char(out, '[');
        for (cell.col = 0; cell.col < grid->cols && status == MAZED_OK; cell.col++) {
            double cost = mazed_grid_cost(grid, cell);
            if (is_code(cost)) {
                write_again(out, profiles, cost, &written[double_hash(cost, WRITTEN_BITS)]);
            } else {
                buffer_append_text(out, "null");
            }
            buffer_append_char(out, ',');
            if (cost_is_valid(cost)) {
                buffer_append_text(edits, "{\"cell\":");
                write_cell(edits, coordinates, cell);
                buffer_append_text(edits, ",\"cost\":");
                write_exact_number(edits, cost);
                buffer_append_text(edits, "},");
            }
            status = out->failed || edits->failed ? MAZED_NO_MEMORY : stop_meter_add(&meter, 2);
        }
        write_list_end(out, ']');
        buffer_append_char(out, ',');
    }
    return status;
}

MazedStatus write_values(Buffer *out, const Coordinates *coordinates, const Profiles *profiles,
                         const MazedStop *stop) {
    Buffer edits = {0};
    buffer_append_text(out, ",\"maze\":[");
    MazedStatus status = write_cells_of_values(out, &edits, coordinates, profiles, stop);
    write_list_end(out, ']');
    if (edits.size > 0) {
        buffer_append_text(out, ",\"edits\":[");
        buffer_append(out, edits.data, edits.size);
        write_list_end(out, ']');
    }
    buffer_free(&edits);
    return status;
}
