#pragma once

#include "ui/accuracy/LossJob.h"
#include "ui/accuracy/Prompt.h"
#include "ui/parts/Page.h"

namespace irscope {
namespace accuracy {
class ReportView;
} // namespace accuracy

/// Where a quantized state loses accuracy, and what fixes it. It works only
/// while it is on show.
class AccuracyPanel : public inspection::Page {
  Q_OBJECT
public:
  explicit AccuracyPanel(Document &document);

  /// Whether no request is outstanding.
  bool isSettled() const override;

Q_SIGNALS:
  /// The user wants to choose sample inputs.
  void dataWanted();

protected:
  void refresh() override;
  void showEvent(QShowEvent *event) override;
  void hideEvent(QHideEvent *event) override;

private:
  using Content = accuracy::Prompt::Content;

  /// A fix that was tried, the source that it led to, and the report before it.
  struct Attempt {
    QString label;
    wire::SourceT source;
    accuracy::ReportPtr before;
  };
  /// When the document has settled: where to go.
  enum class Jump { None, UnlessMoved, ToEnd };

  wire::StepId baseStep() const;
  void goToEnd();
  const Attempt *currentAttempt() const;
  /// Nothing when the comparison can run.
  std::optional<Content> need();
  Content status();
  accuracy::Prompt::Offer undoOffer();
  accuracy::Prompt::Offer quantizeOffer();
  void askForFloatModel();
  void showJob();
  void tryFix(const wire::SuggestedFixT &fix);

  accuracy::LossJob m_job;
  accuracy::Prompt *m_prompt;
  accuracy::ReportView *m_view;
  std::vector<Attempt> m_attempts;
  Jump m_jump = Jump::None;
  /// What the graph is coloured by.
  accuracy::ReportPtr m_painted;
};

} // namespace irscope
