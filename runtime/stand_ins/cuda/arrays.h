// What describes the memory of textures and of 3D copies.
#pragma once

#include <cubinet/cuda/runtime.h>

inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
inline cudaPos make_cudaPos(size_t across, size_t down, size_t deep) {
  return {across, down, deep};
}
inline cudaPitchedPtr make_cudaPitchedPtr(void* memory, size_t pitch, size_t width, size_t height) {
  return {memory, pitch, width, height};
}

inline cudaChannelFormatDesc cudaCreateChannelDesc(int red, int green, int blue, int alpha,
                                                   cudaChannelFormatKind kind) {
  return {red, green, blue, alpha, kind};
}

namespace __cubinet {
template <class Lane>
cudaChannelFormatDesc channels_of(int lanes) {
  const auto bits = [&](int lane) { return lane < lanes ? int(8 * sizeof(Lane)) : 0; };
  if (lanes == 3 || sizeof(Lane) > 4) return {0, 0, 0, 0, cudaChannelFormatKindNone};
  return {bits(0), bits(1), bits(2), bits(3),
          std::is_floating_point_v<Lane> ? cudaChannelFormatKindFloat
          : std::is_signed_v<Lane>       ? cudaChannelFormatKindSigned
                                         : cudaChannelFormatKindUnsigned};
}
inline cudaChannelFormatDesc half_channels(int lanes) {
  cudaChannelFormatDesc format = channels_of<short>(lanes);
  format.f = cudaChannelFormatKindFloat;
  return format;
}
}  // namespace __cubinet

template <class Texel>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  if constexpr (std::is_arithmetic_v<Texel>)
    return __cubinet::channels_of<Texel>(1);
  else
    return __cubinet::channels_of<decltype(Texel::x)>(sizeof(Texel) / sizeof(Texel::x));
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return __cubinet::half_channels(1); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return __cubinet::half_channels(1); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return __cubinet::half_channels(2); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return __cubinet::half_channels(4); }
