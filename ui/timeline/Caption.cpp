#include "ui/timeline/Caption.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace irscope {
namespace {

/// A caption names a few ops, however many its rewrite touched.
constexpr int kMostLabels = 64;

QString text(const std::string &utf8) { return QString::fromStdString(utf8); }
Span plain(const QString &words) { return {words, theme().text, uiFont(14)}; }
Span bold(const QString &words) {
  return {words, theme().text, uiFont(14, QFont::DemiBold)};
}
Span muted(const QString &words) {
  return {words.isEmpty() ? "" : "   " + words, theme().mutedText, uiFont(14)};
}

/// The labels of the ops that the step touched, and of those that feed them.
QStringList labelsIn(const QString &caption, const wire::RewriteT &rewrite,
                     const Frame &frame) {
  QStringList labels;
  auto offer = [&](const std::string &label) {
    if (labels.size() < kMostLabels && !label.empty() &&
        caption.contains(text(label)) && !labels.contains(text(label)))
      labels << text(label);
  };
  auto offerOp = [&](const wire::SnapshotT &snapshot, size_t index) {
    offer(snapshot.ops[index]->label);
    for (uint32_t operand : snapshot.ops[index]->operands)
      if (int producer = snapshot.values[operand]->producer; producer >= 0)
        offer(snapshot.ops[producer]->label);
  };
  offer(rewrite.label);
  for (size_t i = 0; i < frame.diff.change.size(); ++i)
    if (frame.diff.change[i] != Change::None)
      offerOp(*frame.after, i);
  for (size_t i = 0; i < frame.diff.after.size(); ++i)
    if (frame.diff.after[i] < 0)
      offerOp(*frame.before, i);
  return labels;
}

Spans rewriteCaption(const wire::RewriteT &rewrite, const Frame &frame) {
  QString caption = text(rewrite.caption);
  QStringList labels = labelsIn(caption, rewrite, frame);
  std::ranges::sort(labels, std::greater(), &QString::size);
  for (QString &label : labels)
    label = QRegularExpression::escape(label);
  Spans spans;
  qsizetype at = 0;
  if (!labels.empty())
    for (const auto &match :
         QRegularExpression("(?<!\\w)(" + labels.join('|') + ")(?!\\w)")
             .globalMatch(caption)) {
      spans.push_back(plain(caption.mid(at, match.capturedStart() - at)));
      spans.push_back(bold(match.captured()));
      at = match.capturedEnd();
    }
  spans.push_back(plain(caption.mid(at)));
  spans.push_back(muted(text(rewrite.detail)));
  return spans;
}

QString outcomeOf(const wire::StepT &step, const Frame &frame) {
  if (!step.enabled)
    return " is switched off.";
  if (!step.changed)
    return " changed nothing.";
  if (frame.comparison != Comparison::StepBefore)
    return ".";
  const Diff &diff = frame.diff;
  QStringList counts;
  for (auto [count, word] : {std::pair(diff.added, " added"),
                             {diff.changed, " changed"},
                             {diff.removed, " removed"}})
    if (count)
      counts << (counts.empty() ? counted(count, "op", "ops")
                                : grouped(count)) +
                    word;
  QString ops = counts.empty() ? "no op differs" : counts.join(", ");
  if (!step.merges.empty())
    return " made " + counted(step.merges.size(), "fusion", "fusions") + ": " +
           ops + ".";
  if (step.rewrites.empty())
    return ": " + ops + ".";
  return " made " + counted(step.rewrites.size(), "rewrite", "rewrites") +
         (counts.empty() ? "" : ": " + ops) + ".";
}

const wire::StepT *stepAt(const wire::TimelineT &timeline, wire::StepId id) {
  if (id.pass() >= timeline.steps.size())
    return nullptr;
  const wire::StepT *step = timeline.steps[id.pass()].get();
  return id.rewrite() <= step->rewrites.size() ? step : nullptr;
}

} // namespace

QString positionText(const wire::TimelineT &timeline, wire::StepId id) {
  const wire::StepT *step = stepAt(timeline, id);
  if (!step)
    return {};
  auto place = [](const char *noun, size_t number, size_t count) {
    return noun + grouped(number) + " of " + grouped(count);
  };
  size_t files = std::ranges::count_if(
      timeline.steps, [](const auto &each) { return each->isFile; });
  if (id.rewrite())
    return place("Rewrite ", id.rewrite(), step->rewrites.size());
  if (step->isFile)
    return files > 1 ? place("File ", id.pass() + 1, files) : "Input";
  return place("Pass ", id.pass() + 1 - files, timeline.steps.size() - files);
}

Spans captionOf(const wire::TimelineT &timeline, const Frame &frame,
                uint64_t selected) {
  const wire::StepT *step = stepAt(timeline, frame.step);
  if (!step)
    return {};
  if (frame.step.rewrite())
    return rewriteCaption(*step->rewrites[frame.step.rewrite() - 1], frame);
  for (const auto &merge : step->merges)
    if (merge->subject == selected &&
        frame.comparison == Comparison::StepBefore)
      return rewriteCaption(*merge, frame);
  QString name = text(step->pass), summary = text(step->summary).trimmed();
  if (step->isFile)
    name = QFileInfo(name).fileName();
  if (frame.step.pass() == 0)
    return {
        bold(name),
        plain(": " + text(timeline.format) + ", " +
              counted(step->ops, "op", "ops") + "."),
        muted(timeline.steps.size() > 1
                  ? "Press → for the next rewrite, or ↓ for the next pass."
                  : "Press Ctrl+F to search, or Ctrl+K for every command.")};
  if (!summary.isEmpty() && !summary.endsWith('.'))
    summary += '.';
  if (!step->merges.empty())
    summary = text(step->merges[0]->caption) + ' ' + summary;
  if (step->changed && step->rewrites.empty() &&
      step->tracing != wire::Tracing::Impossible)
    summary += step->tracing == wire::Tracing::Off
                   ? " Unfold its row to step through its patterns."
                   : " It applied no patterns, so it is one step.";
  // The counts come first, since a long summary is cut short.
  return {bold(name), plain(outcomeOf(*step, frame)), muted(summary)};
}

} // namespace irscope
