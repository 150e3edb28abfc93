#include "cache/store_tier.hpp"

#include "cache/compile_lock.hpp"
#include "runtime/base/text.hpp"

namespace cubinet::detail {

std::optional<Entry> StoreTier::find(const Query& query) {
  if (!store) return std::nullopt;
  auto entry = store->find(query.id_with({}));
  if (entry || !query.may_learn_includes) return entry;
  for (const Fields& includes : store->include_lists(query.id.lookup)) {
    if (auto found = store->find(query.id_with(includes))) return found;
  }
  return std::nullopt;
}

std::unique_ptr<Lease> StoreTier::lease(const Query& query, const Poll& poll) {
  if (!store) return nullptr;
  const Path file = store->lock_file(query.id);
  try {
    store->create_folder(file.parent_path());
  } catch (const std::system_error&) {
    return nullptr;
  }
  return std::make_unique<CompileLock>(file, poll);
}

void StoreTier::put(const Query& query, const Entry& entry) {
  std::string trouble = why_no_store;
  try {
    if (store) return store->put(entry);
  } catch (const std::system_error& error) {
    trouble = concat("cannot write to ", to_text(store->root()), ": ", error.code().message());
  }
  query.warn(trouble +
             ". Compiled code is not being cached; set CUBINET_CACHE_DIR to a writable folder "
             "that you trust.");
}

}  // namespace cubinet::detail
