#ifndef BGO_TUNE_H
#define BGO_TUNE_H
#include <stdlib.h>
#define TUNE(name, value)                        \
    (__extension__({                             \
        static double v_;                        \
        static volatile int s_;                  \
        if (!s_) {                               \
            const char *e_ = getenv("T_" #name); \
            v_ = e_ ? atof(e_) : (value);        \
            __sync_synchronize();                \
            s_ = 1;                              \
        }                                        \
        v_;                                      \
    }))
#endif
