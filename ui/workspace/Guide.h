#pragma once

#include "ui/workspace/Workspace.h"

#include <QTimer>

namespace irscope {

class Document;

/// Takes a document to a place, one stage at a time as its engine catches up,
/// and says where it is. What is no longer there is reported through
/// Document::failed.
class Guide final : public QObject {
  Q_OBJECT
public:
  explicit Guide(Document &document);

  /// The look is the window's to fill in and to follow.
  Place here() const;
  /// Replaces any earlier journey.
  void goTo(Place place);
  bool isUnderWay() const { return m_timer.isActive(); }
  /// Whether the document has this place's source and step.
  bool isAt(const Place &place) const;

Q_SIGNALS:
  void arrived(const irscope::Place &place);
  /// Its source could not be opened.
  void gaveUp();

private:
  enum class Stage { Source, Options, Step, View };

  void advance();
  void setSource();
  void setStep();
  void setView();
  std::optional<wire::StepId> find(const StepName &name);
  void complain(const std::string &message);

  Document &m_document;
  Place m_place;
  Stage m_stage = Stage::Source;
  QTimer m_timer;
};

} // namespace irscope
