// Any header of ATen or c10. Sources rely on the standard headers that those bring in, too.
#pragma once

#include <cubinet/std/functional.h>
#include <cubinet/std/map.h>
#include <cubinet/std/memory.h>
#include <cubinet/std/mutex.h>
#include <cubinet/std/numeric.h>
#include <cubinet/torch/cuda.h>
#include <cubinet/torch/dispatch.h>
#include <cubinet/torch/functions.h>
