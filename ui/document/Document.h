#pragma once

#include "ui/client/EngineThread.h"
#include "ui/document/Activity.h"
#include "ui/document/Breakpoint.h"
#include "ui/document/FrameSource.h"

class QUndoStack;

namespace irscope {

class Marks;

enum class ViewMode { After, Overlay, SideBySide, Text };
enum class Stride { Pass, Rewrite };

/// An op, and one of its tensors, by their identity through time. The op may be
/// missing from the current frame.
struct Selection {
  /// 0 when nothing is selected.
  uint64_t op = 0;
  /// Set when the user picked a tensor (an edge, a weight) and not just an op.
  std::optional<wire::Port> tensor;

  bool operator==(const Selection &) const = default;
};

/// Owns the source, its timeline, the current step and the selection. Panels
/// follow it, and do not know each other. No call blocks.
class Document : public QObject {
  Q_OBJECT
public:
  explicit Document(QObject *parent = nullptr);
  ~Document() override;

  /// Shows step 0 as soon as it is read, then runs the pipeline and goes to
  /// `step`. Failure keeps what was open before, and emits failed().
  void open(const wire::SourceT &source, wire::StepId step = {});
  /// Reruns from the first step that the edit affects, keeping the step.
  void editSource(const std::function<void(wire::SourceT &)> &edit);
  /// Switches a pass or a rewrite, wherever it occurs; or one application, by
  /// its site.
  void setEnabled(const std::string &name, bool enabled);
  void setOption(unsigned step, const std::string &name,
                 const std::string &value);
  /// Holds every edit of the source or the breakpoints since open().
  QUndoStack &undoStack();
  /// Ends the running pass or job, keeping the steps before it.
  void cancel();
  /// Writes the current step, then emits exported() or failed().
  void exportTo(const QString &path);

  const wire::SourceT &source() const;
  /// Null until a file is open.
  std::shared_ptr<const wire::TimelineT> timeline() const;
  const Activity &activity() const;
  /// Whether the frame shows the step asked for, and no pass is left to run.
  bool isSettled() const;
  /// For tests and bug reports; 0 when it is not running.
  int enginePid() const;

  /// The step asked for; the frame follows a moment later.
  wire::StepId step() const;
  void goTo(wire::StepId step);
  /// The nearest step that changed something, in direction +1 or -1.
  std::optional<wire::StepId> neighbour(int direction, Stride stride) const;
  wire::StepId lastStep() const;
  /// Null until a file is open.
  FramePtr frame() const;

  /// What frames are shown against, until the next open().
  const Comparison &comparison() const;
  void compare(const Comparison &comparison);
  /// Whether the files have changed, and what they were has been kept.
  bool hasEarlierVersion() const;

  const std::vector<Breakpoint> &breakpoints() const;
  void setBreakpoints(const std::vector<Breakpoint> &breakpoints);
  /// The steps at which a breakpoint stops, in order.
  const std::vector<wire::StepId> &hits() const;
  bool isHit(wire::StepId step) const;

  /// The id of the function or region on show: in the frame's `after`, or else
  /// in its `before`. It follows the selection and a rewrite's subject.
  uint64_t graph() const;
  void showGraph(uint64_t id);

  const Selection &selection() const;
  /// With `reveal`, views also scroll to it.
  void select(const Selection &selection, bool reveal = false);
  bool selectNamed(const QString &name);
  /// What the user picked; selection() stands in for it once it is absorbed.
  const Selection &chosen() const;
  /// Back (-1) or forward (+1) through earlier selections and graphs.
  bool canTravel(int direction) const;
  void travel(int direction);

  Marks &marks();

  ViewMode viewMode() const;
  void setViewMode(ViewMode mode);

  /// For requests that are quick: text, the catalogue.
  EngineThread &engine();
  /// A second engine on the same timeline, for requests that read weights or
  /// run the model, so that stepping goes on meanwhile.
  EngineThread &backgroundEngine();
  /// A further engine that follows the timeline, for a long job: cancelling it
  /// ends nothing else. It lives as long as `owner`.
  EngineThread &jobEngine(QObject *owner);

Q_SIGNALS:
  /// Another source was opened; comes before its first frameChanged().
  void opened();
  void sourceChanged();
  void timelineChanged();
  void stepChanged();
  /// Also covers a change of graph() that came with the frame.
  void frameChanged();
  void graphChanged();
  void selectionChanged(bool reveal);
  void viewModeChanged();
  void comparisonChanged();
  void breakpointsChanged();
  /// The files changed and were read again; follows its frameChanged().
  void reloaded();
  void activityChanged();
  void exported(const QString &path);
  /// A fault that belongs to no step: a file or pipeline that cannot be read.
  void failed(const irscope::wire::DiagnosticT &diagnostic);

private:
  struct Parts;
  std::unique_ptr<Parts> m_parts;
};

} // namespace irscope
