#include "engine/jobs/failure.h"

#include "engine/formats/table/column_error.h"

namespace warptally {
namespace {

Failure failureOf(const DecodeError& error) {
    return {error.what(), true, error.remedy == DecodeError::Remedy::DecimalMark};
}

} // namespace

std::optional<Failure> attempt(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const ColumnError& error) {
        Failure failure = failureOf(error);
        failure.otherColumns = error.columns;
        std::erase(failure.otherColumns, error.column);
        return failure;
    } catch (const DecodeError& error) {
        return failureOf(error);
    } catch (const std::bad_alloc&) {
        return Failure{"There is not enough memory for this. Use fewer bins, or close other programs."};
    } catch (const std::exception& error) {
        return Failure{error.what()};
    }
}

} // namespace warptally
