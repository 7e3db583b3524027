/* The spectra of small symmetric matrices, from which null models learn. */
#ifndef MS_EVIDENCE_SPECTRUM_H
#define MS_EVIDENCE_SPECTRUM_H

#include <modscope/base.h>

/* The eigenvalues in rising order; with `centered`, after the means of the rows and of the columns
 * are taken out. Destroys the matrix. */
ms_status ms_spectrum(double *matrix, int32_t size, bool centered, double *values,
                      ms_context *context);

#endif
