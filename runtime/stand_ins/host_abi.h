// The records that host code and its embedder exchange. Both of them read this file.
#pragma once

namespace cubinet_abi {

using Int = decltype(static_cast<char*>(nullptr) - static_cast<char*>(nullptr));

/// What host code may know of a tensor without asking. The numbers are those of torch's enums.
struct TensorRecord {
  Int references;
  void* data;
  Int dimensions;
  const Int* sizes;
  const Int* strides;
  Int elements;
  int dtype;
  int data_dtype;  ///< `dtype`, or -1 if the tensor has no plain memory
  int device_type;
  int device_index;
  int contiguous;
  int defined;
  int layout;
  /// The tensor may have changed, so `cubinet_read_tensor` must be called first.
  int is_stale;
};

inline constexpr int undefined_dtype = 127;
inline constexpr Int zero = 0;
inline constexpr TensorRecord undefined_tensor{
    Int{1} << 60, nullptr, 1, &zero, &zero, 0, undefined_dtype, -1, 0, -1, 1, 0, 0, 0};

/// `TensorOptions`. A field that is not set is -1.
struct Options {
  int dtype = -1;
  int device_type = -1;
  int device_index = -1;
  int requires_grad = -1;
  int pinned = -1;
  int memory_format = -1;
};

enum class Kind : int {  // NOLINT(performance-enum-size): its size is part of the format
  absent,                ///< an argument that was left out
  none,
  ellipsis,
  boolean,
  integer,
  unsigned_integer,
  real,
  text,  ///< `count` bytes
  tensor,
  dtype,
  device,  ///< `count` is its type, and `integer` its index
  layout,
  memory_format,
  options,   ///< `count` is one more than the layout
  integers,  ///< these four point to `count` elements
  reals,
  tensors,
  values,
  slice,  ///< three values
  list,   ///< these two gather the last `count` values that were pushed
  tuple,
  function,   ///< a `Binding`
  kept,       ///< what `cubinet_keep` set aside under the number `integer`
  instance,   ///< to the embedder an `Instance`; from it, that instance's `number`
  object,     ///< any object of the embedder's, lent for one call
  complex,    ///< `count` has the bits of the imaginary part
  character,  ///< `integer` is its code point
  held,       ///< any object of the embedder's, through a record that says nothing of it
  dict,       ///< these two gather the last `count` pairs, or values, that were pushed
  set,
};

struct Value {
  Kind kind;
  Int count;
  union {
    Int integer;
    double real;
    const void* pointer;
    TensorRecord* tensor;
    Value* items;
  };
};

/// An object of a bound class or enum.
struct Instance {
  const char* type;
  Int type_length;
  Int number;           ///< an enum's value, or a handle that the embedder now owns
  const void* address;  ///< of the object
  bool is_new;          ///< the embedder cannot have it already
};

/// A type is written as one of
///   n void   b bool   f real   s string   T tensor   S Scalar   d dtype   D device
///   L layout   M memory format   I IntArrayRef   oNAME; a bound class or enum   O any object
///   HNAME; an object that host code keeps, of a kind that _torch/objects.py names
///   i, u or c (a character), and then a size in bytes
///   [X list   AN;X list of N   (XY...) tuple   ?X optional   *X pointer, which may be null
///   {X dict, as a list of pairs   EX set   V(XY...) one of those, with its index in a pair
/// and a function as the tuple of its parameters and then its result.
struct Binding {
  void (*call)(void* closure, Value* arguments);  ///< pushes its result
  void* closure;
  const char* type;
};

}  // namespace cubinet_abi
