#include "model/formats/dump/Dump.h"

#include "model/formats/dump/Log.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace irscope::dump {
namespace {

/// A file of TensorFlow's: "0000002a.main.CSE_before.mlir".
struct Numbered {
  std::string folder;
  /// -1 for the file that a folder starts from.
  int64_t number = -1;
  Print print;
};

std::optional<Numbered> readNumbered(const Member &file) {
  StringRef name = path::filename(file.name);
  Numbered found{path::parent_path(file.name).str()};
  Print &print = found.print;
  // macOS archives keep each file's metadata under "._" and its name.
  if (name.starts_with("._"))
    return std::nullopt;
  if (!name.ends_with("before_all.mlir")) {
    print.when =
        name.consume_back("_before.mlir") ? Print::Before : Print::After;
    if ((print.when == Print::After && !name.consume_back("_after.mlir")) ||
        name.find('.') != 8 ||
        name.take_front(8).getAsInteger(16, found.number))
      return std::nullopt;
    print.pass = name.rsplit('.').second;
  }
  print.file = file.name;
  print.text = file.bytes;
  print.isBare = true;
  if (auto text = llvm::expectedToOptional(file.bytes.read()))
    print.head = headOf((*text)->getBuffer(), "");
  print.target = print.head.symbol;
  return found;
}

/// A pass that runs others has the number of the first of them for its start,
/// and a number of its own for its end.
std::vector<Print> readNumberedFiles(llvm::ArrayRef<Member> files) {
  std::vector<Numbered> found;
  std::set<std::tuple<std::string, int64_t, std::string>> ended;
  for (const Member &file : files)
    if (std::optional<Numbered> each = readNumbered(file)) {
      if (each->print.when == Print::After)
        ended.emplace(each->folder, each->number, each->print.pass);
      found.push_back(std::move(*each));
    }
  std::ranges::sort(found, {}, [&](const Numbered &each) {
    const Print &print = each.print;
    return std::tuple(StringRef(each.folder), each.number, print.when,
                      ended.contains({each.folder, each.number, print.pass}),
                      !print.isAdaptor(), !print.head.isModule(),
                      StringRef(print.file));
  });
  std::vector<Print> prints;
  for (auto [index, each] : llvm::enumerate(found)) {
    const Numbered *next = index + 1 < found.size() ? &each + 1 : nullptr;
    each.print.opensOthers = next && next->folder == each.folder &&
                             next->number == each.number &&
                             next->print.when == Print::Before;
    prints.push_back(each.print);
  }
  return prints;
}

/// Where a file of -mlir-print-ir-tree-dir comes in time. Its name has a count
/// for each op around it, whose names are its folders: "f/3_0_cse.mlir".
using TreePlace = std::vector<std::pair<std::string, uint32_t>>;

TreePlace treePlaceOf(StringRef file) {
  TreePlace place;
  StringRef name = path::filename(file);
  for (uint32_t count = 0;
       !name.consumeInteger(10, count) && name.consume_front("_");)
    // An op that has not been printed yet counts -1.
    place.emplace_back("", count + 1);
  for (auto &level : llvm::reverse(place))
    level.first = file = path::parent_path(file);
  return place;
}

llvm::Error readTree(llvm::ArrayRef<Member> files, Dump &into) {
  std::multimap<TreePlace, const Member *> inOrder;
  for (const Member &file : files)
    if (TreePlace place = treePlaceOf(file.name); !place.empty())
      inOrder.emplace(std::move(place), &file);
  for (const auto &[place, file] : inOrder)
    if (llvm::Error error = readLog(*file, into))
      return error;
  return llvm::Error::success();
}

/// A lone print is a file with a comment at its top, unless the run ended
/// there.
bool tellsOfPasses(const Dump &dump) {
  return dump.prints.size() > 1 ||
         (dump.prints.size() == 1 &&
          (!dump.crash.empty() || dump.prints[0].when == Print::AfterFailure));
}

bool isTensorFlows(const Print &print) {
  StringRef argument = print.argument;
  return argument.starts_with("tf-") || argument.starts_with("tfl-");
}

} // namespace

llvm::Expected<std::optional<Dump>> openDump(const std::string &path) {
  llvm::Expected<Members> members = membersOf(path);
  if (!members)
    return members.takeError();
  Dump dump{.prints = readNumberedFiles(members->files),
            .format = "TensorFlow dump",
            .origin = "TensorFlow’s passes, from its dump",
            .scratch = {members->unpacked}};
  if (dump.prints.size() > 1)
    return dump;

  dump.prints.clear();
  bool isLog = members->files.size() == 1;
  if (llvm::Error error = isLog ? readLog(members->files[0], dump)
                                : readTree(members->files, dump))
    return error;
  if (!tellsOfPasses(dump))
    return std::nullopt;
  dump.format = isLog ? "log of passes" : "dump of passes";
  dump.origin = std::string(llvm::any_of(dump.prints, isTensorFlows)
                                ? "TensorFlow’s"
                                : "Your compiler’s") +
                " passes, from its " + (isLog ? "log" : "dump");
  return dump;
}

} // namespace irscope::dump
