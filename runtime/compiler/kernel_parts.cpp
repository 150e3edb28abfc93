#include "runtime/compiler/kernel_parts.hpp"

#include <atomic>
#include <future>

#include "runtime/compiler/kernel_pass.hpp"
#include "runtime/compiler/side_by_side.hpp"
#include "runtime/ptx/outline.hpp"
#include "runtime/source/text.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t least_to_split = 64;  // kernels
constexpr std::size_t kernels_per_part = 18;
constexpr std::size_t most_parts = 16;  // each reads all the headers again
/// Most files are done by then, and are spared a count.
constexpr std::chrono::milliseconds count_after(400);

constexpr std::string_view left_out_mark = "// in another part";  // from headers/parts.h

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

Pass part_pass(const Compilation& compilation, std::size_t part, std::size_t parts) {
  Pass pass = kernel_pass(compilation);
  pass.rewrites.skip_kernel_bodies = true;
  pass.options.insert(pass.options.end(),
                      {concat("-D__CUBINET_PART=", part), concat("-D__CUBINET_PARTS=", parts)});
  return pass;
}

/// Counts the kernels on a thread of its own, by compiling a part that has none.
class Census {
 public:
  explicit Census(const Compilation& original)
      : compilation_(original, [this] {
          if (is_stopped_) throw Error("the count was stopped");
        }) {
    count_ = std::async(std::launch::async, [this] {
      const Pass pass = part_pass(compilation_, 1, 1).to_ptx(compilation_.target());
      return occurrences(compilation_.attempt(pass).ptx, left_out_mark);
    });
  }
  Census(const Census&) = delete;
  Census& operator=(const Census&) = delete;
  ~Census() { is_stopped_ = true; }

  [[nodiscard]] bool is_done(std::chrono::milliseconds patience = {}) const {
    return count_.wait_for(patience) == std::future_status::ready;
  }
  // These two need it to be done.
  [[nodiscard]] std::size_t parts() const {
    return count_.get() < least_to_split ? 1
                                         : std::min(count_.get() / kernels_per_part, most_parts);
  }
  [[nodiscard]] const Compilation& compilation() const { return compilation_; }

 private:
  std::atomic<bool> is_stopped_ = false;
  Compilation compilation_;
  std::shared_future<std::size_t> count_;  // last, so that its thread ends first
};

/// Each part would have its own copy of a variable. PTX does not say which are constant, so only
/// the compiler's own are taken to be: literals, the initialisers of local arrays, and its tables.
bool uses_a_variable(const ptx::Outline& outline) {
  std::set<std::string_view> variables;
  for (const auto& variable : outline.variables) {
    const auto name = variable.storage.name;
    if (variable.space != ".shared" && !name.starts_with("$str") &&
        !name.starts_with("__unnamed") && !name.starts_with("__const") &&
        !name.starts_with("__cudart"))
      variables.insert(name);
  }
  for (const auto& function : outline.functions) {
    for (ptx::Reader reader(function.body.value_or("")); !reader.done();) {
      if (const auto word = reader.next(); word[0] != '%' && variables.contains(word)) return true;
    }
  }
  return false;
}

struct MustStayWhole : std::exception {};

struct Part {
  std::string cubin;
  std::string log;
  std::map<std::string, bool> has_body{};
};

Part compile_part(Compilation compilation, std::size_t index, std::size_t count) try {
  JobResult result = compilation.attempt(part_pass(compilation, index, count));
  // The whole file's errors are the ones to report.
  if (result.status != JobResult::Status::compiled) throw MustStayWhole();
  const ptx::Outline outline = ptx::read_outline(result.ptx);
  if (uses_a_variable(outline)) throw MustStayWhole();
  Part part{std::move(result.cubin), std::move(result.log)};
  for (const auto& function : outline.functions) {
    if (function.is_kernel && function.body)
      part.has_body.emplace(function.name, !contains(*function.body, left_out_mark));
  }
  return part;
} catch (const ptx::Unreadable&) {
  throw MustStayWhole();
}

DeviceCode compile_parts(const Compilation& compilation, const Census& census) {
  std::vector<Part> parts(census.parts());
  std::vector<BuildTask> tasks;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    tasks.emplace_back([&, i](const BuildContext& own) {
      const auto turn = own.workers->wait_for_a_core(own.poll);
      parts[i] = compile_part({census.compilation(), own.poll}, i, parts.size());
    });
  }
  run_side_by_side(compilation.context(), tasks);

  DeviceCode code;
  for (Part& part : parts) {
    for (const auto& [symbol, has_body] : part.has_body) {
      if (has_body) code.part_of.emplace(symbol, code.parts.size());
    }
    code.parts.push_back(part_in_memory(std::move(part.cubin)));
  }
  for (const auto& [symbol, has_body] : parts[0].has_body) {
    if (!code.part_of.contains(symbol)) throw MustStayWhole();
  }
  code.binary.log = std::move(parts[0].log);
  return code;
}

}  // namespace

DeviceCode compile_whole_or_in_parts(Compilation& compilation) {
  struct Overtaken : std::exception {};
  const auto start = std::chrono::steady_clock::now();
  std::optional<Census> census;
  std::optional<JobResult> whole;
  try {
    whole = compilation.attempt(kernel_pass(compilation), [&] {
      if (!census && std::chrono::steady_clock::now() - start > count_after)
        census.emplace(compilation);
      if (census && census->is_done() && census->parts() > 1) throw Overtaken();
    });
  } catch (const Overtaken&) {  // NOLINT(bugprone-empty-catch): `whole` stays empty
  }

  // A part may be optimised a little differently, so even a finished whole gives way.
  if (!whole || occurrences(whole->ptx, ".entry ") >= least_to_split) {
    if (!census) census.emplace(compilation);
    while (!census->is_done(std::chrono::milliseconds(50))) compilation.context().poll();
    try {
      if (census->parts() == 1) throw MustStayWhole();
      DeviceCode code = compile_parts(compilation, *census);
      compilation.take_includes_of(census->compilation());
      return code;
    } catch (const MustStayWhole&) {
      if (!whole) whole = compilation.attempt(kernel_pass(compilation));
    }
  }
  if (whole->status != JobResult::Status::compiled) compilation.fail(*whole);
  DeviceCode code;
  code.binary.cubin = std::move(whole->cubin);
  code.binary.log = std::move(whole->log);
  return code;
}

}  // namespace cubinet::detail
