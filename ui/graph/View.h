#pragma once

#include "ui/document/Marks.h"

#include <QString>

#include <map>
#include <vector>

namespace irscope::graph {

/// Which groups are open.
struct Folding {
  /// An op names the card that shows or hides it. Only the scene's thread
  /// knows the groups, so it is there that edits become choices.
  struct Edit {
    enum Kind { Expand, ExpandFully, Collapse, Reveal } kind;
    uint64_t op;
    /// The key of the group to collapse, if not the innermost.
    uint64_t group = 0;
    bool operator==(const Edit &) const = default;
  };

  /// What holds for each group that is not among the choices.
  bool collapsed = false;
  /// By a group's key.
  std::map<uint64_t, bool> isOpen;
  std::vector<Edit> edits;
  /// By the id of an op with regions, or of a block. The others are open,
  /// unless all is collapsed or they are deep or large.
  enum Box { Closed, Open, OpenFully };
  std::map<uint64_t, Box> boxes;
  bool opensEveryBox = false;
  /// For this frame alone, the way is also open to a rewrite's ops, and to one
  /// more.
  bool showsRewrite = true;
  uint64_t kept = 0;

  /// Of groups; boxes may be closed all the same.
  bool hidesNothing() const;
  bool operator==(const Folding &) const = default;
};

struct Filter {
  enum Kind { None, Neighbours, Ancestors, Descendants };
  Kind kind = None;
  /// The ops that it starts from, and what they are called.
  std::vector<uint64_t> ops;
  QString name;
  /// What they were made from, which stands in for them at earlier steps.
  std::vector<uint64_t> sources;
  /// How many edges away a neighbour may be.
  int reach = 2;

  bool operator==(const Filter &) const = default;
};

enum class Colouring { Family, Type, Macs, Weights, Activations, Step, Error };

inline bool isCost(Colouring colouring) {
  return colouring >= Colouring::Macs && colouring <= Colouring::Activations;
}

/// What the user has chosen to see of a graph.
struct View {
  Folding folding;
  Filter filter;
  Colouring colouring = Colouring::Family;
  /// What Colouring::Error shows, if anything has been measured.
  std::shared_ptr<const Heat> heat;

  bool operator==(const View &) const = default;
};

} // namespace irscope::graph
