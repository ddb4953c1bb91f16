#pragma once

#include "model/wire/Plugin.h"
#include "model/wire/Timeline_generated.h"

#include <variant>

namespace irscope {

class Session;
struct Invocation;

/// Returns the exit status, or throws Error.
using Command = int (*)(const Invocation &, Session &);

/// What the command line asks for.
struct Invocation {
  /// Null opens the window.
  Command command = nullptr;
  wire::SourceT source;
  std::optional<wire::StepId> step, from;
  std::vector<wire::Plugin> plugins;

  /// Of a workspace, from 1; 0 for none.
  unsigned note = 0;
  /// The one that a subcommand's source came from, if any.
  std::string workspace;

  bool json = false;
  bool presents = false;
  bool rewrites = false;
  bool eachOp = false;
  bool allTensors = false;
  /// -1 for all.
  int sample = -1;
  std::string output;
  std::string tensor, op;
  /// How many samples the ranking of causes may use; 0 for the default.
  unsigned samples = 0;
  /// Every finding or tensor, and not just the first few.
  bool all = false;
  /// One output element to work out, as "0,3,3,7".
  std::string element;
  std::string select;
  std::string compare;
  std::string view;
  std::string screenshot;
  std::string tab, panel, theme;
  std::optional<unsigned> graph;
  /// Of the window: its width and height.
  std::optional<std::pair<int, int>> size;
  /// The ops to write, when not all.
  std::vector<std::string> only;
};

/// An exit status in its place after --help, --version or a shell's request for
/// completions. Throws Error.
std::variant<Invocation, int> parseCommandLine(int argc, char **argv);

int inspect(const Invocation &invocation, Session &session);
void inspectTensor(const Invocation &invocation, Session &session);
int steps(const Invocation &invocation, Session &session);
int convert(const Invocation &invocation, Session &session);
int runOnData(const Invocation &invocation, Session &session);
int diff(const Invocation &invocation, Session &session);
int render(const Invocation &invocation, Session &session);
int explain(const Invocation &invocation, Session &session);
int compare(const Invocation &invocation, Session &session);
int bisect(const Invocation &invocation, Session &session);

int runWindow(const Invocation &invocation, int argc, char **argv);

} // namespace irscope
