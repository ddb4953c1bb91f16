#include "app/cli/Invocation.h"

#include "app/cli/Completion.h"
#include "model/Error.h"
#include "model/source/OptCommand.h"
#include "model/wire/Steps.h"
#include "ui/document/ViewNames.h"

#include <CLI/CLI.hpp>

#include <charconv>
#include <filesystem>

namespace irscope {
namespace {

template <class Number>
Number parseNumber(std::string_view text, const std::string &complaint) {
  Number number{};
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end())
    throw Error(complaint);
  return number;
}

wire::StepId parseStep(const std::string &text) {
  std::string complaint = "a step is N or N.M, not '" + text + "'";
  size_t dot = text.find('.');
  return {parseNumber<uint32_t>(text.substr(0, dot), complaint),
          dot == std::string::npos
              ? 0
              : parseNumber<uint32_t>(text.substr(dot + 1), complaint)};
}

std::unique_ptr<wire::InputShapeT> parseInputShape(const std::string &text) {
  std::string complaint =
      "an input's shape is NAME=1x8x8x3, not '" + text + "'";
  size_t equals = text.rfind('=');
  if (equals == std::string::npos)
    throw Error(complaint);
  auto input = std::make_unique<wire::InputShapeT>();
  input->name = text.substr(0, equals);
  std::istringstream sizes(text.substr(equals + 1));
  for (std::string size; std::getline(sizes, size, 'x');)
    input->shape.push_back(
        size == "?" ? -1 : int64_t(parseNumber<uint32_t>(size, complaint)));
  return input;
}

std::unique_ptr<wire::OptionValueT> parseOption(const std::string &text) {
  std::string complaint = "an option is STEP.NAME=VALUE, not '" + text + "'";
  size_t dot = text.find('.'), equals = text.find('=');
  if (equals == std::string::npos || dot >= equals)
    throw Error(complaint);
  return std::make_unique<wire::OptionValueT>(wire::OptionValueT{
      .step = parseNumber<uint32_t>(text.substr(0, dot), complaint),
      .name = text.substr(dot + 1, equals - dot - 1),
      .value = text.substr(equals + 1)});
}

std::pair<int, int> parseSize(const std::string &text) {
  std::string complaint =
      "a size is WIDTHxHEIGHT, each from 1 to 8192, not '" + text + "'";
  size_t times = text.find('x');
  if (times == std::string::npos)
    throw Error(complaint);
  int width = parseNumber<int>(text.substr(0, times), complaint);
  int height = parseNumber<int>(text.substr(times + 1), complaint);
  if (std::min(width, height) < 1 || std::max(width, height) > 8192)
    throw Error(complaint);
  return {width, height};
}

void addStep(CLI::App &app, const std::string &flag,
             std::optional<wire::StepId> &step, const std::string &help) {
  app.add_option_function<std::string>(
         flag, [&step](const std::string &text) { step = parseStep(text); },
         help)
      ->type_name("N[.M]");
}

void addPlugins(CLI::App &app, wire::Plugin::Kind kind, Invocation &into,
                const std::string &help) {
  app.add_option_function<std::vector<std::string>>(
         wire::Plugin::flagOf(kind),
         [kind, &into](const std::vector<std::string> &paths) {
           for (const std::string &path : paths)
             into.plugins.push_back({kind, path});
         },
         help)
      ->type_name("LIBRARY")
      ->check([](const std::string &path) {
        return path.empty() ? "it needs a library's path" : "";
      })
      ->allow_extra_args(false);
}

/// SOURCE is the same for the window and every subcommand.
CLI::Option *addSource(CLI::App &app, Invocation &into) {
  wire::SourceT &source = into.source;
  CLI::Option *files = app.add_option(
      "FILE", source.files,
      "A .tflite, GraphDef or MLIR file, a "
      "SavedModel, a dump, a workspace, or - for standard input; "
      "several make one step each");
  app.add_option(
      "--pipeline", source.pipeline,
      "A preset such as float or int8, or passes in mlir-opt's syntax");
  app.add_option("--data", source.data,
                 "Samples: an .npz, an .npy, a folder of PNG or JPEG images, "
                 "or random");
  app.add_option("--resize", source.resize,
                 "How images get the input's size; by default stretch")
      ->check(CLI::IsMember({"stretch", "crop"}));
  app.add_option("--mean", source.mean,
                 "Subtracted from pixels, which are 0 to 255; by default 0")
      ->type_name("M|R,G,B");
  app.add_option("--scale", source.scale,
                 "Multiplies pixels after that, such as 1/255; by default 1")
      ->type_name("S|R,G,B");
  app.add_option("--disable", source.disabled, "Switch off a pass or a rewrite")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option("--skip", source.skips,
                 "Leave out one application of a rewrite; steps --rewrites "
                 "names them")
      ->type_name("REWRITE@OP")
      ->allow_extra_args(false);
  app.add_option("--fix", source.fixes,
                 "Repair a quantized model's accuracy; compare suggests fixes")
      ->type_name("FIX@TENSOR")
      ->allow_extra_args(false);
  app.add_option("--opt", source.optTool,
                 "Run the pipeline with this *-opt program of your own")
      ->type_name("TOOL");
  app.add_option_function<std::vector<std::string>>(
         "--set",
         [&source](const std::vector<std::string> &options) {
           for (const std::string &option : options)
             source.options.push_back(parseOption(option));
         },
         "Set an option of the pass at one step")
      ->type_name("STEP.NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("--note", into.note,
                 "A workspace's note, from 1, in place of its saved step")
      ->check(CLI::PositiveNumber);
  addStep(app, "--step", into.step,
          "The state after pass N, or after its rewrite M; 0 is the input");
  app.add_option_function<std::string>(
         "--io",
         [&source](const std::string &type) {
           source.integerIo = type == "int";
         },
         "The type of a quantized model's inputs and outputs")
      ->check(CLI::IsMember({"float", "int"}));
  app.add_option("--signature", source.signature,
                 "The signature or function to show, run and calibrate");
  app.add_option_function<std::vector<std::string>>(
         "--input-shape",
         [&source](const std::vector<std::string> &shapes) {
           for (const std::string &shape : shapes)
             source.inputShapes.push_back(parseInputShape(shape));
         },
         "The shape of a TensorFlow model's input")
      ->type_name("NAME=1x8x8x3")
      ->allow_extra_args(false);
  app.add_option("--inputs", source.inputNodes,
                 "The tensors at which a TensorFlow graph begins; by default "
                 "its placeholders")
      ->type_name("NAME,...")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option("--outputs", source.outputNodes,
                 "The tensors at which it ends; by default those that nothing "
                 "reads")
      ->type_name("NAME,...")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option("--debug-info", source.debugInfo,
                 "A GraphDebugInfo file, for the Python line of each op");
  app.add_option("--chunk", source.chunk,
                 "Which part of a file with // ----- lines, from 0");
  addPlugins(app, wire::Plugin::Dialects, into,
             "Load MLIR dialects from a shared library");
  addPlugins(app, wire::Plugin::Passes, into,
             "Load MLIR passes from a shared library");
  return files;
}

/// A script with a misspelt subcommand must fail, and not wait on a window.
void refuseUnknownSubcommand(const CLI::App &app, const std::string &word) {
  std::error_code ignored;
  if (word == "-" || word.find_first_of("./") != std::string::npos ||
      std::filesystem::exists(word, ignored))
    return;
  std::string known;
  for (const CLI::App *sub : app.get_subcommands(nullptr))
    known += (known.empty() ? "" : ", ") + sub->get_name();
  throw Error("there is no subcommand or file '" + word +
              "'; the subcommands are " + known);
}

} // namespace

std::variant<Invocation, int> parseCommandLine(int argc, char **argv) {
  Invocation into;
  CLI::App app("A time-travel debugger for ML compilers. Without a subcommand, "
               "it opens the window.",
               "irscope");
  app.set_version_flag("--version", "irscope " IRSCOPE_VERSION);
  app.require_subcommand(0, 1);
  addSource(app, into);
  app.add_option("--select", into.select,
                 "Select the op or tensor of this name, or '#12' by position");
  addStep(app, "--from", into.from, "Pin this step as the base of the diff");
  app.add_option("--compare", into.compare,
                 "Show the pipeline with and without this pass, rewrite or "
                 "REWRITE@OP")
      ->excludes("--from");
  auto addView = [&](CLI::App &to, const std::vector<std::string> &views) {
    to.add_option("--view", into.view, "How a step is shown")
        ->check(CLI::IsMember(views));
  };
  addView(app, kViewNames);
  app.add_option("--graph", into.graph,
                 "The function or region to show, counted from 0");
  app.add_option("--tab", into.tab, "The inspector's tab")
      ->check(CLI::IsMember(kTabNames));
  app.add_option("--panel", into.panel, "The tab at the left")
      ->check(CLI::IsMember(kPanelNames));
  app.add_option("--theme", into.theme, "The theme, for this run alone")
      ->check(CLI::IsMember({"light", "dark"}));
  app.add_option_function<std::string>(
         "--size",
         [&into](const std::string &text) { into.size = parseSize(text); },
         "The window's size")
      ->type_name("WxH");
  app.add_flag("--present", into.presents, "Start in presentation mode");
  app.add_option("--screenshot", into.screenshot,
                 "Save the window as a PNG once it is complete, and exit");

  auto add = [&](const char *name, Command command,
                 const char *help) -> CLI::App & {
    CLI::App &sub = *app.add_subcommand(name, help);
    sub.callback([&into, command] { into.command = command; });
    addSource(sub, into)->required();
    sub.add_flag("--json", into.json, "Print one JSON object");
    return sub;
  };
  CLI::App &summary =
      add("inspect", inspect, "Summarize a state, or one tensor");
  summary.add_option("--tensor", into.tensor, "The tensor's name");
  summary
      .add_option("--sample", into.sample,
                  "The tensor's values on this sample, from 0, and not on all")
      ->check(CLI::NonNegativeNumber);
  summary
      .add_option("--element", into.element,
                  "Work out this element of the tensor in integers")
      ->type_name("I,J,...")
      ->needs("--tensor");
  summary.add_flag("--all", into.all, "List every product of --element");
  summary.add_flag("--ops", into.eachOp, "List each op with its cost");
  add("steps", steps, "List the timeline")
      .add_flag("--rewrites", into.rewrites, "List each pass's rewrites too");
  CLI::App &writing = add("convert", convert, "Write a state as a model");
  writing
      .add_option("--only", into.only,
                  "Write these ops alone, by name or as '#12', as a reproducer")
      ->type_name("NAME,NAME")
      ->allow_extra_args(false)
      ->delimiter(',');
  writing
      .add_option("-o,--output", into.output,
                  "A .tflite, .json, .mlir or .mlirbc file")
      ->required();
  CLI::App &running =
      add("run", runOnData, "Run a model on the data, or a program's main");
  running.add_option("-o,--output", into.output,
                     "An .npz file; without it, the outputs are printed");
  running.add_flag("--all-tensors", into.allTensors,
                   "The inputs and every op's results too");
  addStep(add("diff", diff, "Say what differs in structure"), "--from",
          into.from, "The step to compare with; by default 0");
  CLI::App &explaining =
      add("explain", explain, "List findings, and say why an op was not fused");
  explaining.add_option("--op", into.op, "One op, by name or as '#12'");
  explaining.add_flag("--all", into.all, "List each op of a group too");
  CLI::App &comparing =
      add("compare", compare, "Say what differs in values, and its cause");
  addStep(comparing, "--from", into.from,
          "The step to compare with; by default 0");
  comparing
      .add_option("--samples", into.samples,
                  "How many samples the ranking of causes uses")
      ->check(CLI::PositiveNumber);
  comparing.add_flag("--all", into.all, "List every tensor's error");
  add("bisect", bisect, "Find the first step that changes the results")
      .add_option("--samples", into.samples,
                  "How many samples to run; by default 16")
      ->check(CLI::PositiveNumber);
  CLI::App &drawing = add("render", render, "Draw a state's graph");
  drawing
      .add_option(
          "-o,--output", into.output,
          "A .svg, .png, .pdf or .dot file; or .html, for the whole timeline")
      ->required();
  addView(drawing, {"after", "overlay"});
  addStep(drawing, "--from", into.from, "Draw the difference from this step");
  drawing.add_option("--graph", into.graph,
                     "The function or region to draw, counted from 0");

  if (argc > 1 && argv[1] == kCompletionFlag)
    return printCompletions(app,
                            std::vector<std::string>(argv + 2, argv + argc));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &done) {
    return app.exit(done);
  } catch (const CLI::ParseError &error) {
    throw Error(error.what() + std::string("; see --help"));
  }
  if (!into.command && !into.source.files.empty())
    refuseUnknownSubcommand(app, into.source.files.front());
  into.source.pipeline = pipelineOfTyped(into.source.pipeline);
  for (const auto &step : {into.step, into.from})
    if (step && step->rewrite())
      into.source.tracedSteps.push_back(step->pass());
  if (into.rewrites)
    into.source.tracedSteps = {wire::kEveryStep};
  // A shell completes a folder's name with a slash.
  for (std::string &file : into.source.files)
    while (file.size() > 1 && file.ends_with('/'))
      file.pop_back();
  return into;
}

} // namespace irscope
