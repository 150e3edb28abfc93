#include <doctest/doctest.h>

#include "runtime/deploy/readiness.hpp"
#include "tests/unit/scratch.hpp"

using namespace cubinet::detail;

TEST_CASE("a bundle whose host code is for another system says so") {
  const ScratchFolder scratch;
  const Entry entry{{"lookup", "key", "sm_80", "nvrtc-12.1+other"},
                    "a.cu host cuda",
                    {},
                    {{"inputs", encode_fields({"the host", "plan9 on mips"})}}};
  write_by_rename(scratch.path / "bundle", encode_bundle({entry}));
  LoadContext context;
  context.target = {80};
  CHECK_THROWS_WITH(check_fit(context, Bundle(scratch.path / "bundle")),
                    doctest::Contains("it has host code for plan9 on mips, and not for "));
}
