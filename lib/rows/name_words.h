/* A name taken apart into words, each with the part that it plays if the name is one of C++. */
#pragma once

#include "base/array.h"

enum word_role {
    ROLE_OWN,      /* of the function's own name, or of any name that is not C++ */
    ROLE_ARGUMENT, /* of a template argument */
    ROLE_FILLER,   /* of either, but it says nothing: "kernel", "impl" */
    ROLE_DETAIL,   /* a number, a built-in type or a repeat */
    ROLE_SYNTAX,   /* a namespace, a parameter or a keyword */
    WORD_ROLE_COUNT,
};

/* "Mul" and "Functor" in "MulFunctor<float>". What lies between words is ASCII punctuation. */
struct name_word {
    size_t start, end;               /* in bytes */
    size_t start_column, end_column; /* on a terminal */
    enum word_role role;
    bool continues; /* the identifier of the word before */
};

typedef ARRAY(struct name_word) name_words;

/* Replaces `words` with those of clean text. False when memory runs out. */
bool name_split(name_words *words, const char *name);
