#include "engine/decoders/dicom/header.h"

#include "engine/core/number_text.h"
#include "engine/core/wording.h"
#include "engine/dataset/type_names.h"

#include <gdcmMediaStorage.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfItems.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <sstream>

namespace warptally {
namespace {

/// GDCM has put binary values in the machine's byte order.
class DicomAttributes {
public:
    explicit DicomAttributes(const gdcm::DataSet& set) : m_set(set) {}

    bool has(std::uint32_t tag) const { return m_set.FindDataElement(gdcm::Tag(tag)); }

    std::string bytes(std::uint32_t tag) const {
        const gdcm::ByteValue* const value = has(tag) ? m_set.GetDataElement(gdcm::Tag(tag)).GetByteValue() : nullptr;
        return value != nullptr && value->GetPointer() != nullptr ? std::string(value->GetPointer(), value->GetLength())
                                                                  : "";
    }

    std::string text(std::uint32_t tag) const {
        const std::string all = bytes(tag);
        return std::string(trimmed(std::string_view(all).substr(0, all.find('\0'))));
    }

    unsigned count(std::uint32_t tag, unsigned usual) const {
        return bytes(tag).size() >= 2 ? static_cast<unsigned>(littleAt(bytes(tag), 0, 2)) : usual;
    }

    /// Of a decimal or an integer string. NaN for one that is no number.
    std::vector<double> numbers(std::uint32_t tag) const {
        std::vector<double> all;
        std::istringstream parts(text(tag));
        for (std::string part; std::getline(parts, part, '\\');) {
            const std::string_view digits = trimmed(part);
            all.push_back(numberSpelt<double>(digits.substr(digits.starts_with('+') ? 1 : 0)).value_or(std::nan("")));
        }
        return all;
    }

    std::optional<double> number(std::uint32_t tag) const {
        const std::vector<double> all = numbers(tag);
        return all.empty() ? std::nullopt : std::optional(all.front());
    }

    std::vector<DicomAttributes> items(std::uint32_t tag) const {
        std::vector<DicomAttributes> all;
        const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence =
            has(tag) ? m_set.GetDataElement(gdcm::Tag(tag)).GetValueAsSQ() : nullptr;
        for (std::size_t item = 1; sequence.GetPointer() != nullptr && item <= sequence->GetNumberOfItems(); ++item) {
            all.emplace_back(sequence->GetItem(item).GetNestedDataSet());
        }
        return all;
    }

private:
    gdcm::DataSet m_set;
};

enum DicomTag : std::uint32_t {
    Modality = 0x00080060,
    SeriesInstanceUid = 0x0020000e,
    SeriesNumber = 0x00200011,
    InstanceNumber = 0x00200013,
    ImagePosition = 0x00200032,
    ImageOrientation = 0x00200037,
    SamplesPerPixel = 0x00280002,
    PhotometricInterpretation = 0x00280004,
    PlanarConfiguration = 0x00280006,
    NumberOfFrames = 0x00280008,
    Rows = 0x00280010,
    Columns = 0x00280011,
    BitsAllocated = 0x00280100,
    BitsStored = 0x00280101,
    HighBit = 0x00280102,
    PixelRepresentation = 0x00280103,
    PixelPaddingValue = 0x00280120,
    PixelPaddingRangeLimit = 0x00280121,
    RescaleIntercept = 0x00281052,
    RescaleSlope = 0x00281053,
    RescaleType = 0x00281054,
    ModalityLutSequence = 0x00283000,
    PixelValueTransformationSequence = 0x00289145,
    DoseGridScaling = 0x3004000e,
    SharedFunctionalGroups = 0x52009229,
    PerFrameFunctionalGroups = 0x52009230,
    FloatPixelData = 0x7fe00008,
    DoubleFloatPixelData = 0x7fe00009,
    PixelData = 0x7fe00010,
};

/// An enhanced file has its scale in a functional group, for all frames or for each.
void readScales(const DicomAttributes& attributes, DicomHeader& header) {
    std::vector<DicomAttributes> sources;
    for (const DicomTag groups : {PerFrameFunctionalGroups, SharedFunctionalGroups}) {
        for (const DicomAttributes& group :
             sources.empty() ? attributes.items(groups) : std::vector<DicomAttributes>()) {
            std::ranges::copy(group.items(PixelValueTransformationSequence), std::back_inserter(sources));
        }
    }
    sources.insert(sources.end(), sources.empty() ? 1 : 0, attributes);
    for (const DicomAttributes& source : sources) {
        header.scales.push_back({source.number(RescaleIntercept).value_or(0),
                                 source.number(RescaleSlope).value_or(source.number(DoseGridScaling).value_or(1))});
    }
    const std::string kind = sources.front().text(RescaleType);
    const bool isCt = attributes.text(Modality) == "CT" && sources.front().has(RescaleIntercept);
    header.unit = kind == "HU" || (isCt && (kind.empty() || kind == "US")) ? "HU" : "";
    header.hasLookupTable = attributes.has(ModalityLutSequence);
}

void readPlace(const DicomAttributes& attributes, DicomHeader& header) {
    const auto finite = [](std::optional<double> number) {
        return number && std::isfinite(*number) ? number : std::nullopt;
    };
    header.series = attributes.text(SeriesInstanceUid);
    header.seriesNumber = finite(attributes.number(SeriesNumber));
    header.instanceNumber = finite(attributes.number(InstanceNumber));
    const std::vector<double> position = attributes.numbers(ImagePosition);
    const std::vector<double> sides = attributes.numbers(ImageOrientation);
    double depth = 0;
    for (std::size_t axis = 0; axis < 3 && position.size() == 3 && sides.size() == 6; ++axis) {
        header.normal.at(axis) =
            sides[(axis + 1) % 3] * sides[3 + (axis + 2) % 3] - sides[(axis + 2) % 3] * sides[3 + (axis + 1) % 3];
        depth += header.normal.at(axis) * position[axis];
        header.depth = finite(depth);
    }
}

void readPixels(const InputFile& file, const DicomAttributes& attributes, DicomHeader& header) {
    DicomPixels& pixels = header.pixels;
    pixels = {attributes.count(Rows, 0),
              attributes.count(Columns, 0),
              attributes.count(SamplesPerPixel, 1),
              attributes.count(BitsAllocated, 0),
              attributes.count(BitsStored, attributes.count(BitsAllocated, 0)),
              attributes.count(PixelRepresentation, 0) == 1,
              attributes.has(FloatPixelData) || attributes.has(DoubleFloatPixelData)};
    header.highBit = attributes.count(HighBit, pixels.bitsStored - 1);
    header.isPlanar = pixels.samples > 1 && attributes.count(PlanarConfiguration, 0) == 1;
    header.photometric = attributes.text(PhotometricInterpretation);
    const double frames = attributes.number(NumberOfFrames).value_or(1);
    if (pixels.samplesInFrame() == 0 || pixels.samples > 4 || pixels.bitsStored < 1 ||
        pixels.bitsStored > pixels.bitsAllocated || !(frames >= 0 && frames < 0x1p31)) {
        refuseDamaged(file, dicom, "the size or the depth of its image makes no sense");
    }
    header.frames = std::max<std::uint64_t>(static_cast<std::uint64_t>(frames), 1);
    if (pixels.bitsAllocated > 64 || !std::has_single_bit(pixels.bitsAllocated) ||
        (pixels.bitsAllocated != 1 && pixels.bitsAllocated < (pixels.isFloat ? 32 : 8))) {
        refuseFeature(file, dicom, counted(pixels.bitsAllocated, "bit") + " for each sample");
    }
    if (!pixels.isFloat && attributes.bytes(PixelPaddingValue).size() == 2) {
        const auto valueOf = [&](unsigned bits) -> Value {
            return pixels.isSigned ? static_cast<std::int16_t>(bits) : static_cast<int>(bits);
        };
        const unsigned first = attributes.count(PixelPaddingValue, 0);
        const Value limit = valueOf(attributes.count(PixelPaddingRangeLimit, first));
        header.padding = {std::min(valueOf(first), limit), std::max(valueOf(first), limit)};
    }
}

} // namespace

SampleType DicomPixels::type() const {
    return !isFloat ? integerTypeFor(bitsAllocated, isSigned) : bitsAllocated == 64 ? SampleType::F64 : SampleType::F32;
}

std::optional<DicomHeader> readDicomHeader(const InputFile& file) {
    std::ifstream stream(file.handle().alias(), std::ios::binary);
    gdcm::Reader reader;
    reader.SetStream(stream);
    const bool hasAttributes = reader.ReadUpToTag(gdcm::Tag(PixelData), {gdcm::Tag(PixelData)});
    const gdcm::TransferSyntax syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
    if (!hasAttributes && !syntax.IsEncoded()) { // A deflated file can only be read whole.
        refuseDamaged(file, dicom, "its attributes are cut short or make no sense");
    }
    DicomHeader header;
    header.dataOffset = stream.good() ? static_cast<std::uint64_t>(stream.tellg()) : 0;
    header.transferSyntax = syntax.IsValid() ? syntax.GetString() : "";
    header.isBigEndian = syntax.GetSwapCode() == gdcm::SwapCode::BigEndian;
    header.isEncapsulated = syntax.IsEncapsulated();
    DicomAttributes attributes(reader.GetFile().GetDataSet());
    const std::string before = bytesAt(file, header.dataOffset - std::min<std::uint64_t>(header.dataOffset, 12), 12);
    const std::string_view tag(header.isBigEndian ? "\x7f\xe0\0\x10" : "\xe0\x7f\x10\0", 4);
    const bool isAtPixels =
        !syntax.IsEncoded() && header.dataOffset >= 12 && (hasAt(before, 0, tag) || hasAt(before, 4, tag));
    if (!isAtPixels) {
        gdcm::Reader whole;
        whole.SetFileName(file.handle().alias().c_str());
        const bool isRead = whole.Read();
        attributes = DicomAttributes(whole.GetFile().GetDataSet());
        header.data =
            attributes.bytes(PixelData) + attributes.bytes(FloatPixelData) + attributes.bytes(DoubleFloatPixelData);
        header.isBigEndian = false;
        const gdcm::MediaStorage kind = whole.GetFile().GetHeader().GetMediaStorage();
        const bool isImage = attributes.has(BitsAllocated) ||
                             (kind != gdcm::MediaStorage::MS_END && gdcm::MediaStorage::IsImage(kind)) ||
                             whole.GetFile().GetDataSet().IsEmpty();
        if (!isRead || (header.data.empty() && isImage)) {
            refuseDamaged(file, dicom, "it is cut short, or lacks its pixels");
        }
        if (header.data.empty()) {
            return std::nullopt;
        }
    }
    readPixels(file, attributes, header);
    const std::uint64_t bits =
        cappedProduct(header.pixels.samplesInFrame() * header.pixels.bitsAllocated, header.frames);
    const std::uint64_t bytes = divideUp(header.photometric == "YBR_FULL_422" ? bits / 3 * 2 : bits, 8);
    const std::uint64_t held = !isAtPixels ? header.data.size() : (header.isBigEndian ? bigAt : littleAt)(before, 8, 4);
    if (isAtPixels && header.isEncapsulated != (held == 0xffffffff)) {
        refuseDamaged(file, dicom, "its pixels are not stored as its transfer syntax says");
    }
    if (!header.isEncapsulated && (held < bytes || (isAtPixels && held > file.size() - header.dataOffset))) {
        refuseCutShort(file, dicom);
    }
    readScales(attributes, header);
    const auto isFinite = [](const Polynomial& scale) { return std::isfinite(scale[0] + scale[1]); };
    if (!std::ranges::all_of(header.scales, isFinite) ||
        (header.scales.size() != 1 && header.scales.size() != header.frames)) {
        refuseDamaged(file, dicom, "its rescale slope or intercept is missing or is no number");
    }
    readPlace(attributes, header);
    return header;
}

} // namespace warptally
