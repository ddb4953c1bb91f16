#include "passes/compare/Report.h"

#include "model/cost/Cost.h"
#include "model/dialect/common/Constants.h"
#include "model/dialect/common/Names.h"
#include "model/wire/Describe.h"
#include "passes/compare/Phrases.h"
#include "passes/fusion/Layer.h"
#include "passes/quant/Casts.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace irscope::comparison {
namespace {

constexpr size_t kMostCauses = 20;
constexpr double kMagnifiedDb = 10;

int64_t bytesOf(const State &state) {
  return costsOf(state.capture().snapshot).total.weightBytes;
}

std::string storageName(const Quantization &grid) {
  return grid.storageMin == 0    ? "uint8"
         : grid.storageMax > 255 ? "int16"
                                 : "int8";
}

bool isOfTflite(Operation *op) {
  return op && op->getName().getDialectNamespace() == "tfl";
}

/// The preset, with its options, that quantizes as the later state is.
std::string presetLike(const Duet &duet, const Pairing &pairing,
                       const Blame &blame) {
  std::map<std::string, int> storages;
  for (const TensorPair &pair : pairing.tensors)
    if (auto grid = quantizationOf(pair.later);
        grid && blame.roundingOf(pair.later) &&
        isOfTflite(pair.later.getDefiningOp()))
      ++storages[storageName(*grid)];
  if (storages.empty())
    return "";
  std::string storage = llvm::max_element(storages, llvm::less_second())->first;

  std::vector<std::string> options;
  bool hasChannels = false, hasChannelScales = false;
  for (const RoundedWeights &weights : blame.weights())
    if (std::optional<Layer> layer = Layer::of(weights.reader))
      if (auto grid = quantizationOf(weights.constants[0].value)) {
        hasChannels |= layer->channels() > 1;
        hasChannelScales |= grid->scales.size() > 1;
      }
  if (hasChannels && !hasChannelScales && storage != "uint8")
    options.emplace_back("per-tensor=true");
  for (Value input : func::FuncOp(duet.later().function).getArguments())
    if (auto grid = quantizationOf(input)) {
      options.push_back("io=" + storageName(*grid));
      break;
    }
  std::string preset = storage == "int16" ? "int16x8" : storage;
  return options.empty() ? preset
                         : preset + "{" + llvm::join(options, " ") + "}";
}

std::string labelOfFix(StringRef kind) {
  return llvm::StringSwitch<const char *>(kind)
      .Case("equalize", "Equalize channels")
      .Case("per-channel", "Go per-channel")
      .Case("clip", "Clip the range")
      .Case("int16", "Use 16 bits")
      .Case("float", "Keep in float")
      .Default("Calibrate on this data");
}

double decibelsOf(const ErrorSum::Channel &channel) {
  return channel.noise == 0 ? INFINITY
                            : decibels(channel.noise / channel.signal);
}

} // namespace

Reporter::Reporter(const Duet &duet, const Pairing &pairing,
                   const Measurement &measurement, const Blame &blame,
                   bool isFile, const State &shown)
    : m_duet(duet), m_pairing(pairing), m_measurement(measurement),
      m_blame(blame), m_isFile(isFile),
      m_preset(presetLike(duet, pairing, blame)),
      m_fixable(duet.earlier().function, m_preset),
      m_earlierBytes(bytesOf(*duet.earlier().state)),
      m_laterBytes(bytesOf(shown)) {
  addPlaces(*duet.earlier().state, *duet.earlier().state);
  addPlaces(*duet.later().state, shown);
  for (auto [index, pair] : llvm::enumerate(pairing.tensors))
    m_pairOf[pair.later] = index;
  for (size_t index = 0; index < duet.outputPartners().size(); ++index)
    m_outputs.insert_range(std::array{duet.later().output(index),
                                      uncast(duet.later().output(index))});
  for (const auto &value : duet.earlier().state->capture().snapshot.values) {
    ++m_nameCounts[value->name];
    if (value->kind == wire::ValueKind::Computed)
      for (StringRef part : llvm::split(value->name, ';'))
        ++m_partCounts[part];
  }
}

void Reporter::addPlaces(const State &state, const State &shown) {
  DenseMap<uint64_t, int> indices;
  for (auto [index, op] : llvm::enumerate(shown.capture().snapshot.ops))
    indices[op->id] = int(index);
  const Capture &capture = state.capture();
  for (bool isResult : {true, false})
    for (const auto &op : capture.snapshot.ops)
      for (auto [port, value] :
           llvm::enumerate(isResult ? op->results : op->operands))
        if (Value inIr = capture.values[value];
            inIr && indices.contains(op->id) &&
            (isResult || constantAttr(uncast(inIr))))
          m_places.try_emplace(
              inIr, Place{wire::Port(op->id, port, isResult), indices[op->id]});
}

std::unique_ptr<wire::TensorRefT> Reporter::refOf(Value value) const {
  Place place =
      m_places.lookup(m_places.contains(value) ? value : uncast(value));
  auto ref = std::make_unique<wire::TensorRefT>();
  ref->name = tensorName(value);
  ref->title = called(value);
  if (Operation *op = value.getDefiningOp(); isQuantizingCast(op) &&
                                             !constantAttr(uncast(value)) &&
                                             m_places.contains(value))
    ref->title += !quantizationOf(value)              ? ", dequantized"
                  : quantizationOf(op->getOperand(0)) ? ", requantized"
                                                      : ", quantized";
  ref->port = place.port;
  ref->op = place.op;
  return ref;
}

std::unique_ptr<wire::TensorErrorT>
Reporter::errorOf(Value value, const ErrorSum &sum) const {
  auto error = std::make_unique<wire::TensorErrorT>();
  error->tensor = refOf(value);
  error->sqnrDb = sum.sqnrDb();
  error->relativeDb = decibels(sum.relativeNoise());
  if (std::optional<size_t> worst = sum.worstChannel()) {
    error->worstChannel = int(*worst);
    error->worstChannelDb = decibelsOf(sum.channels()[*worst]);
  }
  return error;
}

/// A fix comes before quantizing, so it names a tensor of the earlier state.
std::string Reporter::nameForFix(Value value) const {
  std::string name = tensorName(value);
  bool isConstant = bool(constantAttr(value));
  // The first of a fusion's names is the last op's.
  if (std::string first = StringRef(name).split(';').first.str();
      !isConstant && m_partCounts.lookup(first) == 1 && !first.empty() &&
      (first == name || !m_nameCounts.contains(first)))
    return first;
  if (!name.empty() && m_nameCounts.lookup(name) == 1)
    return name;
  int op = m_places.lookup(value).op;
  int position =
      isConstant || op < 0
          ? -1
          : m_duet.earlier().state->capture().snapshot.ops[op]->position;
  return position < 0 ? "" : "#" + std::to_string(position);
}

/// Null when it has none.
Value Reporter::partnerOf(Value later) const {
  // A requantized tensor has no name of its own in the float state.
  const ScaleGroups &groups = m_blame.groups();
  if (const ScaleGroup *group = groups.of(later);
      group && groups.of(uncast(later)) != group)
    for (Value member : llvm::reverse(group->tensors))
      if (m_pairOf.contains(member) && groups.of(uncast(member)) == group)
        later = member;
  auto pair = m_pairOf.find(later);
  return pair == m_pairOf.end()
             ? Value()
             : uncast(m_pairing.tensors[pair->second].earlier);
}

/// The tensors of the earlier state to which this kind of fix is applied.
SmallVector<Value> Reporter::subjectsOfFix(StringRef kind,
                                           const Diagnosis &diagnosis,
                                           const Suspect &suspect) const {
  if (kind == "equalize" && diagnosis.equalized)
    return {partnerOf(diagnosis.equalized)};
  if (suspect.weights) {
    Value result = partnerOf(suspect.weights->reader->getResult(0));
    if (kind == "float" && result && result.getDefiningOp())
      for (Value operand : result.getDefiningOp()->getOperands())
        if (Value weights = uncast(operand);
            constantAttr(weights) && isFloatTensor(weights))
          return {nameForFix(weights).empty() ? result : weights};
    return {result};
  }
  // A fix covers one scale group, and calibration may have tied several.
  SmallVector<Value> subjects{partnerOf(diagnosis.tensor)};
  SmallPtrSet<const ScaleGroup *, 4> covered{
      m_blame.groups().of(diagnosis.tensor)};
  for (Value value : suspect.tensors)
    if (covered.insert(m_blame.groups().of(value)).second)
      subjects.push_back(partnerOf(value));
  return subjects;
}

void Reporter::suggest(const Diagnosis &diagnosis, const Suspect &suspect,
                       wire::LossCauseT &cause) const {
  if (m_preset.empty())
    return;
  auto isAtBoundary = [&](Value value) {
    return isa<BlockArgument>(value) || m_outputs.contains(value);
  };
  for (const std::string &kind : diagnosis.fixes) {
    bool widens = kind == "float" || kind == "int16";
    wire::SuggestedFixT fix{
        .label = labelOfFix(kind),
        .needsFloatIo = widens && llvm::any_of(suspect.tensors, isAtBoundary)};
    bool isPossible = kind != kRecalibrate || m_isFile;
    if (kind != kRecalibrate)
      for (Value subject : subjectsOfFix(kind, diagnosis, suspect)) {
        std::string name = subject ? nameForFix(subject) : "";
        bool hasRange = kind == "clip" && !diagnosis.clipRange.empty();
        isPossible &= !name.empty() && (widens || fix.entries.empty()) &&
                      m_fixable.allows(kind, subject);
        fix.entries.push_back(kind + "@" + name +
                              (hasRange ? "=" + diagnosis.clipRange : ""));
      }
    if (isPossible)
      cause.fixes.push_back(
          std::make_unique<wire::SuggestedFixT>(std::move(fix)));
  }
}

std::unique_ptr<wire::LossCauseT>
Reporter::causeOf(const Blame::Verdict &verdict) const {
  const Suspect &suspect = *verdict.suspect;
  Diagnosis diagnosis = diagnose(m_blame, suspect);
  auto cause = std::make_unique<wire::LossCauseT>();
  cause->kind = diagnosis.kind;
  cause->tensor = refOf(diagnosis.tensor);
  for (Value value : suspect.tensors)
    cause->group.push_back(refOf(value));
  if (diagnosis.setter)
    cause->scaleSetter = refOf(diagnosis.setter)->port.op();
  if (suspect.weights)
    cause->tensor->op = refOf(suspect.weights->reader->getResult(0))->op;
  cause->message = diagnosis.message;
  if (diagnosis.ordinaryDb && verdict.isTried &&
      decibels(verdict.noise) < *diagnosis.ordinaryDb - kMagnifiedDb)
    cause->message += " The ops after it magnify that error.";
  cause->isTried = verdict.isTried;
  cause->effectDb = decibels(verdict.noise);
  suggest(diagnosis, suspect, *cause);
  return cause;
}

void Reporter::addErrors(wire::LossReportT &report,
                         const Measurement &outputs) const {
  const Measurement::Sums &sums = m_measurement.sums();
  auto addUnpaired = [&](Value value, bool isLater, std::string reason) {
    auto &entry =
        report.unpaired.emplace_back(std::make_unique<wire::UnpairedTensorT>());
    entry->tensor = refOf(value);
    entry->isLater = isLater;
    entry->reason = std::move(reason);
  };
  for (auto [index, partner] : llvm::enumerate(m_duet.outputPartners()))
    if (partner >= 0)
      report.outputs.push_back(
          errorOf(m_duet.later().output(index), outputs.sums().outputs[index]));
  for (auto [pair, sum] : llvm::zip(m_pairing.tensors, sums.tensors))
    report.tensors.push_back(errorOf(pair.later, sum));
  for (const Unpaired &lone : m_pairing.unpaired)
    addUnpaired(lone.value, lone.isLater, lone.reason);
  for (const RoundedWeights &weights : m_blame.weights())
    for (const RoundedWeights::Constant &constant : weights.constants)
      if (!constant.original)
        addUnpaired(constant.value, true, "no float original");
}

void Reporter::addInputRanges(wire::LossReportT &report) const {
  DenseSet<Value> told;
  for (auto [pair, sum] :
       llvm::zip(m_pairing.tensors, m_measurement.sums().tensors)) {
    std::optional<Quantization> grid = quantizationOf(pair.later);
    Value input = uncast(pair.later);
    if (!isa<BlockArgument>(input) || !grid || grid->scales.size() != 1 ||
        !told.insert(input).second)
      continue;
    Range range = rangeOfGrid(*grid);
    ErrorSum::Channel all = sum.whole();
    std::string data = "The data for " + called(input) + " runs from " +
                       rangeText(all),
                calibrated = rangeText(range.min, range.max),
                kept = decibelText(sum.sqnrDb());
    if (all.min < range.min - grid->scales[0] ||
        all.max > range.max + grid->scales[0])
      report.outOfRange.push_back(llvm::formatv(
          "{0}, outside the calibrated range, {1}. {2} it keeps {3}.", data,
          calibrated,
          sum.sqnrDb() > kFineDb ? "That costs little:" : "Once clipped,",
          kept));
    else if ((all.max - all.min) * 2 * kFarWider < range.max - range.min &&
             all.max > all.min)
      report.outOfRange.push_back(llvm::formatv(
          "{0}, a small part of the calibrated range, {1}. Either it is "
          "prepared in another way than the calibration data, or that had an "
          "outlier.",
          data, calibrated));
  }
}

void Reporter::addCauses(wire::LossReportT &report) const {
  if (std::isinf(report.sqnrDb) && report.sqnrDb > 0)
    return;
  std::vector<Blame::Verdict> ranking = m_blame.ranking();
  double total = 0;
  for (const Blame::Verdict &verdict : ranking)
    total += verdict.isTried ? verdict.noise : 0;
  // Part of the loss then has no suspect.
  if (m_blame.areBothRounded())
    total = std::max(total, m_measurement.relativeNoise());
  std::vector<std::unique_ptr<wire::LossCauseT>> origins, others;
  for (const Blame::Verdict &verdict : ranking) {
    bool isInput = isa<BlockArgument>(uncast(verdict.suspect->tensors[0]));
    if (others.size() >= kMostCauses && !isInput)
      continue;
    std::unique_ptr<wire::LossCauseT> cause = causeOf(verdict);
    cause->share = verdict.isTried ? verdict.noise / total : 0;
    // Data beyond the input's range takes every later tensor beyond its own.
    bool comesFirst =
        cause->kind == "input-range" &&
        m_blame.roundingOf(verdict.suspect->tensors[0])->error.sqnrDb() <
            kFineDb &&
        (verdict.noise * 10 >= ranking[0].noise ||
         (!others.empty() && others[0]->kind == "clipping" &&
          verdict.noise * 100 >= ranking[0].noise));
    // So does an op that computes something else.
    comesFirst |= cause->kind == "difference" && !others.empty() &&
                  others[0]->kind == "clipping" &&
                  verdict.noise * 100 >= ranking[0].noise;
    if (comesFirst || others.size() < kMostCauses)
      (comesFirst ? origins : others).push_back(std::move(cause));
  }
  report.causes = std::move(origins);
  std::ranges::move(others, std::back_inserter(report.causes));

  if (ranking.empty() && m_measurement.relativeNoise() <= 100 * kFloatNoise)
    report.notes.emplace_back(
        "The outputs differ only by the rounding of float arithmetic.");
  else if (ranking.size() > 2 && ranking[0].isTried &&
           ranking[0].noise * 3 < total)
    report.notes.emplace_back(
        "No cause stands out: the loss is spread over many tensors.");
}

wire::LossReportT Reporter::report(const Measurement &outputs) const {
  const Measurement::Classes &classes = outputs.sums().classes;
  wire::LossReportT report;
  report.earlierTitle = m_duet.earlier().title;

  report.samples = m_measurement.samplesDone();
  report.sqnrDb = outputs.sqnrDb();
  report.relativeDb = decibels(outputs.relativeNoise());
  report.items = classes.items;
  report.agreeing = classes.agreeing;
  report.labelled = classes.labelled;
  report.earlierCorrect = classes.earlierCorrect;
  report.laterCorrect = classes.laterCorrect;
  report.earlierBytes = m_earlierBytes;
  report.laterBytes = m_laterBytes;
  report.preset = m_isFile ? m_preset : "";
  addErrors(report, outputs);
  addInputRanges(report);
  addCauses(report);
  llvm::append_range(report.notes, m_blame.notes());
  return report;
}

wire::ChannelErrorsT Reporter::channelErrors(wire::Port port) const {
  const Capture &capture = m_duet.later().state->capture();
  int index = wire::findValue(capture.snapshot, port);
  Value value = index < 0 ? Value() : capture.values[index];
  const ErrorSum *sum = nullptr;
  if (m_pairOf.contains(value))
    sum = &m_measurement.sums().tensors[m_pairOf.at(value)];
  else if (value && constantAttr(uncast(value)) && m_blame.roundingOf(value))
    sum = &m_blame.roundingOf(value)->error;
  if (!sum)
    return {};
  wire::ChannelErrorsT errors{.title = refOf(value)->title,
                              .sqnrDb = sum->sqnrDb()};
  for (const ErrorSum::Channel &channel : sum->channels())
    errors.channelDb.push_back(decibelsOf(channel));
  return errors;
}

} // namespace irscope::comparison
