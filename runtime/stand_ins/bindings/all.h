// Any header of torch or pybind11.
#pragma once

#include <cubinet/torch/all.h>

// These two need the first.
#include <cubinet/bindings/classes.h>
#include <cubinet/bindings/library.h>
