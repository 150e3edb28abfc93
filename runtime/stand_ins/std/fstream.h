// Streams of files. One that reads takes the whole file as it opens.
#pragma once

#include <cubinet/libc/files.h>
#include <cubinet/std/istream.h>

namespace std {

class ifstream : public istream {
 public:
  ifstream() {}
  explicit ifstream(const string& path, openmode mode = in) { open(path, mode); }
  void open(const string& path, openmode mode = in) {
    FILE* file = is_open_ ? nullptr : fopen(path.c_str(), mode & binary ? "rb" : "r");
    if (file == nullptr) return setstate(failbit);
    char block[4096];
    while (const size_t count = fread(block, 1, sizeof block, file)) __own.append(block, count);
    fclose(file), clear();
    is_open_ = true, __read = mode & ate ? __own.size() : 0;
  }
  bool is_open() const { return is_open_; }
  void close() {
    if (!std::exchange(is_open_, false)) setstate(failbit);
    __own.clear(), __read = 0;
  }

 private:
  bool is_open_ = false;
};

class ofstream : public ostream {
 public:
  /// What is written while no file is open goes to a text that nothing reads.
  ofstream() : ostream(0, &lost_) {}
  explicit ofstream(const string& path, openmode mode = out) : ofstream() { open(path, mode); }
  ~ofstream() {
    if (is_open()) close();
  }
  void open(const string& path, openmode mode = out) {
    const string how = string(mode & app                     ? "a"
                              : mode & in && !(mode & trunc) ? "r+"
                                                             : "w") +
                       (mode & binary ? "b" : "");
    FILE* file = is_open() ? nullptr : fopen(path.c_str(), how.c_str());
    if (file == nullptr) return setstate(failbit);
    if (mode & ate) fseek(file, 0, SEEK_END);
    __descriptor = intptr_t(file), __text = nullptr, clear();
    __cubinet::undo_on_raise(this);
  }
  bool is_open() const { return __descriptor != 0; }
  void close() { cubinet_remove_cleanup(this), undo(); }
  void undo() {
    if (!is_open() || fclose((FILE*)std::exchange(__descriptor, 0)) != 0) setstate(failbit);
    __text = &lost_;
  }

 private:
  string lost_;
};

}  // namespace std
