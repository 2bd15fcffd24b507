#include "index/hub_labels/hub_index.h"

bool hub_index_build(HubIndex *hub_index, const Board *board, BuildBudget *budget) {
    *hub_index = (HubIndex){0};
    /* Labels speed up queries the most, so they are sure of a share. */
    int64_t for_labels = budget->work / 4;
    budget->work -= for_labels;
    hierarchy_build(&hub_index->hierarchy, board, budget);
    budget->work += for_labels;
    if (budget_ok(budget) &&
        unpacking_build(&hub_index->unpacking, &hub_index->hierarchy, budget) &&
        labels_build(&hub_index->labels, &hub_index->hierarchy, &hub_index->unpacking, budget)) {
        return true;
    }
    hub_index_free(hub_index);
    return false;
}

void hub_index_free(HubIndex *hub_index) {
    hierarchy_free(&hub_index->hierarchy);
    unpacking_free(&hub_index->unpacking);
    labels_free(&hub_index->labels);
    *hub_index = (HubIndex){0};
}
