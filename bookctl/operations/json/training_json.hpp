#pragma once

#include "operations/export_vectors.hpp"
#include "operations/json/json.hpp"
#include "operations/train_model.hpp"

namespace bookctl {

Json to_json(const TrainModelResult& result);
Json to_json(const ExportVectorsResult& result);

}  // namespace bookctl
