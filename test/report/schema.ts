import Ajv from "ajv";
import schema from "../../schema/report.schema.json";

// The shipped schema lets later versions add fields. Here, a field that it does not describe is a fault.
function closed(node) {
  if (typeof node !== "object" || node === null) return node;
  if (Array.isArray(node)) return node.map(closed);
  if (node.allOf) {
    const [report, extra] = [schema.definitions.report, node.allOf[1]];
    const properties = { ...report.properties, ...extra.properties };
    return closed({ type: "object", properties, required: [...report.required, ...extra.required] });
  }
  const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, closed(value)]));
  return node.type === "object" ? { ...copy, additionalProperties: false } : copy;
}

const validators = [schema, closed(schema)].map((each) => new Ajv({ allowUnionTypes: true }).compile(each));

export const schemaErrors = (json) => validators.flatMap((validate) => (validate(json) ? [] : validate.errors));
