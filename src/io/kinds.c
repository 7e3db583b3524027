/* What a path is likely to hold, without reading it. */
#include <stdio.h>
#include <sys/stat.h>

#include "io/formats/cell_ranger.h"

static const struct {
    const char *ending, *kind;
} kinds[] = {
    {".csv", "table"},         {".tsv", "table"},
    {".tab", "table"},         {".txt", "text"},
    {".dat", "text"},          {".data", "text"},
    {".edges", "edge list"},   {".edgelist", "edge list"},
    {".ncol", "edge list"},    {".xlsx", "workbook"},
    {".arff", "ARFF"},         {".npy", "NumPy"},
    {".npz", "NumPy"},         {".mat", "MATLAB"},
    {".mtx", "Matrix Market"}, {".h5ad", "AnnData"},
    {".h5", "HDF5"},           {".json", "JSON"},
    {".graphml", "GraphML"},   {".gexf", "GEXF"},
    {".gml", "GML"},           {".net", "Pajek"},
    {".paj", "Pajek"},         {".dl", "UCINET"},
    {".sif", "SIF"},           {".adjlist", "adjacency"},
    {".graph", "METIS"},       {".metis", "METIS"},
    {".netcc", "AFNI"},        {".grid", "AFNI"},
    {".1D", "AFNI"},
};

const char *ms_kind_of_file(const char *name) {
    for (size_t i = 0; i < MS_COUNT(kinds); i++) {
        char packed[16];
        snprintf(packed, sizeof packed, "%s.gz", kinds[i].ending);
        if (ms_ends_with(name, kinds[i].ending) || ms_ends_with(name, packed))
            return kinds[i].kind;
    }
    return NULL;
}

ms_folder_kind ms_kind_of_folder(const char *path) {
    struct stat facts;
    ms_cell_files files;
    if (stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return MS_NO_FOLDER;
    return ms_find_cell_files(path, &files) ? MS_FOLDER_OF_CELLS : MS_FOLDER_OF_FILES;
}
