/* Compiles a file into the program, as a NUL-terminated string. */
#pragma once

/* `path` is relative to the project's root. lib/module.mk rebuilds the object when it changes. */
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define EMBED_TEXT(name, path)                                                                     \
    __asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n.incbin \"" path                  \
            "\"\n.byte 0\n.popsection");                                                           \
    extern const char name[]
// NOLINTEND(bugprone-macro-parentheses)
