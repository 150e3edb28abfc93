#include <doctest/doctest.h>

#include "runtime/load/batching.hpp"

using cubinet::detail::Batching;

TEST_CASE("small kernels are compiled together after two of them, and only once") {
  Batching batching(64, 0);
  batching.note_single(1, 4000);
  CHECK_FALSE(batching.decide_on_all());
  batching.note_single(1, 4000);
  CHECK(batching.decide_on_all());
  CHECK_FALSE(batching.decide_on_all());
}

TEST_CASE("a few large kernels of many stay single") {
  Batching batching(64, 0);
  for (int launched = 0; launched < 10; ++launched) {
    batching.note_single(20, 70000);
    CHECK_FALSE(batching.decide_on_all());
  }
}
