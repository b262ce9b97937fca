/* Numbers as spreadsheets write them: 0,5 or 1,234.5 or 1 234,5, 12%, (3), TRUE, #N/A. */
#ifndef MARATHON_APPS_DISTANCE_NUMERAL_H
#define MARATHON_APPS_DISTANCE_NUMERAL_H

#include "base/error.h"

/* The decimal mark that a cell shows, '.' or ',', or 0 if it leaves that open, as 7 and 1,234 do.
 */
char numeral_mark(const char *cell);

/* Reads a cell by its file's decimal mark, which is 0 if no cell shows it. A gap gives NaN. */
bool numeral_read(const char *cell, char mark, double *out);

/* Says why numeral_read failed. */
void numeral_refuse(const char *cell, char mark, struct error *error);

#endif
