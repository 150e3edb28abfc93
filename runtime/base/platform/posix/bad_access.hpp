#pragma once

namespace cubinet::detail {

/// From now on, a thread that crashes, as by using an invalid address, calls `report`. The fault
/// then goes to whatever would have handled it. Only the first call counts.
void call_before_a_bad_access_ends_the_process(void (*report)());

}  // namespace cubinet::detail
