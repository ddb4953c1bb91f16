#pragma once

#include "ui/inspect/HeatMap.h"
#include "ui/parts/Page.h"
#include "ui/parts/Rows.h"

namespace irscope::inspection {

/// A sparse tensor's levels, and a constant one's pattern and arrays.
class SparseSection : public Section {
public:
  explicit SparseSection(Page &page);

  void ask(wire::StepId step, wire::Port port);
  /// Hides it.
  void drop();

private:
  void showSparsity(const Answer<wire::SparsityT> &answer);

  Paragraph *m_map = add(new Paragraph("sparseMap"));
  LinkList *m_levels = add(new LinkList("sparseLevels"));
  Figures *m_figures = add(new Figures("sparseFigures"));
  HeatMap *m_pattern = add(new HeatMap("sparsePattern"));
  LinkList *m_arrays = add(new LinkList("sparseArrays"));
  Paragraph *m_missing = add(new Paragraph("sparseMissing"));
  Query m_query;
};

} // namespace irscope::inspection
