#include <nlohmann/json.hpp>

#include "runtime/cli/commands.hpp"
#include "runtime/load/variables.hpp"

namespace cubinet::detail {
namespace {

using Json = nlohmann::ordered_json;

struct Report {
  Json json;
  std::string text;
  int status = 0;
};

std::string readable_size(std::uint64_t bytes) {
  const char* unit = "BKMGT";
  for (; bytes >= 10'000 && unit[1] != '\0'; ++unit) bytes = (bytes + 512) / 1024;
  return concat(bytes, *unit);
}

std::string amount(const std::vector<Store::File>& files) {
  return concat(files.size(), " entries, ", readable_size(total_size(files)));
}

Report list(const Store& store) {
  Report report{Json::array(), {}};
  for (const auto& [path, size, used] : store.files()) {
    const char* otherwise = Store::is_a_head(path) ? "(a precompiled head)" : "(damaged)";
    const Entry entry = Store::read(path).value_or(Entry{{}, otherwise, {}, {}});
    const auto idle =
        std::chrono::duration_cast<std::chrono::seconds>(decltype(used)::clock::now() - used)
            .count();
    report.json.push_back({{"label", entry.label},
                           {"target", entry.id.target},
                           {"builder", entry.id.builder},
                           {"bytes", size},
                           {"idle_seconds", idle},
                           {"file", to_text(path)}});
    report.text += concat(entry.id.target, '\t', readable_size(size), '\t', idle / 86400,
                          " days idle\t", entry.label, '\n');
  }
  return report;
}

Report stats(const Store& store) {
  const auto files = store.files();
  return {{{"folder", to_text(store.root())},
           {"entries", files.size()},
           {"bytes", total_size(files)},
           {"limit", store.limit()}},
          concat(to_text(store.root()), ": ", amount(files), " of at most ",
                 readable_size(store.limit()), '\n')};
}

Report removal(const std::vector<Store::File>& removed) {
  return {{{"removed", removed.size()}, {"bytes", total_size(removed)}},
          concat("removed ", amount(removed), '\n')};
}

Report verify(const Store& store) {
  Fields damaged;
  for (const auto& file : store.verify()) damaged.push_back(to_text(file.path));
  const std::size_t sound = store.files().size();
  std::string text;
  for (const auto& name : damaged) text += concat("damaged, and removed: ", name, '\n');
  return {{{"sound", sound}, {"damaged", damaged}},
          concat(text, sound, " entries are sound\n"),
          damaged.empty() ? 0 : 1};
}

}  // namespace

int CacheCommand::run(const CommandContext& context) const {
  std::string why_not;
  const auto store = store_setting(context.settings, why_not);
  if (!store) throw Error(why_not + ".\nName the store in CUBINET_CACHE_DIR.");
  const auto shrink = [&] {
    const std::uint64_t most = action == "clear" ? 0
                               : size.empty()    ? store->limit()
                                                 : read_size(size, "--size");
    const auto removed = store->shrink_to(most);
    if (total_size(store->files()) > most)
      throw Error(concat("cannot remove entries from ", to_text(store->root()),
                         ".\nCheck its permissions."));
    return removal(removed);
  };
  const Report report = action == "list"     ? list(*store)
                        : action == "stats"  ? stats(*store)
                        : action == "verify" ? verify(*store)
                                             : shrink();
  print(json ? report.json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'
             : report.text);
  return report.status;
}

}  // namespace cubinet::detail
