#include "tests/fuzz/Target.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  irscope::fuzz::testOne({data, size});
  return 0;
}
