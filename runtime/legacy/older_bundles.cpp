#include "runtime/legacy/older_bundles.hpp"

#include <utility>

#include "runtime/base/text.hpp"
#include "runtime/compile/device_code.hpp"
#include "runtime/compile/host_pass.hpp"
#include "runtime/ir/lowering.hpp"

namespace cubinet::detail::legacy {
namespace {

using Outcome = std::variant<std::monostate, Miss, Products>;

/// Host code was PTX, in an entry of another name.
Artifact glue_of(const Plan& plan, std::size_t file) {
  return {plan.files[file].unit, {"glue", plan.files[file].is_cuda ? "cuda" : "host"}};
}

/// That PTX had a function for each constructor and destructor, whose name gave the priority.
void upgrade_host_code(Entry& entry) {
  using Kind = ir::EntryPoint::Kind;
  ir::Module module = ir::lower(ptx::read_outline(entry.sections.at("glue")));
  for (ir::EntryPoint& point : module.entry_points) {
    for (const auto& [word, kind] : {std::pair("constructor_", Kind::constructor),
                                     std::pair("destructor_", Kind::destructor)}) {
      const auto rest =
          between(module.symbols[point.symbol].name, concat(ir::entry_prefix, word), "_");
      if (const auto priority = leading_number(rest.value_or("")))
        point = {point.symbol, kind, *priority};
    }
  }
  entry.sections.merge(host_sections(module));
}

/// One entry held all the groups of a file, and called them parts.
std::vector<Built> split_parts(Built whole) {
  Sections sections = std::exchange(whole.entry.sections, {});
  std::vector<Built> groups;
  for (const std::string& lines : decode_fields(sections["parts"]).value_or(Fields())) {
    const auto symbols = split(trim(lines), '\n');
    std::string& cubin = sections.at(concat("part ", groups.size()));
    groups.emplace_back(whole).entry.sections =
        group_sections(std::move(cubin), {symbols.begin(), symbols.end()});
  }
  if (groups.empty()) groups.emplace_back(std::move(whole)).entry.sections = std::move(sections);
  return groups;
}

class Search {
 public:
  /// The digests of revision 0 leave out the dialect.
  Search(const LoadContext& context, const Plan& plan, bool without_dialect)
      : context_(context), plan_(plan), without_dialect_(without_dialect) {}

  Outcome run() {
    Outcome outcome;
    for (const std::string& builder :
         bundled_builders(context_, as_stored(plan_.kernel ? plan_.whole(0) : glue_of(plan_, 0)))) {
      builder_ = builder;
      miss_.reset();
      Products products(plan_);
      if (find_all(products)) return products;
      if (miss_ && outcome.index() == 0) outcome = std::move(*miss_);
    }
    return outcome;
  }

 private:
  [[nodiscard]] Artifact as_stored(Artifact artifact) const {
    if (without_dialect_) artifact.dialect.clear();
    return artifact;
  }

  std::optional<Built> find(const Artifact& artifact) {
    auto built = find_artifact(context_, as_stored(artifact), builder_);
    if (!built) miss_ = {artifact, builder_};
    const bool is_of_another_dialect =
        built && without_dialect_ && !artifact.dialect.empty() && revision_of(built->entry) > 0;
    if (is_of_another_dialect) built.reset();
    return built;
  }

  bool find_all(Products& products) {
    // Revision 0 did not link device code, and has a cubin for each file instead.
    bool is_linked = plan_.links_device_code();
    for (std::size_t i = 0; i < plan_.files.size(); ++i) {
      Products::File& file = products.files[i];
      if (!plan_.kernel) {
        file.host = find(glue_of(plan_, i));
        if (!file.host) return false;
        is_linked &= revision_of(file.host->entry) > 0;
        upgrade_host_code(file.host->entry);
      }
      if (!plan_.files[i].is_cuda) continue;
      auto device = find(plan_.kernel || is_linked ? plan_.whole(i)
                                                   : Artifact{plan_.files[i].unit, {"cubin"}});
      if (!device) return false;
      file.device = split_parts(std::move(*device));
    }
    if (is_linked) products.linked = find(link_artifact(plan_, products));
    return !is_linked || products.linked;
  }

  const LoadContext& context_;
  const Plan& plan_;
  bool without_dialect_;
  std::string builder_;
  std::optional<Miss> miss_;
};

}  // namespace

Outcome find_in_older_bundles(const LoadContext& context, const Plan& plan) {
  Outcome outcome = Search(context, plan, false).run();
  const auto has_dialect = [](const Plan::File& file) {
    return !file.unit->flags.dialect().empty();
  };
  if (std::holds_alternative<Products>(outcome) || std::ranges::none_of(plan.files, has_dialect))
    return outcome;
  Outcome oldest = Search(context, plan, true).run();
  return oldest.index() > outcome.index() ? std::move(oldest) : std::move(outcome);
}

}  // namespace cubinet::detail::legacy
