// Files that are made from the open data itself. Each throws Error.
#pragma once

#include "engine/io/output_file.h"
#include "engine/run/engine.h"

namespace warptally {

/// Whether its mask is one picture that a PNG can hold.
bool suitsMaskPicture(const DatasetInfo& info);

// A mask has the shape of the data: 255 where a pixel of the subset is in the selection, and 0 elsewhere.
void writeMaskPicture(Engine& engine, DataQuery query, OutputFile& file);
void writeMaskArray(Engine& engine, DataQuery query, OutputFile& file);
/// The bytes of the grid's area.
void writeRegion(Engine& engine, DataQuery query, OutputFile& file);

} // namespace warptally
