#include "engine/jobs/failure.h"

#include "engine/data/column_error.h"

namespace warptally {

std::optional<Failure> attempt(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const ColumnError& error) {
        Failure failure{error.what(), true, error.columns};
        std::erase(failure.otherColumns, error.column);
        return failure;
    } catch (const DecodeError& error) {
        return Failure{error.what(), true};
    } catch (const std::bad_alloc&) {
        return Failure{"There is not enough memory for this. Use fewer bins, or close other programs."};
    } catch (const std::exception& error) {
        return Failure{error.what()};
    }
}

} // namespace warptally
