#!/bin/sh
# A synthetic experiment for bgo run: the imaginary reaction of README, without its noise.
#
#     sh reaction.sh [TEMPERATURE CATALYST HOURS SOLVENT]
#
# With no arguments it takes the settings from the environment, where bgo run puts them.

set -u
LC_ALL=C exec awk 'BEGIN {
    t = ARGV[1]; c = ARGV[2]; h = ARGV[3]; solvent = ARGV[4]
    peak["DMF"] = 84;     best["DMF"] = 90
    peak["THF"] = 70;     best["THF"] = 70
    peak["toluene"] = 92; best["toluene"] = 110
    peak["ethanol"] = 59; best["ethanol"] = 80
    if (!(solvent in peak)) {
        print "reaction.sh: unknown solvent: " solvent | "cat >&2"
        exit 1
    }
    yield = peak[solvent] * exp(-((t - best[solvent]) / 45) ^ 2)
    yield *= (1 - exp(-c * h / 6)) * exp(-h / 90)
    purity = 99.5 - 0.06 * (t - 40) * sqrt(h / 8) - 0.5 * c
    cost = 4 + 6 * c + 0.004 * t * h
    printf "{\"yield\": %.1f, \"purity\": %.1f, \"cost\": %.2f}\n", yield, purity, cost
}' "${1-$BGO_temperature}" "${2-$BGO_catalyst}" "${3-$BGO_hours}" "${4-$BGO_solvent}"
