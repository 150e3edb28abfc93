#include "cache/index.hpp"

#include <sqlite3.h>

namespace cubinet::detail {
namespace {
constexpr int patience_ms = 200;
}

Index::Index(const Path& file, const std::function<void(Index&)>& fill)
    : database_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open(to_text(file).c_str(), &opened);
  database_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, patience_ms);
  // It can be rebuilt, so it need not survive a power cut. The default rollback journal stays,
  // because WAL is unsafe on network mounts.
  run("PRAGMA synchronous = OFF");

  const Fields version = run("PRAGMA user_version");
  if (version == Fields{"1"}) return;
  if (version != Fields{"0"}) throw IndexError("the index is from a newer cubinet", false);
  run("BEGIN IMMEDIATE");
  run("CREATE TABLE IF NOT EXISTS entries"
      " (name TEXT PRIMARY KEY, label TEXT, includes BLOB, size INTEGER) WITHOUT ROWID");
  fill(*this);
  run("PRAGMA user_version = 1");
  run("COMMIT");
}

void Index::add(const std::string& name, const Entry& entry, std::size_t file_size) {
  run("INSERT OR REPLACE INTO entries VALUES (?, ?, CAST(? AS BLOB), ?)",
      {name, entry.label, encode_fields(entry.includes), std::to_string(file_size)});
}

void Index::keep_only(const std::set<std::string>& names) {
  run("BEGIN IMMEDIATE");
  for (const auto& name : run("SELECT name FROM entries")) {
    if (!names.contains(name)) run("DELETE FROM entries WHERE name = ?", {name});
  }
  run("COMMIT");
}

std::vector<Fields> Index::include_lists(const std::string& lookup) {
  std::vector<Fields> lists;
  for (const auto& row : run("SELECT DISTINCT includes FROM entries WHERE name BETWEEN ? AND ?",
                             {lookup + '-', lookup + '.'})) {
    if (auto list = decode_fields(row)) lists.push_back(std::move(*list));
  }
  return lists;
}

Fields Index::names_labelled(const std::string& prefix) {
  return run("SELECT name FROM entries WHERE instr(label, ?) = 1 LIMIT 200", {prefix});
}

std::uint64_t Index::total_size() {
  const Fields total = run("SELECT CAST(total(size) AS INTEGER) FROM entries");
  return std::strtoull(total.at(0).c_str(), nullptr, 10);
}

Fields Index::run(const char* sql, const Fields& values) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  int position = 0;
  for (const auto& value : values) {
    check(sqlite3_bind_text(prepared, ++position, value.data(), static_cast<int>(value.size()),
                            nullptr));
  }
  Fields rows;
  int status = sqlite3_step(prepared);
  for (; status == SQLITE_ROW; status = sqlite3_step(prepared)) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(prepared, 0));
    rows.emplace_back(bytes, bytes + sqlite3_column_bytes(prepared, 0));
  }
  check(status);
  return rows;
}

void Index::check(int status) {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  // Our statements are right, so a plain error means that the table is not.
  throw IndexError(sqlite3_errstr(status),
                   status == SQLITE_ERROR || status == SQLITE_CORRUPT || status == SQLITE_NOTADB);
}

}  // namespace cubinet::detail
