/* Tiled's CSV export writes -1 for no tile, counts tiles within their tileset from 0, and leaves a
 * flipped tile's high bits in its number. */
#include "request/hints/hints.h"

void hint_at_tiled_csv(const Call *call, const Census *census, const Legend *legend, Hint *hint) {
    if (!call->body_is_file || !census->is_of_text) {
        return;
    }
    bool expects_minus_one = legend->has_range || legend->values_are_costs ||
                             legend_names(legend, cell_value_of_number(-1));
    if (census->has_flipped_tile || (census->has_minus_one && !expects_minus_one)) {
        hint_add(hint,
                 "If this is Tiled's CSV export, -1 is no tile and ids count from 0%s. The map "
                 "itself can be sent instead.",
                 census->has_flipped_tile ? ", and the huge numbers are flipped tiles, which match "
                                            "no id here"
                                          : "");
    }
}
