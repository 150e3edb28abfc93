// The part of XLA's foreign function interface that we use, declared here so that building needs no
// JAX. Each struct starts with its size and a list of extensions. These members are the same in
// versions 0.1 to 0.6, and later ones may follow them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cubinet::python::xla {

inline constexpr int latest_minor_version = 6;
inline constexpr int metadata_extension = 1;
inline constexpr int invalid_argument = 3;

struct Error;

struct Version {
  std::size_t size;
  void* extensions;
  int major, minor;
};

struct Metadata {
  std::size_t size;
  Version version;
  std::uint32_t traits;
};

struct Extension {
  std::size_t size;
  int type;
  Extension* next;
  Metadata* metadata;  ///< if it is of that type
};

struct NewError {
  std::size_t size;
  void* extensions;
  const char* message;
  int code;
};

struct OldError {
  std::size_t size;
  void* extensions;
  Error* error;
};

struct StreamQuery {
  std::size_t size;
  void* extensions;
  void* context;
  void* stream;
};

struct Api {
  std::size_t size;
  void* extensions;
  Version version;
  const void* internal;
  Error* (*create_error)(NewError*);
  void* read_error;
  void (*destroy_error)(OldError*);
  void* register_handler;
  Error* (*get_stream)(StreamQuery*);
};

struct Buffer {
  std::size_t size;
  void* extensions;
  int dtype;
  void* data;
  std::int64_t rank;
  const std::int64_t* sizes;
};

struct Buffers {
  std::size_t size;
  void* extensions;
  std::int64_t count;
  const int* types;
  const Buffer* const* items;
};

struct Scalar {
  int dtype;
  const void* value;
};

struct Attributes {
  std::size_t size;
  void* extensions;
  std::int64_t count;
  const int* types;
  const void* names;
  const Scalar* const* items;
};

struct CallFrame {
  std::size_t size;
  Extension* extensions;
  const Api* api;
  void* context;
  int stage;
  Buffers arguments, results;
  Attributes attributes;
};

}  // namespace cubinet::python::xla
