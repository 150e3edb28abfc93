#include "runtime/load/miss.hpp"

#include "runtime/base/text.hpp"

namespace cubinet::detail {
namespace {

using Inputs = std::map<std::string, std::string>;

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

Inputs inputs_of(const SourceTree& tree, const Flags& flags, const Fields& request) {
  Inputs inputs{{"the request", std::string(trim(join(request, " ")))}};
  for (const auto& file : tree.files()) inputs["the file " + file.name] = file.digest;
  for (const auto& option : flags.nvrtc_options()) {
    std::string& value = inputs["the flag " + option.substr(0, option.find('='))];
    value += concat(value.empty() ? "" : " ", between(option, "=", "\n").value_or("given"));
  }
  for (const auto line : split(flags.search.definitions, '\n')) {
    const std::string name(between(line, " ", " ").value_or(""));
    if (line.starts_with("#undef")) inputs.erase("the macro " + name);
    if (line.starts_with("#define"))
      inputs["the macro " + name] = between(line, ' ' + name + ' ', "\n").value_or("");
  }
  return inputs;
}

}  // namespace

std::string describe_inputs(const SourceTree& tree, const Flags& flags, const Fields& request) {
  Fields fields;
  for (const auto& [name, value] : inputs_of(tree, flags, request))
    fields.insert(fields.end(), {name, value});
  return encode_fields(fields);
}

std::string explain_miss(const BuildContext& context, const Unit& unit, const Fields& request,
                         const EntryId& id) {
  std::optional<Fields> nearest;
  const auto compare = [&](Entry entry, bool builder_matters) {
    Inputs now = inputs_of(unit.tree.completed(entry.includes), unit.flags, request);
    Inputs then = read_inputs(entry.sections["inputs"]);
    now["the target"] = id.target;
    then["the target"] = entry.id.target;
    if (builder_matters) {
      now["the compiler"] = id.builder;
      then["the compiler"] = entry.id.builder;
    }
    Fields found = differences(std::move(now), std::move(then));
    if (!context.driver_can_load(entry.id.builder))
      found.push_back(
          concat("it was made by ", entry.id.builder, ", which is too new for this driver"));
    if (!nearest || found.size() < nearest->size()) nearest = std::move(found);
  };

  const std::string& source = unit.tree.files()[0].name;
  const std::string prefix = concat(source, ' ', request.at(0));
  for (const auto& [path, bundle] : context.bundles) {
    for (const Bundle::Item& item : bundle->items()) {
      try {
        if (item.outline.label.starts_with(prefix))
          compare(bundle->read(item), context.own_builder_only);
      } catch (const BundleError& error) {
        context.warn(unusable_bundle(path, error));
      }
    }
  }
  if (context.store && context.toolchain) {
    for (Entry& entry : context.store->labelled(prefix)) compare(std::move(entry), true);
  }
  if (!nearest) return "no cache has anything from a source named " + source;
  if (nearest->empty())
    return "it was made on another kind of host, its macros come in another order, or an include "
           "leads elsewhere";
  constexpr std::size_t most = 5;
  if (nearest->size() > most)
    nearest->assign({join(std::span(*nearest).first(most), "; "), "and more"});
  return join(*nearest, "; ");
}

}  // namespace cubinet::detail
