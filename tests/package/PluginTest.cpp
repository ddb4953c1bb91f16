#include "tests/support/Files.h"
#include "ui/client/Engine.h"
#include "ui/client/Plugins.h"
#include "ui/workspace/WorkspaceFile.h"

#include <QtTest>

#include <csignal>

using namespace irscope;
namespace fs = std::filesystem;

class PluginTest : public QObject {
  Q_OBJECT

  QTemporaryDir m_folder;
  std::string m_library = m_folder.filePath("libDemo.so").toStdString();
  wire::SourceT m_source;

private Q_SLOTS:
  void initTestCase() {
    fs::copy(QCoreApplication::applicationDirPath().toStdString() +
                 "/libDemoPlugin.so",
             m_library);
    usePlugins({{wire::Plugin::Dialects, m_library},
                {wire::Plugin::Passes, m_library}});
    m_source.files = {
        test::projectFile("resources/examples/plugin/scales.mlir")};
    m_source.pipeline = "demo-simplify";
  }

  void knowsWhosePassItIs() {
    QCOMPARE(pluginOfPass("demo-simplify"), "libDemo.so");
    QCOMPARE(pluginOfPass("cse"), "");
  }

  void aRestartedEngineLoadsItAgain() {
    Engine engine;
    wire::LoadT request;
    request.source = std::make_unique<wire::SourceT>(m_source);
    QVERIFY(engine.load(request).origin.starts_with("A plugin"));
    int first = engine.pid();
    kill(first, SIGKILL);
    auto state =
        engine.call<wire::SnapshotT>(wire::GetSnapshotT{.step = {1, 0}});
    QCOMPARE(std::ranges::count_if(state.ops,
                                   [&](const auto &op) {
                                     return state.kinds[op->kind]->name ==
                                            "demo.scale";
                                   }),
             1);
    QVERIFY(engine.pid() != first);
  }

  void aWorkspaceKeepsOnlyItsName() {
    Workspace workspace;
    workspace.place.setup.source = m_source;
    workspace.addPluginsInUse();
    std::string path = m_folder.filePath("saved.irscope").toStdString();
    writeWorkspace(workspace, path);
    Workspace read = readWorkspace(path);
    QVERIFY(read.plugins ==
            (std::vector<wire::Plugin>{{wire::Plugin::Dialects, "libDemo.so"},
                                       {wire::Plugin::Passes, "libDemo.so"}}));
    QCOMPARE(read.missingPlugins(), "");
  }

  void refusesASecondBuild() {
    fs::last_write_time(m_library,
                        fs::last_write_time(m_library) + std::chrono::hours(1));
    QVERIFY_THROWS_EXCEPTION(
        Error, Engine().call<wire::CatalogT>(wire::GetCatalogT()));
  }
};

QTEST_GUILESS_MAIN(PluginTest)
#include "PluginTest.moc"
