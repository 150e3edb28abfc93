// The rest of string.h, ctype.h and stdlib.h, and errno.h.
#pragma once

#include <cubinet/libc/functions.h>

#define errno (*cubinet_errno())
#define ENOENT 2
#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34

extern "C" {
int* cubinet_errno();
char* strerror(int);
double strtod(const char*, char**);
float strtof(const char*, char**);
long strtol(const char*, char**, int);
long long strtoll(const char*, char**, int);
unsigned long strtoul(const char*, char**, int);
unsigned long long strtoull(const char*, char**, int);
char* strstr(const char*, const char*);
size_t strspn(const char*, const char*);
size_t strcspn(const char*, const char*);
char* strtok(char*, const char*);
void* memchr(const void*, int, size_t);
}

inline long long atoll(const char* text) { return strtoll(text, nullptr, 10); }
inline size_t strnlen(const char* text, size_t most) {
  const void* end = memchr(text, 0, most);
  return end ? (const char*)end - text : most;
}
inline char* strcat(char* text, const char* more) {
  return strcpy(text + strlen(text), more), text;
}
inline char* strncat(char* text, const char* more, size_t most) {
  const size_t start = strlen(text), count = strnlen(more, most);
  return memmove(text + start, more, count), text[start + count] = '\0', text;
}
inline char* strdup(const char* text) { return strcpy((char*)malloc(strlen(text) + 1), text); }
inline char* strpbrk(const char* text, const char* set) {
  text += strcspn(text, set);
  return *text != '\0' ? const_cast<char*>(text) : nullptr;
}
inline int strncasecmp(const char* left, const char* right, size_t most) {
  for (; most > 0; --most, ++left, ++right) {
    const int difference = tolower((unsigned char)*left) - tolower((unsigned char)*right);
    if (difference != 0 || *left == '\0') return difference;
  }
  return 0;
}
inline int strcasecmp(const char* left, const char* right) {
  return strncasecmp(left, right, ~size_t(0));
}
inline int posix_memalign(void** memory, size_t alignment, size_t size) {
  return (*memory = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

inline int isupper(int letter) { return letter >= 'A' && letter <= 'Z'; }
inline int islower(int letter) { return letter >= 'a' && letter <= 'z'; }
inline int isalpha(int letter) { return isupper(letter) || islower(letter); }
inline int isalnum(int letter) { return isalpha(letter) || isdigit(letter); }
inline int isxdigit(int letter) {
  return isdigit(letter) || (tolower(letter) >= 'a' && tolower(letter) <= 'f');
}
inline int isblank(int letter) { return letter == ' ' || letter == '\t'; }
inline int isspace(int letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
inline int isprint(int letter) { return letter >= ' ' && letter <= '~'; }
inline int isgraph(int letter) { return letter > ' ' && letter <= '~'; }
inline int ispunct(int letter) { return isgraph(letter) && !isalnum(letter); }
inline int iscntrl(int letter) { return (letter >= 0 && letter < ' ') || letter == 127; }

namespace std {
using ::atoll, ::memchr, ::strcat, ::strcspn, ::strerror, ::strncat, ::strpbrk, ::strspn, ::strstr,
    ::strtod, ::strtof, ::strtok, ::strtol, ::strtoll, ::strtoul, ::strtoull;
using ::isalnum, ::isalpha, ::isblank, ::iscntrl, ::isgraph, ::islower, ::isprint, ::ispunct,
    ::isspace, ::isupper, ::isxdigit;
}  // namespace std
