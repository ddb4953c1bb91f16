#pragma once

/// What the engine and irscope-jit agree on. The program gets a module in the
/// LLVM dialect, as bytecode on its standard input.
namespace irscope::jit {

/// The function to call. It has neither arguments nor results.
inline constexpr char kStart[] = "irscope_start";
/// Called before each result is printed. It writes a zero byte to
/// kResultDescriptor, and sends there all that is printed from then on.
inline constexpr char kBeginResult[] = "irscope_begin_result";
inline constexpr int kResultDescriptor = 3;
/// Gets the reason when the module cannot be compiled.
inline constexpr int kFaultDescriptor = 4;

} // namespace irscope::jit
