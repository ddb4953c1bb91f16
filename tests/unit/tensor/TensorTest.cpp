#include "model/tensor/Chunks.h"
#include "model/tensor/Npy.h"
#include "model/tensor/Range.h"
#include "model/tensor/Strided.h"
#include "model/tensor/Visit.h"
#include "tests/unit/tensor/Compare.h"
#include "tests/unit/tensor/InstructionSets.h"

#include <QTemporaryDir>
#include <QTest>
#include <fstream>
#include <numeric>
#include <sys/resource.h>
#include <zip.h>

using namespace irscope;
using namespace irscope::test;
using namespace std::string_literals;
using Numbers = std::vector<double>;

namespace {

std::string npy(const std::string &descr, const std::string &fortran,
                const std::string &shape, const std::string &data) {
  std::string header = "{'descr': " + descr + ", 'fortran_order': " + fortran +
                       ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + char(header.size()) + '\0' + header + data;
}

} // namespace

class TensorTest : public QObject {
  Q_OBJECT

  QTemporaryDir m_folder;
  std::string path() const { return m_folder.filePath("data").toStdString(); }

  std::string fileOf(const std::string &bytes) const {
    std::ofstream(path(), std::ios::binary) << bytes;
    return path();
  }

  std::string
  compressedFileOf(const std::map<std::string, std::string> &entries) const {
    QFile::remove(path().c_str());
    zip_t *archive = zip_open(path().c_str(), ZIP_CREATE, nullptr);
    for (const auto &[name, bytes] : entries)
      zip_file_add(archive, name.c_str(),
                   zip_source_buffer(archive, bytes.data(), bytes.size(), 0),
                   0);
    zip_close(archive);
    return path();
  }

  std::string bytesOfFile() const {
    std::ifstream file(path(), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

private Q_SLOTS:
  void refusesImpossibleSizes() {
    QCOMPARE(
        refusalOf(
            [] { Tensor::allocate(DType::F32, {1 << 30, 1 << 30, 1 << 30}); }),
        "the shape 1073741824x1073741824x1073741824 has too many elements");
    QCOMPARE(refusalOf([] {
               Tensor::allocate(DType::F32, {1'000'000, 1'000'000'000});
             }),
             "a 1000000x1000000000 tensor would take 4000000 GB, more than "
             "this machine's memory allows");
    QCOMPARE(refusalOf([] { Tensor::zeros(DType::I8, {2, 3}).reshaped({4}); }),
             "a 2x3 tensor cannot be reshaped to 4");
  }

  void casts() {
    Tensor floats = tensorFrom<float>({-1.75f, 1.75f, 1e9f, -1e9f, NAN});
    QCOMPARE(numbersIn(cast(floats, DType::I8)),
             (Numbers{-1, 1, 127, -128, 0}));
    QCOMPARE(numbersIn(cast(tensorFrom<int32_t>({257, -1}), DType::U8)),
             (Numbers{1, 255}));
    QCOMPARE(toIntegers(tensorFrom<int64_t>({INT64_MAX - 1}))[0],
             INT64_MAX - 1);
    Tensor third = tensorFrom<float>({1.f / 3});
    QCOMPARE(numbersIn(cast(third, DType::F16)), Numbers{0x1.554p-2});
    QCOMPARE(numbersIn(cast(third, DType::BF16)), Numbers{0x1.56p-2});
  }

  void quantizesAlongAnAxis() {
    Quantization grid{{0.5, 2}, {0, 10}, 1, 0, -127, 127};
    Tensor stored = quantize(tensorFrom<float>({0.25f, -3, -100, 1000}, {2, 2}),
                             DType::I8, grid);
    QCOMPARE(numbersIn(stored), (Numbers{1, 8, -127, 127}));
    QCOMPARE(numbersIn(realValues(stored)), (Numbers{0.5, -4, -63.5, 234}));
    QCOMPARE(numbersIn(realValues(transpose(stored, {1, 0}))),
             (Numbers{0.5, -63.5, -4, 234}));
    QCOMPARE(stored.reshaped({1, 2, 2}).quantization()->axis, 2);
    QCOMPARE(refusalOf([&] { stored.reshaped({4}); }),
             "reshaping 2x2 to 4 loses the quantized axis");
    QCOMPARE(refusalOf([&] {
               quantize(Tensor::zeros(DType::F32, {2, 3}), DType::I8, grid);
             }),
             "2 scales and 2 zero points on axis 1 do not fit a 2x3 tensor");
  }

  void dequantizesBlocks() {
    auto grid = std::make_shared<Quantization>(
        Quantization{{1, 2, 3}, {0, 0, 1}, -1, 700});
    Numbers real = numbersIn(realValues(
        tensorFrom(std::vector<int8_t>(2100, 5)).withQuantization(grid)));
    QCOMPARE((Numbers{real[699], real[700], real[1399], real[1400]}),
             (Numbers{5, 10, 10, 12}));
  }

  void roundsAsTheLibraryDoes() {
    for (double size :
         {0.0, 0.25, std::nextafter(0.5, 0.0), 0.5, 1.5, 2.5, 126.5,
          0x1p52 - 0.5, 0x1p52 + 1, 1e300, double(INFINITY)})
      for (double value : {size, -size})
        QCOMPARE(std::bit_cast<uint64_t>(roundedAwayFromZero(value)),
                 std::bit_cast<uint64_t>(std::round(value)));
    QVERIFY(std::isnan(roundedAwayFromZero(NAN)));
  }

  void findsRanges() {
    forEachInstructionSet([] {
      for (size_t at : {0, 77, 255, 299}) {
        std::vector<float> values(300, 1);
        values[at] = -4;
        values[(at + 9) % 300] = 7;
        for (float odd : {2.f, NAN, INFINITY, -INFINITY}) {
          values[(at + 298) % 300] = odd;
          ValueRange range = rangeOf(values);
          QCOMPARE(range.min, -4);
          QCOMPARE(range.max, 7);
          QCOMPARE(range.finite, odd == 2);
        }
      }
      QVERIFY(rangeOf({}).min > rangeOf({}).max);
    });
  }

  void readsFortranOrderAndBigEndian() {
    auto arrays = readArrays(
        fileOf(npy("'>i2'", "True", "(2, 3)", "\0\1\0\4\0\2\0\5\0\3\1\0"s)));
    QCOMPARE(difference(arrays.at(0).tensor,
                        tensorFrom<int16_t>({1, 2, 3, 4, 5, 256}, {2, 3})),
             "");
    arrays = readArrays(
        fileOf(npy("'>f8'", "False", "()", "\x3f\xf8\0\0\0\0\0\0"s)));
    QCOMPARE(difference(arrays.at(0).tensor, tensorFrom<double>({1.5}, {})),
             "");
  }

  void readsHeadersOfAnyVersionAndSpelling() {
    std::string header = "{\"shape\" :\t(2 ,\n1), 'fortran_order' : False," +
                         std::string(9000, ' ') + "\"descr\": \"u1\"}\n";
    for (char version : {2, 3}) {
      std::vector<NamedTensor> arrays = readArrays(
          fileOf("\x93NUMPY"s + version + '\0' + char(header.size()) +
                 char(header.size() >> 8) + "\0\0"s + header + "\7\5"));
      QCOMPARE(arrays.at(0).tensor.shape(), (Shape{2, 1}));
      QCOMPARE(arrays.at(0).tensor.values<uint8_t>()[1], 5);
    }
  }

  void readsCompressedArrays() {
    auto arrays = readArrays(compressedFileOf(
        {{"a/b:0.npy", npy("'|u1'", "False", "(5000,)", std::string(5000, 7))},
         {"labels.npy", npy("'|O'", "False", "(1,)", "a pickle")},
         {"notes.txt", "hello"}}));
    QVERIFY(bytesOfFile().size() < 1000);
    QCOMPARE(arrays.size(), 1);
    QCOMPARE(arrays[0].name, "a/b:0");
    QCOMPARE(
        difference(arrays[0].tensor, tensorFrom(std::vector<uint8_t>(5000, 7))),
        "");
  }

  void readsMoreArraysThanFilesMayBeOpen() {
    std::map<std::string, std::string> entries;
    for (int i = 0; i < 200; ++i)
      entries[std::to_string(i) + ".npy"] =
          npy("'|u1'", "False", "(900,)", std::string(900, char(i)));
    std::string file = compressedFileOf(entries);
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    auto restore = qScopeGuard([&] { setrlimit(RLIMIT_NOFILE, &usual); });
    rlimit low{50, usual.rlim_max};
    QCOMPARE(setrlimit(RLIMIT_NOFILE, &low), 0);
    auto arrays = readArrays(file);
    QCOMPARE(arrays.size(), 200);
    for (const auto &[name, tensor] : arrays)
      QCOMPARE(tensor.values<uint8_t>().back(), std::stoi(name));
  }

  void readsPartsInAnyOrder() {
    std::vector<int32_t> numbers(300000);
    std::iota(numbers.begin(), numbers.end(), 0);
    Tensor whole = tensorFrom(numbers);
    std::string bytes = npyHeader(whole);
    bytes.append(whole.values<char>().data(), whole.bytes().size());
    auto check = [](const std::string &file) {
      StoredArray array = openArrays(file).at(0);
      for (int32_t first : {200000, 7, 299998, 65535})
        QCOMPARE(difference(array.read(first, {2}),
                            tensorFrom<int32_t>({first, first + 1})),
                 "");
    };
    check(fileOf(bytes));
    check(compressedFileOf({{"x.npy", bytes}}));
    writeNpz(path(), {{{"x", whole}}});
    check(path());
  }

  void readsAndWritesText() {
    auto arrays = readArrays(fileOf(
        npy("'>U2'", "False", "(2,)", "\0\0\0\xe9\0\0\0z\0\0\0q\0\0\0\0"s)));
    writeNpz(path(), {{{"words", arrays.at(0).tensor}}});
    QVERIFY(bytesOfFile().find("'|S3'") != std::string::npos);
    Tensor words = readArrays(path()).at(0).tensor;
    QVERIFY(std::ranges::equal(words.values<std::string_view>(),
                               std::array{"éz", "q"}));
  }

  void writesWhatItReads() {
    std::vector<NamedTensor> arrays{
        {"m", tensorFrom<float>({1, 2, 3, 4, 5, 6}, {3, 2})},
        {"none", Tensor::zeros(DType::Bool, {0, 2})},
        {"one", tensorFrom<int64_t>({-9}, {})}};
    QCOMPARE(npyHeader(arrays[0].tensor).size() % 64, 0);
    writeNpz(path(), arrays);
    auto read = readArrays(path());
    QCOMPARE(read.size(), arrays.size());
    for (size_t i = 0; i < read.size(); ++i) {
      QCOMPARE(read[i].name, arrays[i].name);
      QCOMPARE(difference(read[i].tensor, arrays[i].tensor), "");
    }
  }

  void namesTheFaultInAFile() {
    auto cause = [&](const std::string &file) {
      return refusalOf([&] { readArrays(file); })
          .substr(("cannot read " + file + ": ").size());
    };
    QCOMPARE(cause(path() + "-missing"), "No such file or directory");
    QCOMPARE(cause(fileOf("")), "it is not a NumPy .npy or .npz file");
    QCOMPARE(cause(fileOf(npy("'<f4'", "False", "(-1,)", ""))),
             "its header is damaged");
    QCOMPARE(cause(fileOf(npy("[('a', '<f4')]", "False", "(1,)", "1234"))),
             "it holds no array of numbers");
    QCOMPARE(cause(fileOf("\x93NUMPY\4\0\0\0\0\0"s)),
             "it has version 4 of the .npy format, and irscope reads 1 to 3");
    std::string boast = npy("'<f4'", "False", "(1000000000,)", "1234");
    QCOMPARE(cause(fileOf(boast)), "it is cut short");
    QCOMPARE(cause(compressedFileOf({{"x.npy", boast}})),
             "array 'x': it is cut short");

    writeNpz(path(), {{{"x", tensorFrom(std::vector<uint8_t>(9, 'Q'))}}});
    std::string bytes = bytesOfFile();
    QCOMPARE(cause(fileOf(bytes.substr(0, bytes.size() / 2))),
             "it is damaged or cut short");
    bytes[bytes.find("QQQ")] = 'R';
    QCOMPARE(cause(fileOf(bytes)), "array 'x': it is damaged");
  }
};

QTEST_GUILESS_MAIN(TensorTest)
#include "TensorTest.moc"
