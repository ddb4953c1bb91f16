#pragma once

#include "model/wire/Plugin.h"
#include "ui/document/Breakpoint.h"
#include "ui/document/QuantChoice.h"
#include "ui/workspace/Fingerprint.h"
#include "ui/workspace/StepName.h"

#include <QString>

namespace irscope {

/// A source whose options name their passes.
struct Setup {
  struct Option {
    StepName step;
    std::string name, value;
  };

  /// Without options, and with absolute paths.
  wire::SourceT source;
  std::vector<Option> options;

  Setup() = default;
  Setup(const wire::SourceT &source, const wire::TimelineT &timeline);

  /// Whether `open` is this source, whatever its options.
  bool isBarOptions(const wire::SourceT &open) const;
  /// With its options at their places in `timeline`. Throws Error for one whose
  /// pass is not there.
  wire::SourceT resolved(const wire::TimelineT &timeline) const;
  /// The program that it would run, or the pass that could run one or write a
  /// file; else empty.
  std::string needsConsentFor() const;
};

/// How the window's panels are set, by the names that the command line uses.
struct Look {
  /// "none" for a panel that is hidden.
  std::string panel, tab;
  std::string colouring;
  /// 0 leaves it as it is.
  double zoom = 0;
  bool collapsed = false;
  /// What each is scrolled to: see Headings.h.
  std::string panelHeading, tabHeading;
  QuantChoice quant;
  /// Of the height that the text shares with the graph; 0 leaves it as it is.
  double textShare = 0;
};

/// All that it takes to show the same again.
struct Place {
  Setup setup;
  StepName step;
  /// What the step is compared with, if not the one before: see Comparison.
  std::optional<StepName> from;
  std::string compare;
  std::string view, select;
  unsigned graph = 0;
  Look look;
};

struct Note {
  std::string title, text;
  Place place;
};

struct Workspace {
  std::string title, summary;
  Place place;
  std::vector<Breakpoint> breakpoints;
  std::vector<Note> notes;
  /// The one on show, from 1; 0 leaves that to the step.
  unsigned note = 0;
  std::vector<Fingerprint> fingerprints;
  /// Those in use when it was saved, by their file names. They are never
  /// loaded.
  std::vector<wire::Plugin> plugins;
  /// Of a copy that is kept against a crash: the file that it belongs in.
  std::string original;

  /// Its own, then each note's.
  std::vector<Setup *> setups();
  /// Brings them up to date, for the files in use. This reads the files.
  void takeFingerprints();
  /// A sentence for each file that is missing or has changed, and one for
  /// plugins that are not in use. This reads the files.
  std::vector<std::string> staleSources() const;
  void addPluginsInUse();
  /// Says how to load those of its plugins that are not in use; else empty.
  std::string missingPlugins() const;
};

/// Each of a source's fields that holds a path.
std::vector<std::string *> pathsIn(wire::SourceT &source);
wire::SourceT withAbsolutePaths(wire::SourceT source);

} // namespace irscope
