#pragma once

#include "model/wire/Tensors_generated.h"

#include <QString>

/// How the inspectors write figures.
namespace irscope::inspection {

/// With a true minus sign; whole numbers keep all their digits.
QString numberText(double number, int digits = 4);
/// "−11.59 … 8.05"
QString rangeText(double min, double max, int digits = 4);
QString rangeText(const wire::StatisticsT &statistics);
/// Never "0%" or "100%" unless it is exactly that.
QString shareText(int64_t part, int64_t whole);
/// "41.2 dB", or "exact".
QString decibelText(double decibels);
/// "64 samples", "12 of 500 samples…" while they run, or empty for null.
QString samplesText(const wire::CoverageT *coverage);
/// Which iteration the values are from; empty outside a loop.
QString iterationText(const wire::CoverageT *coverage);
QString capitalized(QString text);
/// Joins the parts that are not empty.
QString joined(QStringList parts, const QString &separator = ", ");

inline QString qt(const std::string &text) {
  return QString::fromStdString(text);
}

} // namespace irscope::inspection
