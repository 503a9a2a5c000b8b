#pragma once

#include "engine/report/text_table.h"
#include "engine/run/tensor_table.h"

namespace warptally {

inline constexpr std::array tensorHeadings{"Tensor", "Type", "Shape", "Min", "Max", "Peak σ", "NaN", "±∞"};

/// As people read them, for `tensorHeadings`. What is not known is empty.
TableRow tensorCells(const TensorRow& row);

std::string tensorReport(const TensorRows& rows, ReportFormat format);

} // namespace warptally
