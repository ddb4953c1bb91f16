#include "ui/inspect/SparseSection.h"

#include "model/wire/SparseText.h"
#include "ui/parts/Wording.h"

namespace irscope::inspection {
namespace {

constexpr int kMostEntries = 48;

} // namespace

SparseSection::SparseSection(Page &page)
    : Section("tensorSparse", "Sparse storage"), m_query(page) {
  m_query.fades({this});
}

void SparseSection::ask(wire::StepId step, wire::Port port) {
  m_query.ask<wire::SparsityT>(
      wire::GetSparsityT{.step = step,
                         .port = port,
                         .rows = HeatMap::kRows / 2,
                         .columns = HeatMap::kColumns / 2,
                         .entries = kMostEntries},
      [this](const auto &answer) { showSparsity(answer); });
}

void SparseSection::drop() {
  m_query.drop();
  hide();
}

void SparseSection::showSparsity(const Answer<wire::SparsityT> &answer) {
  if (!answer.value || answer.value->levels.empty())
    return hide();
  const wire::SparsityT &sparsity = *answer.value;
  show();
  setNote(counted(sparsity.levels.size(), "level", "levels"));
  m_map->say(qt(sparsity.map).replace("->", "→"));
  std::vector<Row> levels, arrays;
  for (const auto &level : sparsity.levels)
    levels.push_back(
        {QString("level %1: %2").arg(levels.size()).arg(qt(level->expression)),
         joined({qt(formatText(*level)),
                 level->size < 0 ? "" : "size " + grouped(level->size)},
                " · ")});
  m_levels->set(std::move(levels));

  std::vector<Figures::Figure> figures{
      {"positions", qt(wire::widthText(sparsity.positionBits))},
      {"coordinates", qt(wire::widthText(sparsity.coordinateBits))}};
  if (sparsity.pattern) {
    figures.push_back({"nonzeros", grouped(sparsity.nonzeros)});
    figures.push_back(
        {"density", shareText(sparsity.nonzeros, int64_t(sparsity.elements))});
    m_pattern->set({answer.value, sparsity.pattern.get()});
  }
  m_figures->set(std::move(figures));
  m_pattern->setVisible(sparsity.pattern != nullptr);
  for (const auto &array : sparsity.arrays)
    arrays.push_back({qt(arrayName(*array)),
                      counted(array->length, "entry", "entries"),
                      qt(entriesText(*array))});
  m_arrays->setHidden(arrays.empty());
  m_arrays->set(std::move(arrays));
  m_missing->say(qt(sparsity.missing));
}

} // namespace irscope::inspection
