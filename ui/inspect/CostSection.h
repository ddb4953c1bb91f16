#pragma once

#include "ui/document/Document.h"
#include "ui/parts/Rows.h"
#include "ui/parts/Subject.h"

namespace irscope::inspection {

/// What an op or the model costs to run, and what the step did to that.
class CostSection : public Section {
public:
  explicit CostSection(const QString &name);

  void showOp(const Subject &subject);
  void showModel(const Frame &frame, Document &document);

private:
  FieldTable *m_table;
};

} // namespace irscope::inspection
