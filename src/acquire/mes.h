/* The parts of max-value entropy search that can be checked on their own. */
#ifndef BGO_ACQUIRE_MES_H
#define BGO_ACQUIRE_MES_H

enum { MES_MAXIMA = 16 };

/* The log of the entropy that a standard normal loses when it is cut off above `gap`. */
double mes_log_information(double gap);

#endif
