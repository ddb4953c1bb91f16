#include "ui/parts/Wording.h"

#include "model/wire/Describe.h"
#include "ui/style/TextLine.h"

namespace irscope::inspection {

QString numberText(double number, int digits) {
  if (std::isnan(number))
    return "NaN";
  double size = std::abs(number);
  bool whole =
      size < 1e10 && (size == std::floor(size) || size >= std::pow(10, digits));
  QString text = whole ? QString::number(size, 'f', 0)
                       : qt(wire::numberText(size, digits));
  return (number < 0 ? "−" : "") + text.replace("e-0", "e-").replace("e+", "e");
}

QString rangeText(double min, double max, int digits) {
  return numberText(min, digits) + " … " + numberText(max, digits);
}

QString rangeText(const wire::StatisticsT &statistics) {
  if (statistics.count == statistics.nans + statistics.infinities)
    return "none";
  return rangeText(statistics.min, statistics.max);
}

QString shareText(int64_t part, int64_t whole) {
  double percent = part ? 100.0 * part / whole : 0;
  if (part && percent < 0.01)
    return "< 0.01%";
  if (part != whole && percent >= 99.5)
    return "> 99%";
  return numberText(percent, 2) + "%";
}

QString decibelText(double decibels) {
  if (std::isinf(decibels))
    return decibels > 0 ? "exact" : "no signal";
  return QString::number(decibels, 'f', 1).replace('-', "−") + " dB";
}

QString samplesText(const wire::CoverageT *coverage) {
  if (!coverage)
    return {};
  if (coverage->used == 1 && coverage->given > 1 && !coverage->left)
    return "sample " + QString::number(coverage->first);
  return (coverage->used < coverage->given ? grouped(coverage->used) + " of "
                                           : "") +
         counted(coverage->given, "sample", "samples") +
         (coverage->left ? "…" : "");
}

QString iterationText(const wire::CoverageT *coverage) {
  if (!coverage || coverage->iterations < 2)
    return {};
  return "These values are from the last of " +
         (coverage->used > 1
              ? "each sample’s iterations, of which there are up to " +
                    grouped(coverage->iterations)
              : grouped(coverage->iterations) + " iterations") +
         ".";
}

QString capitalized(QString text) {
  return text.replace(0, 1, text.left(1).toUpper());
}

QString joined(QStringList parts, const QString &separator) {
  parts.removeAll(QString());
  return parts.join(separator);
}

} // namespace irscope::inspection
