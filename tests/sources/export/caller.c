// caller LIBTORCH LIBRARY OPERATOR N: calls an operator of one integer, with no Python.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* torch = dlopen(argv[1], RTLD_NOW);
  if (!driver || !torch || !dlopen(argv[2], RTLD_NOW)) return puts(dlerror());
  int (*call)(const char*, const char*, uint64_t*) = dlsym(torch, "aoti_torch_call_dispatcher");
  const char* (*take_records)(void) = dlsym(driver, "test_take_records");
  uint64_t stack[] = {atoi(argv[4])};
  if (call(argv[3], "", stack) != 0) return 1;
  printf("%d\n%s", (int)stack[0], take_records());
  return 0;
}
