/* The report as one HTML page, with no scripts and nothing to fetch. */
#ifndef BGO_REPORT_PAGE_H
#define BGO_REPORT_PAGE_H

#include "report/figures.h"

/* `table` is the suggestions, as markup. */
void page_write(Buffer *page, const ReportData *report, const FigureList *figures, Text table);

#endif
