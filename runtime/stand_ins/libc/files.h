// The files of stdio.h.
#pragma once

#include <cubinet/libc/functions.h>

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

extern "C" {
FILE* fopen(const char*, const char*);
int fclose(FILE*);
size_t fread(void*, size_t, size_t, FILE*);
char* fgets(char*, int, FILE*);
int fgetc(FILE*);
int fseek(FILE*, long, int);
long ftell(FILE*);
int feof(FILE*);
}

inline int fputc(int letter, FILE* file) {
  return fprintf(file, "%c", letter), (unsigned char)letter;
}
inline void rewind(FILE* file) { fseek(file, 0, SEEK_SET); }

namespace std {
using ::fclose, ::feof, ::fgetc, ::fgets, ::fopen, ::fputc, ::fread, ::fseek, ::ftell, ::rewind;
}
