#include "runtime/load/cached_build.hpp"

#include "cache/compile_lock.hpp"
#include "runtime/base/digest.hpp"
#include "runtime/base/platform/libraries.hpp"
#include "runtime/base/text.hpp"
#include "runtime/compile/stand_ins.hpp"
#include "runtime/ir/ptx_reader.hpp"
#include "runtime/load/miss.hpp"
#include "runtime/load/remote_turn.hpp"

namespace cubinet::detail {
namespace {

/// Raised when a correction makes the code in older bundles worth compiling again.
constexpr int revision = 1;

int revision_of(const Entry& entry) {
  const auto found = entry.sections.find("revision");
  return found == entry.sections.end() ? 0 : leading_number(found->second).value_or(0);
}

std::string outdated_bundle(const Path& path) {
  return concat("the bundle ", to_text(path),
                " was made by an older cubinet, which compiled some C++ wrongly. It still serves, "
                "with those faults. Pre-warm it again with cubinet prewarm.");
}

std::string lookup_of(const Unit& unit, const Fields& request, const Fields& dialect) {
  Fields fields{unit.tree.digest(), encode_fields(unit.flags.nvrtc_options()),
                unit.flags.search.definitions, encode_fields(request),
                std::string(cuda_layout().host_abi)};
  fields.insert(fields.end(), dialect.begin(), dialect.end());
  return digest_of(fields);
}

class Lookup {
 public:
  Lookup(const BuildContext& context, const Unit& unit, const Fields& request)
      : context_(context),
        unit_(unit),
        request_(request),
        label_(concat(unit.tree.files()[0].name, ' ', trim(join(request, " ")))),
        id_{.lookup = lookup_of(unit, request, unit.flags.dialect()),
            .key = {},
            .target = context.target.name(),
            .builder = context.toolchain
                           ? concat(context.toolchain->identity, '+', builder_digest())
                           : ""} {}

  Built run(const std::function<Sections(Compilation&)>& compile) const {
    if (auto found = from_bundles(id_.lookup, false)) return serve(std::move(*found), "a bundle");
    // An entry with no revision has no dialect in its digests.
    if (!context_.bundles.empty() && !unit_.flags.dialect().empty()) {
      if (auto found = from_bundles(lookup_of(unit_, request_, {}), true))
        return serve(std::move(*found), "a bundle");
    }
    if (auto found = from_store()) return std::move(*found);
    if (context_.only_at_hand) throw NotAtHand();
    if (!context_.toolchain) refuse();

    std::optional<CompileLock> lock;
    if (context_.store && context_.may_compile) {
      lock.emplace(context_.store->lock_file(id_), context_.poll);
      // Whoever held the lock may have made it.
      if (auto found = from_store()) return std::move(*found);
    }
    const auto stay_alive = [&] {
      if (lock) lock->show_progress();
      context_.poll();
    };
    RemoteTurn turn(context_, id_.slot());
    if (auto found = turn.wait(
            [&](const Entry& entry) { return entry.id == id_with(entry.includes); }, stay_alive)) {
      keep(*found);
      return serve(std::move(*found), "the remote");
    }
    if (!context_.may_compile) refuse();
    if (context_.log)
      context_.log(concat(title(), " missed: ", explain_miss(context_, unit_, request_, id_)));

    Compilation compilation(context_, unit_, [&] {
      turn.renew();
      stay_alive();
    });
    Entry entry = make_entry(compilation, compile);
    keep(entry);
    turn.publish(entry);
    return serve(std::move(entry), {});
  }

 private:
  [[nodiscard]] std::string title() const { return concat(label_, " for ", id_.target); }

  [[nodiscard]] EntryId id_of(const SourceTree& tree) const {
    return {id_.lookup, digest_of({id_.lookup, tree.digest()}), id_.target, id_.builder};
  }

  /// The key that this unit has if its macro includes are those of a stored list.
  [[nodiscard]] std::string key_with(const std::string& lookup, const Fields& includes) const {
    return digest_of(
        {lookup, includes.empty() ? unit_.tree.digest() : unit_.tree.completed(includes).digest()});
  }
  [[nodiscard]] EntryId id_with(const Fields& includes) const {
    return {id_.lookup, key_with(id_.lookup, includes), id_.target, id_.builder};
  }

  [[nodiscard]] std::optional<Built> from_store() const {
    if (!context_.store || !context_.toolchain) return std::nullopt;
    const auto find = [&](const Fields& includes) -> std::optional<Built> {
      DeferredSections deferred;
      // Damage that could not be mended at a launch must show now.
      const bool may_defer = !context_.read_whole && !context_.collect && context_.may_compile;
      auto entry = context_.store->find(id_with(includes), may_defer ? &deferred : nullptr);
      if (!entry) return std::nullopt;
      return serve(std::move(*entry), "the store", std::move(deferred));
    };
    auto built = find({});
    if (built || !unit_.tree.has_macro_includes()) return built;
    for (const Fields& includes : context_.store->include_lists(id_.lookup)) {
      if (auto found = find(includes)) return found;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Entry> from_bundles(const std::string& lookup,
                                                  bool only_unrevised) const {
    for (const auto& [path, bundle] : context_.bundles) {
      for (const Bundle::Item& item : bundle->items()) {
        const EntryId& id = item.outline.id;
        if (id.lookup != lookup || !context_.target.is_served_by(id.target) ||
            !context_.driver_can_load(id.builder) ||
            (context_.own_builder_only && id.builder != id_.builder) ||
            id.key != key_with(lookup, item.outline.includes)) {
          continue;
        }
        try {
          Entry entry = bundle->read(item);
          if (only_unrevised && revision_of(entry) > 0) continue;
          if (revision_of(entry) < revision) context_.warn(outdated_bundle(path));
          return entry;
        } catch (const BundleError& error) {
          context_.warn(unusable_bundle(path, error));
        }
      }
    }
    return std::nullopt;
  }

  Entry make_entry(Compilation& compilation,
                   const std::function<Sections(Compilation&)>& compile) const {
    Entry entry;
    try {
      entry.sections = compile(compilation);
    } catch (const ptx::Unreadable& error) {
      throw UnsupportedError(concat("cubinet cannot read ", error.what(), " in what NVRTC made of ",
                                    unit_.tree.files()[0].name,
                                    ".\nPlease report it, with the source."));
    }
    const SourceTree& tree = compilation.unit().tree;
    entry.id = id_of(tree);
    entry.label = label_;
    entry.sections["revision"] = concat(revision);
    entry.sections["inputs"] = describe_inputs(tree, unit_.flags, request_);
    for (const auto& learned : tree.learned()) entry.includes.push_back(learned.request);
    Fields parts;
    for (const auto& [name, bytes] : entry.sections) {
      if (name.starts_with(part_prefix)) parts.push_back(name);
    }
    allow_deferring(entry, parts);
    return entry;
  }

  void keep(const Entry& entry) const {
    std::string trouble = context_.why_no_store;
    try {
      if (context_.store) context_.store->put(entry);
    } catch (const std::system_error& error) {
      trouble =
          concat("cannot write to ", to_text(context_.store->root()), ": ", error.code().message());
    }
    if (trouble.empty()) return;
    context_.warn(trouble +
                  ". Compiled code is not being cached; set CUBINET_CACHE_DIR to a writable folder "
                  "that you trust.");
  }

  /// `origin` is empty for what was just compiled.
  [[nodiscard]] Built serve(Entry entry, std::string_view origin,
                            DeferredSections deferred = {}) const {
    if (context_.log)
      context_.log(concat(title(), origin.empty() ? " compiled" : " loaded from ", origin));
    if (context_.collect) context_.collect(entry);
    return {std::move(entry.sections), std::move(deferred), !origin.empty(), std::move(entry.id)};
  }

  [[noreturn]] void refuse() const {
    if (context_.may_compile && context_.bundles.empty())
      throw ToolchainError(context_.why_no_toolchain);
    const std::string miss =
        concat(title(), " is not cached: ", explain_miss(context_, unit_, request_, id_), ".\n");
    if (context_.may_compile) throw ToolchainError(miss + context_.why_no_toolchain);
    throw CompileError(miss +
                       "CUBINET_COMPILE=never forbids compiling it. Record this load with "
                       "CUBINET_RECORD, and run cubinet prewarm again.");
  }

  const BuildContext& context_;
  const Unit& unit_;
  const Fields& request_;
  std::string label_;
  EntryId id_;  ///< without its key
};

}  // namespace

Built build_cached(const BuildContext& context, const Unit& unit, const Fields& request,
                   const std::function<Sections(Compilation&)>& compile) {
  return Lookup(context, unit, request).run(compile);
}

}  // namespace cubinet::detail
