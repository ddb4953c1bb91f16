#pragma once

#include <algorithm>
#include <string>
#include <vector>

/// What the command line and workspaces call the values of ViewMode,
/// SidePanel::Tab, InspectorPanel::Tab and graph::Colouring.
namespace irscope {

inline const std::vector<std::string> kViewNames{"after", "overlay",
                                                 "side-by-side", "text"};
inline const std::vector<std::string> kPanelNames{"steps", "findings",
                                                  "accuracy"};
inline const std::vector<std::string> kTabNames{"op", "tensor", "quant",
                                                "history"};
inline const std::vector<std::string> kColouringNames{
    "family", "type", "macs", "weights", "memory", "step", "error"};
inline const std::string kHiddenPanel = "none";

/// The number of names when it is not among them.
inline size_t indexOf(const std::string &name,
                      const std::vector<std::string> &names) {
  return std::ranges::find(names, name) - names.begin();
}

} // namespace irscope
