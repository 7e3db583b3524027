/* The table of formats, and of those that are only recognized. */
#include "base/numeric.h"
#include "io/formats/signs.h"
#include "io/formats/tables.h"
#include "io/hdf5/format.h"

enum { HEAD = 64 << 10 };

/* Tried in order, the binary ones first. The last matches any text. */
static const ms_format *const formats[] = {
    &ms_format_hdf5,   &ms_format_npy,      &ms_format_npz,       &ms_format_workbook,
    &ms_format_matlab, &ms_format_market,   &ms_format_node_link, &ms_format_graphml,
    &ms_format_gexf,   &ms_format_gml,      &ms_format_pajek,     &ms_format_ucinet,
    &ms_format_arff,   &ms_format_afni,     &ms_format_adjacency, &ms_format_sif,
    &ms_format_metis,  &ms_format_delimited};

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const char workbook[] =
    "this is a workbook that is .ods, .xls or locked by a password; save it as .xlsx or CSV, or "
    "run: libreoffice --headless --convert-to xlsx FILE";
static const char torch[] = "this is a PyTorch file; save the tensor as .npy: "
                            "numpy.save('out.npy', torch.load(FILE).detach().cpu().numpy())";
static const char r_data[] = "this is an R data file (.rds or .RData); save it as CSV in R: "
                             "write.csv(as.matrix(readRDS(FILE)), 'out.csv')";

/* A file is known by how it begins, and if `inside` is given, by that text in its head. */
static const struct {
    const char *magic;
    size_t length;
    const char *inside, *advice;
} foreign[] = {
    {MAGIC("PK\x03\x04"), "opendocument.spreadsheet", workbook},
    {MAGIC("\xd0\xcf\x11\xe0"), NULL, workbook},
    {MAGIC("PK\x03\x04"), "/data.pkl", torch},
    {MAGIC("\x80\x02\x8a\x0a"), NULL, torch},
    {MAGIC("X\n\0\0"), NULL, r_data},
    {MAGIC("RDX2\n"), NULL, r_data},
    {MAGIC("RDX3\n"), NULL, r_data},
    {MAGIC("\x80\x04\x95"), NULL, "this is a Python pickle; save the array with numpy.save"},
    {MAGIC("\x80\x05\x95"), NULL, "this is a Python pickle; save the array with numpy.save"},
    {MAGIC("PAR1\x15"), NULL,
     "this is a Parquet file; save it as CSV: pandas.read_parquet(FILE).to_csv('out.csv')"},
    {MAGIC("BZh"), "1AY&SY", "this is compressed by bzip2; run: bzcat FILE | modscope -"},
    {MAGIC("\xfd\x37zXZ"), NULL, "this is compressed by xz; run: xzcat FILE | modscope -"},
    {MAGIC("\x28\xb5\x2f\xfd"), NULL, "this is compressed by zstd; run: zstdcat FILE | modscope -"},
    {MAGIC("version https://git-lfs"), NULL,
     "this is a Git LFS pointer, not the data; fetch that with: git lfs pull"},
    {MAGIC("<!DOCTYPE html"), NULL, "this is a web page, not the data; download the raw file"},
    {MAGIC("<!doctype html"), NULL, "this is a web page, not the data; download the raw file"},
    {MAGIC("<html"), NULL, "this is a web page, not the data; download the raw file"},
    {MAGIC("<?xml"), NULL,
     "this is XML, but neither GraphML nor GEXF; export the graph as one of those"}};

static ms_status refuse_foreign(const ms_source *source) {
    for (size_t i = 0; i < MS_COUNT(foreign); i++)
        if (ms_source_begins(source, foreign[i].magic, foreign[i].length) &&
            (!foreign[i].inside || memmem(source->at, ms_source_held(source), foreign[i].inside,
                                          strlen(foreign[i].inside))))
            return MS_REFUSE(source->context, 0, "%s", foreign[i].advice);
    if (ms_looks_like_graphviz(source))
        return MS_REFUSE(
            source->context, 0,
            "this is Graphviz's DOT, which is not read; run: gv2gml FILE | modscope -");
    if (ms_looks_like_lgl(source))
        return MS_REFUSE(
            source->context, 0,
            "this is LGL, which is not read; save it as GraphML: "
            "igraph.Graph.Read_Lgl(FILE, directed=False).write_graphml('out.graphml')");
    return MS_OK;
}

static bool lacks_signature(const ms_format *format) {
    return format == &ms_format_sif || format == &ms_format_adjacency || format == &ms_format_metis;
}

/* Such a format gives way to a user who names the columns of a table. */
static bool is_overruled(const ms_format *format, const ms_load_options *options) {
    return options->ends && lacks_signature(format);
}

ms_status ms_detect_format(ms_reader *reader, const ms_format **format) {
    ms_source *source = reader->source;
    MS_TRY(ms_source_decompress(source));
    MS_TRY(ms_source_fill(source, HEAD));
    if (source->inner)
        ms_detail(reader, "gzip");
    bool decoded = false;
    for (size_t i = 0;; i++) {
        if (formats[i]->is_text && !decoded) {
            MS_TRY(ms_source_decode(source, reader->options->encoding));
            MS_TRY(ms_source_fill(source, HEAD));
            decoded = true;
        }
        *format = formats[i];
        if (!is_overruled(formats[i], reader->options) && formats[i]->matches(source))
            break;
    }
    reader->format = (*format)->name;
    if (source->at == source->end)
        return MS_REFUSE(reader->context, 0, "the file is empty");
    return *format == &ms_format_delimited ? refuse_foreign(source) : MS_OK;
}

ms_status ms_read_format(ms_reader *reader, const ms_format *format) {
    MS_TRY(format->read(reader));
    return reader->source->inner ? ms_source_drain(reader->source) : MS_OK;
}

ms_status ms_read_as_delimited(ms_reader *reader, void *data) {
    (void)data;
    return ms_format_delimited.read(reader);
}

bool ms_may_be_table(const ms_format *format) {
    return format == &ms_format_delimited || format == &ms_format_workbook ||
           format == &ms_format_arff || lacks_signature(format);
}

typedef struct sheet_use {
    ms_status (*use)(ms_sheet *sheet, void *data);
    void *data;
} sheet_use;

static ms_status open_and_use(ms_reader *reader, void *data) {
    const sheet_use *call = data;
    ms_sheet sheet;
    ms_status status = ms_sheet_open(reader, &sheet);
    if (status == MS_OK)
        status = call->use(&sheet, call->data);
    ms_sheet_close(&sheet);
    return status;
}

ms_status ms_with_sheet(ms_reader *reader, const ms_format *format,
                        ms_status (*use)(ms_sheet *sheet, void *data), void *data) {
    sheet_use call = {use, data};
    if (format == &ms_format_workbook)
        return ms_with_workbook(reader, false, open_and_use, &call);
    return format == &ms_format_arff ? ms_with_arff(reader, open_and_use, &call)
                                     : open_and_use(reader, &call);
}
