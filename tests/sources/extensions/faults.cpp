// A comment at the end of a line is the mark by which a test finds it.
#include <torch/extension.h>

#include <cstdio>
#include <mutex>

namespace faulty {
int read(const int* numbers) {
  return numbers[2];  // read
}
int divide(int64_t by) {
  return 42 / by;  // divide
}
void stop() {
  __builtin_trap();  // stop
}
int call(int (*function)()) {
  return function();  // call
}
}  // namespace faulty

__attribute__((noinline)) int middle(const std::string& what, int64_t number) {
  if (what == "read") return faulty::read((int*)number);       // to read
  if (what == "divide") return faulty::divide(number);         // to divide
  if (what == "call") return faulty::call((int (*)())number);  // to call
  faulty::stop();                                              // to stop
  return 0;
}

int outer(const std::string& what, int64_t number) {
  return middle(what, number) + 1;  // to middle
}

__attribute__((noinline)) int64_t descend(int64_t depth) {
  volatile int two = 2;
  return depth == 0 ? 0 : descend(depth - 1) / two + 1;  // descend
}

int64_t rest(int64_t number, int64_t by) {
  if (number < 0) return 0;
  return number % by + 1;  // rest
}

std::mutex only_one;

std::string spin(bool for_ever) {
  const std::lock_guard<std::mutex> lock(only_one);
  printf("spinning\n");
  fflush(stdout);
  for (volatile bool goes_on = for_ever; goes_on;) {
  }
  return "stopped";
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("outer", outer);
  m.def("descend", descend);
  m.def("rest", rest);
  m.def("spin", spin);
}
