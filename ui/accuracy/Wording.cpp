#include "ui/accuracy/Wording.h"

#include "ui/inspect/Wording.h"

#include <cmath>

namespace irscope::accuracy {

using inspection::decibelText;
using inspection::qt;
using inspection::shareText;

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

QString accuracyText(const wire::LossReportT &report) {
  return shareText(report.earlierCorrect, report.labelled) + " → " +
         shareText(report.laterCorrect, report.labelled);
}

QString effectText(const wire::LossCauseT &cause) {
  if (!cause.isTried)
    return "about " + decibelText(cause.effectDb);
  long percent = std::lround(100 * cause.share);
  return decibelText(cause.effectDb) + ", " +
         (percent ? QString::number(percent) : "under 1") + "% of the loss";
}

void addFix(wire::SourceT &source, const wire::LossReportT &report,
            const std::string &fix) {
  if (!report.preset.empty()) {
    source.files = {source.files[report.from.pass()]};
    source.pipeline = report.preset;
    source.options.clear();
    source.fixes.clear();
  }
  if (!fix.empty() && !std::ranges::count(source.fixes, fix))
    source.fixes.push_back(fix);
}

} // namespace irscope::accuracy
