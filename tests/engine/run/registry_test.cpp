#include "engine/run/registry.h"
#include "engine/run/session.h"
#include "tests/support/opening.h"

namespace warptally::tests {

class RegistryTest : public QObject {
    Q_OBJECT

    class Alias final : public Method {
    public:
        Alias(const std::string& id, const std::string& other) : Method({id, other}, RunsOn::Cpu) {}

    private:
        std::unique_ptr<Accumulator> makeAccumulator(const CountSpec& spec, Device* device) const override {
            return methodNamed(info().summary).start(spec, device);
        }
    };

private slots:
    void aMethodIsAddedAndReplacedAtRunTime() {
        const std::size_t before = allMethods().size();
        const Request request{fileWith("a", "aab"), {}, "mine"};
        QCOMPARE(attempt([&] { Session(FallbackPolicy::Strict).count(request); }).value().option, Option::Method);
        for (const char* const other : {"plain", "reference"}) {
            addMethod(std::make_unique<Alias>("mine", other));
            const Result result = Session(FallbackPolicy::Strict).count(request);
            QCOMPARE(result.execution.plan.method, other);
            QCOMPARE(result.histogram.counts(0)['a'], 2U);
            QCOMPARE(allMethods().size(), before + 1);
        }
        QCOMPARE(attempt([] { addMethod(std::make_unique<Alias>("auto", "plain")); }).value().option, Option::Method);
    }
};

} // namespace warptally::tests

WARPTALLY_SUITE(registry, RegistryTest)
#include "registry_test.moc"
