#include "ui/accuracy/Wording.h"

#include "ui/parts/Wording.h"

#include <QRegularExpression>

#include <cmath>

namespace irscope::accuracy {

using inspection::decibelText;
using inspection::qt;

QString samplesText(uint32_t count) {
  return QString::number(count) + (count == 1 ? " sample" : " samples");
}

QString subjectText(const wire::LossReportT &report) {
  return qt(report.laterTitle + " against " + report.earlierTitle) + ", on " +
         samplesText(report.samples);
}

QString worstChannelText(const wire::TensorErrorT &error) {
  if (error.worstChannel < 0)
    return {};
  return "channel " + QString::number(error.worstChannel) + ", at " +
         decibelText(error.worstChannelDb);
}

QString percentText(uint64_t part, uint64_t whole) {
  if (part == whole)
    return "100%";
  double percent = 100.0 * double(part) / double(whole);
  return QString::number(std::min(percent, 99.9), 'f', 1) + "%";
}

QString accuracyText(const wire::LossReportT &report) {
  return percentText(report.earlierCorrect, report.labelled) + " → " +
         percentText(report.laterCorrect, report.labelled);
}

QString effectText(const wire::LossCauseT &cause) {
  if (!cause.isTried)
    return "about " + decibelText(cause.effectDb);
  long percent = std::lround(100 * cause.share);
  return decibelText(cause.effectDb) + ", " +
         (percent ? QString::number(percent) : "under 1") + "% of the loss";
}

void addFix(wire::SourceT &source, const wire::LossReportT &report,
            const wire::SuggestedFixT &fix) {
  if (!report.preset.empty()) {
    source.files = {source.files[report.from.pass()]};
    source.pipeline = report.preset;
    source.options.clear();
    source.fixes.clear();
  }
  if (fix.needsFloatIo) {
    static const QRegularExpression kIo(R"( *\bio=\w+)");
    source.pipeline = qt(source.pipeline)
                          .remove(kIo)
                          .replace("{ ", "{")
                          .remove("{}")
                          .toStdString();
    source.integerIo = false;
  }
  for (const std::string &entry : fix.entries)
    if (!std::ranges::count(source.fixes, entry))
      source.fixes.push_back(entry);
}

} // namespace irscope::accuracy
