#include "runtime/load/plan.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/host.hpp"
#include "runtime/base/symbol_names.hpp"
#include "runtime/base/text.hpp"
#include "runtime/extension/clang_command.hpp"
#include "runtime/kernels/kernel_groups.hpp"
#include "runtime/kernels/kernel_names.hpp"
#include "runtime/load/building.hpp"
#include "runtime/load/miss.hpp"

#include <utility>

namespace cubinet::detail {
namespace {

std::optional<Miss> find_device_code(const LoadContext& context, const Plan& plan, std::size_t file,
                                     const std::string& builder, Products::File& found) {
  // A file that has groups is compiled whole after all if one of them cannot stand alone.
  if (auto whole = find_artifact(context, plan.whole(file), builder)) {
    found.device.push_back(std::move(*whole));
    return std::nullopt;
  }
  const KernelRoll roll =
      found.host && !plan.links_device_code() ? roll_in(found.host->entry.sections) : KernelRoll();
  if (roll.groups == 0) return Miss{plan.whole(file), builder};
  for (std::size_t index = 0; index < roll.groups; ++index) {
    Artifact wanted = plan.group(file, index, roll.groups);
    auto group = find_artifact(context, wanted, builder);
    if (!group) {
      found.device.clear();
      return Miss{roll.is_large() ? std::move(wanted) : plan.whole(file), builder};
    }
    found.device.push_back(std::move(*group));
  }
  return std::nullopt;
}

/// The first bundles left the dialect out of their digests, and have no section `revision`.
std::optional<Products> find_without_dialect(const LoadContext& context, const Plan& plan) {
  Artifact artifact = plan.whole(0);
  if (!plan.kernel || std::exchange(artifact.dialect, {}).empty()) return std::nullopt;
  for (const std::string& builder : bundled_builders(context, artifact)) {
    auto built = find_artifact(context, artifact, builder);
    if (!built || built->entry.sections.contains("revision")) continue;
    Products products(plan);
    products.files[0].device.push_back(std::move(*built));
    return products;
  }
  return std::nullopt;
}

/// `blamed` becomes what a bundle lacks that has the first of the plan's artifacts.
std::optional<Products> find_in_bundles(const LoadContext& context, const Plan& plan,
                                        std::optional<Miss>& blamed) {
  for (const std::string& builder :
       bundled_builders(context, plan.kernel ? plan.whole(0) : plan.host(0))) {
    if (!plan.kernel && !is_this_cubinet(builder)) continue;
    Products bundled(plan);
    auto miss = find_products(context, plan, builder, bundled);
    if (!miss) return bundled;
    if (!blamed) blamed = std::move(miss);
  }
  return find_without_dialect(context, plan);
}

std::optional<Products> find_for_a_forerunner(LoadContext context, const Plan& plan) {
  for (const Target earlier : context.target.forerunners()) {
    context.target = earlier;
    std::optional<Miss> ignored;
    if (auto products = find_in_bundles(context, plan, ignored)) return products;
  }
  return std::nullopt;
}

/// The host's flags choose which kernels there are, too.
Artifact of_an_extension(const Plan::File& file, Fields kind) {
  Artifact artifact{file.unit, std::move(kind)};
  const Fields more = host_dialect(file.unit->flags);
  artifact.dialect.insert(artifact.dialect.end(), more.begin(), more.end());
  artifact.dialect.emplace_back(host_processor);
  return artifact;
}

}  // namespace

bool Plan::links_device_code() const {
  if (kernel) return files.size() > 1;
  return std::ranges::any_of(
      files, [](const File& file) { return file.is_cuda && file.unit->flags.relocatable; });
}

std::optional<std::string> Plan::kernel_in(std::size_t file) const {
  return file == 0 || kernel == "" ? kernel : std::nullopt;
}

bool Plan::defers(std::size_t kernels) const {
  return deferring == Deferring::always ||
         (deferring == Deferring::if_large && kernels >= kernels_of_a_large_one &&
          !links_device_code());
}

Artifact Plan::host(std::size_t file) const {
  return of_an_extension(files[file], {"host", files[file].is_cuda ? "cuda" : "c++"});
}

Artifact Plan::whole(std::size_t file) const {
  if (kernel && links_device_code())
    return {files[file].unit, {"relocatable kernels", kernel_in(file).value_or("(none)")}};
  if (kernel) return {files[file].unit, {"kernels", *kernel}};
  return of_an_extension(files[file], {links_device_code() ? "relocatable" : "cubin"});
}

Artifact Plan::group(std::size_t file, std::size_t index, std::size_t count) const {
  return of_an_extension(files[file], {"group", concat(index + 1, " of ", count)});
}

Artifact Plan::alone(std::size_t file, const std::string& symbol) const {
  Artifact artifact = of_an_extension(files[file], {"kernel", symbol});
  artifact.shown_kind = "kernel " + read_symbol(symbol).value_or(SymbolName{symbol, {}}).name;
  return artifact;
}

std::vector<Plan::File> read_files(const KernelRequest& request,
                                   const std::shared_ptr<FileShelf>& shelf) {
  Flags flags = read_options(request.options);
  flags.relocatable |= !request.linked.empty();
  std::vector<Plan::File> files;
  for (std::size_t i = 0; i <= request.linked.size(); ++i) {
    const Source& source = i == 0 ? request.source : request.linked[i - 1];
    if (suffix_of(source) == ".cubin" || (suffix_of(source) == ".ptx" && !request.linked.empty())) {
      throw ArgumentError(
          concat(to_text(source.path), " is compiled already.\nLoad it by itself."));
    }
    files.push_back({std::make_shared<const Unit>(source, flags, shelf), true});
  }
  const auto has_the_kernel = [&](const Plan::File& file) {
    return find_definition(file.unit->tree, without_arguments(trim(request.name))).has_value();
  };
  if (files.size() > 1) {
    const auto own = std::ranges::find_if(files, has_the_kernel);
    if (own != files.end()) std::rotate(files.begin(), own, own + 1);
  }
  return files;
}

Plan plan_of(const KernelRequest& request, std::vector<Plan::File> files) {
  std::string expression =
      kernel_expression(*files[0].unit, request.name, request.options.template_args);
  return {std::move(files), std::move(expression)};
}

Plan plan_of(const ExtensionRequest& request, const std::shared_ptr<FileShelf>& shelf,
             const std::shared_ptr<const Installed>& installed) {
  Plan plan;
  plan.is_whole_extension = true;
  for (const ExtensionSource& file : request.sources)
    plan.files.push_back(
        {std::make_shared<const Unit>(read_unit(request, file, shelf, installed)), file.is_cuda});
  return plan;
}

std::vector<const Built*> Products::all() const {
  std::vector<const Built*> found;
  for (const File& file : files) {
    if (file.host) found.push_back(&*file.host);
    for (const Built& each : file.device) found.push_back(&each);
  }
  if (linked) found.push_back(&*linked);
  if (library) found.push_back(&*library);
  return found;
}

bool Products::from_cache() const { return std::ranges::all_of(all(), &Built::from_cache); }

std::size_t Products::count_kernels() const {
  std::size_t kernels = 0;
  for (const File& file : files) {
    if (file.host) kernels += roll_in(file.host->entry.sections).hashes.size();
  }
  return kernels;
}

Artifact link_artifact(const Plan& plan, const Products& products) {
  Fields inputs;
  for (const Products::File& file : products.files) {
    const EntryId id = file.device.empty() ? EntryId() : file.device[0].entry.id;
    inputs.insert(inputs.end(), {id.key, id.builder});
  }
  // It is filed under the first CUDA file, whose flags are those of all.
  return {std::ranges::find_if(plan.files, &Plan::File::is_cuda)->unit,
          {"link", digest_of(inputs)}};
}

Artifact library_artifact(const Plan& plan, const Products& products) {
  Fields inputs;
  for (const Products::File& file : products.files)
    inputs.push_back(file.host.value().entry.id.key);
  inputs.insert(inputs.end(), plan.link_inputs.key.begin(), plan.link_inputs.key.end());
  Artifact artifact = of_an_extension(plan.files[0], {"library", digest_of(inputs)});
  artifact.shown_kind = "library";
  return artifact;
}

std::optional<Miss> find_products(const LoadContext& context, const Plan& plan,
                                  const std::string& builder, Products& products) {
  std::optional<Miss> first;
  for (std::size_t i = 0; i < plan.files.size() && !plan.kernel; ++i) {
    auto& host = products.files[i].host;
    if (!host) host = find_artifact(context, plan.host(i), builder);
    if (!host && !first) first = {plan.host(i), builder};
  }
  if (!first && plan.is_whole_extension && !products.library) {
    const Artifact library = library_artifact(plan, products);
    products.library = find_artifact(context, library, builder);
    if (!products.library) first = {library, builder};
  }
  const bool defers = plan.defers(products.count_kernels());
  for (std::size_t i = 0; i < plan.files.size(); ++i) {
    Products::File& file = products.files[i];
    if (!plan.files[i].is_cuda) continue;
    file.is_deferred = defers && file.host.has_value();
    if (file.is_deferred) file.device.clear();
    if (file.is_deferred || !file.device.empty()) continue;
    if (auto miss = find_device_code(context, plan, i, builder, file); !first)
      first = std::move(miss);
  }
  if (first || !plan.links_device_code() || products.linked) return first;
  const Artifact link = link_artifact(plan, products);
  products.linked = find_artifact(context, link, builder);
  if (!products.linked) first = {link, builder};
  return first;
}

Stock take_stock(const LoadContext& context, const Plan& plan) {
  Stock stock{Products(plan)};
  if (plan.files.empty()) return stock;
  if (auto bundled = find_in_bundles(context, plan, stock.blamed)) return {std::move(*bundled)};
  stock.miss = find_products(context, plan, context.own_builder(), stock.products);
  if (stock.miss && context.cache.bundles) {
    if (auto other = find_for_a_forerunner(context, plan)) return {std::move(*other)};
  }
  return stock;
}

Products obtain(const LoadContext& context, const Plan& plan, Stock stock) {
  Products& products = stock.products;
  std::optional<Miss>& miss = stock.miss;
  if (const auto outdated =
          miss && !plan.kernel ? outdated_bundle(context, plan.host(0)) : std::nullopt;
      outdated && context.toolchain && !context.is_compiling_forbidden) {
    context.warn(concat(*outdated,
                        ", so its extensions are compiled again. Pre-warm it again with "
                        "cubinet prewarm."));
  }
  if (miss && context.toolchain) {
    with_progress(context, [&](const LoadContext& shown) { build_misses(shown, plan, products); });
    miss = find_products(context, plan, context.own_builder(), products);
  }
  if (miss) refuse_miss(context, stock.blamed ? *stock.blamed : *miss);
  return std::move(products);
}

}  // namespace cubinet::detail
