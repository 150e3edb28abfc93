#include "runtime/load/header_choice.hpp"

#include "runtime/base/blockers.hpp"
#include "runtime/extension/clang_source.hpp"
#include "runtime/load/variables.hpp"

namespace cubinet::detail {
namespace {

/// One kind of headers, and what the cache has for it.
struct Way {
  Plan plan;
  Stock stock;

  Obtained follow(const LoadContext& context) {
    return {plan, obtain(context, plan, std::move(stock))};
  }
};

/// An earlier load has gone torch's way if it has left what the stand-ins have not.
bool was_taken_before(const Way& torchs, const Way& ours) {
  if (!torchs.stock.miss || (torchs.stock.blamed && !ours.stock.blamed)) return true;
  for (std::size_t i = 0; i < ours.plan.files.size(); ++i) {
    if (torchs.stock.products.files[i].host && !ours.stock.products.files[i].host) return true;
  }
  return false;
}

bool is_the_users(const Blocker& blocker) { return blocker.fault == Fault::user; }

struct Failure : Blocked {
  Failure(Blocked causes, const LoadContext& context, const Plan& plan)
      : Blocked(std::move(causes)) {
    const Products products = take_stock(context, plan).products;
    has_objects = std::ranges::all_of(products.files, [](auto& file) { return !!file.host; });
    has_library = products.library.has_value();
  }

  [[nodiscard]] bool is_all_the_users() const {
    return std::ranges::all_of(blockers, is_the_users);
  }
  /// A mistake in a kernel is one whatever the host code has.
  [[nodiscard]] bool may_be_a_gap() const {
    return std::ranges::none_of(blockers, &Blocker::is_certain) &&
           !(has_library && is_all_the_users());
  }
  [[noreturn]] void report() const { report_blockers(blockers, whole_log); }

  bool has_objects;
  bool has_library;
};

/// The stand-ins lack names that torch has, and have some that it has removed. So the user's
/// mistakes are those that both have found, or else those of the one that got further.
[[noreturn]] void report_both(const Failure& ours, Failure torchs) {
  const auto is_in_both = [&](const Blocker& theirs) {
    return std::ranges::any_of(ours.blockers, [&](const Blocker& own) {
      return own.diagnostic.file == theirs.diagnostic.file &&
             own.diagnostic.line == theirs.diagnostic.line;
    });
  };
  const auto is_the_toolchains = [](const Blocker& each) { return each.fault == Fault::toolchain; };
  if (std::ranges::any_of(torchs.blockers, is_the_toolchains))
    (ours.is_all_the_users() ? ours : torchs).report();
  if (ours.has_objects && !torchs.has_objects) ours.report();
  if (std::ranges::any_of(torchs.blockers, is_in_both)) {
    std::erase_if(torchs.blockers, std::not_fn(is_in_both));
  } else {
    const auto& [file, line, column, message] = ours.blockers.at(0).diagnostic;
    std::string& advice = torchs.blockers.back().advice;
    advice += concat(advice.empty() ? "" : "\n",
                     "It was compiled against torch's own headers, since cubinet's stop at ", file,
                     ':', line, ": ", message);
  }
  torchs.report();
}

bool is_for_paddle(const Plan& plan) {
  const auto is_paddles = [](const std::string& header) { return header.starts_with("paddle/"); };
  return std::ranges::any_of(plan.files, [&](const Plan::File& source) {
    return std::ranges::any_of(outside_includes(source.unit->tree), is_paddles);
  });
}

}  // namespace

Obtained obtain_extension(const LoadContext& context, const ExtensionRequest& request,
                          Plan::Deferring deferring, const std::shared_ptr<FileShelf>& shelf) {
  const Headers wanted = request.torch_version.empty() ? Headers::stand_ins : headers_setting();
  const LinkInputs link_inputs = find_link_inputs(request.link_flags, context.package_dirs);
  const auto way_with = [&](const std::shared_ptr<const Installed>& installed) {
    Plan plan = plan_of(request, shelf, installed);
    plan.deferring = deferring;
    plan.link_inputs = link_inputs;
    Stock stock = take_stock(context, plan);
    return Way{std::move(plan), std::move(stock)};
  };
  const auto torchs_way = [&] {
    Installed installed = find_torch(context.package_dirs, request.torch_version);
    installed.is_strict = wanted == Headers::torch_strictly;
    return way_with(std::make_shared<const Installed>(std::move(installed)));
  };
  if (wanted >= Headers::torch) return torchs_way().follow(context);

  Way ours = way_with(nullptr);
  if (!ours.stock.miss) return {std::move(ours.plan), std::move(ours.stock.products)};
  if (wanted == Headers::stand_ins || is_for_paddle(ours.plan)) return ours.follow(context);
  std::optional<Way> torchs;
  try {
    torchs = torchs_way();
  } catch (const ToolchainError&) {
    return ours.follow(context);
  }
  const bool is_remembered = was_taken_before(*torchs, ours);
  Way& sooner = is_remembered ? *torchs : ours;
  Way& later = is_remembered ? ours : *torchs;
  std::optional<Failure> first;
  try {
    LoadContext hasty = context;
    hasty.stops_at_a_gap = !is_remembered;
    return sooner.follow(hasty);
  } catch (const Blocked& causes) {
    if (!first.emplace(causes, context, sooner.plan).may_be_a_gap()) throw;
  }
  if (context.log)
    context.log(request.name + " is compiled again, against the other kind of torch's headers");
  try {
    return later.follow(context);
  } catch (const Blocked& causes) {
    const Failure second(causes, context, later.plan);
    is_remembered ? report_both(second, *first) : report_both(*first, second);
  }
}

}  // namespace cubinet::detail
