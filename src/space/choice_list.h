/* The list in --param NAME=A,B,C, which is one CSV record. */
#ifndef BGO_SPACE_CHOICE_LIST_H
#define BGO_SPACE_CHOICE_LIST_H

#include "base/names.h"

/* Adds the choices. Fails at a stray quote, and at an unquoted comma that could be part of a name:
 * one inside brackets, or between locants, as in 1,4-dioxane. */
bool choice_list_split(NameList *choices, const char *text, Error *error);

#endif
