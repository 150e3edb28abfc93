// As much of stand_ins/probe.h as the other stand-ins name. Only `load_kernel` probes a signature.
#pragma once

#define __CUBINET_ELEMENT(...)

namespace __cubinet {

template <class Type>
struct Structure;
template <class Item, int rank, class Index>
struct ViewStructure {};

}  // namespace __cubinet
