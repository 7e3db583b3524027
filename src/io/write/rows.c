/* Spelling numbers takes most of the time of a long table, so threads draft its blocks of rows. */
#include <stdlib.h>

#include "base/context.h"
#include "base/numeric.h"
#include "base/parallel.h"
#include "io/write/output.h"

/* With more workers than these, the time goes to the one that writes. */
enum { CELLS_PER_BLOCK = 1 << 14, BLOCKS_PER_WORKER = 4, MOST_WORKERS = 16 };

typedef struct drafting {
    const ms_table *table;
    ms_put_row *put;
    int64_t first_row, block_rows;
    int64_t width;     /* the most blocks that are drafted at once */
    ms_output *drafts; /* one for each of them */
} drafting;

static ms_status draft_block(void *data, int64_t index, int worker, ms_context *context) {
    (void)worker;
    const drafting *self = data;
    ms_output *draft = &self->drafts[index];
    draft->used = draft->held_size = 0;
    draft->written.guarded = 0;
    int64_t first = self->first_row + index * self->block_rows;
    for (int64_t row = first; row < MS_MIN(first + self->block_rows, self->table->rows); row++)
        self->put(draft, self->table, row);
    return draft->failure ? MS_FAIL_MEMORY(context) : MS_OK;
}

static ms_status put_drafts(drafting *self, ms_team *team, ms_output *output) {
    int64_t rows = self->table->rows;
    for (; self->first_row < rows; self->first_row += self->width * self->block_rows) {
        MS_TRY(ms_team_run(team, draft_block, self, self->width, NULL, output->context));
        for (const ms_output *draft = self->drafts; draft < self->drafts + self->width; draft++) {
            ms_output_write(output, draft->held, draft->held_size);
            ms_output_write(output, draft->buffer, draft->used);
            output->written.guarded += draft->written.guarded;
        }
        MS_TRY(ms_output_report(output, self->first_row, rows));
    }
    return MS_OK;
}

static ms_status put_in_blocks(drafting *self, int workers, ms_output *output) {
    self->width = (int64_t)workers * BLOCKS_PER_WORKER;
    self->drafts = ms_allocate((size_t)self->width, sizeof *self->drafts);
    if (!self->drafts)
        return MS_FAIL_MEMORY(output->context);
    for (ms_output *draft = self->drafts; draft < self->drafts + self->width; draft++) {
        draft->is_draft = true;
        draft->raw_names = output->raw_names;
        draft->spares_words = output->spares_words;
        draft->separator = output->separator;
    }
    ms_team *team = ms_team_start(workers);
    ms_status status = team ? put_drafts(self, team, output) : MS_FAIL_MEMORY(output->context);
    ms_team_end(team);
    for (int64_t k = 0; k < self->width; k++)
        free(self->drafts[k].held);
    free(self->drafts);
    return status;
}

ms_status ms_put_rows(ms_output *output, const ms_table *table, ms_put_row *put) {
    drafting self = {.table = table,
                     .put = put,
                     .block_rows = CELLS_PER_BLOCK / MS_MAX(table->column_count, 1) + 1};
    int64_t wanted = MS_MIN(table->rows / self.block_rows / BLOCKS_PER_WORKER, MOST_WORKERS);
    int workers = output->is_terminal ? 1 : ms_workers(output->context, wanted, 0);
    if (workers > 1)
        return put_in_blocks(&self, workers, output);
    for (int64_t row = 0; row < table->rows; row++) {
        put(output, table, row);
        MS_TRY(ms_output_progress(output, row, table->rows));
    }
    return MS_OK;
}
