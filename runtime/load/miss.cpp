#include "runtime/load/miss.hpp"

#include "runtime/base/platform/host.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

using Inputs = std::map<std::string, std::string>;

constexpr const char* the_host = "the host";

std::string describe_host() { return concat(host_system, " on ", host_processor); }

Inputs read_inputs(std::string_view section) {
  const Fields fields = decode_fields(section).value_or(Fields{});
  Inputs inputs;
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) inputs[fields[i]] = fields[i + 1];
  return inputs;
}

Fields differences(Inputs now, Inputs then) {
  for (const auto& [name, value] : then) now.emplace(name, "absent");
  Fields found;
  for (const auto& [name, value] : now) {
    const std::string& old = then.emplace(name, "absent").first->second;
    if (value == old) continue;
    if (!name.starts_with("the file ")) {
      found.push_back(concat(name, " is ", value, ", but was ", old));
    } else {
      found.push_back(name + (old == "absent"     ? " is new"
                              : value == "absent" ? " is gone"
                                                  : " has changed"));
    }
  }
  return found;
}

Inputs inputs_of(const SourceTree& tree, const Artifact& artifact, Target target) {
  const Flags& flags = artifact.unit->flags;
  Inputs inputs{{"the request", std::string(trim(artifact.shown_kind))}};
  if (const std::string listed = artifact.unit->virtual_target(target); !listed.empty())
    inputs["the virtual target"] = "compute_" + listed;
  if (artifact.kind.at(0) == "host") inputs[the_host] = describe_host();
  if (flags.installed) inputs["the real headers"] = flags.installed->identity;
  for (const auto& file : tree.files()) inputs["the file " + file.name] = file.contents->digest;
  for (const auto& option : flags.nvrtc_options()) {
    std::string& value = inputs["the flag " + option.substr(0, option.find('='))];
    value += concat(value.empty() ? "" : " ", between(option, "=", "\n").value_or("given"));
  }
  for (const auto& [name, value] : flags.macros()) inputs["the macro " + name] = value;
  return inputs;
}

}  // namespace

std::string describe_inputs(const SourceTree& tree, const Artifact& artifact, Target target) {
  Fields fields;
  for (const auto& [name, value] : inputs_of(tree, artifact, target))
    fields.insert(fields.end(), {name, value});
  return encode_fields(fields);
}

std::string explain_miss(const LoadContext& context, const Miss& miss) {
  const Artifact& artifact = miss.artifact;
  const SourceTree& tree = artifact.unit->tree;
  std::optional<Fields> nearest;
  const auto compare = [&](Entry& entry, bool is_bundled) {
    Inputs now = inputs_of(tree.completed(entry.includes), artifact, context.target);
    Inputs then = read_inputs(entry.sections["inputs"]);
    now["the target"] = context.target.name();
    then["the target"] = entry.id.target;
    const bool can_load = context.driver_can_load(entry.id.builder);
    // A bundle from any builder will do, as long as it has all of a load.
    if (!is_bundled || (can_load && now == then)) {
      now["the compiler"] = miss.builder;
      then["the compiler"] = entry.id.builder;
    }
    Fields found = differences(std::move(now), std::move(then));
    if (!can_load) {
      found.push_back(
          concat("it was made by ", entry.id.builder, ", which is too new for this driver"));
    }
    if (!nearest || found.size() < nearest->size()) nearest = std::move(found);
  };

  const std::string& source = tree.files()[0].name;
  const Cache& cache = context.cache;
  const auto compare_those_labelled = [&](const std::string& prefix) {
    for (Entry& entry : cache.bundles ? cache.bundles->labelled(prefix) : std::vector<Entry>())
      compare(entry, true);
  };
  const std::string prefix = concat(source, ' ', artifact.kind.at(0));
  compare_those_labelled(prefix);
  if (cache.store && cache.store->store && context.toolchain) {
    for (Entry& entry : cache.store->store->labelled(prefix)) compare(entry, false);
  }
  // The bundle may have been made for another kind of load.
  if (!nearest) compare_those_labelled(source + ' ');

  if (!nearest) return "no cache has anything from a source named " + source;
  if (nearest->empty())
    return "it was made on another kind of host, its macros come in another order, or an include "
           "leads elsewhere";
  constexpr std::size_t most = 5;
  if (nearest->size() > most)
    nearest->assign({join(std::span(*nearest).first(most), "; "), "and more"});
  return join(*nearest, "; ");
}

std::optional<std::string> foreign_host_code(const Bundle& bundle, std::string_view source) {
  const Bundle::Item* foreign = nullptr;
  for (const Bundle::Item& item : bundle.items()) {
    const std::string label = '/' + item.outline.label;
    const auto is = [&](const char* kind) {
      return contains(label, concat(source.empty() ? "" : "/", source, ' ', kind));
    };
    if (!is("host c") && !is("glue ")) continue;
    if (is_this_cubinet(item.outline.id.builder)) return std::nullopt;
    foreign = &item;
  }
  if (foreign == nullptr) return std::nullopt;
  Inputs inputs;
  try {
    inputs = read_inputs(bundle.read(*foreign).sections["inputs"]);
  } catch (const BundleError&) {  // NOLINT(bugprone-empty-catch): it is of no use either way
  }
  if (!inputs.contains(the_host) || inputs[the_host] == describe_host())
    return "the host code of another cubinet";
  return concat("host code for ", inputs[the_host], ", and not for ", describe_host());
}

std::optional<std::string> outdated_bundle(const LoadContext& context, const Artifact& host) {
  if (!context.cache.bundles || host.kind.at(0) != "host") return std::nullopt;
  const std::string& source = host.unit->tree.files()[0].name;
  std::optional<std::string> found;
  for (const auto& [path, bundle] : context.cache.bundles->bundles()) {
    const auto is_usable = [&](const Bundle::Item& item) {
      return item.outline.label.starts_with(source + " host ") &&
             is_this_cubinet(item.outline.id.builder);
    };
    if (std::ranges::any_of(bundle->items(), is_usable)) return std::nullopt;
    if (const auto what = foreign_host_code(*bundle, source))
      found = concat("the bundle ", to_text(path), " has ", *what);
  }
  return found;
}

void refuse_miss(const LoadContext& context, const Miss& miss) {
  if (!context.is_compiling_forbidden && !context.cache.bundles)
    throw ToolchainError(context.why_no_toolchain);
  if (const auto outdated = outdated_bundle(context, miss.artifact)) {
    const std::string cause =
        concat(miss.artifact.label(), " is not cached: ", *outdated,
               ", which this one does not run.\nPre-warm it again with cubinet prewarm");
    if (!context.is_compiling_forbidden)
      throw ToolchainError(concat(cause, ", or compile here: ", context.why_no_toolchain));
    throw CompileError(cause + ", since CUBINET_COMPILE=never forbids compiling.");
  }
  const std::string cause = concat(miss.artifact.label(), " for ", context.target.name(),
                                   " is not cached: ", explain_miss(context, miss), ".\n");
  if (!context.is_compiling_forbidden) throw ToolchainError(cause + context.why_no_toolchain);
  throw CompileError(cause +
                     "CUBINET_COMPILE=never forbids compiling it. Record this load with "
                     "CUBINET_RECORD, and run cubinet prewarm again.");
}

}  // namespace cubinet::detail
