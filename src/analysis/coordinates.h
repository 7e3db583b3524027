/* The coordinates that an input has, known by the titles of its columns. */
#ifndef MS_ANALYSIS_COORDINATES_H
#define MS_ANALYSIS_COORDINATES_H

#include <modscope/workspace_map.h>

typedef enum ms_coordinates_kind {
    MS_COORDINATES_PLAIN,     /* any two columns */
    MS_COORDINATES_EMBEDDING, /* such as a UMAP, whose units mean nothing */
    MS_COORDINATES_IMAGE,     /* the same, and the second runs downwards */
    MS_COORDINATES_DRAWING,   /* of a network, in its file */
    MS_COORDINATES_GLOBE,     /* longitude and latitude */
    MS_COORDINATES_SPACE      /* lengths in one unit */
} ms_coordinates_kind;

typedef struct ms_coordinates {
    const char *titles[2]; /* the workspace's own */
    ms_coordinates_kind kind;
    const char *noun; /* such as "UMAP"; NULL if the units mean something */
} ms_coordinates;

/* Two more choices are made, and not found. */
enum { MS_MOST_COORDINATES = MS_MAP_MOST_CHOICES - 2 };

/* The likeliest to be wanted first. Returns how many. */
int ms_list_coordinates(const ms_workspace *workspace, ms_coordinates found[MS_MOST_COORDINATES]);
/* Of "X,Y", or of the noun of a listed one, in any case. False if there are none such. */
bool ms_find_coordinates(const ms_workspace *workspace, const char *text, ms_coordinates *found);

#endif
