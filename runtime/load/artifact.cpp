#include "runtime/load/artifact.hpp"

#include "runtime/base/digest.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/load/miss.hpp"
#include "runtime/ptx/reader.hpp"

namespace cubinet::detail {
namespace {

std::string lookup_of(const Artifact& artifact, Target target) {
  const Unit& unit = *artifact.unit;
  Fields fields{unit.tree.digest(), encode_fields(unit.flags.nvrtc_options()),
                unit.flags.search.definitions, encode_fields(artifact.kind),
                std::string(cuda_layout().host_abi)};
  fields.insert(fields.end(), artifact.dialect.begin(), artifact.dialect.end());
  if (const std::string listed = unit.virtual_target(target); !listed.empty())
    fields.push_back("compute_" + listed);
  return digest_of(fields);
}

Query query_for(const LoadContext& context, const Artifact& artifact, const std::string& builder) {
  const std::string lookup = lookup_of(artifact, context.target);
  const SourceTree& tree = artifact.unit->tree;
  const auto key_with = [lookup, &tree](const Fields& includes) {
    return digest_of(
        {lookup, includes.empty() ? tree.digest() : tree.completed(includes).digest()});
  };
  return {{lookup, {}, context.target.name(), builder},
          key_with,
          tree.may_learn(),
          [&context](std::string_view built) { return context.target.is_served_by(built); },
          [&context](const std::string& warning) { context.warn(warning); }};
}

std::string title_of(const LoadContext& context, const Artifact& artifact) {
  return concat(artifact.label(), " for ", context.target.name());
}

Built serve(const LoadContext& context, const Artifact& artifact, Cache::Found found) {
  if (context.log) context.log(concat(title_of(context, artifact), " loaded from ", found.tier));
  return {std::move(found.entry), true, found.distance};
}

std::optional<Sections> run_compile(const Compile& compile, Compilation& compilation) try {
  return compile(compilation);
} catch (const ptx::Unreadable& error) {
  throw UnsupportedError(concat("cubinet cannot read ", error.what(), " in what NVRTC made of ",
                                compilation.unit().tree.files()[0].name,
                                ".\nPlease report it, with the source."));
}

}  // namespace

std::string Artifact::label() const { return concat(shown_name, ' ', trim(shown_kind)); }

Fields bundled_builders(const LoadContext& context, const Artifact& artifact) {
  if (!context.cache.bundles) return {};
  Fields builders = context.cache.bundles->builders_for(query_for(context, artifact, {}));
  std::erase_if(builders, [&](const std::string& each) { return !context.driver_can_load(each); });
  return builders;
}

std::optional<Built> find_artifact(const LoadContext& context, const Artifact& artifact,
                                   const std::string& builder) {
  auto found = context.cache.find_nearby(query_for(context, artifact, builder));
  if (!found) return std::nullopt;
  return serve(context, artifact, std::move(*found));
}

std::optional<Built> fetch_artifact(const LoadContext& context, const Artifact& artifact,
                                    const std::string& builder) {
  auto found = context.cache.find(query_for(context, artifact, builder));
  if (!found) return std::nullopt;
  return serve(context, artifact, std::move(*found));
}

std::optional<Built> build_artifact(const LoadContext& context, const Artifact& artifact,
                                    const Compile& compile) {
  const Query query = query_for(context, artifact, context.own_builder());
  const auto under_way =
      context.progress != nullptr ? context.progress->begin(title_of(context, artifact)) : nullptr;
  Cache::Turn turn = context.is_compiling_forbidden ? Cache::Turn{context.cache.find(query), {}}
                                                    : context.cache.lease(query, context.poll);
  if (turn.found) return serve(context, artifact, std::move(*turn.found));
  if (context.is_compiling_forbidden) return std::nullopt;

  const std::string title = title_of(context, artifact);
  if (context.log)
    context.log(concat(title, " missed: ", explain_miss(context, {artifact, query.id.builder})));
  CompileContext own = reporting_on(context, artifact);
  own.poll = [&] {
    turn.renew();
    context.poll();
  };
  Compilation compilation(std::move(own), *artifact.unit);
  auto sections = run_compile(compile, compilation);
  if (context.log) context.log(title + (sections ? " compiled" : " was given up"));
  if (!sections) return std::nullopt;

  const SourceTree& tree = compilation.unit().tree;
  Entry entry{query.id, artifact.label(), compilation.lessons().includes, std::move(*sections)};
  entry.id.key = digest_of({entry.id.lookup, tree.digest()});
  entry.sections["revision"] = "1";  // its digest has the dialect
  entry.sections["inputs"] = describe_inputs(tree, artifact, context.target);
  context.cache.put(query, entry);
  return Built{std::move(entry), false};
}

CompileContext reporting_on(const LoadContext& context, const Artifact& artifact) {
  CompileContext own = static_cast<const CompileContext&>(context);
  const std::string title = title_of(context, artifact);
  if (own.log)
    own.log = [log = context.log, title](const std::string& line) { log(title + ": " + line); };
  if (!own.dump.empty()) {
    constexpr std::size_t longest = 80;
    std::string name;
    for (const char c : title.substr(0, longest)) {
      const bool is_safe =
          is_ascii({&c, 1}) && (is_word_character(c) || (c == '.' && !name.empty()));
      if (is_safe || (!name.empty() && name.back() != '-')) name += is_safe ? c : '-';
    }
    own.dump /=
        concat(name, '-', digest_of({lookup_of(artifact, context.target), title}).substr(0, 8));
  }
  return own;
}

}  // namespace cubinet::detail
