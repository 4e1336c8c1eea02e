/* Hashes that are the same on every run and machine, because they break ties. */
#ifndef BGO_BASE_HASH_H
#define BGO_BASE_HASH_H

#include <stdint.h>
#include <string.h>

#include "base/text.h"

/* Folds a word into a hash with the SplitMix64 finaliser (Steele, Lea and Flood 2014). */
static inline uint64_t hash_add(uint64_t hash, uint64_t word)
{
    uint64_t mixed = (hash ^ word) + 0x9E3779B97F4A7C15U + (hash << 7);
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

static inline uint64_t hash_text(Text text)
{
    uint64_t hash = hash_add(0, text.length);
    uint64_t word = 0;
    for (size_t i = 0; i < text.length; i++) {
        word = word << 8 | (unsigned char)text.bytes[i];
        if (i % 8 == 7)
            hash = hash_add(hash, word);
    }
    return hash_add(hash, word);
}

/* A uniform number strictly between 0 and 1. */
static inline double hash_uniform(uint64_t hash)
{
    return ((double)(hash >> 12) + 0.5) * 0x1p-52;
}

static inline uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double double_of(uint64_t bits)
{
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

#endif
