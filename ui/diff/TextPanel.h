#pragma once

#include "ui/diff/TextDiff.h"

#include <QFutureWatcher>
#include <QWidget>

class QBoxLayout;
class QPushButton;

namespace irscope {

class Document;
class SourceEditor;
class TextLine;
class TextView;

/// The IR of the graph on show, against the step before. It works only while
/// it is visible. The source's editor can take the listing's place.
class TextPanel final : public QWidget {
public:
  explicit TextPanel(Document &document, QWidget *parent = nullptr);

  /// Whether it is hidden, or shows the document's frame.
  bool isSettled() const;

protected:
  void showEvent(QShowEvent *) override;

private:
  using Done = std::function<void(TextPtr)>;

  void setEditing(bool isEditing);
  void offerEditing();
  void refresh();
  void fetch(wire::StepId step, const SnapshotPtr &snapshot, const Done &done);
  void showDiff(std::shared_ptr<const TextDiff> diff);
  void showSelection(bool reveal);
  void selectLine(uint32_t index);
  void goToChange(int direction);

  Document &m_document;
  /// What is shown, or on its way.
  FramePtr m_frame;
  uint64_t m_graph = 0;
  bool m_busy = false;
  /// Of the latest request; a stale answer is told by it.
  unsigned m_request = 0;
  QFutureWatcher<std::shared_ptr<const TextDiff>> m_diffing;
  /// The first line of each run of changes, and the last one visited.
  std::vector<uint32_t> m_changes;
  int m_change = 0;
  QBoxLayout *m_header;
  TextLine *m_summary;
  QPushButton *m_previous, *m_next, *m_edit;
  TextLine *m_sourceTitle;
  TextView *m_view;
  /// Made when it is first wanted.
  SourceEditor *m_editor = nullptr;
};

} // namespace irscope
