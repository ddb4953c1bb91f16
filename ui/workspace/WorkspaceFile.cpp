#include "ui/workspace/WorkspaceFile.h"

#include "model/Error.h"
#include "model/system/OutputFile.h"
#include "ui/document/ViewNames.h"
#include "ui/workspace/Temporary.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTextStream>

#include <fcntl.h>
#include <filesystem>
#include <set>

namespace fs = std::filesystem;

namespace irscope {
namespace {

constexpr char kVersionKey[] = "irscope_workspace";
constexpr qint64 kMostBytes = 256 << 20;
constexpr double kLeastZoom = 0.001, kMostZoom = 10;
const std::vector<std::string> kBreakpointKinds{"op", "rewrite", "kind"};
const std::vector<std::string> kPluginKinds{"dialect", "pass"};

// Each `fields` names the members of one type, for reading and writing alike.

void fields(auto &io, StepName &step) {
  io("index", step.index);
  io("pass", step.pass);
  io("occurrence", step.occurrence, 1u);
  io("rewrite", step.rewrite);
}

void fields(auto &io, wire::InputShapeT &input) {
  io("name", input.name);
  io("shape", input.shape);
}

void fields(auto &io, Setup::Option &option) {
  io("step", option.step);
  io("name", option.name);
  io("value", option.value);
}

void fields(auto &io, Setup &setup) {
  wire::SourceT &source = setup.source;
  io("files", source.files);
  io("edited_text", source.editedText);
  io("chunk", source.chunk);
  io("signature", source.signature);
  io("input_shapes", source.inputShapes);
  io("inputs", source.inputNodes);
  io("outputs", source.outputNodes);
  io("debug_info", source.debugInfo);
  io("pipeline", source.pipeline);
  io("opt", source.optTool);
  io("integer_io", source.integerIo);
  io("data", source.data);
  io("resize", source.resize);
  io("mean", source.mean);
  io("scale", source.scale);
  io("disabled", source.disabled);
  io("skips", source.skips);
  io("options", setup.options);
  io("fixes", source.fixes);
  io("traced_steps", source.tracedSteps);
}

void fields(auto &io, Place &place) {
  io("source", place.setup);
  io("step", place.step);
  io("from", place.from);
  io("compare", place.compare);
  io.oneOf("view", place.view, kViewNames);
  io("select", place.select);
  io("graph", place.graph);
  for (auto [key, name, names] :
       {std::tuple("panel", &place.look.panel, kPanelNames),
        {"tab", &place.look.tab, kTabNames}}) {
    names.push_back(kHiddenPanel);
    io.oneOf(key, *name, names);
  }
  io("panel_heading", place.look.panelHeading);
  io("tab_heading", place.look.tabHeading);
  io("element", place.look.quant.element);
  io("sample", place.look.quant.sample);
  io("channel", place.look.quant.channel, -1);
  io.oneOf("colouring", place.look.colouring, kColouringNames);
  io("text_share", place.look.textShare);
  io("zoom", place.look.zoom);
  if (place.look.zoom > 0)
    place.look.zoom = std::clamp(place.look.zoom, kLeastZoom, kMostZoom);
  io("collapsed", place.look.collapsed);
}

void fields(auto &io, Note &note) {
  io("title", note.title);
  io("text", note.text);
  fields(io, note.place);
}

void fields(auto &io, Breakpoint &breakpoint) {
  std::string kind = kBreakpointKinds[breakpoint.kind];
  // A JSON number cannot hold 64 bits.
  std::string op =
      breakpoint.op ? QString::number(breakpoint.op, 16).toStdString() : "";
  io.oneOf("on", kind, kBreakpointKinds);
  if (kind.empty())
    throw Error("a breakpoint's 'on' cannot be empty");
  io("name", breakpoint.name);
  io("op", op);
  breakpoint.kind = Breakpoint::Kind(indexOf(kind, kBreakpointKinds));
  breakpoint.op = QString::fromStdString(op).toULongLong(nullptr, 16);
}

void fields(auto &io, Fingerprint &fingerprint) {
  io("path", fingerprint.path);
  io("bytes", fingerprint.bytes);
  io("modified", fingerprint.modified);
  io("blake2b", fingerprint.digest);
}

void fields(auto &io, wire::Plugin &plugin) {
  std::string kind = kPluginKinds[plugin.kind];
  io.oneOf("kind", kind, kPluginKinds);
  io("name", plugin.path);
  plugin.kind =
      kind == kPluginKinds[1] ? wire::Plugin::Passes : wire::Plugin::Dialects;
}

void fields(auto &io, Workspace &workspace) {
  io("title", workspace.title);
  io("summary", workspace.summary);
  fields(io, workspace.place);
  io("breakpoints", workspace.breakpoints);
  io("notes", workspace.notes);
  io("note", workspace.note);
  io("fingerprints", workspace.fingerprints);
  io("plugins", workspace.plugins);
  io("original", workspace.original);
}

/// Leaves out what has its usual value.
struct Writer {
  QJsonObject object;

  static QJsonValue json(const std::string &text) {
    return QString::fromStdString(text);
  }
  template <class T> static QJsonValue json(std::vector<T> &items) {
    QJsonArray array;
    for (T &item : items)
      array.append(json(item));
    return array;
  }
  template <class T> static QJsonValue json(T &value) {
    if constexpr (std::is_same_v<T, std::string>) {
      return json(std::as_const(value));
    } else if constexpr (std::is_same_v<T, bool>) {
      return value;
    } else if constexpr (std::is_integral_v<T>) {
      return qint64(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      return double(value);
    } else if constexpr (requires { *value; }) {
      return value ? json(*value) : QJsonValue();
    } else {
      Writer inner;
      fields(inner, value);
      return inner.object;
    }
  }

  template <class T> void operator()(const char *key, T &value, T usual = {}) {
    if (QJsonValue written = json(value); written != json(usual))
      object[key] = written;
  }
  void oneOf(const char *key, std::string &name, const auto &) {
    (*this)(key, name);
  }
};

/// Refuses a field that it does not know, since a later save would lose it.
class Reader {
public:
  template <class T>
  static void read(const QJsonValue &json, T &value, const std::string &where) {
    auto require = [&](bool holds, const char *what) {
      if (!holds)
        throw Error(where + " must be " + what);
    };
    if constexpr (std::is_same_v<T, std::string>) {
      require(json.isString(), "text");
      value = json.toString().toStdString();
    } else if constexpr (std::is_same_v<T, bool>) {
      require(json.isBool(), "true or false");
      value = json.toBool();
    } else if constexpr (std::is_integral_v<T>) {
      require(json.toInteger(0) == json.toInteger(1) &&
                  std::in_range<T>(json.toInteger()),
              "a whole number within range");
      value = json.toInteger();
    } else if constexpr (std::is_floating_point_v<T>) {
      require(json.isDouble(), "a number");
      value = json.toDouble();
    } else if constexpr (requires { value.emplace_back(); }) {
      require(json.isArray(), "a list");
      for (const auto &item : json.toArray()) {
        std::string place = where + "[" + std::to_string(value.size()) + "]";
        read(item, value.emplace_back(), place);
      }
    } else if constexpr (requires { value.emplace(); }) {
      read(json, value.emplace(), where);
    } else if constexpr (requires { *value; }) {
      value = std::make_unique<typename T::element_type>();
      read(json, *value, where);
    } else {
      require(json.isObject(), "an object");
      Reader inner(json.toObject(), where.empty() ? "" : where + ".");
      fields(inner, value);
      if (!inner.m_left.isEmpty())
        throw Error("there is no field " + inner.m_prefix +
                    inner.m_left.begin().key().toStdString());
    }
  }

  template <class T> void operator()(const char *key, T &value, T = {}) {
    if (QJsonValue json = m_left.take(key);
        !json.isUndefined() && !json.isNull())
      read(json, value, m_prefix + key);
  }
  void oneOf(const char *key, std::string &name,
             const std::vector<std::string> &names) {
    (*this)(key, name);
    if (!name.empty() && indexOf(name, names) == names.size())
      throw Error(m_prefix + key + " cannot be '" + name + "'");
  }

private:
  Reader(QJsonObject object, std::string prefix)
      : m_left(std::move(object)), m_prefix(std::move(prefix)) {}

  QJsonObject m_left;
  std::string m_prefix;
};

/// With links followed, since that is where ".." leads from.
fs::path folderOf(const fs::path &path) {
  return fs::weakly_canonical(fs::absolute(path).parent_path());
}

std::vector<std::string *> allPaths(Workspace &workspace) {
  std::vector<std::string *> paths;
  for (Setup *setup : workspace.setups())
    std::ranges::copy(pathsIn(setup->source), std::back_inserter(paths));
  for (Fingerprint &fingerprint : workspace.fingerprints)
    paths.push_back(&fingerprint.path);
  return paths;
}

QJsonObject parse(const std::string &path) {
  // Qt cannot name a file whose path is not UTF-8.
  QFile file;
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 ||
      !file.open(descriptor, QFile::ReadOnly, QFile::AutoCloseHandle))
    throw Error(std::string("cannot read it: ") + strerror(errno));
  if (file.size() > kMostBytes)
    throw Error("a workspace may have at most 256 MiB");
  QByteArray text = QTextStream(&file).readAll().toUtf8();
  QJsonParseError error;
  QJsonDocument json = QJsonDocument::fromJson(text, &error);
  if (json.isNull())
    throw Error("the workspace is damaged at line " +
                std::to_string(text.first(error.offset).count('\n') + 1) +
                ": " + error.errorString().toStdString());
  return json.object();
}

void refuseIfNewer(qint64 version) {
  if (version > kWorkspaceVersion)
    throw Error("a newer irscope wrote this workspace, in format " +
                std::to_string(version) + "; this one knows formats up to " +
                std::to_string(kWorkspaceVersion));
}

qint64 versionOfFile(const std::string &path) try {
  return parse(path)[kVersionKey].toInteger();
} catch (const Error &) {
  return 0;
}

} // namespace

bool isWorkspacePath(const std::string &path) {
  return QString::fromStdString(path).endsWith(".irscope", Qt::CaseInsensitive);
}

Workspace readWorkspace(const std::string &path) try {
  QJsonObject json = parse(path);
  qint64 version = json.take(kVersionKey).toInteger();
  if (version < 1)
    throw Error(std::string("it is no workspace: it lacks a number for ") +
                kVersionKey);
  refuseIfNewer(version);
  Workspace workspace;
  Reader::read(json, workspace, "");
  if (workspace.place.setup.source.files.empty())
    throw Error("source.files must name a file");
  for (Note &note : workspace.notes)
    if (Setup &own = note.place.setup; Writer::json(own).toObject().isEmpty())
      own = workspace.place.setup;
    else if (own.source.files.empty())
      own.source.files = workspace.place.setup.source.files;
  if (workspace.note > workspace.notes.size())
    throw Error("note must be one of the notes, counted from 1");
  if (!workspace.notes.empty() &&
      Writer::json(workspace.place).toObject().keys() ==
          QStringList{"source"}) {
    workspace.note = std::max(workspace.note, 1u);
    workspace.place = workspace.notes[workspace.note - 1].place;
  }
  fs::path folder = folderOf(fs::canonical(path));
  for (std::string *each : allPaths(workspace))
    *each = (folder / *each).lexically_normal();
  // Checking a fingerprint reads its file, so only the sources may have one.
  std::set<std::string> sources;
  for (Setup *setup : workspace.setups())
    for (const std::string *each : pathsIn(setup->source))
      sources.insert(*each);
  std::erase_if(workspace.fingerprints, [&](const Fingerprint &fingerprint) {
    return !sources.contains(fingerprint.path);
  });
  return workspace;
} catch (const std::exception &error) {
  throw Error(path + ": " + error.what());
}

void writeWorkspace(Workspace workspace, const std::string &path) try {
  refuseIfNewer(versionOfFile(path));
  fs::path folder = folderOf(fs::weakly_canonical(path));
  for (std::string *each : allPaths(workspace)) {
    *each = lastingPath(*each, path);
    fs::path relative = (folderOf(*each) / fs::path(*each).filename())
                            .lexically_relative(folder);
    // Bare, a tool would be looked for on the PATH, and "random" is no file.
    *each = "." / relative;
    if (!QByteArrayView(*each).isValidUtf8())
      throw Error("it cannot name " + *each + ", which is not UTF-8");
  }
  QJsonValue shared = Writer::json(workspace.place.setup);
  for (Note &note : workspace.notes)
    if (Writer::json(note.place.setup) == shared)
      note.place.setup = {};
  QJsonObject json = Writer::json(workspace).toObject();
  json[kVersionKey] = kWorkspaceVersion;
  try {
    writeWholeFile(path, QJsonDocument(json).toJson().toStdString());
  } catch (const Error &error) {
    throw Error(std::string("cannot write it: ") + error.what());
  }
} catch (const std::exception &error) {
  throw Error(path + ": " + error.what());
}

} // namespace irscope
