#include "runtime/compile/kernel_parts.hpp"

#include <atomic>
#include <future>

#include "runtime/base/text.hpp"
#include "runtime/compile/kernel_pass.hpp"
#include "runtime/ir/ptx_outline.hpp"
#include "runtime/load/side_by_side.hpp"

namespace cubinet::detail {
namespace {

constexpr std::size_t least_to_split = 64;  // kernels
constexpr std::size_t kernels_per_part = 18;
constexpr std::size_t most_parts = 16;  // each reads all the headers again
/// Most files are done by then, and are spared a count.
constexpr std::chrono::milliseconds count_after(400);
/// Where no other compile may run, a whole that takes longer gives its turn to the count.
constexpr std::chrono::seconds give_way_after(8);

constexpr std::string_view left_out_mark = "// in another part: ";  // from stand_ins/parts.h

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

/// Each kernel's symbol, with the hash that picks its part if its body was left out.
using Roll = std::map<std::string, std::optional<std::size_t>>;

Roll read_roll(const ptx::Outline& outline) {
  Roll roll;
  for (const auto& function : outline.functions) {
    if (!function.is_kernel || !function.body) continue;
    const auto hash = between(*function.body, left_out_mark, "\n").value_or("");
    roll.emplace(function.name, leading_number<std::size_t>(hash));
  }
  return roll;
}

/// Lists the kernels on a thread of its own, by compiling a part that has none.
class Census {
 public:
  explicit Census(const Compilation& original)
      : compilation_(original, [this] {
          if (is_stopped_) throw Error("the count was stopped");
        }) {
    roll_ = std::async(std::launch::async, [this] {
      const Pass pass = part_pass(compilation_, 1, 1).to_ptx(compilation_.target());
      try {
        const JobResult result = compilation_.attempt(pass, [this] { has_started_ = true; });
        return read_roll(ptx::read_outline(result.ptx));
      } catch (const ptx::Unreadable&) {
        return Roll();
      }
    });
  }
  Census(const Census&) = delete;
  Census& operator=(const Census&) = delete;
  ~Census() { is_stopped_ = true; }

  [[nodiscard]] bool is_waiting() const { return !has_started_ && !is_done(); }
  [[nodiscard]] bool is_done(std::chrono::milliseconds patience = {}) const {
    return roll_.wait_for(patience) == std::future_status::ready;
  }
  // These need it to be done.
  [[nodiscard]] const Roll& roll() const { return roll_.get(); }
  [[nodiscard]] std::size_t parts() const {
    const std::size_t count = std::count_if(
        roll().begin(), roll().end(), [](const auto& each) { return each.second.has_value(); });
    return count < least_to_split ? 1 : std::min(count / kernels_per_part, most_parts);
  }
  [[nodiscard]] const Compilation& compilation() const { return compilation_; }

 private:
  std::atomic<bool> is_stopped_ = false;
  std::atomic<bool> has_started_ = false;
  Compilation compilation_;
  std::shared_future<Roll> roll_;  // last, so that its thread ends first
};

/// PTX does not say which are constant, so only the compiler's own are left out: literals, the
/// initialisers of local arrays, and its tables.
std::set<std::string> used_variables(const ptx::Outline& outline) {
  std::set<std::string_view> variables;
  for (const auto& variable : outline.variables) {
    const auto name = variable.storage.name;
    if (variable.space != ".shared" && !name.starts_with("$str") &&
        !name.starts_with("__unnamed") && !name.starts_with("__const") &&
        !name.starts_with("__cudart"))
      variables.insert(name);
  }
  std::set<std::string> used;
  for (const auto& function : outline.functions) {
    for (ptx::Reader reader(variables.empty() ? "" : function.body.value_or("")); !reader.done();) {
      if (const auto word = reader.next(); word[0] != '%' && variables.contains(word))
        used.emplace(word);
    }
  }
  return used;
}

struct MustStayWhole : std::exception {};

/// Compiles a part that has the kernels of `whole` that belong to it.
JobResult compile_part(Compilation compilation, const DeviceCode& whole, std::size_t index,
                       std::size_t count) try {
  Pass pass = part_pass(compilation, index, count);
  // The assembler leaves out the empty kernels, each of which would cost the driver time at a load.
  for (const auto& [symbol, part] : whole.part_of) {
    if (part == index) pass.options.push_back("--ptxas-options=--entry=" + symbol);
  }
  JobResult result = compilation.attempt(pass);
  // The whole file's errors are the ones to report.
  if (result.status != JobResult::Status::compiled) throw MustStayWhole();
  const ptx::Outline outline = ptx::read_outline(result.ptx);
  const Roll roll = read_roll(outline);
  // Each part would have its own copy of a variable.
  if (!used_variables(outline).empty() || roll.size() != whole.part_of.size())
    throw MustStayWhole();
  for (const auto& [symbol, part] : whole.part_of) {
    if (!roll.contains(symbol) || (part == index && roll.at(symbol))) throw MustStayWhole();
  }
  result.ptx = {};
  return result;
} catch (const ptx::Unreadable&) {
  throw MustStayWhole();
}

DeviceCode compile_parts(const Compilation& compilation, const Census& census) {
  std::vector<JobResult> parts(census.parts());
  DeviceCode code;
  for (const auto& [symbol, hash] : census.roll())
    code.part_of[symbol] = hash.value_or(0) % parts.size();
  std::vector<BuildTask> tasks;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    tasks.emplace_back([&, i](const BuildContext& own) {
      const auto turn = own.workers->wait_for_a_core(own.poll);
      parts[i] = compile_part({census.compilation(), own.poll}, code, i, parts.size());
    });
  }
  run_side_by_side(compilation.context(), tasks);
  for (JobResult& part : parts) code.parts.push_back(part_in_memory(std::move(part.cubin)));
  code.binary.log = std::move(parts[0].log);
  return code;
}

}  // namespace

DeviceCode compile_whole_or_in_parts(Compilation& compilation) {
  struct Overtaken : std::exception {};
  std::optional<std::chrono::steady_clock::time_point> start;  // after the wait for a turn
  std::optional<Census> census;
  std::optional<JobResult> whole;
  try {
    whole = compilation.attempt(kernel_pass(compilation), [&] {
      const auto now = std::chrono::steady_clock::now();
      if (!start) start = now;
      if (!census && now - *start > count_after) census.emplace(compilation);
      if (census && now - *start > give_way_after && census->is_waiting()) throw Overtaken();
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
  code.used_variables = used_variables(ptx::read_outline(whole->ptx));
  code.binary.cubin = std::move(whole->cubin);
  code.binary.log = std::move(whole->log);
  return code;
}

}  // namespace cubinet::detail
