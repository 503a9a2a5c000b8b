#include "engine/jobs/failure.h"

#include "engine/core/errors.h"

namespace warptally {

std::optional<Failure> attempt(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const DecodeError& error) {
        return Failure{error.what(), true};
    } catch (const std::bad_alloc&) {
        return Failure{"There is not enough memory for this. Use fewer bins, or close other programs."};
    } catch (const std::exception& error) {
        return Failure{error.what()};
    }
}

} // namespace warptally
