#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace irscope {

/// The option that `--io int` sets to its second value.
constexpr llvm::StringLiteral kIoOption = "io";

struct PresetOption {
  struct Value {
    llvm::StringRef name;
    /// What a form calls it.
    llvm::StringRef label;
    /// What it puts in the pipeline.
    std::string text;
  };

  llvm::StringRef name;
  llvm::StringRef label;
  llvm::StringRef help;
  /// The first is the default.
  std::vector<Value> values;
};

struct Preset {
  llvm::StringRef name;
  llvm::StringRef summary;
  /// May name other presets. "<io>" stands for the text of that option's value.
  std::string pipeline;
  std::vector<PresetOption> options;
  bool quantizes = true;
};

llvm::ArrayRef<Preset> presets();
const Preset *findPreset(llvm::StringRef name);

} // namespace irscope
