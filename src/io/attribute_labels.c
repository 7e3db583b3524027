/* Labels among the annotations of a graph's nodes. */
#include "dataset/annotations.h"
#include "io/hdf5/format.h"
#include "io/lists.h"

static ms_status spell_annotation(ms_reader *reader, const ms_annotation *annotation,
                                  ms_names **texts) {
    for (int32_t i = 0; annotation && i < annotation->nodes; i++) {
        char buffer[MS_ANNOTATION_TEXT_SIZE];
        const char *text = ms_annotation_text(annotation, i, buffer);
        MS_TRY(ms_add_name(reader, texts, ms_cell_of(text ? text : ""), 0));
    }
    return MS_OK;
}

static ms_status ask_for_attribute(ms_context *context, const ms_annotations *annotations,
                                   const char *title) {
    char list[MS_LIST_SIZE] = "";
    int32_t count = ms_annotations_count(annotations);
    if (count == 0)
        return MS_REFUSE(
            context, 0, "no node has the attribute %s, or any other; give a file of labels", title);
    for (int32_t j = 0; j < count; j++)
        ms_list_word(list, sizeof list, ms_cell_of(ms_annotations_get(annotations, j)->title));
    ms_status status =
        MS_ASK(context, 0, "no node has the attribute %s; name another with `column=NAME`: %s",
               title, list);
    for (int32_t j = 0; j < count; j++)
        ms_offer_cell(context, "column", ms_cell_of(ms_annotations_get(annotations, j)->title));
    return status;
}

static ms_status take_labels(ms_reader *reader, const ms_annotations *annotations,
                             ms_label_request *request) {
    const char *title = request->column ? request->column : "cluster";
    const ms_annotation *labels = ms_annotations_find(annotations, title);
    request->found = labels != NULL;
    if (!labels && request->optional)
        labels = ms_annotations_find(annotations, "cluster");
    if (!labels)
        return ask_for_attribute(reader->context, annotations, title);
    MS_TRY(spell_annotation(reader, labels, &reader->attributes[MS_LABEL_ATTRIBUTE]));
    if (labels == ms_annotations_find(annotations, "cluster"))
        MS_TRY(spell_annotation(reader, ms_annotations_find(annotations, MS_TITLE_CLUSTER_NAME),
                                &request->cluster_names));
    return spell_annotation(reader, ms_annotations_find(annotations, "pinned"),
                            &reader->attributes[MS_PIN_ATTRIBUTE]);
}

bool ms_has_node_attributes(const ms_format *format) {
    return format == &ms_format_graphml || format == &ms_format_gexf || format == &ms_format_gml ||
           format == &ms_format_node_link || format == &ms_format_pajek ||
           format == &ms_format_hdf5;
}

ms_status ms_read_label_attributes(ms_reader *reader, const ms_format *format,
                                   ms_label_request *request) {
    /* The edges do not matter, and so neither does which relation they are of. */
    const ms_load_options *given = reader->options;
    ms_load_options options = *given;
    options.relation = "all";
    reader->options = &options;
    ms_status status =
        format == &ms_format_hdf5 ? ms_read_obs_alone(reader) : ms_read_format(reader, format);
    reader->options = given;
    MS_TRY(status);
    reader->notes = (ms_notes){0};
    ms_annotations *annotations = NULL;
    MS_TRY(ms_builder_finish(reader->content.annotations, reader->content.rows, &annotations,
                             reader->context));
    status = take_labels(reader, annotations, request);
    ms_shared_drop(annotations);
    return status;
}
