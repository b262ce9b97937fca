/* Cells of CSV that is safe to open in a spreadsheet. The caller writes the commas and line ends.
 */
#ifndef MARATHON_RESULTS_REPORT_CSV_H
#define MARATHON_RESULTS_REPORT_CSV_H

#include <stdio.h>

/* Text that a spreadsheet would take for a formula, a number, a date or a truth value gets an
 * apostrophe before it. So does text that begins with one, so a reader may always strip one. */
void csv_put_text(FILE *out, const char *text);

/* With all its digits. NaN gives an empty cell. */
void csv_put_real(FILE *out, double value);

#endif
