// NetCDF 3, in its classic, 64-bit offset and 64-bit data variants. NetCDF 4 is HDF5. The NetCDF library is not used,
// because it reads what is missing from a cut file as zeros.
#include "engine/dataset/cf_attributes.h"
#include "engine/dataset/physical_values.h"
#include "engine/dataset/stored_samples.h"
#include "engine/formats/arrays/stored_arrays.h"
#include "engine/formats/format.h"

namespace warptally {
namespace {

constexpr std::string_view netcdf = "NetCDF";

class NetcdfHeader {
public:
    NetcdfHeader(const InputFile& file, const std::stop_token& stop)
        : m_file(file), m_cursor(file, netcdf, 3, stop), m_version(m_cursor.take()) {}

    std::vector<StoredArray> read() {
        const std::uint64_t records = count();
        for (std::uint64_t left = listOf(Dimensions); left != 0; --left) {
            std::string text = name();
            m_dimensions.push_back(namedAxis(count(), std::move(text)));
        }
        attributes();
        std::vector<StoredArray> variables;
        for (std::uint64_t left = listOf(Variables); left != 0; --left) {
            variables.push_back(variable());
        }
        placeRecords(variables, records);
        return variables;
    }

private:
    enum Tag { Dimensions = 10, Variables = 11, AttributeList = 12 };

    void require(bool holds, const char* cause) const {
        if (!holds) {
            refuseDamaged(m_file, netcdf, cause);
        }
    }

    std::uint64_t count() { return m_cursor.big(m_version == 5 ? 8 : 4); }

    /// Its first kilobyte.
    std::string padded(std::uint64_t bytes) {
        std::string start = m_cursor.take(std::min<std::uint64_t>(bytes, 1024));
        m_cursor.skip(bytes - start.size());
        m_cursor.skip(-bytes % 4);
        return start;
    }

    std::string name() { return padded(count()); }

    std::uint64_t listOf(Tag tag) {
        const std::uint64_t found = m_cursor.big(4);
        const std::uint64_t length = count();
        require((found == tag || (found == 0 && length == 0)) && length <= 1 << 18, "its header makes no sense");
        return length;
    }

    /// Nothing for text.
    std::optional<SampleType> type() {
        using enum SampleType;
        constexpr std::array types{I8, U8, I16, I32, F32, F64, U8, U16, U32, I64, U64};
        const std::uint64_t code = m_cursor.big(4);
        require(code >= 1 && code <= types.size(), "it has an unknown type");
        return code == 2 ? std::nullopt : std::optional(types.at(code - 1));
    }

    Attributes attributes() {
        Attributes all;
        for (std::uint64_t left = listOf(AttributeList); left != 0; --left) {
            Attribute& attribute = all[name()];
            const std::optional<SampleType> held = type();
            const unsigned bytes = held ? bytesOf(*held) : 1;
            std::string content = padded(cappedProduct(count(), bytes));
            const std::span<std::byte> values = std::as_writable_bytes(std::span(content));
            swapBytes(values, bytes);
            for (std::size_t at = 0; held && at < values.size(); at += bytes) {
                attribute.numbers.push_back(valueAt(*held, &values[at]));
            }
            attribute.text = held ? "" : content.substr(0, content.find('\0'));
        }
        return all;
    }

    StoredArray variable() {
        StoredArray array{.entry = {.name = name(), .layout = Layout::RowMajor}, .bigEndian = true};
        const std::uint64_t axes = count();
        require(axes <= 64, "a variable has too many dimensions");
        while (array.entry.axes.size() < axes) {
            const std::uint64_t dimension = count();
            require(dimension < m_dimensions.size() &&
                        (m_dimensions[dimension].length != 0 || array.entry.axes.empty()),
                    "a variable has a wrong dimension");
            array.entry.axes.push_back(m_dimensions[dimension]);
        }
        const Attributes own = attributes();
        const std::optional<SampleType> stored = type();
        count(); // Its size, which overflows where it is large.
        array.offset = m_cursor.big(m_version == 1 ? 4 : 8);
        DatasetInfo info{"", "", stored.value_or(SampleType::U8)};
        applyCfAttributes(info, own, true);
        array.type = info.type;
        array.declared = info.declared;
        array.notices = info.notices;
        array.entry.type = stored ? nameOf(physicalType(info.type, info.declared)) : "text";
        array.entry.countable = stored.has_value();
        array.entry.holdsLabels = !stored;
        return array;
    }

    /// Record variables, whose first dimension has the length 0, take turns in the file, a record at a time.
    void placeRecords(std::vector<StoredArray>& variables, std::uint64_t records) const {
        std::vector<StoredArray*> sharing;
        std::uint64_t recordBytes = 0;
        for (StoredArray& array : variables) {
            if (!array.entry.axes.empty() && array.entry.axes[0].length == 0) {
                array.entry.axes[0].length = 1;
                const std::uint64_t bytes = array.storage().spannedBytes();
                require(bytes < std::uint64_t{1} << 44, "a record is too large");
                recordBytes += roundUp(bytes, 4);
                sharing.push_back(&array);
            }
        }
        if (sharing.size() == 1) { // Alone, it has no padding.
            recordBytes = sharing[0]->storage().spannedBytes();
        }
        const bool isStreamed = records == (m_version == 5 ? ~std::uint64_t{0} : ~0U);
        if (isStreamed && !sharing.empty()) {
            records = divideUp(m_file.size() - std::min(sharing[0]->offset, m_file.size()), recordBytes);
        }
        for (StoredArray* const array : sharing) {
            Shape strides = array->storage().strides;
            strides[0] = recordBytes;
            array->strides = strides;
            array->entry.axes[0].length = records;
            array->offset = records == 0 ? 0 : array->offset;
        }
    }

    const InputFile& m_file;
    ByteCursor m_cursor;
    unsigned m_version;
    Axes m_dimensions;
};

Container openNetcdf(const InputFile& file, const FileSource& /*source*/, const std::stop_token& stop) {
    Container container = containerOfArrays(file, netcdf, "netcdf", NetcdfHeader(file, stop).read());
    container.preferred = largestOf(container.entries);
    container.hasPaths = true;
    return container;
}

} // namespace

Format netcdfFormat() {
    return {.name = netcdf,
            .content = Content::Array,
            .open = openNetcdf,
            .suffixes = {},
            .mimeTypes = {"application/x-netcdf"},
            .signatures = {"CDF\1", "CDF\2", "CDF\5"},
            .sharedSuffixes = {".nc", ".cdf"},
            .entryNoun = "variable",
            .yieldsToRawOptions = true};
}

} // namespace warptally
