/* What the machine can do at best, from which the least time for a job follows. */
#ifndef BGO_BENCH_HARDWARE_H
#define BGO_BENCH_HARDWARE_H

/* Prints the time to start a program, and all cores' rates of reading and of arithmetic. */
void hardware_print(void);

#endif
