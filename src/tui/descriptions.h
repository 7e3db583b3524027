/* The slow products that say what each cluster is, and how far to trust it. They are made only
 * while something shows them, and then kept for as long as the partition is. */
#ifndef TUI_DESCRIPTIONS_H
#define TUI_DESCRIPTIONS_H

#include "tui/ui.h"
#include "tui/work/described.h"

/* For the supplies `trust`, `described` and `mixing`. */
request descriptions_wanted(const ui *self, const supply *of);
/* The supply's product if it is of that very partition and workspace, or else NULL. */
product *descriptions_of(const supply *of, const ms_workspace *workspace,
                         const ms_clustering *shown);
/* Whether the input has annotations or features to describe clusters by. */
bool descriptions_have_material(const ms_workspace *workspace);
/* The name suggested for a cluster on screen, or NULL if there is none yet. */
const char *descriptions_suggestion(const ui *self, int32_t cluster);

#endif
