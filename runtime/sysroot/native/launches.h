// What Clang's code for `<<<>>>` calls. Each kind of support object has it.
#pragma once

#include <iterator>

namespace {

struct Extents {
  unsigned x, y, z;
};

/// What stands between `<<<` and `>>>`. A launch's arguments may make other launches.
struct Configuration {
  Extents grid, block;
  size_t shared_mem;
  void* stream;
};

/// A ring, since an argument that throws leaves its entry behind.
struct Configurations {
  Configuration entries[64];
  unsigned count;
};

thread_local Configurations pending;

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(Extents grid, Extents block, size_t shared_mem, void* stream) {
  pending.entries[pending.count++ % std::size(pending.entries)] = {grid, block, shared_mem, stream};
  return 0;
}

int __cudaPopCallConfiguration(Extents* grid, Extents* block, size_t* shared_mem, void** stream) {
  const Configuration& last = pending.entries[--pending.count % std::size(pending.entries)];
  *grid = last.grid;
  *block = last.block;
  *shared_mem = last.shared_mem;
  *stream = last.stream;
  return 0;
}
}
