#pragma once

#include "model/wire/Compare_generated.h"
#include "model/wire/Timeline_generated.h"

#include <QString>

/// What the panel and the command line both say about a report.
namespace irscope::accuracy {

/// "1 sample", "64 samples"
QString samplesText(uint32_t count);
/// "int8.tflite against float.tflite, on 64 samples"
QString subjectText(const wire::LossReportT &report);
/// "channel 4, at 0.0 dB"; empty when there is none.
QString worstChannelText(const wire::TensorErrorT &error);
/// "91.3%"
QString percentText(uint64_t part, uint64_t whole);
/// "91.3% → 91.2%"
QString accuracyText(const wire::LossReportT &report);
/// "9.6 dB, 98% of the loss", or "about 12.0 dB" until it has been tried.
QString effectText(const wire::LossCauseT &cause);

/// Adds a fix that the report suggests. A finished file cannot be fixed, so
/// the source goes on from the float one, with the report's preset.
void addFix(wire::SourceT &source, const wire::LossReportT &report,
            const wire::SuggestedFixT &fix);

} // namespace irscope::accuracy
