// The least that a launch can cost: the driver's own call, in a loop.
using Launch = int (*)(void* kernel, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                       unsigned shared_mem, void* stream, void** arguments, void** extra);

extern "C" int launch_many(Launch launch, void* kernel, void** arguments, int count) {
  int status = 0;
  for (int i = 0; i < count; ++i)
    status |= launch(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);
  return status;
}
