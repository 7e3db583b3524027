/* A job, from its options to its file. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "figure/files.h"
#include "figure/page.h"

figure_label figure_format(const char *format, ...) {
    figure_label label;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof label.text) {
        size_t end = sizeof label.text - sizeof "…";
        while (end > 0 && (label.text[end] & 0xc0) == 0x80)
            end--;
        memcpy(label.text + end, "…", sizeof "…");
    }
    return label;
}

static void append(char *text, size_t size, const char *between, const char *format,
                   va_list arguments) MS_PRINTF(4, 0);

static void append(char *text, size_t size, const char *between, const char *format,
                   va_list arguments) {
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] != ' ')
        snprintf(text + length, size - length, "%s", between);
    length = strlen(text);
    vsnprintf(text + length, size - length, format, arguments);
}

void figure_remark(figure_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(job->notes, sizeof job->notes, " ", format, arguments);
    va_end(arguments);
}

void figure_warn(figure_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(job->note->text, sizeof job->note->text, "; ", format, arguments);
    va_end(arguments);
}

/* One setting serves every figure of a session, so a panel that this one lacks is no error. */
void figure_choose_panels(figure_job *job, unsigned usual, unsigned possible) {
    const ms_figure_options *options = &job->options;
    const unsigned text = MS_TEXT_PANELS;
    unsigned asked = options->listed | options->added;
    unsigned plots = options->listed & possible & ~text ? asked : usual | asked;
    job->panels = ((plots & possible) | text) & ~options->removed;
    if (!(job->panels & ~(text | MS_PANEL_STRIPS)))
        job->panels |= usual & possible & ~text;
    for (int i = 0; ms_panel_name(i); i++)
        if (asked & ~(possible | text) & 1U << i)
            figure_warn(job, "this figure has no %s to show", ms_panel_name(i));
}

bool figure_is_name(const char *path) {
    return figure_writer_of(path) != NULL;
}

ms_status figure_check(const ms_settings *settings, const char *path, ms_context *context) {
    if (!figure_is_name(path))
        return MS_FAIL_AT(context, MS_ERROR_ARGUMENT, path, 0,
                          "the name of a figure ends in .png, .svg or .pdf");
    ms_figure_options options;
    MS_TRY(ms_settings_figure(settings, &options, context));
    if (figure_writer_of(path) != figure_write_png)
        return MS_OK;
    return ms_figure_check_pixels(options.width, options.height, options.dpi, context);
}

static ms_status carry_out(figure_job *job) {
    const figure_content *content = &job->content;
    MS_TRY(ms_settings_figure(content->settings, &job->options, job->context));
    MS_TRY(ms_settings_look(content->settings, &job->content.look, job->context));
    job->panels = MS_TEXT_PANELS & ~job->options.removed;
    if (content->workspace)
        figure_remark(job, "%s", ms_workspace_account(content->workspace).text);
    if (content->edits)
        figure_remark(job, "%s", content->edits);
    return figure_make(job);
}

ms_status figure_export(const figure_content *content, const char *path, figure_note *note,
                        ms_context *context) {
    *note->text = '\0';
    MS_TRY(figure_check(content->settings, path, context));
    MS_TRY(figure_load_fonts(context));
    figure_job *job = ms_allocate(1, sizeof *job);
    if (!job)
        return MS_FAIL_MEMORY(context);
    job->content = *content;
    job->path = path;
    job->note = note;
    job->context = context;
    ms_status status = carry_out(job);
    ms_description_free(job->description);
    ms_pool_release(&job->pool);
    free(job);
    return status;
}
