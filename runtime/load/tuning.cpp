#include "runtime/load/tuning.hpp"

#include "runtime/base/digest.hpp"

namespace cubinet::detail {
namespace {

/// The subject names the GPU, and a winner outlasts an upgrade of the compiler. So in place of a
/// target and a builder, the id has the version of this form.
Query tuning_query(const LoadContext& context, const KernelSources& sources,
                   const std::string& subject) {
  const KernelRequest& request = sources.request();
  Fields fields{request.name, encode_fields(request.options.template_args), subject};
  for (const Plan::File& file : sources.files()) {
    const Unit& unit = *file.unit;
    fields.insert(fields.end(), {unit.tree.digest(), encode_fields(unit.flags.nvrtc_options()),
                                 unit.flags.search.definitions});
  }
  std::string lookup = digest_of(fields);
  return {{lookup, {}, "any", "tuning 1"},
          [lookup](const Fields&) { return lookup; },
          false,
          [](std::string_view) { return true; },
          context.warn};
}

}  // namespace

std::optional<std::string> find_winner(const LoadContext& context, const KernelSources& sources,
                                       const std::string& subject) {
  auto found = context.cache.find(tuning_query(context, sources, subject));
  return found ? std::optional(found->entry.sections["winner"]) : std::nullopt;
}

Entry keep_winner(const LoadContext& context, const KernelSources& sources, const Tuned& tuned) {
  const Query query = tuning_query(context, sources, tuned.subject);
  const std::string file = to_text(sources.request().source.path.filename());
  Entry entry{query.id_with({}),
              concat("the tuning of ", file.empty() ? "<source>" : file, ' ',
                     sources.request().name, ": ", tuned.winner),
              {},
              {{"subject", tuned.subject}, {"winner", tuned.winner}}};
  context.cache.put(query, entry);
  return entry;
}

}  // namespace cubinet::detail
