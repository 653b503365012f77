// Writes the types of berth.proto's JSON form, in which only messages, oneofs and `optional` fields can be absent.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import protobuf from "protobufjs";

const PROTO = "../modules/api/src/main/protobuf/berth/v1/berth.proto";

const { root } = protobuf.parse(readFileSync(PROTO, "utf8"));
root.define("google.protobuf").add(new protobuf.Type("Timestamp"));
root.resolveAll();

const nameOf = (type) => type.fullName.replace(".berth.v1.", "").replaceAll(".", "");

function valueType({ type, resolvedType }) {
  if (resolvedType) return resolvedType.name === "Timestamp" ? "string" : nameOf(resolvedType);
  if (type === "bool") return "boolean";
  return /^(string|bytes|.*64)$/.test(type) ? "string" : "number";
}

function member(field) {
  if (field.map) return `${field.name}: Record<string, ${valueType(field)}>`;
  if (field.repeated) return `${field.name}: ${valueType(field)}[]`;
  const optional = field.partOf || field.resolvedType instanceof protobuf.Type;
  return `${field.name}${optional ? "?" : ""}: ${valueType(field)}`;
}

const block = (name, members) => `export interface ${name} {\n${members.map((line) => `  ${line};\n`).join("")}}`;

const INPUT = `/** In a request, any field may be left out. */
export type Input<T> = T extends object ? { [K in keyof T]?: Field<T[K]> } : T;
type Field<T> = T extends (infer Item)[] ? Input<Item>[] : Input<T>;`;

function methods(name, service, streaming) {
  const chosen = service.methodsArray.filter((method) => Boolean(method.responseStream) === streaming);
  return block(
    name,
    chosen.map((call) => `${call.name}: { request: Input<${call.requestType}>; response: ${call.responseType} }`),
  );
}

function declare(item) {
  if (item instanceof protobuf.Service) return [methods("Calls", item, false), methods("Streams", item, true)];
  if (item instanceof protobuf.Enum) {
    return [`export type ${nameOf(item)} = "${Object.keys(item.values).join('" | "')}";`];
  }
  return [block(nameOf(item), item.fieldsArray.map(member)), ...item.nestedArray.flatMap(declare)];
}

const declarations = [INPUT, ...root.lookup("berth.v1").nestedArray.flatMap(declare)];
mkdirSync("target", { recursive: true });
writeFileSync(
  "target/api.d.ts",
  `// Generated from berth.proto by \`npm run types\`.\n\n${declarations.join("\n\n")}\n`,
);
