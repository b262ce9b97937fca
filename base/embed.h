/* Puts a file of the source tree into the program as a string, so that nothing needs installing
 * beside it. The Makefile sees each use, and rebuilds when the file changes. */
#ifndef MARATHON_BASE_EMBED_H
#define MARATHON_BASE_EMBED_H

#define EMBED_TEXT(symbol, path)                                                               \
    __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

#endif
