// Prints what a Paddle wheel knows of its PIR ops, one tab-separated fact a line.
// The wheels ship no op definitions, so dump_signatures.py builds this against one and loads it.
#include <fstream>
#include <optional>

#include "paddle/pir/include/core/ir_context.h"
#include "paddle/pir/include/core/op_info.h"
#include "paddle/fluid/pir/dialect/operator/interface/op_yaml_info.h"
#include "paddle/fluid/ir_adaptor/translator/op_compat_info.h"

template <typename... Fields>
static void fact(std::ostream& out, const Fields&... fields) {
  ((out << fields << '\t'), ...);
  out << '\n';
}

static void print_signatures(std::ostream& out) {
  for (auto& [op, info] : pir::IrContext::Instance()->registered_op_info_map()) {
    auto* yaml = info.GetInterfaceImpl<paddle::dialect::OpYamlInfoInterface>();
    if (yaml == nullptr) continue;
    try {
      auto [inputs, attributes, outputs, runtime, legacy_name] = yaml->get_op_info_(op);
      for (auto& input : inputs) fact(out, "input", op, input.name, input.type_name, input.optional);
      for (auto& attribute : attributes) fact(out, "attr", op, attribute.name, attribute.type_name, attribute.data_type);
      for (auto& output : outputs) fact(out, "output", op, output.name, output.type_name, output.optional);
      for (auto& [output, input] : runtime.inplace) fact(out, "inplace", op, output, input);
    } catch (const std::exception&) {
      continue;  // a few ops implement the interface only to throw
    }
  }
}

static void print_legacy_names(std::ostream& out) {
  auto& names = paddle::translator::OpNameNormalizer::instance();
  for (auto& [legacy, op] : names.GetOpNameMappings()) fact(out, "op_name", legacy, op);
  for (auto& [legacy, arguments] : names.GetOpArgNameMappings())
    for (auto& [name, legacy_name] : arguments) fact(out, "arg_name", legacy, name, legacy_name);
  for (auto& [legacy, attributes] : names.GetOpMutableAttributeInfos())
    for (auto& [name, slots] : attributes)
      for (auto& slot : slots) fact(out, "tensor_slot", legacy, name, slot);
}

extern "C" void print_facts(const char* path) {
  std::ofstream out(path);
  print_signatures(out);
  print_legacy_names(out);
}
