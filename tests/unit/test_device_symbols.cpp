#include <doctest/doctest.h>

#include <random>

#include "runtime/base/text.hpp"
#include "runtime/binary/device_symbols.hpp"
#include "runtime/ptx/outline.hpp"

using namespace cubinet::detail;

namespace {

constexpr std::size_t linked_files = 3;
constexpr std::size_t linked_names = 8;

/// Every file has a kernel `k` and private functions `own0`..., and `shared0`... are dealt out
/// among the files. A function's body has its identity as a number, and what it calls.
struct RandomProgram {
  explicit RandomProgram(std::mt19937& random) : files(linked_files) {
    const auto define = [&](std::size_t file, std::string_view head, std::size_t identity) {
      files[file].ptx += concat(head, "()\n{\n", identity, ";\n");
      for (std::size_t count = random() % 3; count-- > 0;) {
        const std::size_t name = random() % linked_names;
        const bool is_shared = random() % 2 == 0;
        files[file].ptx += concat("call ", is_shared ? "shared" : "own", name, ";\n");
        calls[identity].push_back(is_shared ? name : 100 * (file + 1) + name);
      }
      files[file].ptx += "}\n";
    };
    for (std::size_t file = 0; file < linked_files; ++file) {
      define(file, ".entry k", 1000 + file);
      for (std::size_t name = 0; name < linked_names; ++name) {
        define(file, concat(".func own", name), 100 * (file + 1) + name);
        if (name % linked_files == file) {
          define(file, concat(".visible .func shared", name), name);
        } else {
          files[file].ptx += concat(".extern .func shared", name, "();\n");
        }
      }
    }
  }

  void reach(std::size_t identity, std::map<std::size_t, std::vector<std::size_t>>& reached) {
    if (!reached.emplace(identity, calls[identity]).second) return;
    for (const std::size_t callee : calls[identity]) reach(callee, reached);
  }

  std::vector<RelocatableFile> files;
  std::map<std::size_t, std::vector<std::size_t>> calls;
};

}  // namespace

TEST_CASE("linked files keep exactly what kernels reach, and every call keeps its meaning") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    RandomProgram program(random);
    std::map<std::size_t, std::vector<std::size_t>> expected;
    for (std::size_t file = 0; file < linked_files; ++file) program.reach(1000 + file, expected);

    const Renamings renamings = resolve_device_symbols(program.files);
    std::map<std::string_view, std::string_view> bodies;
    for (const auto& file : program.files) {
      for (const auto& function : ptx::read_outline(file.ptx).functions) {
        if (function.body) REQUIRE(bodies.emplace(function.name, *function.body).second);
      }
    }
    const auto identity = [&](std::string_view name) {
      return ptx::Reader(bodies.at(name)).number();
    };
    std::map<std::size_t, std::vector<std::size_t>> found;
    for (const auto& [name, body] : bodies) {
      auto& callees = found[identity(name)];
      for (ptx::Reader reader(body); !reader.done();) {
        if (reader.next() == "call") callees.push_back(identity(reader.next()));
      }
    }
    CHECK(found == expected);
    CHECK(identity("k") == 1000);
    CHECK(identity(renamings.at(renaming_key(2, "k"))) == 1002);
  }
}
