#include <torch/extension.h>

#include <cstdio>
#include <string>

static const char* seen[3];
static int count;

static std::string note(const char* step) { return seen[count++] = step; }

static std::string global = note("global");
__attribute__((constructor(300))) static void late() { note("late"); }
__attribute__((constructor(200))) static void early() { note("early"); }
__attribute__((destructor)) static void end() { printf("end\n"); }

static double half(double x) { return x / 2; }
double (*volatile table[])(double) = {half};

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("steps", [](int number) {
    return c10::str(seen[0], ' ', seen[1], ' ', seen[2], ' ', int(char(number)), ' ', table[0](5));
  });
}
